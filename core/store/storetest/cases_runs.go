package storetest

import (
	"fmt"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

var runCases = []func(*harness){
	aRowIsTheSameInAnyOrder, aWrapperIsNotBilledTwice, aListedStepIsBilledAsInItsRun,
	aToolsOwnCallsAreBilledToo, unpricedCallsMakeAPartialTotal,
	aRunWithoutItsRootIsIncomplete, theFinishedVersionOfASpanWins, retriesCountOnce, aRewriteTakesBackWhatItGave,
}

func aRowIsTheSameInAnyOrder(h *harness) {
	spans := []any{
		span(1, 1, 0, named("support"), ofKind(core.KindAgentRun), during(5, 90), tagged("vip"),
			within(core.Correlation{UserID: "ana"})),
		span(1, 2, 1, uses(100, 20), costs(0.25), during(2, 40),
			within(core.Correlation{UserID: "bo", SessionID: "early"})),
		span(1, 3, 1, ofKind(core.KindToolCall), failed, during(50, 95), tagged("retry", "vip"),
			within(core.Correlation{SessionID: "late"})),
	}
	for i, order := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		h := h.neighbour(fmt.Sprint(i))
		for _, next := range order {
			h.write(spans[next])
		}
		row := h.row(1)
		row.ReceivedAt, row.Correlation.Project = 0, "p"
		require.JSONEq(h, `{
			"trace_id": "00000000000000000000000000000001", "root_span_id": "0000000000000001",
			"name": "support", "kind": "agent_run", "status": "error", "is_complete": true,
			"start_time": "2026-09-03T00:00:00.002Z", "end_time": "2026-09-03T00:00:00.095Z", "duration_ns": 93000000,
			"span_count": 3, "error_count": 1, "model_count": 1, "tool_count": 1,
			"usage": {"input_tokens": 100, "output_tokens": 20},
			"cost": {"currency": "USD", "total_cost": 0.25, "is_estimated": true},
			"tags": ["retry", "vip"], "correlation": {"project": "p", "session_id": "early", "user_id": "ana"},
			"score_summary": {}, "feedback_summary": {}, "received_at": "1970-01-01T00:00:00Z"
		}`, h.json(row), "order %v", order)
	}
}

// wantBill checks a run's totals, and that its spans say which of them were counted.
func (h *harness) wantBill(trace int, input, output int64, dollars float64, billed ...bool) {
	h.Helper()
	run, spans := h.open(trace, core.Outline)
	gotInput, gotOutput := run.Usage.Tokens()
	require.Equal(h, [2]int64{input, output}, [2]int64{gotInput, gotOutput})
	require.InDelta(h, dollars, core.OrZero(run.Cost).TotalCost, 1e-12)
	listed := h.spans(core.SpanFilter{TraceIDs: []core.TraceID{run.TraceID}}, everything, core.Outline)
	for _, spans := range [][]core.Span{spans, listed} {
		require.Equal(h, billed, each(spans, func(s *core.Span) bool { return s.IsBilled }))
	}
}

func aWrapperIsNotBilledTwice(h *harness) {
	parts := func(trace int) (wrapper, first, second core.Span) {
		return span(trace, 1, 0, uses(14_426, 771), costs(0.054843), ofKind(core.KindAgentRun)),
			span(trace, 2, 1, uses(7_000, 400), costs(0.027)), span(trace, 3, 1, uses(7_426, 371), costs(0.027843))
	}
	h.write(parts(1))

	wrapper, first, second := parts(2)
	h.write(wrapper)
	h.wantBill(2, 14_426, 771, 0.054843, true)
	h.write(first, second)

	wrapper, first, second = parts(3)
	h.write(first, second)
	h.write(wrapper)

	for trace := 1; trace <= 3; trace++ {
		h.wantBill(trace, 14_426, 771, 0.054843, false, true, true)
	}
}

func aListedStepIsBilledAsInItsRun(h *harness) {
	reporting := func(kind core.SpanKind) func(*core.Span) {
		return func(s *core.Span) { s.Kind, s.ResponseID = kind, "one call" }
	}
	h.write(span(1, 11, 0, during(0, 9), reporting(core.KindModelGeneration)),
		span(1, 12, 0, during(1, 9), uses(10, 2), reporting(core.KindGeneric)))
	h.wantBill(1, 10, 2, 0, true, false)
	first := h.spans(core.SpanFilter{}, core.Page{Sort: core.SortTime, Ascending: true, Limit: 1}, core.Outline)
	require.True(h, first[0].IsBilled)
}

func aToolsOwnCallsAreBilledToo(h *harness) {
	h.write(span(1, 1, 0, uses(100, 10), costs(1)), span(1, 3, 2, uses(20, 2), costs(0.5)))
	h.write(span(1, 2, 1, ofKind(core.KindToolCall)))
	h.wantBill(1, 120, 12, 1.5, true, false, true)

	h.write(span(1, 2, 1, ofKind(core.KindModelStep)))
	h.wantBill(1, 20, 2, 0.5, false, false, true)
}

