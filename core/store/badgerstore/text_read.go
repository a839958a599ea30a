package badgerstore

import (
	"context"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/codec"
)

// textBlock is one block of a partition's text: see text_write.go.
type textBlock struct {
	inline string
	chunks chunkRange
	bytes  int
	// numbers is the coded list of its parts' numbers.
	numbers string
	// parts is nil unless the block is in memory.
	parts []core.Part
	// wanted says that the span in hand has a part in the block.
	wanted bool
}

// partPlace says where a part is.
type partPlace struct{ block, index uint32 }

// text reads a partition's parts, a block at a time and only when asked.
type text struct {
	snapshot *snapshot
	number   uint32
	blocks   []textBlock
	// places is by part number. It is made when the first part is asked for.
	places    []partPlace
	partCount uint32
	// loaded lists the blocks in memory, which take loadedBytes.
	loaded      []uint32
	loadedBytes int
	// share is nil unless the text is read for the caller to keep.
	share *readShare
	// onLoad, if it is set, sees every part that is read.
	onLoad func(number uint32, part *core.Part)
	// err is why Part returned nil.
	err error
}

// readShare counts the text that one call returns against its request's budget.
type readShare struct {
	ctx   context.Context
	bytes int64
}

// readEntry takes a block's entry from the span stream.
func (t *text) readEntry(c *codec.Codec, kind uint64) {
	var block textBlock
	if len(t.blocks) > 0 {
		end := t.blocks[len(t.blocks)-1].chunks.to
		block.chunks = chunkRange{end, end}
	}
	if kind == inlineBlockEntry {
		codec.Text(c, &block.inline)
	} else {
		block.chunks.to += uint32(c.Number(0))
		codec.Integer(c, &block.bytes)
	}
	rest := c.In
	for count := c.Number(0); count > 0 && !c.Failed; count-- {
		c.Number(0)
		t.partCount++
	}
	block.numbers = rest[:len(rest)-len(c.In)]
	c.Failed = c.Failed || block.bytes < 0 || block.bytes > int(block.chunks.to-block.chunks.from)*chunkBytes
	t.blocks = append(t.blocks, block)
}

// eachNumber yields the place in the block and the number of each of its parts.
func (b *textBlock) eachNumber(yield func(index, number uint32) bool) {
	c := codec.Reader(b.numbers)
	number := uint32(0)
	for index := range uint32(c.Number(0)) {
		number += uint32(c.Number(0))
		if !yield(index, number) {
			return
		}
	}
}

func (t *text) placeParts() {
	t.places = make([]partPlace, t.partCount)
	for i := range t.blocks {
		for index, number := range t.blocks[i].eachNumber {
			if number < t.partCount {
				t.places[number] = partPlace{uint32(i), index}
			}
		}
	}
}

// NumberOf implements codec.PartTable.
func (*text) NumberOf(*core.Part) uint64 { panic("badgerstore: writing to text that was read") }

// Part implements codec.PartTable.
func (t *text) Part(number uint64) *core.Part {
	if number >= uint64(t.partCount) {
		return nil
	}
	if t.places == nil {
		t.placeParts()
	}
	place := t.places[number]
	block := &t.blocks[place.block]
	if block.parts == nil {
		t.err = t.load(block)
		if t.err != nil {
			return nil
		}
		t.loaded = append(t.loaded, place.block)
		t.loadedBytes += block.bytes
	}
	block.wanted = true
	return &block.parts[place.index]
}

func (t *text) load(block *textBlock) error {
	c := codec.Reader(block.inline)
	if block.inline == "" {
		if err := t.share.add(block.bytes); err != nil {
			return err
		}
		room := make([]byte, 0, block.bytes)
		plain, err := t.snapshot.appendChunks(room, t.number, textStream, block.chunks)
		if err != nil {
			return err
		}
		c.In = reuse.String(plain)
	}
	parts := make([]core.Part, codec.Reader(block.numbers).Number(0))
	for i := range parts {
		codec.Text(c, &parts[i].JSON)
		parts[i].Digest = core.DigestOf(parts[i].JSON)
	}
	if c.Failed || c.In != "" || len(parts) == 0 {
		return t.snapshot.unreadable(t.number)
	}
	block.parts = parts
	if t.onLoad != nil {
		for index, number := range block.eachNumber {
			if number < t.partCount {
				t.onLoad(number, &parts[index])
			}
		}
	}
	return nil
}

func (s *readShare) add(bytes int) error {
	if s == nil {
		return nil
	}
	s.bytes += int64(bytes)
	return core.Reserve(s.ctx, s.bytes)
}

// keptTextBytes is how much text a list keeps beyond that of the span in hand.
const keptTextBytes = 1 << 20

// trim lets go of the blocks that the last span did not need. Those that it did stay, since the next
// span often repeats its history.
func (t *text) trim() {
	if t.loadedBytes <= keptTextBytes {
		return
	}
	kept := t.loaded[:0]
	for _, i := range t.loaded {
		block := &t.blocks[i]
		if block.wanted {
			kept = append(kept, i)
		} else {
			block.parts = nil
			t.loadedBytes -= block.bytes
		}
		block.wanted = false
	}
	t.loaded = kept
}

// all reads every part, in the order of their numbers.
func (t *text) all() ([]core.Part, error) {
	parts := make([]core.Part, t.partCount)
	for number := range parts {
		part := t.Part(uint64(number))
		if part == nil {
			return nil, t.err
		}
		parts[number] = *part
	}
	return parts, nil
}
