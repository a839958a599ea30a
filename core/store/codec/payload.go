package codec

import (
	"strings"

	"github.com/mcpd/mcpd/core"
)

// PartTable numbers the parts of one trace.
type PartTable interface {
	// NumberOf stores the part if it is new.
	NumberOf(*core.Part) uint64
	// Part returns nil for a number that is not in the table.
	Part(number uint64) *core.Part
}

// listFrame returns the frame of a payload that is nothing but a list of n parts.
func listFrame(n int) string { return "[" + strings.Repeat(core.Hole+",", n-1) + core.Hole + "]" }

// isListFrame needs only the length: n holes, their commas and two brackets leave room for nothing else.
func isListFrame(parts []*core.Part) bool {
	return len(parts) > 1 && len(parts[0].JSON) == (len(parts)-1)*(len(core.Hole)+1)+1
}

// mostParts is far above what the pipeline makes, and keeps a damaged count from taking all memory.
const mostParts = 1 << 20

// payload codes a payload as runs of consecutive part numbers, which is what a growing history is.
func (c *Codec) payload(fields ...*core.Payload) {
	for _, field := range fields {
		switch {
		case c.Parts == nil:
			c.inlinePayload(field)
		case c.Reading:
			*field = c.readPayload()
		default:
			c.writePayload(field.Parts())
		}
	}
}

func (c *Codec) inlinePayload(field *core.Payload) {
	var doc string
	if !field.IsZero() {
		doc = field.JSON()
	}
	Text(c, &doc)
	if c.Reading && doc != "" {
		*field = core.PayloadOf(core.NewPart(doc))
	}
}

func (c *Codec) writePayload(parts []*core.Part) {
	if c.Number(uint64(len(parts))) == 0 {
		return
	}
	if c.Flag(isListFrame(parts)) {
		parts = parts[1:]
	}
	first, length := c.Parts.NumberOf(parts[0]), uint64(1)
	for _, part := range parts[1:] {
		if number := c.Parts.NumberOf(part); number == first+length {
			length++
		} else {
			c.Number(first)
			c.Number(length)
			first, length = number, 1
		}
	}
	c.Number(first)
	c.Number(length)
}

func (c *Codec) readPayload() core.Payload {
	count := c.Number(0)
	c.Failed = c.Failed || count > mostParts
	if count == 0 || c.Failed {
		return core.Payload{}
	}
	parts := make([]*core.Part, 0, count)
	if c.Flag(false) && count > 1 {
		parts = append(parts, core.NewPart(listFrame(int(count)-1)))
	}
	for len(parts) < cap(parts) && !c.Failed {
		first, length := c.Number(0), c.Number(0)
		for i := uint64(0); i < length && !c.Failed; i++ {
			part := c.Parts.Part(first + i)
			c.Failed = part == nil
			parts = append(parts, part)
		}
	}
	c.Failed = c.Failed || strings.Count(parts[0].JSON, "\n") != len(parts)-1
	if c.Failed {
		return core.Payload{}
	}
	return core.PayloadOf(parts...)
}