func unpricedCallsMakeAPartialTotal(h *harness) {
	h.write(span(1, 1, 0), span(1, 2, 1, uses(1000, 100)))
	require.Nil(h, h.row(1).Cost, "an unknown model is never 0")

	h.write(span(1, 3, 1, uses(10, 1), costs(0.5)))
	require.Equal(h, &core.Cost{Currency: core.USD, TotalCost: 0.5, IsEstimated: true, IsPartial: true}, h.row(1).Cost)
	require.Equal(h, 1, h.row(1).Unpriced)

	h.write(span(1, 2, 1, uses(1000, 100), costs(0.25)))
	require.Equal(h, &core.Cost{Currency: core.USD, TotalCost: 0.75, IsEstimated: true}, h.row(1).Cost)

	unpriced := func() (ofRuns, ofSpans int64) {
		return h.tallyRuns(core.RunFilter{}, core.Grouping{})[0].Unpriced,
			h.tallySpans(core.SpanFilter{}, core.Grouping{By: []string{"model"}, Calls: true, Top: 1})[0].Unpriced
	}
	uncounted := func(s *core.Span) { s.Kind, s.Model = core.KindModelGeneration, "streamed" }
	h.write(span(1, 5, 4, uncounted), span(1, 6, 4, uncounted), span(1, 7, 4, uncounted))
	require.True(h, h.row(1).Cost.IsPartial, "an answer without counts was not free")
	ofRuns, ofSpans := unpriced()
	require.Equal(h, []int64{3, 3}, []int64{ofRuns, ofSpans})

	h.write(span(1, 4, 1, uses(30, 3), costs(0.25), ofKind(core.KindAgentRun)))
	require.False(h, h.row(1).Cost.IsPartial, "the step above has their total")
	ofRuns, ofSpans = unpriced()
	require.Zero(h, ofRuns+ofSpans)
}

func aRunWithoutItsRootIsIncomplete(h *harness) {
	want := func(name string, complete bool) {
		h.Helper()
		require.Equal(h, name, h.row(1).Name)
		require.Equal(h, complete, h.row(1).IsComplete)
		h.wantRuns(core.RunFilter{Conditions: where("session_id", "s1")}, 1)
		h.wantRuns(core.RunFilter{Conditions: where(core.LabelName, name)}, 1)
	}
	h.write(span(1, 4, 3, named("leaf"), within(core.Correlation{SessionID: "s1"})))
	want("leaf", false)
	h.write(span(1, 3, 2, named("middle")))
	want("middle", false)
	h.write(span(1, 2, 0, named("root"), running))
	want("root", false)
	h.write(span(1, 2, 0, named("root")))
	want("root", true)
	h.write(span(1, 5, 2, running))
	want("root", false)
	h.wantRuns(core.RunFilter{Conditions: where(core.LabelName, "leaf", "middle")})
}

func theFinishedVersionOfASpanWins(h *harness) {
	for _, step := range []struct {
		sent core.Span
		kept string
	}{
		{root(1, running, says("started")), "started"},
		{root(1, running, says("progress")), "progress"},
		{root(1, during(1, 50), says("finished")), "finished"},
		{root(1, running, says("stale")), "finished"},
		{root(1, during(1, 40), says("earlier")), "finished"},
		{root(1, during(1, 50), says("tie")), "tie"},
		{root(1, during(1, 60), says("later")), "later"},
	} {
		h.write(step.sent)
		_, spans := h.open(1, core.Whole)
		require.Len(h, spans, 1)
		require.Equal(h, `"`+step.kept+`"`, spans[0].Output.JSON())
		h.wantFound(step.kept, 1)
	}
	for _, lost := range []string{"started", "finished", "stale", "earlier", "tie"} {
		h.wantFound(lost)
	}

	h.write(root(2, says("first")), root(2, says("second")), root(2, running, says("third")))
	require.Equal(h, 1, h.row(2).SpanCount)
	h.wantFound("second", 2)
	h.wantFound("first")
}

func retriesCountOnce(h *harness) {
	var senders sync.WaitGroup
	for range 4 {
		senders.Go(func() {
			assert.NoError(h, h.ingest(h.batch(
				span(1, 1, 0), span(1, 2, 1, uses(10, 5), costs(0.5)), span(1, 3, 1, failed),
				score("s", 1, "tone", 0.5), thumbs("f", 1), logLine("l", 1, 0, "once"),
			)))
		})
	}
	senders.Wait()
	h.wantBill(1, 10, 5, 0.5, false, true, false)
	row := h.row(1)
	require.Equal(h, []int{3, 1, 1}, []int{row.SpanCount, row.ErrorCount, row.ModelCount})
	require.Equal(h, map[string]int{"thumbs": 1}, row.FeedbackSummary)
	require.Len(h, h.scores(core.ScoreFilter{}, everything), 1)
	require.Len(h, h.logs(core.LogFilter{}, everything), 1)
}

func aRewriteTakesBackWhatItGave(h *harness) {
	h.write(root(1, during(10, 20)), root(3, during(5, 6)),
		span(1, 2, 1, during(0, 30), failed, tagged("old"), by("small"), uses(5, 5), costs(9)))
	h.wantRuns(core.RunFilter{}, 1, 3)
	h.write(span(1, 2, 1, during(12, 30), tagged("new")))

	row := h.row(1)
	require.Equal(h, core.StatusOK, row.Status)
	require.Equal(h, at(10), row.StartTime)
	require.Equal(h, []string{"new"}, row.Tags)
	require.Nil(h, row.Usage)
	require.Nil(h, row.Cost)
	h.wantRuns(core.RunFilter{}, 3, 1)
	h.wantSpans(core.SpanFilter{}, 3, 1, 2)
	for key, value := range map[string]string{
		core.LabelTag: "old", core.LabelModel: "small",
		core.LabelStatus: "error",
	} {
		h.wantRuns(core.RunFilter{Conditions: where(key, value)})
		h.wantSpans(core.SpanFilter{Conditions: where(key, value)})
	}
}
