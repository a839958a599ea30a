package sqltest

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/storetest"
)

// manyRuns is enough for a search to take each of its ways: from a word's few holders, down a page's
// order, and through all of its many holders.
const manyRuns = 4500

// manyRunsSay gives only the oldest runs the word "early", so a page must look past the newest for it.
func manyRunsSay(run int) string {
	said := fmt.Sprintf("every order%d", run)
	switch {
	case run <= 1100 && run%2 == 0:
		return said + " early gate-7"
	case run <= 1100:
		return said + " early 7 gate"
	}
	return said
}

func (s *servers) searchManyRunsAsTheModelDoes(t *testing.T) {
	ctx, model := t.Context(), storetest.NewModel()
	for _, store := range []core.Store{model, s.stores[1]} {
		var batch core.Batch
		for run := 1; run <= manyRuns; run++ {
			span := Span(run, 0, manyRunsSay(run))
			batch.Spans = append(batch.Spans, span)
			batch.Logs = append(batch.Logs, core.LogRecord{
				LogID: fmt.Sprint("l", run), Timestamp: span.StartTime, Level: "info",
				Message: manyRunsSay(run), Correlation: span.Correlation,
			})
		}
		require.NoError(t, store.Write(ctx, &batch))
	}
	s.awaitWrites()
	for _, q := range []string{"every", "early", "every early", "gate-7", "early order77", "early order4000"} {
		require.Equal(t, answersTo(t, model, q), answersTo(t, s.stores[0], q), q)
	}

	counts, err := s.stores[0].CountTerms(ctx, Project, core.SignalLog, []string{"every", "early", "absent"}, 3)
	require.NoError(t, err)
	require.Equal(t, []int{manyRuns, 0}, []int{counts.Holders[0], counts.Holders[2]})
	require.Positive(t, counts.Holders[1])
}

// answersTo names the rows that each kind of question gives for q.
func answersTo(t *testing.T, store core.Store, q string) map[string][]string {
	ctx, page := t.Context(), core.Page{Sort: core.SortTime, Limit: 20}
	ofRuns := core.RunFilter{Project: Project, Query: Query(t, q)}
	ofSpans := core.SpanFilter{Project: Project, Query: ofRuns.Query}
	ofLogs := core.LogFilter{Target: core.Target{Project: Project}, Query: ofRuns.Query}
	inWindow := ofRuns
	inWindow.Window = core.Window{From: Span(1000, 0, "").StartTime, To: Span(1200, 0, "").StartTime}
	cover := &core.Cover{Stretch: 9, Clues: []core.Clue{{Terms: []string{"every"}, Weight: 1, Holders: manyRuns}}}
	runName := func(run core.Run) string { return run.TraceID.String() }
	spanName := func(span core.Span) string { return span.TraceID.String() }
	logName := func(log core.LogRecord) string { return log.LogID }
	count := func(tally core.Tally) string { return fmt.Sprint(tally.Count) }
	return map[string][]string{
		"runs":              named(t, runName)(store.Runs(ctx, ofRuns, page)),
		"spans":             named(t, spanName)(store.Spans(ctx, ofSpans, page, core.Whole)),
		"logs":              named(t, logName)(store.Logs(ctx, ofLogs, page)),
		"ranked logs":       named(t, logName)(store.LogsCovering(ctx, ofLogs, cover, page.Limit)),
		"count of runs":     named(t, count)(store.TallyRuns(ctx, ofRuns, core.Grouping{})),
		"count in a window": named(t, count)(store.TallyRuns(ctx, inWindow, core.Grouping{})),
		"count of spans":    named(t, count)(store.TallySpans(ctx, ofSpans, core.Grouping{})),
	}
}

func named[T any](t *testing.T, name func(T) string) func([]T, error) []string {
	return func(rows []T, err error) (names []string) {
		require.NoError(t, err)
		for _, row := range rows {
			names = append(names, name(row))
		}
		return names
	}
}
