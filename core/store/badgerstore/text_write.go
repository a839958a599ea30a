package badgerstore

import (
	"bytes"
	"sync"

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
	// A part is worth recognising in another run from one size on, and up to that at which two compressed
	// copies no longer lie together.
	sharedFrom = 1 << 10
	sharedUpTo = 2 * badgerBlockBytes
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
func (f *partition) sealText(p *packer, shared *sharedText) {
	// Parts only move towards the front, so those that are pooled can be gathered in place.
	pooled := f.pendingParts[:0]
	var repeated []numberedPart
	pooledBytes := 0
	for _, part := range f.pendingParts {
		size := len(part.JSON)
		switch isShared := size >= sharedFrom && size < sharedUpTo && shared.sawBefore(part.Digest); {
		case isShared && size >= blockBytes/2:
			f.addBlock([]numberedPart{part}, p, shared)
		case isShared:
			repeated = append(repeated, part)
		case size >= blockBytes/2:
			f.addBlock([]numberedPart{part}, p, nil)
		default:
			pooled = append(pooled, part)
			pooledBytes += size
		}
		if pooledBytes >= blockBytes {
			f.addBlock(pooled, p, nil)
			pooled, pooledBytes = pooled[:0], 0
		}
	}
	f.addBlock(pooled, p, nil)
	f.addBlock(repeated, p, shared)
}

// addBlock stores parts, whose numbers rise, as one block. shared is nil unless other runs have them too.
func (f *partition) addBlock(parts []numberedPart, p *packer, shared *sharedText) {
	if len(parts) == 0 {
		return
	}
	text := codec.Codec{Out: p.plain[:0]}
	for _, part := range parts {
		codec.Text(&text, &part.JSON)
	}
	p.plain = text.Out

	entry := codec.Codec{Out: f.pending[spanStream]}
	if len(text.Out) < compressTextFrom {
		entry.Number(inlineBlockEntry)
		codec.Text(&entry, new(reuse.String(text.Out)))
	} else {
		values := shared.pack(p, text.Out)
		f.appendChunks(textStream, values, shared != nil)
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

// sharedText recognises what many runs send, such as a system prompt. That gets a block of its own,
// which is compressed once for all of them. Each run still stores its copy, so that erasing one needs
// no reference counts, but the copies are equal, and shrink to little in a bundle or one of Badger's blocks.
type sharedText struct {
	mu     sync.Mutex
	seen   map[core.Digest]bool
	blocks map[core.Digest][][]byte
	bytes  int
}

// What sharedText remembers before it starts afresh.
const (
	mostSeenParts    = 4096
	mostSharedBlocks = 2 << 20
)

func (s *sharedText) sawBefore(part core.Digest) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seen[part] {
		return true
	}
	if s.seen == nil || len(s.seen) == mostSeenParts {
		s.seen = make(map[core.Digest]bool, mostSeenParts)
	}
	s.seen[part] = true
	return false
}

// pack is packer.pack, and remembers the result unless s is nil.
func (s *sharedText) pack(p *packer, text []byte) [][]byte {
	if s == nil {
		return p.pack(text, compressTextFrom)
	}
	id := core.DigestOf(reuse.String(text))
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.blocks[id] == nil {
		if s.blocks == nil || s.bytes > mostSharedBlocks {
			s.blocks, s.bytes = map[core.Digest][][]byte{}, 0
		}
		for _, value := range p.pack(text, compressTextFrom) {
			s.blocks[id] = append(s.blocks[id], bytes.Clone(value))
		}
		s.bytes += len(text)
	}
	return s.blocks[id]
}

// forget drops the text, which may be that of an erased run.
func (s *sharedText) forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.blocks = nil
}
