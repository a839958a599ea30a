package index

import (
	"encoding/binary"
	"math/bits"
	"math/rand/v2"
)

// Buffer holds postings that Bleve does not have yet.
type Buffer struct {
	// slices holds the pages of each slice.
	slices   map[int]map[page]*table
	postings int
}

func newBuffer() *Buffer { return &Buffer{slices: map[int]map[page]*table{}} }

// Adder adds terms to one lane of one folder.
type Adder struct {
	buffer *Buffer
	table  *table
	bit    uint64
}

// For returns the Adder for a folder's lane.
func (b *Buffer) For(folder uint32, lane Lane) Adder {
	p := pageOf(folder, lane)
	pages := b.slices[p.slice()]
	if pages == nil {
		pages = map[page]*table{}
		b.slices[p.slice()] = pages
	}
	if pages[p] == nil {
		pages[p] = &table{slots: make([]slot, firstSlots)}
	}
	return Adder{b, pages[p], 1 << (folder % GroupSize)}
}

// Add adds a term, whose bytes it does not keep.
func (a Adder) Add(term []byte) {
	key := TermOf(term)
	s := a.table.find(&key)
	isNew := s.mask == 0
	s.mask |= a.bit
	if isNew {
		s.term = key
		a.buffer.postings++
		a.table.grew()
	}
}

// table maps a page's terms to their masks. Every word of every new message passes through it, and
// a Go map takes three times as long.
type table struct {
	slots []slot
	used  int
}

// slot is empty while its mask is zero.
type slot struct {
	term Term
	mask uint64
}

const firstSlots = 64

// seeds keep senders from choosing words that collide.
var seeds = [...]uint64{rand.Uint64(), rand.Uint64(), rand.Uint64() | 1}

// find returns the term's slot, or the empty one where it belongs.
func (t *table) find(term *Term) *slot {
	high, low := bits.Mul64(binary.LittleEndian.Uint64(term[:])^seeds[0], binary.LittleEndian.Uint64(term[8:])^seeds[1])
	for i := (high ^ low) * seeds[2] >> 32; ; i++ {
		if s := &t.slots[i&uint64(len(t.slots)-1)]; s.term == *term || s.mask == 0 {
			return s
		}
	}
}

func (t *table) grew() {
	if t.used++; 4*t.used <= 3*len(t.slots) {
		return
	}
	old := t.slots
	t.slots = make([]slot, 2*len(old))
	for i := range old {
		if old[i].mask != 0 {
			*t.find(&old[i].term) = old[i]
		}
	}
}

// read adds to found the folders of a slice that hold a term. b may be nil.
func (b *Buffer) read(slice int, term *Term, found *[lanes]Bitmap) {
	if b == nil {
		return
	}
	for p, t := range b.slices[slice] {
		found[p.lane()][p.group()] |= t.find(term).mask
	}
}
