package badgerstore_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

// allocatedBy stands for the cost of some work, and does not depend on how busy the machine is.
func allocatedBy(work func()) int {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return int(after.TotalAlloc - before.TotalAlloc)
}

// allocatedByRead takes the least of a few tries, since Badger's background work and cold pools count too.
func allocatedByRead(read func()) int {
	return min(allocatedBy(read), allocatedBy(read), allocatedBy(read))
}

func labelledStep(run, step int) core.Span {
	span := call(run, step, "hello")
	span.Tags = []string{fmt.Sprintf("tag-%05d", step)}
	span.Metadata = core.PayloadOf(core.NewPart(fmt.Sprintf(`{"step":%d}`, step)))
	return span
}

func TestAStepCostsTheSameInALongRun(t *testing.T) {
	for name, kind := range map[string]struct {
		runs int
		add  func(b *core.Batch, run, step int)
	}{
		"many runs at once": {8, func(b *core.Batch, run, step int) {
			b.Spans = append(b.Spans, call(run, step, "hello"))
		}},
		"labels of its own": {1, func(b *core.Batch, run, step int) {
			b.Spans = append(b.Spans, labelledStep(run, step))
		}},
		"logged messages": {1, func(b *core.Batch, run, step int) {
			span := call(run, step, "hello")
			b.Spans = append(b.Spans, span)
			b.Logs = append(b.Logs, core.LogRecord{
				TraceID: span.TraceID, SpanID: span.SpanID, LogID: fmt.Sprint(step), EventName: "gen_ai.user.message",
				Fields: core.SentPayload(`{"content":"a question"}`), Correlation: owner,
			})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			store, step := open(t, t.TempDir()), 0
			advance := func(steps int) {
				for run := range kind.runs {
					batch := new(core.Batch)
					for i := range steps {
						kind.add(batch, run, step+i)
					}
					require.NoError(t, store.Write(t.Context(), batch))
				}
				step += steps
			}
			usualCost := func() int {
				var costs []int
				for range 9 {
					costs = append(costs, allocatedBy(func() { advance(1) }))
				}
				slices.Sort(costs)
				return costs[len(costs)/2]
			}
			advance(600)
			short := usualCost()
			advance(5400)
			require.Less(t, usualCost(), short*3/2)
		})
	}
}

func TestLabelsThatWereSetAsideStayTheRuns(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	var tags []string
	addSteps := func(count int) {
		for range count / 20 {
			var spans []core.Span
			for range 20 {
				spans = append(spans, labelledStep(1, len(tags)))
				tags = append(tags, spans[len(spans)-1].Tags[0])
			}
			write(t, store, spans...)
		}
	}
	requireTags := func(want []string) {
		t.Helper()
		run, _, err := store.Run(t.Context(), project, traceID(1), core.Outline)
		require.NoError(t, err)
		require.Equal(t, want, run.Tags)
		for _, tag := range []string{tags[0], tags[1], tags[len(tags)-1]} {
			filter := core.RunFilter{Project: project, Conditions: []core.Condition{core.Where(core.LabelTag, tag)}}
			found, err := store.Runs(t.Context(), filter, core.Page{Sort: core.SortTime, Limit: 9})
			require.NoError(t, err)
			require.Equal(t, slices.Contains(want, tag), len(found) == 1, tag)
		}
		for key, values := range map[string]int{core.LabelTag: len(want), core.LabelMetaKey: 1} {
			tallies, err := store.TallyRuns(t.Context(), core.RunFilter{Project: project},
				core.Grouping{By: []string{key}})
			require.NoError(t, err)
			require.Len(t, tallies, values)
			require.EqualValues(t, 1, tallies[0].Count)
		}
		require.NoError(t, store.Check(t.Context()))
	}
	addSteps(200)
	requireTags(tags)
	store = reopen(t, store, dir)
	// A log has the run recalled and saved again, with the row that it had.
	late := core.LogRecord{LogID: "1", TraceID: traceID(1), Timestamp: 1e18, Message: "done", Correlation: owner}
	require.NoError(t, store.Write(t.Context(), &core.Batch{Logs: []core.LogRecord{late}}))
	requireTags(tags)
	store = reopen(t, store, dir)
	requireTags(tags)
	addSteps(100)
	requireTags(tags)

	write(t, store, call(1, 0, "without its tag"))
	requireTags(tags[1:])
	addSteps(40)
	require.NoError(t, store.Purge(t.Context()))
	store = reopen(t, store, dir)
	requireTags(tags[1:])
}

