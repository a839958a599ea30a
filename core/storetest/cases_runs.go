package storetest

import (
	"fmt"
	"strings"
	"sync"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

var runCases = []func(*harness){
	aRowIsTheSameInAnyOrder, aWrapperIsNotBilledTwice, aToolsOwnCallsAreBilledToo, unpricedCallsMakeAPartialTotal,
	aRunWithoutItsRootIsIncomplete, theFinishedVersionOfASpanWins, retriesCountOnce, aRewriteTakesBackWhatItGave,
	aSpanComesBackAsSent, spansComeByStartThenID, idsAreScopedByProject, aLongRunWithLargePayloadsIsKept,
	resultsBelongToTheCaller, aRunAgreesWithItsSpansWhileItGrows,
}

func aRowIsTheSameInAnyOrder(h *harness) {
	spans := []any{
		span(1, 1, 0, named("support"), ofKind(core.KindAgentRun), during(5, 90), tagged("vip"), within(core.Correlation{UserID: "ana"})),
		span(1, 2, 1, uses(100, 20), costs(0.25), during(2, 40), within(core.Correlation{UserID: "bo", SessionID: "early"})),
		span(1, 3, 1, ofKind(core.KindToolCall), failed, during(50, 95), tagged("retry", "vip"), within(core.Correlation{SessionID: "late"})),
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
	h.write(root(1, during(10, 20)), root(3, during(5, 6)), span(1, 2, 1, during(0, 30), failed, tagged("old"), by("small"), uses(5, 5), costs(9)))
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
	for key, value := range map[string]string{core.LabelTag: "old", core.LabelModel: "small", core.LabelStatus: "error"} {
		h.wantRuns(core.RunFilter{Conditions: where(key, value)})
		h.wantSpans(core.SpanFilter{Conditions: where(key, value)})
	}
}

// fullSpan has every field that a sender can set.
func fullSpan(project string) core.Span {
	s := span(1, 2, 1)
	s.StartTime, s.ExternalParentSpanID = s.StartTime+123_457, spanID(9)
	s.EntityKind, s.EntityID, s.EntityName, s.Tags = "tool", "e1", "look\x00up", []string{"b", "a"}
	s.Model, s.RequestModel, s.Provider = "gpt-4o-2024-08-06", "gpt-4o", "openai"
	for i, payload := range s.Payloads() {
		*payload = core.SentPayload(fmt.Sprintf(`{"z":%d,"a":[18446744073709551617,1.50,1e400,null],"z":"é\u0000'\\"}`, i))
	}
	s.Usage = &core.Usage{Reading: "inclusive"}
	for i, count := range s.Usage.Counts() {
		*count = new(int64(i))
	}
	s.Cost = &core.Cost{Currency: core.USD, InputCost: new(0.1), OutputCost: new(0.0), TotalCost: 0.1, PriceBook: "book"}
	s.Error = &core.SpanError{
		Message: "no\x00stock", Kind: "E", Stack: "at main", Domain: "shop", Retryable: new(false), Details: core.SentPayload(`[1]`),
	}
	s.Events = []core.SpanEvent{{Name: "retry", Time: at(3), Attributes: core.SentPayload(`{"n":2}`)}, {Name: "done"}}
	s.Links = []core.SpanLink{{TraceID: traceID(7), SpanID: spanID(8), Kind: "follows", Attributes: core.SentPayload(`{"k":"v"}`)}}
	s.Dropped = core.Dropped{Attributes: 1, Events: 2, Links: 3}
	s.Correlation = fullCorrelation(project)
	return s
}

func fullCorrelation(project string) core.Correlation {
	c := core.Correlation{Project: project}
	for i, field := range c.Fields() {
		*field = "my " + core.CorrelationKeys[i]
	}
	return c
}

func aSpanComesBackAsSent(h *harness) {
	before := core.Now()
	sent := fullSpan(h.project)
	sent.ReceivedAt = at(0)
	h.write(sent)
	h.restart()

	for _, detail := range []core.Detail{core.Whole, core.Outline} {
		run, spans := h.open(1, detail)
		require.Equal(h, 1, run.SpanCount, "events are not spans")
		require.Equal(h, fullCorrelation(h.project), run.Correlation)
		require.Greater(h, spans[0].ReceivedAt, before, "received_at is the server's clock")

		want := fullSpan(h.project)
		want.DurationNS, want.IsBilled, want.ReceivedAt = new(int64(9_876_543)), true, spans[0].ReceivedAt
		if detail == core.Outline {
			want.Strip()
		}
		require.Equal(h, h.json([]core.Span{want}), h.json(spans))
		require.Equal(h, h.json(spans), h.json(h.spans(core.SpanFilter{}, everything, detail)))
	}
}

func spansComeByStartThenID(h *harness) {
	later := func(s *core.Span) { s.StartTime++ }
	h.write(span(1, 2, 9, during(5, 6), later), span(1, 4, 9, during(5, 6)))
	h.write(span(1, 9, 0, during(0, 9)), span(1, 3, 9, during(5, 6)))
	_, spans := h.open(1, core.Outline)
	require.Equal(h, []int{9, 3, 4, 2}, spanNumbers(spans))
}

func idsAreScopedByProject(h *harness) {
	other := h.neighbour("2")
	mixed := h.batch(root(1, says("mine"), tagged("mine")), score("s", 1, "tone", 1))
	mixed.Spans = append(mixed.Spans, other.batch(root(1, says("theirs"), tagged("theirs"))).Spans...)
	require.NoError(h, h.ingest(mixed))

	h.wantFound("mine", 1)
	h.wantFound("theirs")
	require.Equal(h, []string{"mine"}, h.discover(core.LabelTag, "", 10))
	require.Empty(h, other.row(1).ScoreSummary)

	h.deleteRun(1)
	other.wantFound("theirs", 1)
	_, _, err := h.store.Run(h.Context(), h.project, traceID(1), core.Whole)
	require.ErrorIs(h, err, core.ErrNotFound)
}

func aLongRunWithLargePayloadsIsKept(h *harness) {
	input := `[{"role":"user","content":"data:image/png;base64,` + strings.Repeat("iVBORw0K", 1<<18) + `"},{"role":"user","content":"cracked hinge"}]`
	for request := range 3 {
		records := []any{span(1, 1+request, 0, told(input))}
		for i := range 500 {
			records = append(records, span(1, 10+500*request+i, 1, uses(1, 2)))
		}
		h.write(records...)
	}
	h.wantFound("hinge", 1)
	h.wantFound("png")
	run, spans := h.open(1, core.Whole)
	require.Equal(h, 1503, run.SpanCount)
	require.Equal(h, int64(4500), run.Key(core.SortTokens))
	require.Len(h, spans, 1503)
	for _, s := range spans[:3] {
		require.Equal(h, core.DigestOf(input), core.DigestOf(s.Input.JSON()))
	}
}

func resultsBelongToTheCaller(h *harness) {
	sent := h.batch(root(1, tagged("kept"), uses(1, 1)), score("s", 1, "tone", 1), facets(1, "p", "tier", "gold"))
	require.NoError(h, h.pipeline.Redact(h.Context(), sent))
	sent.Spans[0].Derive()
	before := h.json(sent)
	require.NoError(h, h.store.Write(h.Context(), sent))
	require.Equal(h, before, h.json(sent), "Write leaves its batch alone")
	run, spans := h.open(1, core.Whole)
	want := h.json([]any{run, spans})

	for _, s := range []core.Span{sent.Spans[0], spans[0], h.spans(core.SpanFilter{}, everything, core.Whole)[0]} {
		s.Tags[0], *s.Usage.InputTokens = "changed", 99
	}
	for _, r := range []core.Run{run, h.row(1)} {
		r.Tags[0], *r.Usage.InputTokens, r.ScoreSummary["tone"], r.Facets["tier"][0] = "changed", 99, 0, "changed"
	}
	run, spans = h.open(1, core.Whole)
	require.Equal(h, want, h.json([]any{run, spans}))
}

func aRunAgreesWithItsSpansWhileItGrows(h *harness) {
	h.write(root(1))
	done := make(chan struct{})
	defer func() { <-done }()
	go func() {
		defer close(done)
		for id := 2; id < 30; id++ {
			assert.NoError(h, h.ingest(h.batch(span(1, id, id-1, uses(1, 1), told(conversation("shared", fmt.Sprint(id)))))))
		}
	}()
	for {
		run, spans := h.open(1, core.Whole)
		require.Len(h, spans, run.SpanCount)
		select {
		case <-done:
			return
		default:
		}
	}
}
