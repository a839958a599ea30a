package like

import "github.com/mcpd/mcpd/core"

// rememberedBytes bounds the parts whose passages a Text keeps. Forgetting costs only time.
const rememberedBytes = 8 << 20

// InSpans returns the closest passage in what q covers of some spans, and the index of its span.
// The passage is nil if they have no word of the text. indexLimit is core.Traits.IndexLimit.
func (t *Text) InSpans(spans []core.Span, indexLimit int) (best *Passage, in int) {
	var parts []*core.Part
	for i := range spans {
		offer := func(p *Passage) {
			if p.Compare(best) < 0 {
				best, in = p, i
			}
		}
		parts = spans[i].AppendSaid(parts[:0], indexLimit)
		for _, part := range parts {
			if p := t.inPart(part); p != nil {
				said := *p
				said.IsSaid = true
				offer(&said)
			}
		}
		parts = spans[i].AppendSearchable(parts[:0], indexLimit)
		for _, part := range parts {
			offer(t.inPart(part))
		}
		for _, caption := range spans[i].Captions() {
			offer(t.In(caption))
		}
	}
	return best, in
}

func (t *Text) inPart(part *core.Part) *Passage {
	best, known := t.inParts[part.Digest]
	if known {
		return best
	}
	t.values.Values(part.JSON, func(text string) { best = Closer(best, t.In(text)) })
	if t.inPartsBytes > rememberedBytes {
		clear(t.inParts)
		t.inPartsBytes = 0
	}
	t.inPartsBytes += len(part.JSON)
	t.inParts[part.Digest] = best
	return best
}
