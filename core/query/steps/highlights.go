package steps

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// Highlights are the steps that people look for first. Each is absent if there is none.
type Highlights struct {
	Answer    core.SpanID `json:"answer,omitzero" doc:"The step that first said the run's answer."`
	Slowest   core.SpanID `json:"slowest,omitzero" doc:"The step that spent the most time in itself, while none of its children ran."`
	Costliest core.SpanID `json:"costliest,omitzero" doc:"The call with the highest cost in USD."`
	Unpriced  core.SpanID `json:"unpriced,omitzero" doc:"The largest call without a price, if it has more tokens than costliest: it may have cost more."`
}

// HighlightsOf takes all of a run's spans by their start, and those that Ends has read of them.
func HighlightsOf(run *core.Run, spans, ends []core.Span) Highlights {
	found := Highlights{Answer: answering(run, ends), Slowest: slowest(spans)}
	found.Costliest, found.Unpriced = costliest(spans)
	return found
}

func slowest(spans []core.Span) (id core.SpanID) {
	// Children come by their start, so each adds to its parent's covered time only what lies past those before.
	type cover struct{ until, end, length core.Time }
	covers := make(map[core.SpanID]*cover, len(spans))
	for i := range spans {
		covers[spans[i].SpanID] = &cover{until: spans[i].StartTime, end: spans[i].EndTime}
	}
	for i := range spans {
		parent := covers[spans[i].ParentSpanID]
		if parent == nil {
			continue
		}
		from, to := max(spans[i].StartTime, parent.until), min(endOf(&spans[i]), parent.end)
		if to > from {
			parent.length += to - from
			parent.until = to
		}
	}
	var longest int64
	for i := range spans {
		if own := core.OrZero(spans[i].DurationNS) - int64(covers[spans[i].SpanID].length); own > longest {
			id, longest = spans[i].SpanID, own
		}
	}
	return id
}

func costliest(spans []core.Span) (priced, unpriced core.SpanID) {
	var highest float64
	var pricedTokens, unpricedTokens int64
	for i, share := range rollup.Shares(spans) {
		input, output := share.Usage.Tokens()
		dollars, _ := share.Cost.Dollars()
		switch {
		case share.Unpriced() && input+output > unpricedTokens:
			unpriced, unpricedTokens = spans[i].SpanID, input+output
		case dollars > highest:
			priced, highest, pricedTokens = spans[i].SpanID, dollars, input+output
		}
	}
	if unpricedTokens <= pricedTokens {
		return priced, core.SpanID{}
	}
	return priced, unpriced
}
