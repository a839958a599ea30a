package badgerstore

import (
	"encoding/binary"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// partTable numbers the parts in a folder's text stream.
type partTable interface {
	// numberOf stores the part if it is new.
	numberOf(*core.Part) uint64
	// part returns nil for a number that is not in the table.
	part(number uint64) *core.Part
}

// storedParts is a text stream that has been read.
type storedParts []core.Part

func decodeParts(stream string) (storedParts, error) {
	var parts storedParts
	c := reader(stream)
	for c.in != "" {
		var doc string
		text(c, &doc)
		parts = append(parts, core.Part{JSON: doc, Digest: core.DigestOf(doc)})
	}
	return parts, c.err()
}

func (storedParts) numberOf(*core.Part) uint64 { panic("badgerstore: writing to parts that were read") }

func (p storedParts) part(number uint64) *core.Part {
	if number >= uint64(len(p)) {
		return nil
	}
	return &p[number]
}

// numberOf implements partTable for the writer.
func (f *folder) numberOf(part *core.Part) uint64 {
	number, known := f.parts[part.Digest]
	if !known {
		number = partState{number: uint32(len(f.parts))}
		f.parts[part.Digest] = number
		f.pending[textStream] = append(binary.AppendUvarint(f.pending[textStream], uint64(len(part.JSON))), part.JSON...)
	}
	return uint64(number.number)
}

func (*folder) part(uint64) *core.Part { return nil }

// listFrame returns the frame of a payload that is nothing but a list of n parts.
func listFrame(n int) string { return "[" + strings.Repeat(core.Hole+",", n-1) + core.Hole + "]" }

// isListFrame needs only the length: n holes, their commas and two brackets leave room for nothing else.
func isListFrame(parts []*core.Part) bool {
	return len(parts) > 1 && len(parts[0].JSON) == (len(parts)-1)*(len(core.Hole)+1)+1
}

// mostParts is far above what the pipeline makes, and keeps a damaged count from taking all memory.
const mostParts = 1 << 20

// payload codes a payload as runs of consecutive part numbers, which is what a growing history is.
func (c *codec) payload(fields ...*core.Payload) {
	for _, field := range fields {
		switch {
		case c.parts == nil:
			c.inlinePayload(field)
		case c.reading:
			*field = c.readPayload()
		default:
			c.writePayload(field.Parts())
		}
	}
}

func (c *codec) inlinePayload(field *core.Payload) {
	var doc string
	if !field.IsZero() {
		doc = field.JSON()
	}
	if text(c, &doc); c.reading && doc != "" {
		*field = core.PayloadOf(core.NewPart(doc))
	}
}

func (c *codec) writePayload(parts []*core.Part) {
	if c.number(uint64(len(parts))) == 0 {
		return
	}
	if c.flag(isListFrame(parts)) {
		parts = parts[1:]
	}
	first, length := c.parts.numberOf(parts[0]), uint64(1)
	for _, part := range parts[1:] {
		if number := c.parts.numberOf(part); number == first+length {
			length++
		} else {
			c.number(first)
			c.number(length)
			first, length = number, 1
		}
	}
	c.number(first)
	c.number(length)
}

func (c *codec) readPayload() core.Payload {
	count := c.number(0)
	if c.failed = c.failed || count > mostParts; count == 0 || c.failed {
		return core.Payload{}
	}
	parts := make([]*core.Part, 0, count)
	if c.flag(false) && count > 1 {
		parts = append(parts, core.NewPart(listFrame(int(count)-1)))
	}
	for len(parts) < cap(parts) && !c.failed {
		first, length := c.number(0), c.number(0)
		for i := uint64(0); i < length && !c.failed; i++ {
			part := c.parts.part(first + i)
			c.failed, parts = part == nil, append(parts, part)
		}
	}
	if c.failed = c.failed || strings.Count(parts[0].JSON, "\n") != len(parts)-1; c.failed {
		return core.Payload{}
	}
	return core.PayloadOf(parts...)
}
