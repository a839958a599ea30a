package badgerstore

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// storedParts is a text stream that has been read.
type storedParts []core.Part

func decodeParts(stream string) (storedParts, error) {
	var parts storedParts
	c := codec.Reader(stream)
	for c.In != "" {
		var doc string
		codec.Text(c, &doc)
		parts = append(parts, core.Part{JSON: doc, Digest: core.DigestOf(doc)})
	}
	return parts, c.Err()
}

func (storedParts) NumberOf(*core.Part) uint64 { panic("badgerstore: writing to parts that were read") }

func (p storedParts) Part(number uint64) *core.Part {
	if number >= uint64(len(p)) {
		return nil
	}
	return &p[number]
}

// NumberOf implements codec.PartTable for the writer.
func (f *partition) NumberOf(part *core.Part) uint64 {
	number, known := f.parts[part.Digest]
	if !known {
		number = partState{number: uint32(len(f.parts))}
		f.parts[part.Digest] = number
		f.pendingParts = append(f.pendingParts, part)
	}
	return uint64(number.number)
}

func (*partition) Part(uint64) *core.Part { return nil }
