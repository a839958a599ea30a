package sqltest

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// servers are three stores on one database.
type servers struct {
	Database
	stores []*sqlstore.Store
}

// RunServers checks what only several servers, or a database, can show.
func RunServers(t *testing.T, backend Backend) {
	for name, check := range map[string]func(*servers, *testing.T){
		"add to the same runs at once":     (*servers).addToTheSameRuns,
		"take turns with a lease":          (*servers).takeTurnsWithALease,
		"store a batch that all get, once": (*servers).storeAKeyedBatchOnce,
		"refuse another index limit":       (*servers).refuseAnotherIndexLimit,
		"rewrite what is stored":           (*servers).rewrite,
		"set aside a damaged entry":        (*servers).setAsideADamagedEntry,
		"list the labels of what is left":  (*servers).listTheLabelsOfWhatIsLeft,
		"forget a replaced log's mention":  (*servers).forgetAReplacedLogsMention,
		"keep a version that was repeated": (*servers).keepARepeatedVersion,
		"search many runs":                 (*servers).searchManyRunsAsTheModelDoes,
	} {
		t.Run(name, func(t *testing.T) {
			database := backend(t)
			check(&servers{database, database.Start(t, 3, sqlstore.Options{})}, t)
		})
	}
}

func (s *servers) awaitWrites() {
	if s.AwaitWrites != nil {
		s.AwaitWrites()
	}
}

// addToTheSameRuns has every server write and poll, and so apply, while the others do.
func (s *servers) addToTheSameRuns(t *testing.T) {
	const runs, steps, senders = 4, 66, 6
	var finished atomic.Int32
	send := func(sender int) {
		defer finished.Add(1)
		defer s.awaitWrites()
		for step := sender; step < steps; step += senders {
			var batch core.Batch
			for _, run := range rand.Perm(runs) {
				span := Span(run+1, step, fmt.Sprintf("every word%d", step))
				span.Usage = &core.Usage{InputTokens: new(int64(5))}
				batch.Spans = append(batch.Spans, span)
			}
			assert.NoError(t, s.stores[sender%len(s.stores)].Write(t.Context(), &batch))
		}
	}
	follow := func(store core.Store) {
		polled := map[string]bool{}
		page := core.Page{Sort: core.SortArrival, Ascending: true, Limit: runs * steps}
		for isLast := false; !isLast && !t.Failed(); {
			isLast = finished.Load() == senders
			spans, err := store.Spans(t.Context(), core.SpanFilter{Project: Project}, page, core.Outline)
			assert.NoError(t, err)
			for _, span := range spans {
				page.After = new(span.Position(page.Sort))
				polled[page.After.ID] = true
			}
		}
		assert.Len(t, polled, runs*steps)
	}
	Together(senders+len(s.stores), func(i int) {
		if i < senders {
			send(i)
		} else {
			follow(s.stores[i-senders])
		}
	})

	for run := 1; run <= runs; run++ {
		row, spans, err := s.stores[run%len(s.stores)].Run(t.Context(), Project, Span(run, 0, "").TraceID, core.Whole)
		require.NoError(t, err)
		require.Equal(t, steps, row.SpanCount)
		for step, span := range spans {
			require.JSONEq(t, fmt.Sprintf(`"every word%d"`, step), span.Output.JSON())
		}
	}
	for step := 0; step < steps; step += 13 {
		require.Len(t, Find(t, s.stores[1], fmt.Sprintf("every word%d", step)), runs)
	}
	// The steps form a chain, so each run has one call.
	totals, err := s.stores[2].TallySpans(t.Context(), core.SpanFilter{Project: Project}, core.Grouping{})
	require.NoError(t, err)
	require.EqualValues(t, 5*runs, totals[0].InputTokens)
}

