package index

import "math/rand/v2"

// Buffer holds postings that Bleve does not have yet.
type Buffer struct {
	shards map[int]*table
}

func newBuffer() *Buffer { return &Buffer{shards: map[int]*table{}} }

// bytes is about how much memory the postings take, with the room that growing leaves unused.
func (b *Buffer) bytes() (total int) {
	for _, t := range b.shards {
		total += 32*t.terms + 3*len(t.chunks)
	}
	return total
}

// Adder adds terms to one slot of one partition.
type Adder struct {
	table *table
	code  code
}

// For returns the Adder for a partition's slot.
func (b *Buffer) For(partition uint32, slot Slot) Adder {
	shard, place := Locate(partition)
	t := b.shards[shard]
	if t == nil {
		t = &table{cells: make([]cell, 64)}
		b.shards[shard] = t
	}
	return Adder{t, codeOf(place, slot)}
}

// Add adds terms. Many at once go faster, since the processor then waits for their cells together.
func (a Adder) Add(terms ...Term) {
	t := a.table
	for _, term := range terms {
		switch s := t.find(term); {
		case !s.used:
			*s = cell{term: term, last: a.code, used: true}
			t.grew()
		case s.last != a.code:
			if s.end%chunkSize == 0 {
				t.chunks = append(t.chunks, []code{code(s.end >> 16), code(s.end), chunkSize - 1: 0}...)
				s.end = uint32(len(t.chunks) - chunkSize + linkSize)
			}
			t.chunks[s.end], s.last = s.last, a.code
			s.end++
		}
	}
}

// table maps one shard's terms to their codes. Every word of every new message passes through it,
// and most go no further than their cell.
type table struct {
	cells []cell
	terms int
	// chunks has each term's earlier codes, unordered and with repeats. A chunk starts with the end of
	// the term's previous one, or zero.
	chunks []code
}

const (
	chunkSize = 16
	linkSize  = 2
)

type cell struct {
	term Term
	// end is the place in chunks after the term's last earlier code, or zero.
	end  uint32
	last code
	used bool
}

func (t *table) appendCodes(codes []code, s *cell) []code {
	for end := s.end; end != 0; {
		chunk := t.chunks[(end-1)/chunkSize*chunkSize : end]
		codes, end = append(codes, chunk[linkSize:]...), uint32(chunk[0])<<16|uint32(chunk[1])
	}
	return append(codes, s.last)
}

// spread keeps senders from choosing words that crowd together.
var spread = rand.Uint64() | 1

// find returns the term's cell, or the unused one where it belongs.
func (t *table) find(term Term) *cell {
	for i := uint64(term) * spread >> 32; ; i++ {
		if s := &t.cells[i&uint64(len(t.cells)-1)]; s.term == term || !s.used {
			return s
		}
	}
}

func (t *table) grew() {
	t.terms++
	if 4*t.terms <= 3*len(t.cells) {
		return
	}
	old := t.cells
	t.cells = make([]cell, 2*len(old))
	for _, s := range old {
		if s.used {
			*t.find(s.term) = s
		}
	}
}
