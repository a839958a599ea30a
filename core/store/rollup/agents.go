package rollup

import "github.com/mcpd/mcpd/core"

// MarkAgents sets Agent on all the spans of one run, of which the outlines are enough.
func MarkAgents(spans []core.Span) {
	unmarked := make(map[core.SpanID]*core.Span, len(spans))
	byID := make(map[core.SpanID]*core.Span, len(spans))
	for i := range spans {
		span := &spans[i]
		byID[span.SpanID] = span
		span.Agent = span.AgentName()
		if span.Agent == "" {
			unmarked[span.SpanID] = span
		}
	}
	// Each span is climbed through once, so a ring of parents ends the climb too.
	var path []*core.Span
	for i := range spans {
		id := spans[i].SpanID
		for path = path[:0]; unmarked[id] != nil; {
			span := unmarked[id]
			delete(unmarked, id)
			path, id = append(path, span), span.ParentSpanID
		}
		if above := byID[id]; above != nil {
			for _, span := range path {
				span.Agent = above.Agent
			}
		}
	}
}