func (s *servers) takeTurnsWithALease(t *testing.T) {
	takes := func(server int, term time.Duration) bool {
		isHeld, err := s.stores[server%len(s.stores)].Lease(t.Context(), "job", term)
		assert.NoError(t, err)
		return isHeld
	}
	var holders, first atomic.Int32
	Together(len(s.stores), func(i int) {
		if takes(i, time.Hour) {
			holders.Add(1)
			first.Store(int32(i))
		}
	})
	require.EqualValues(t, 1, holders.Load())
	holder := int(first.Load())
	require.False(t, takes(holder+1, time.Hour))
	require.True(t, takes(holder, -time.Second), "its holder renews it")
	require.True(t, takes(holder+1, time.Hour), "it has run out")
	require.NoError(t, s.stores[(holder+1)%len(s.stores)].Close())
	require.True(t, takes(holder+2, time.Hour), "its holder has left")
}

func (s *servers) storeAKeyedBatchOnce(t *testing.T) {
	Together(len(s.stores), func(i int) {
		log := core.LogRecord{LogID: core.NewID(), Timestamp: 1, Correlation: core.Correlation{Project: Project}}
		err := s.stores[i].Write(t.Context(), &core.Batch{Logs: []core.LogRecord{log}, IngestKey: "key"})
		if err != nil {
			assert.ErrorIs(t, err, core.ErrReplayed)
		}
	})
	s.awaitWrites()
	logs, err := s.stores[0].Logs(t.Context(), core.LogFilter{Target: core.Target{Project: Project}},
		core.Page{Limit: 9})
	require.NoError(t, err)
	require.Len(t, logs, 1)
}

func (s *servers) refuseAnotherIndexLimit(t *testing.T) {
	_, err := s.Open(t.Context(), sqlstore.Options{IndexLimit: 1000})
	require.ErrorContains(t, err, "--index-limit 0")
}

func (s *servers) forgetAReplacedLogsMention(t *testing.T) {
	mention := strings.Repeat("a", 32)
	mentioning := core.RunFilter{Project: Project, Conditions: []core.Condition{core.Where(core.LabelMention, mention)}}
	write := func(server, wantRuns int, batch core.Batch) {
		require.NoError(t, s.stores[server].Write(t.Context(), &batch))
		s.awaitWrites()
		runs, err := s.stores[server].Runs(t.Context(), mentioning, core.Page{Limit: 9})
		require.NoError(t, err)
		require.Len(t, runs, wantRuns)
	}
	var steps []core.Span // enough for the first server to keep the run's state
	for step := range 100 {
		steps = append(steps, Span(1, step+1, "hello"))
	}
	log := core.LogRecord{LogID: "a", TraceID: steps[0].TraceID, Correlation: core.Correlation{Project: Project}}
	first := log
	first.Mentions = []string{mention}
	write(0, 1, core.Batch{Spans: steps[1:], Logs: []core.LogRecord{first}})
	write(1, 0, core.Batch{Logs: []core.LogRecord{log}})
	write(0, 0, core.Batch{Spans: steps[:1]})
}

// mask stands for a new redaction rule.
func mask(_ context.Context, batch *core.Batch) error {
	masked := func(text string) string { return strings.ReplaceAll(text, "hunter2", "masked") }
	for i := range batch.Spans {
		span := &batch.Spans[i]
		span.Output = core.SentPayload(masked(span.Output.JSON()))
		span.Correlation.UserID = masked(span.Correlation.UserID)
	}
	for i := range batch.Logs {
		log := &batch.Logs[i]
		log.Message, log.LogID = masked(log.Message), masked(log.LogID)
		for i, id := range log.OtherUserIDs {
			log.OtherUserIDs[i] = masked(id)
		}
	}
	return nil
}

