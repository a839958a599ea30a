package codec

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// SpanHeader is a span's ids and times. Nothing in it compresses, but much follows from the span before: that
// is mostly a sibling or a child, and has just ended. The rest of the record then repeats that of many others.
type SpanHeader struct {
	ID, Parent core.SpanID
	Start, End core.Time
}

// HeaderOf returns a span's header.
func HeaderOf(s *core.Span) SpanHeader {
	return SpanHeader{s.SpanID, s.ParentSpanID, s.StartTime, s.EndTime}
}

// Fill is the reverse of HeaderOf.
func (h SpanHeader) Fill(s *core.Span) {
	s.SpanID, s.ParentSpanID, s.StartTime, s.EndTime = h.ID, h.Parent, h.Start, h.End
}

// SpanHeader codes a header that follows another, which may be zero.
func (c *Codec) SpanHeader(h *SpanHeader, before SpanHeader) {
	Near(c, cmp.Or(before.End, before.Start), &h.Start)
	hasEnd := c.Flag(h.End != 0)
	known := [...]core.SpanID{{}, before.Parent, before.ID}
	ids, ways := [...]*core.SpanID{&h.ID, &h.Parent}, uint64(0)
	// Each id has two bits: its place among the known ones plus one, or zero if it is spelled out.
	for i, id := range ids {
		ways |= uint64(slices.Index(known[:], *id)+1) << (2 * i)
	}
	ways = c.Number(ways)
	for i, id := range ids {
		if way := ways >> (2 * i) & 3; way == 0 {
			c.Fixed(id[:])
		} else if c.Reading {
			*id = known[way-1]
		}
	}
	if hasEnd {
		Near(c, h.Start, &h.End)
	}
}
