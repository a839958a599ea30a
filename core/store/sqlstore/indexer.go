package sqlstore

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// indexer makes passages. It serves one goroutine.
type indexer struct {
	hasher    termHasher
	limit     int
	tokenizer words.Tokenizer
	hashes    []words.Hash
	found     termMasks
	holders   map[core.Digest]holding
}

// holding has the bits of the spans that hold a part, and of those whose model said it.
type holding struct {
	text          string
	spans, saidBy int64
}

func newIndexer(project string, limit int) *indexer {
	return &indexer{hasher: termHasherOf(project), limit: limit, holders: map[core.Digest]holding{}}
}

// add returns a passage in which some spans, new or rewritten, hold their core.Span.Terms.
func (x *indexer) add(to passage, t *traceChange, spans []*storedSpan) passage {
	x.found.reset()
	var rewritten int64
	var parts []*core.Part
	clear(x.holders)
	for _, span := range spans {
		own := t.spans[span.SpanID].slot.bit()
		rewritten |= own
		for _, caption := range span.Captions() {
			x.note(x.tokenizer.AppendHashes(x.hashes[:0], caption, words.Words), own)
		}
		parts = span.AppendSearchable(parts[:0], x.limit)
		for _, part := range parts {
			known := x.holders[part.Digest]
			x.holders[part.Digest] = holding{part.JSON, known.spans | own, known.saidBy}
		}
		for _, part := range span.AppendSaid(parts[:0], x.limit) {
			known := x.holders[part.Digest]
			x.holders[part.Digest] = holding{part.JSON, known.spans, known.saidBy | own}
		}
	}
	// Each different part is read once or twice, however many spans repeat it.
	for _, held := range x.holders {
		if held.saidBy == held.spans {
			x.note(x.tokenizer.AppendJSONHashes(x.hashes[:0], held.text, words.Words|words.SaidForms), held.spans)
			continue
		}
		x.note(x.tokenizer.AppendJSONHashes(x.hashes[:0], held.text, words.Words), held.spans)
		if held.saidBy != 0 {
			x.note(x.tokenizer.AppendJSONHashes(x.hashes[:0], held.text, words.SaidForms), held.saidBy)
		}
	}
	for i, term := range to.terms {
		x.found.add(term, to.masks[i]&^rewritten)
	}
	return x.found.passage()
}

func (x *indexer) note(hashes []words.Hash, mask int64) {
	x.hashes = hashes
	for _, hash := range hashes {
		x.found.add(x.hasher.key(hash), mask)
	}
}

// termMasks gathers the mask of each term. It is a hash table of its own because it is probed for
// every word of every message, and emptied for every run.
type termMasks struct {
	// cells has a power of two of them, at most half in use. A free one has no mask.
	cells []termMask
	terms Hashes
}

type termMask struct{ term, mask int64 }

// scatter is odd and secret, so that no sender can choose words that meet in one cell.
var scatter = rand.Uint64() | 1

func (m *termMasks) reset() {
	const usualCells = 1 << 11
	if len(m.cells) != usualCells {
		m.cells = make([]termMask, usualCells)
	}
	clear(m.cells)
	m.terms = m.terms[:0]
}

func (m *termMasks) cellOf(term int64) *termMask {
	last := uint64(len(m.cells) - 1)
	for place := uint64(term) * scatter >> bits.LeadingZeros64(last); ; place = (place + 1) & last {
		if cell := &m.cells[place]; cell.term == term || cell.mask == 0 {
			return cell
		}
	}
}

func (m *termMasks) add(term, mask int64) {
	cell := m.cellOf(term)
	if cell.mask != 0 || mask == 0 {
		cell.mask |= mask
		return
	}
	*cell = termMask{term, mask}
	m.terms = append(m.terms, term)
	if 2*len(m.terms) > len(m.cells) {
		m.grow()
	}
}

func (m *termMasks) grow() {
	old := m.cells
	m.cells = make([]termMask, 2*len(old))
	for _, cell := range old {
		if cell.mask != 0 {
			*m.cellOf(cell.term) = cell
		}
	}
}

func (m *termMasks) passage() passage {
	slices.Sort(m.terms)
	masks := make([]int64, len(m.terms))
	for i, term := range m.terms {
		masks[i] = m.cellOf(term).mask
	}
	return passage{slices.Clone(m.terms), masks}
}