func (s *servers) rewrite(t *testing.T) {
	ctx, store := t.Context(), s.stores[0]
	replaced := Span(2, 0, "it was hunter2")
	replaced.Correlation.UserID = "hunter2"
	owner := core.Correlation{Project: Project}
	batch := core.Batch{
		Spans: []core.Span{Span(1, 0, "use hunter2"), Span(1, 1, "kept"), replaced, Span(3, 0, "clean")},
		Logs: []core.LogRecord{
			{LogID: "a", Message: "hunter2", Correlation: owner},
			{LogID: "hunter2", Correlation: owner},
			{LogID: "b hunter2", Message: "sent first", Correlation: owner},
			{LogID: "b masked", Message: "hunter2 sent again", Correlation: owner},
			{LogID: "c", Message: "hunter2", TraceID: replaced.TraceID, Correlation: owner},
		},
	}
	require.NoError(t, store.Write(ctx, &batch))
	s.awaitWrites()
	require.Equal(t, []int{1, 2}, Find(t, store, "hunter2"))
	Write(t, store, Span(2, 0, "newer"))
	s.awaitWrites()
	before, _, err := store.Run(ctx, Project, replaced.TraceID, core.Outline)
	require.NoError(t, err)

	for _, want := range []int{3, 0} {
		changed, err := s.stores[1].Rewrite(ctx, mask)
		require.NoError(t, err)
		require.Equal(t, want, changed)
	}
	require.NoError(t, store.Purge(ctx))
	require.NotContains(t, string(s.Remains(t)), "hunter2")
	require.Equal(t, []int{1}, Find(t, store, "use masked"))
	require.Equal(t, []int{1}, Find(t, store, "kept"))
	after, _, err := store.Run(ctx, Project, replaced.TraceID, core.Outline)
	require.NoError(t, err)
	require.Equal(t, before.ReceivedAt, after.ReceivedAt)
	logs, err := store.Logs(ctx, core.LogFilter{Target: core.Target{Project: Project}}, core.Page{Limit: 9})
	require.NoError(t, err)
	messages := map[string]string{}
	for _, log := range logs {
		messages[log.LogID] = log.Message
	}
	require.Equal(t, map[string]string{"a": "masked", "masked": "", "b masked": "masked sent again", "c": "masked"}, messages)

	Write(t, store, Span(2, 1, "later"))
	s.awaitWrites()
	deleted, err := store.DeleteSubject(ctx, Project, []string{"masked"})
	require.NoError(t, err)
	require.Equal(t, core.Deleted{Traces: 1, Spans: 2, Logs: 1}, deleted,
		"a replaced version's user still erases the run")
}

// listTheLabelsOfWhatIsLeft deletes the latest runs with a label, when the others lie far behind.
func (s *servers) listTheLabelsOfWhatIsLeft(t *testing.T) {
	ctx, store := t.Context(), s.stores[0]
	write := func(environment string, first, last int) core.Time {
		var spans []core.Span
		for run := first; run <= last; run++ {
			span := Span(run, 0, "")
			span.Correlation.Environment = environment
			spans = append(spans, span)
		}
		Write(t, store, spans...)
		s.awaitWrites()
		latest, err := store.Runs(ctx, core.RunFilter{Project: Project}, core.Page{Sort: core.SortArrival, Limit: 1})
		require.NoError(t, err)
		return latest[0].ReceivedAt
	}
	deleteRuns := func(first, last int) []core.FacetValue {
		for run := first; run <= last; run++ {
			_, err := s.stores[run%3].DeleteRun(ctx, Project, Span(run, 0, "").TraceID)
			require.NoError(t, err)
		}
		s.awaitWrites()
		values, err := store.Discover(ctx, Project, "environment", "", 10)
		require.NoError(t, err)
		return values
	}
	rare := core.FacetValue{Value: "rare", LastSeen: write("rare", 1, 8)}
	usual := core.FacetValue{Value: "usual", LastSeen: write("usual", 101, 2300)}
	require.Greater(t, write("rare", 11, 22), rare.LastSeen)
	require.ElementsMatch(t, []core.FacetValue{rare, usual}, deleteRuns(11, 22))
	require.Equal(t, []core.FacetValue{usual}, deleteRuns(1, 8))
}
