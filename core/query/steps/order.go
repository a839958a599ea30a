// Package steps reads a run for the people who open it: the order of its steps, which of them stand
// out, and what was asked and answered.
package steps

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Sort takes spans by their start. On a clock that counts milliseconds many start together. Of
// those, a step waits for its parent, and the one that ends first comes first: it is the tool that
// the next call waited for.
func Sort(spans []core.Span) {
	for start, end := 0, 0; start < len(spans); start = end {
		for end < len(spans) && spans[end].StartTime == spans[start].StartTime {
			end++
		}
		if tied := spans[start:end]; len(tied) > 1 {
			slices.SortFunc(tied, func(a, b core.Span) int {
				return cmp.Or(cmp.Compare(endOf(&a), endOf(&b)), bytes.Compare(a.SpanID[:], b.SpanID[:]))
			})
			placeAfterParents(tied)
		}
	}
}

func endOf(span *core.Span) core.Time {
	if span.IsEvent {
		return span.StartTime
	}
	return cmp.Or(span.EndTime, math.MaxInt64)
}

func placeAfterParents(spans []core.Span) {
	unplaced := make(map[core.SpanID]bool, len(spans))
	for i := range spans {
		unplaced[spans[i].SpanID] = true
	}
	sorted, placed, waiting := slices.Clone(spans), spans[:0], map[core.SpanID][]*core.Span{}
	var place func(*core.Span)
	place = func(span *core.Span) {
		if !unplaced[span.SpanID] {
			return
		}
		delete(unplaced, span.SpanID)
		placed = append(placed, *span)
		for _, child := range waiting[span.SpanID] {
			place(child)
		}
	}
	for i := range sorted {
		if parent := sorted[i].ParentSpanID; unplaced[parent] {
			waiting[parent] = append(waiting[parent], &sorted[i])
		} else {
			place(&sorted[i])
		}
	}
	for i := range sorted { // steps that are each other's parents are still waiting
		place(&sorted[i])
	}
}
