package storetest

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

var storageCases = []func(*harness){
	aSpanComesBackAsSent, spansComeByStartThenID, idsAreScopedByProject, aLongRunWithLargePayloadsIsKept,
	resultsBelongToTheCaller, aRunAgreesWithItsSpansWhileItGrows,
}

// fullSpan has every field that a sender can set.
func fullSpan(project string) core.Span {
	s := span(1, 2, 1)
	s.StartTime, s.ExternalParentSpanID = s.StartTime+123_457, spanID(9)
	s.EntityKind, s.EntityID, s.EntityName, s.Tags = "tool", "e1", "look\x00up", []string{"b", "a"}
	s.Model, s.RequestModel, s.Provider = "gpt-4o-2024-08-06", "gpt-4o", "openai"
	s.ResponseID, s.RunName = "chatcmpl-1", "refunds"
	for i, payload := range s.Payloads() {
		*payload = core.SentPayload(fmt.Sprintf(`{"z":%d,"a":[18446744073709551617,1.50,1e400,null],"z":"é\u0000'\\"}`,
			i))
	}
	s.Usage = &core.Usage{Reading: "inclusive"}
	for i, count := range s.Usage.Counts() {
		*count = new(int64(i))
	}
	s.Cost = &core.Cost{
		Currency: core.USD, InputCost: new(0.1), OutputCost: new(0.0), TotalCost: 0.1,
		PriceBook: "book",
	}
	s.Error = &core.SpanError{
		Message: "no\x00stock", Kind: "E", Stack: "at main", Domain: "shop", Retryable: new(false), Details: core.SentPayload(`[1]`),
	}
	s.Events = []core.SpanEvent{{Name: "retry", Time: at(3), Attributes: core.SentPayload(`{"n":2}`)}, {Name: "done"}}
	s.Links = []core.SpanLink{{
		TraceID: traceID(7), SpanID: spanID(8), Kind: "follows",
		Attributes: core.SentPayload(`{"k":"v"}`),
	}}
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
	input := `[{"role":"user","content":"data:image/png;base64,` + strings.Repeat("iVBORw0K", 1<<18) +
		`"},{"role":"user","content":"cracked hinge"}]`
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
			assert.NoError(h,
				h.ingest(h.batch(span(1, id, id-1, uses(1, 1), told(conversation("shared", fmt.Sprint(id)))))))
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