func TestAStepIsReadWithoutItsRun(t *testing.T) {
	store := open(t, t.TempDir())
	picture := noise(rand.New(rand.NewPCG(1, 1)), 30_000)
	for step := range 20 {
		write(t, store, call(1, step, fmt.Sprint(step, picture)))
	}
	click := call(1, 20, "clicked")
	click.Name = "click"
	write(t, store, click)

	reserved := int64(0)
	ctx := core.WithReserve(t.Context(), func(_ context.Context, bytes int64) error {
		reserved = bytes
		if bytes > int64(10*len(picture)) {
			return core.ErrUnavailable
		}
		return nil
	})
	filter := core.SpanFilter{Project: project, Conditions: []core.Condition{core.Where(core.LabelName, "click")}}
	allocated := allocatedByRead(func() {
		spans, err := store.Spans(ctx, filter, core.Page{Sort: core.SortTime, Limit: 9}, core.Whole)
		require.NoError(t, err)
		require.Equal(t, `"clicked"`, spans[0].Output.JSON())
	})
	require.Less(t, allocated, 2*len(picture))

	_, err := store.Spans(ctx, core.SpanFilter{Project: project},
		core.Page{Sort: core.SortTime, Limit: 3, Ascending: true}, core.Whole)
	require.NoError(t, err)
	require.InDelta(t, 3*len(picture), reserved, 100)
	_, _, err = store.Run(ctx, project, traceID(1), core.Whole)
	require.ErrorIs(t, err, core.ErrUnavailable)
	require.NoError(t, store.Ready(ctx), "a refusal is not damage")
}

func TestAStepIsReadWithoutTheLogsOfTheOthers(t *testing.T) {
	store := open(t, t.TempDir())
	text := noise(rand.New(rand.NewPCG(1, 1)), 10_000)
	for step := range 40 {
		span := call(1, step, "hello")
		log := core.LogRecord{
			TraceID: span.TraceID, SpanID: span.SpanID, LogID: fmt.Sprint(step), EventName: "gen_ai.user.message",
			Fields: core.SentPayload(fmt.Sprintf(`{"content":"step%d %s"}`, step, text)), Correlation: owner,
		}
		require.NoError(t, store.Write(t.Context(), &core.Batch{Logs: []core.LogRecord{log}}))
		write(t, store, span)
	}
	first := core.Page{Sort: core.SortTime, Limit: 1, Ascending: true}
	allocated := allocatedByRead(func() {
		spans, err := store.Spans(t.Context(), core.SpanFilter{Project: project}, first, core.Whole)
		require.NoError(t, err)
		require.Contains(t, spans[0].Input.JSON(), "step0 ")
	})
	require.Less(t, allocated, 25*len(text))
}

func TestWithdrawingOneOfAScorersScoresLeavesItsRunWhereItIs(t *testing.T) {
	store := open(t, t.TempDir())
	score := core.Score{TraceID: traceID(1), ScoreID: "1", ScorerID: "tone", Correlation: owner}
	other := score
	other.ScoreID = "2"
	write(t, store, call(1, 0, "hello"))
	require.NoError(t, store.Write(t.Context(), &core.Batch{Scores: []core.Score{score, other}}))
	found, err := store.DeleteRecord(t.Context(), score.Ref())
	require.NoError(t, err)
	require.True(t, found)
	partitions, err := store.Extent()
	require.NoError(t, err)
	require.EqualValues(t, 1, partitions)
}

func TestReadsAreRightWhileAPurgeDrops(t *testing.T) {
	store := open(t, t.TempDir())
	const rounds = 5
	text := noise(rand.New(rand.NewPCG(1, 1)), 1000)
	for n := range 1 + rounds {
		write(t, store, call(n, 0, text))
	}
	ctx, stop := context.WithCancel(t.Context())
	var reader sync.WaitGroup
	reader.Go(func() {
		for ctx.Err() == nil {
			run, spans, err := store.Run(t.Context(), project, traceID(0), core.Whole)
			if !assert.NoError(t, err) || !assert.Len(t, spans, run.SpanCount) {
				return
			}
		}
	})
	defer reader.Wait()
	defer stop()
	for n := 1; n <= rounds; n++ {
		write(t, store, call(0, n, fmt.Sprint(n, text)))
		_, err := store.DeleteRun(t.Context(), project, traceID(n))
		require.NoError(t, err)
		require.NoError(t, store.Purge(t.Context()))
	}
}
