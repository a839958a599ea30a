package index

import "unsafe"

// Buffer holds postings that Bleve does not have yet.
//
// Every word of every new message passes through it, so it looks nothing up: a posting is appended to
// its term's bucket, and a query reads through that one bucket.
type Buffer struct {
	shards map[int]*table
	// bytes is the memory that the postings take.
	bytes int
	// recent has the last few postings, by their hash. It drops most repeats, and a flush the rest.
	recent [4096]uint64
	// unused are the blocks that the buckets will take next.
	unused []block
	// fresh is only room.
	fresh [256]Term
}

func newBuffer() *Buffer { return &Buffer{shards: map[int]*table{}} }

// posting is a term's check, then a code, so that sorting brings each term's codes together in order.
type posting uint64

func postingOf(check uint64, c code) posting { return posting(check<<16) | posting(c) }

func (p posting) check() uint64 { return uint64(p >> 16) }
func (p posting) code() code    { return code(p) }

// table has one shard's postings, by bucket.
type table [buckets]blocks

// blocks is a list that grows without being copied.
type blocks struct {
	last []posting
	full []*block
}

type block [64]posting

// each yields the postings, a block at a time.
func (b *blocks) each(yield func([]posting) bool) {
	for _, full := range b.full {
		if !yield(full[:]) {
			return
		}
	}
	yield(b.last)
}

// Adder adds terms to one slot of one partition.
type Adder struct {
	buffer *Buffer
	table  *table
	code   code
	// id differs for each slot of each partition.
	id uint64
}

// For returns the Adder for a partition's slot.
func (b *Buffer) For(partition uint32, slot Slot) Adder {
	shard, place := Locate(partition)
	t := b.shards[shard]
	if t == nil {
		t = new(table)
		b.shards[shard] = t
		b.bytes += int(unsafe.Sizeof(*t))
	}
	return Adder{b, t, codeOf(place, slot), uint64(partition)*uint64(slots) + uint64(slot)}
}

// Add adds terms.
func (a Adder) Add(terms ...Term) {
	for len(terms) > 0 {
		some := terms[:min(len(terms), len(a.buffer.fresh))]
		terms = terms[len(some):]
		for _, term := range a.withoutRepeats(some) {
			list := &a.table[bucketOf(term)]
			if len(list.last) == cap(list.last) {
				a.buffer.extend(list)
			}
			list.last = append(list.last, postingOf(checkOf(term), a.code))
		}
	}
}

// withoutRepeats writes every term and keeps only the new ones, since a branch would be guessed wrong
// half the time.
func (a Adder) withoutRepeats(terms []Term) []Term {
	b, kept := a.buffer, 0
	for _, term := range terms {
		hash := uint64(term) ^ a.id
		seen := &b.recent[hash%uint64(len(b.recent))]
		isNew := 0
		if *seen != hash {
			isNew = 1
		}
		*seen, b.fresh[kept] = hash, term
		kept += isNew
	}
	return b.fresh[:kept]
}

func (b *Buffer) extend(list *blocks) {
	if list.last != nil {
		list.full = append(list.full, (*block)(list.last))
	}
	if len(b.unused) == 0 {
		b.unused = make([]block, 64) // the garbage collector then has fewer to mark
	}
	list.last, b.unused = b.unused[0][:0], b.unused[1:]
	b.bytes += int(unsafe.Sizeof(block{}))
}

// addBuffered adds a term's codes from a table, and reports whether it has any.
func (s *codeSet) addBuffered(term Term, t *table) (hasAny bool) {
	check := checkOf(term)
	for postings := range t[bucketOf(term)].each {
		for _, p := range postings {
			if p.check() == check {
				s.add(p.code())
				hasAny = true
			}
		}
	}
	return hasAny
}
