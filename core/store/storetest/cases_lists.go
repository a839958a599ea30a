package storetest

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

var listCases = []func(*harness){
	everyCorrelationFieldFilters, anySpanGivesItsRunALabel, windowsCompareTheStart, missingValuesSortLastAndMeetNoBound,
	scoresAndFeedbackFilterRuns, pagingReturnsEveryRowOnce, aChangedRowArrivesAgain, aFollowerMissesNothing,
	aCancelledCallIsAnError,
}

var (
	runSorts = []core.Sort{
		core.SortTime, core.SortDuration, core.SortCost, core.SortSpanCount, core.SortScore,
		core.SortTokens,
	}
	spanSorts = runSorts[:3]
)

func everyCorrelationFieldFilters(h *harness) {
	h.write(root(1, within(fullCorrelation(""))), root(2))
	for _, key := range core.CorrelationKeys {
		h.wantRuns(core.RunFilter{Conditions: where(key, "absent", "my "+key)}, 1)
		h.wantRuns(core.RunFilter{Conditions: where(key, "my", "MY "+key)})
	}
}

func anySpanGivesItsRunALabel(h *harness) {
	h.write(root(1, named("agent"), tagged("vip")), root(2, tagged("vip")),
		span(1, 3, 1, named("call"), uses(1, 1), tagged("eu"), func(s *core.Span) {
			s.Model, s.RequestModel, s.Provider = "gpt-4o-2024-08-06", "default", "openai"
			s.EntityKind, s.EntityName, s.Correlation.ServiceName = "agent", "triage", "checkout"
		}))
	for _, c := range []core.Condition{
		core.Where("model", "gpt-4o-2024-08-06"), core.Where("model", "gpt-4o"), core.Where("model", "default"),
		core.Where("provider", "openai"), core.Where("tag", "eu"), core.Where("service_name", "checkout"),
		core.Where("entity_kind", "agent"), core.Where("entity_name", "triage"),
	} {
		h.wantRuns(core.RunFilter{Conditions: []core.Condition{c, core.Where("tag", "vip")}}, 1)
		h.wantSpans(core.SpanFilter{Conditions: []core.Condition{c}}, 3)
		h.wantSpans(core.SpanFilter{Conditions: []core.Condition{c, core.Where("tag", "vip")}})
	}
	for key, value := range map[string]string{"name": "call", "kind": "model_generation"} {
		h.wantRuns(core.RunFilter{Conditions: where(key, value)})
		h.wantSpans(core.SpanFilter{Conditions: where(key, value)}, 3)
	}
	h.wantSpans(core.SpanFilter{TraceIDs: []core.TraceID{traceID(1)}, SpanID: spanID(3)}, 3)
	h.wantRuns(core.RunFilter{TraceIDs: []core.TraceID{traceID(2), traceID(9), traceID(2)}}, 2)
	h.wantRuns(core.RunFilter{TraceIDs: []core.TraceID{}})
}

func windowsCompareTheStart(h *harness) {
	h.write(root(1, during(0, 500)), span(1, 4, 1, during(150, 160)), root(2, during(100, 110)),
		root(3, during(200, 210)))
	h.wantRuns(core.RunFilter{Window: core.Window{From: at(100), To: at(200)}}, 2)
	h.wantRuns(core.RunFilter{Window: core.Window{From: at(100) + 1, To: at(200) + 1}}, 3)
	h.wantRuns(core.RunFilter{Window: core.Window{To: at(100)}, Query: h.query("step")}, 1)
	h.wantSpans(core.SpanFilter{Window: core.Window{From: at(100), To: at(200)}}, 2, 4)
}

