package enrich

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// Subject is a run with its spans, as Store.Run returns them.
type Subject struct {
	Run   core.Run
	Spans []core.Span
}

// SubjectOf makes a Subject of one trace's spans that have not been stored. There must be at least one.
func SubjectOf(spans []core.Span) *Subject {
	for i := range spans {
		spans[i].Derive()
	}
	slices.SortStableFunc(spans, func(a, b core.Span) int {
		return cmp.Or(cmp.Compare(a.StartTime, b.StartTime), slices.Compare(a.SpanID[:], b.SpanID[:]))
	})
	row, _ := rollup.Of(spans[0].Correlation.Project, spans[0].TraceID, spans).Row()
	return &Subject{row, spans}
}

// Exchange makes the one span of a run that was asked a question and gave an answer, for trying a
// plugin on a text.
func Exchange(project, question, answer string) core.Span {
	now := core.Now()
	return core.Span{
		TraceID: core.TraceID{15: 1}, SpanID: core.SpanID{7: 1}, Name: "dry run", Kind: core.KindAgentRun, Status: core.StatusOK,
		StartTime: now, EndTime: now, Input: core.TextPayload(question), Output: core.TextPayload(answer),
		Correlation: core.Correlation{Project: project},
	}
}

// Texts returns a JSON array of the run's names, errors and payloads, with each message once, for
// trying a redactor on.
func (s *Subject) Texts() string {
	var texts []string
	seen := map[string]bool{`""`: true}
	add := func(doc string) {
		if !seen[doc] {
			seen[doc], texts = true, append(texts, strings.ReplaceAll(doc, core.Hole, "null"))
		}
	}
	for i := range s.Spans {
		span := &s.Spans[i]
		add(jsonwalk.Quote(span.Name))
		add(jsonwalk.Quote(core.OrZero(span.Error).Message))
		for _, payload := range span.Payloads() {
			for _, part := range payload.Parts() {
				add(part.JSON)
			}
		}
	}
	return "[" + strings.Join(texts, ",") + "]"
}
