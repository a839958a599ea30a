package index

import "math/rand/v2"

// Buffer holds postings that Bleve does not have yet.
type Buffer struct {
	slices map[int]*table
	// bytes is about how much memory they take.
	bytes int
}

func newBuffer() *Buffer { return &Buffer{slices: map[int]*table{}} }

// Adder adds terms to one lane of one folder.
type Adder struct {
	buffer *Buffer
	table  *table
	code   code
}

// For returns the Adder for a folder's lane.
func (b *Buffer) For(folder uint32, lane Lane) Adder {
	slice, _, _ := Locate(folder)
	t := b.slices[slice]
	if t == nil {
		t = &table{slots: make([]slot, 64), lists: make([][]code, 1)}
		b.slices[slice] = t
	}
	return Adder{b, t, codeOf(folder, lane)}
}

// What a term, a list and a posting take, with the room that growing leaves unused.
const (
	termBytes    = 32
	listBytes    = 48
	postingBytes = 3
)

// Add adds a term, whose bytes it does not keep.
func (a Adder) Add(term []byte) { a.AddTerm(TermOf(term)) }

// AddTerm adds a term that has been hashed.
func (a Adder) AddTerm(term Term) {
	t := a.table
	s := t.find(term)
	switch {
	case !s.used:
		*s = slot{term: term, last: a.code, used: true}
		a.buffer.bytes += termBytes
		t.grew()
	case s.last != a.code:
		if s.list == 0 {
			s.list, t.lists = uint32(len(t.lists)), append(t.lists, make([]code, 0, 4))
			a.buffer.bytes += listBytes
		}
		t.lists[s.list], s.last = append(t.lists[s.list], s.last), a.code
		a.buffer.bytes += postingBytes
	}
}

// table maps one slice's terms to their codes. Every word of every new message passes through it,
// and most go no further than their slot.
type table struct {
	slots []slot
	terms int
	// lists has each term's earlier codes, unordered and with repeats. The first list is empty.
	lists [][]code
}

type slot struct {
	term Term
	list uint32
	last code
	used bool
}

// spread keeps senders from choosing words that crowd together.
var spread = rand.Uint64() | 1

// find returns the term's slot, or the unused one where it belongs.
func (t *table) find(term Term) *slot {
	for i := uint64(term) * spread >> 32; ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.term == term || !s.used {
			return s
		}
	}
}

func (t *table) grew() {
	if t.terms++; 4*t.terms <= 3*len(t.slots) {
		return
	}
	old := t.slots
	t.slots = make([]slot, 2*len(old))
	for _, s := range old {
		if s.used {
			*t.find(s.term) = s
		}
	}
}

// read adds a term's codes in a slice to found. b may be nil.
func (b *Buffer) read(slice int, term Term, found *codeSet) {
	if b == nil || b.slices[slice] == nil {
		return
	}
	t := b.slices[slice]
	if s := t.find(term); s.used {
		found.add(s.last)
		for _, c := range t.lists[s.list] {
			found.add(c)
		}
	}
}