func missingValuesSortLastAndMeetNoBound(h *harness) {
	h.write(
		root(1, running), root(4, running),
		root(2, during(2, 2), uses(0, 1), costs(0)), score("a", 2, "tone", -1), score("b", 2, "other", 1),
		root(3, uses(5, 5), costs(0.000001)), score("c", 3, "tone", 0),
	)
	for _, sort := range []core.Sort{core.SortDuration, core.SortCost, core.SortScore, core.SortTokens} {
		require.Equal(h, []int{2, 3, 1, 4}, traceNumbers(h.runs(core.RunFilter{}, sorted(sort, true))), sort)
		require.Equal(h, []int{3, 2, 4, 1}, traceNumbers(h.runs(core.RunFilter{}, sorted(sort, false))), sort)
		h.wantRuns(core.RunFilter{Ranges: []core.Range{{Sort: sort, Low: math.MinInt64, High: math.MaxInt64}}}, 2, 3)
	}
	for _, sort := range []core.Sort{core.SortDuration, core.SortCost} {
		require.Equal(h, []int{2, 3, 1, 4},
			spanNumbers(h.spans(core.SpanFilter{}, sorted(sort, true), core.Outline)), sort)
		require.Equal(h, []int{3, 2, 4, 1},
			spanNumbers(h.spans(core.SpanFilter{}, sorted(sort, false), core.Outline)), sort)
	}
	exactly := []core.Range{{
		Sort: core.SortDuration, Low: int64(10 * time.Millisecond),
		High: int64(10 * time.Millisecond),
	}}
	h.wantRuns(core.RunFilter{Ranges: exactly}, 3)
	h.wantSpans(core.SpanFilter{Ranges: exactly}, 3)
}

func scoresAndFeedbackFilterRuns(h *harness) {
	h.write(score("a", 1, "tone", 0.25), score("b", 1, "tone", 0.75), thumbs("f", 1), score("c", 9, "tone", 0))
	h.wantRuns(core.RunFilter{})
	h.write(root(1), root(2), root(3), score("d", 2, "tone", 0.5), score("e", 3, "other", 0))

	require.Equal(h, map[string]float64{"tone": 0.5}, h.row(1).ScoreSummary, "scores that came first are picked up")
	h.wantRuns(core.RunFilter{Scorer: "tone"}, 1, 2)
	h.wantRuns(core.RunFilter{Scorer: "tone", ScoreBelow: new(0.5)}, 1)
	h.wantRuns(core.RunFilter{Scorer: "tone", ScoreAbove: new(0.5)}, 1)
	h.wantRuns(core.RunFilter{ScoreBelow: new(0.1)}, 1, 2, 3)
	h.wantRuns(core.RunFilter{HasFeedback: new(true)}, 1)
	h.wantRuns(core.RunFilter{HasFeedback: new(false)}, 2, 3)

	h.write(score("a", 1, "tone", 1))
	require.Equal(h, map[string]float64{"tone": 0.875}, h.row(1).ScoreSummary)
	h.wantRuns(core.RunFilter{Scorer: "tone", ScoreBelow: new(0.5)})
}

// walk reads page after page until one is short, and returns the rows in order.
func walk[T any, P core.Row[T]](h *harness, page core.Page, list func(core.Page) []T) (all []T) {
	h.Helper()
	for {
		rows := list(page)
		require.LessOrEqual(h, len(rows), page.Limit)
		for i := range rows {
			position := P(&rows[i]).Position(page.Sort)
			require.True(h, page.Admits(position), "%v is listed after %v by %s", position, page.After, page.Sort)
			page.After = &position
		}
		if all = append(all, rows...); len(rows) < page.Limit {
			return all
		}
	}
}

func pagingReturnsEveryRowOnce(h *harness) {
	var written []int
	arrive := func(count int) {
		var records []any
		for range count {
			n := len(written) + 1
			written = append(written, n)
			if n%4 == 0 {
				records = append(records, root(n, during(n%3, 0), running))
			} else {
				records = append(records, root(n, during(n%3, 5), uses(int64(n%2), 1), costs(float64(n%3))),
					score("s", n, "tone", float64(n%2)))
			}
		}
		h.write(records...)
	}
	once := func(before, listed []int, page core.Page) {
		h.Helper()
		slices.Sort(listed)
		require.Len(h, slices.Compact(slices.Clone(listed)), len(listed), "a row came twice: %+v", page)
		require.Subset(h, listed, before, "a row was skipped: %+v", page)
	}
	arrive(20)
	for i, sort := range runSorts {
		for _, ascending := range []bool{false, true} {
			page, before, q := core.Page{
				Sort: sort, Ascending: ascending,
				Limit: len(written)/3 + 1,
			}, written, h.query([]string{"", "step"}[i%2])
			once(before, traceNumbers(walk(h, page, func(page core.Page) []core.Run {
				defer arrive(1)
				return h.runs(core.RunFilter{Query: q}, page)
			})), page)
			if slices.Contains(spanSorts, sort) {
				once(before, spanNumbers(walk(h, page, func(page core.Page) []core.Span {
					defer arrive(1)
					return h.spans(core.SpanFilter{Query: q}, page, core.Outline)
				})), page)
			}
		}
	}
}

