package badgerstore

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/codec"
)

// A partition stores each part of its spans' payloads once, under a number. The parts that a commit adds
// are grouped in blocks, and each block has an entry in the span stream: which parts it has, and either
// their text or how many chunks of the text stream hold it. So the span stream is the table of contents,
// and one span is read by inflating only the blocks that it names.
const (
	// blockBytes is where a block is closed. A part of half that size has a block to itself.
	blockBytes = chunkBytes * 2 / 3
	// A block shorter than chunkedFrom lies in the span stream itself.
	chunkedFrom = 3 << 10
)

// The kinds of entry in the span stream.
const (
	spanEntry = iota
	inlineBlockEntry
	chunkedBlockEntry
	loggedEntry
)

type numberedPart struct {
	*core.Part
	number uint32
}

// NumberOf implements codec.PartTable for the writer.
func (f *partition) NumberOf(part *core.Part) uint64 {
	number, isKnown := f.parts.find(part)
	if !isKnown {
		number = f.parts.add(part.Digest)
		f.pendingParts = append(f.pendingParts, numberedPart{part, number})
	}
	return uint64(number)
}

// Part implements codec.PartTable. The writer keeps no text.
func (*partition) Part(uint64) *core.Part { return nil }

// sealText puts the pending parts into blocks.
func (f *partition) sealText(room *valueRoom) {
	// Parts only move towards the front, so those that are pooled can be gathered in place.
	pooled, pooledBytes := f.pendingParts[:0], 0
	for _, part := range f.pendingParts {
		if len(part.JSON) >= blockBytes/2 {
			f.addBlock([]numberedPart{part}, room)
			continue
		}
		pooled = append(pooled, part)
		if pooledBytes += len(part.JSON); pooledBytes >= blockBytes {
			f.addBlock(pooled, room)
			pooled, pooledBytes = pooled[:0], 0
		}
	}
	f.addBlock(pooled, room)
}

// addBlock stores parts, whose numbers rise, as one block.
func (f *partition) addBlock(parts []numberedPart, room *valueRoom) {
	if len(parts) == 0 {
		return
	}
	text := codec.Codec{Out: room.draft[:0]}
	for _, part := range parts {
		codec.Text(&text, &part.JSON)
	}
	room.draft = text.Out

	entry := codec.Codec{Out: f.pending[spanStream]}
	if len(text.Out) < chunkedFrom {
		entry.Number(inlineBlockEntry)
		codec.Text(&entry, new(reuse.String(text.Out)))
	} else {
		values := room.cut(text.Out)
		f.appendChunks(textStream, values)
		entry.Number(chunkedBlockEntry)
		entry.Number(uint64(len(values)))
		entry.Number(uint64(len(text.Out)))
	}
	entry.Number(uint64(len(parts)))
	last := uint32(0)
	for _, part := range parts {
		entry.Number(uint64(part.number - last))
		last = part.number
	}
	f.pending[spanStream] = entry.Out
}
