package otlp

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/decode/scores"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// readScoreLists takes OpenInference's evaluations. An evaluator's span with one link judges the linked span.
func (d *decoder) readScoreLists(s *core.Span) {
	trace, span := s.TraceID, s.SpanID
	if s.Kind == core.KindScorerRun && len(s.Links) == 1 {
		trace, span = s.Links[0].TraceID, s.Links[0].SpanID
	}
	for field, target := range [...]core.SpanID{span, {}} {
		which := conventions.StepScores + conventions.Field(field) //nolint:gosec // 0 or 1
		for _, list := range d.attrs.appendLists(nil, which) {
			for item := range jsonwalk.Items(list.text) {
				e := scores.FromFields(item)
				if trace != s.TraceID {
					e.JudgedIn = s.TraceID
				}
				d.addEvaluation(e, trace, target, s.StartTime, s.Correlation)
			}
		}
	}
}

// addEvaluation gives the evaluation an id that is the same when it is sent again.
func (d *decoder) addEvaluation(
	e scores.Evaluation, trace core.TraceID, span core.SpanID, at core.Time, c core.Correlation,
) {
	e.TraceID, e.SpanID, e.Time, e.Correlation = trace, span, at, c
	if e.ID != "" {
		at = 0 // the sender's own id says which result this replaces
	}
	e.ID = d.ids.next(at, string(trace[:]), string(span[:]), e.Name, e.ID)
	if err := e.AddTo(&d.Batch); err != nil && e.Name != "" {
		d.note("an evaluation was not taken as a score: %v", err)
	}
}