// follow returns a poll: each call gives the rows that have arrived since the one before.
func follow[T any, P core.Row[T]](h *harness, sort core.Sort, list func(core.Page) []T) func() []T {
	page := core.Page{Sort: sort, Ascending: true, Limit: 7}
	return func() []T {
		rows := walk[T, P](h, page, list)
		if len(rows) > 0 {
			page.After = new(P(&rows[len(rows)-1]).Position(sort))
		}
		return rows
	}
}

func (h *harness) followRuns(sort core.Sort) func() []core.Run {
	return follow(h, sort, func(page core.Page) []core.Run { return h.runs(core.RunFilter{}, page) })
}

func aChangedRowArrivesAgain(h *harness) {
	rows, spans := h.followRuns(core.SortArrival), h.followRuns(core.SortSpanArrival)
	want := func(changedRows, changedSpans []int) {
		h.Helper()
		require.Equal(h, changedRows, traceNumbers(rows()))
		require.Equal(h, changedSpans, traceNumbers(spans()))
	}
	h.write(root(2))
	h.write(root(1))
	want([]int{2, 1}, []int{2, 1})
	want(nil, nil)
	h.write(span(2, 3, 2))
	want([]int{2}, []int{2})
	for _, record := range []any{score("s", 1, "tone", 1), thumbs("f", 1), facets(1, "p", "tier", "gold")} {
		h.write(record)
		want([]int{1}, nil)
	}
	h.write(root(2, running), root(1))
	want(nil, nil)
	h.restart()
	h.write(root(2, says("again")))
	want([]int{2}, []int{2})
}

func aFollowerMissesNothing(h *harness) {
	const writers, requests, traces = 8, 12, 5
	spanCounts, spansSeen, logsSeen := map[core.TraceID]int{}, map[core.SpanID]bool{}, map[string]bool{}
	runs := h.followRuns(core.SortArrival)
	spans := follow(h, core.SortArrival,
		func(p core.Page) []core.Span { return h.spans(core.SpanFilter{}, p, core.Outline) })
	logs := follow(h, core.SortArrival, func(p core.Page) []core.LogRecord { return h.logs(core.LogFilter{}, p) })

	var working sync.WaitGroup
	var finished atomic.Int32
	defer working.Wait()
	for w := range writers {
		working.Go(func() {
			defer finished.Add(1)
			for i := range requests {
				n := 1 + w*requests + i
				assert.NoError(h, h.ingest(h.batch(span(1+n%traces, n, 0), logLine(fmt.Sprint(n), 0, -n, "line"))))
			}
		})
	}
	for last := false; !last; {
		last = finished.Load() == writers
		for _, r := range runs() {
			spanCounts[r.TraceID] = r.SpanCount
		}
		for _, s := range spans() {
			spansSeen[s.SpanID] = true
		}
		for _, l := range logs() {
			logsSeen[l.LogID] = true
		}
	}
	total := 0
	for _, count := range spanCounts {
		total += count
	}
	require.Equal(h, writers*requests, total, "the follower holds each row's last version")
	require.Len(h, spansSeen, writers*requests)
	require.Len(h, logsSeen, writers*requests)
}

func aCancelledCallIsAnError(h *harness) {
	h.write(root(1), logLine("l", 1, 0, "step"))
	ctx, cancel := context.WithCancel(h.Context())
	cancel()
	// A whole answer is right too. What is wrong is a short one.
	wholeOrError := func(rows int, err error) {
		h.Helper()
		require.True(h, err != nil || rows == 1)
	}
	runs, err := h.store.Runs(ctx, core.RunFilter{Project: h.project, Query: h.query("step")}, everything)
	wholeOrError(len(runs), err)
	spans, err := h.store.Spans(ctx, core.SpanFilter{Project: h.project}, everything, core.Whole)
	wholeOrError(len(spans), err)
	logs, err := h.store.Logs(ctx, core.LogFilter{Target: core.Target{Project: h.project}}, everything)
	wholeOrError(len(logs), err)
	tallies, err := h.store.TallyRuns(ctx, core.RunFilter{Project: h.project}, core.Grouping{})
	wholeOrError(len(tallies), err)
}
