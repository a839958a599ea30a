// Package index finds the numbered partitions that may hold some terms. It only ever grows and may
// be thrown away: the store has the truth, and can fill it again.
//
// Bleve spends about a microsecond on each posting and several on each term, which would be most of
// the cost of ingest. So terms are spread over buckets by their hashes, and wait in a buffer. When that
// is full, each bucket becomes one document, which stores its terms' postings packed. Each shard is a
// Bleve index of its own, so that erasure rebuilds one and a query reads only those that can matter.
package index

import (
	"math/bits"

	"github.com/mcpd/mcpd/core/words"
)

const (
	// GroupSize is the number of partitions in one word of a Bitmap.
	GroupSize = 64
	// ShardGroups sizes a shard so that rebuilding one takes seconds.
	ShardGroups = 256
	// ShardSize is the number of partitions in a shard.
	ShardSize = GroupSize * ShardGroups
)

// Locate returns a partition's shard, and its place in that.
func Locate(partition uint32) (shard, place int) {
	return int(partition / ShardSize), int(partition % ShardSize)
}

// Number is the reverse of Locate.
func Number(shard, place int) uint32 { return uint32(shard*ShardSize + place) }

// Bitmap is a set of one shard's places: a mask for each group.
type Bitmap [ShardGroups]uint64

// Has reports whether a place is in the set.
func (b *Bitmap) Has(place int) bool { return b[uint(place)/GroupSize]>>(uint(place)%GroupSize)&1 == 1 }

// Add adds a place.
func (b *Bitmap) Add(place int) { b[uint(place)/GroupSize] |= 1 << (uint(place) % GroupSize) }

// Remove takes a place out.
func (b *Bitmap) Remove(place int) { b[uint(place)/GroupSize] &^= 1 << (uint(place) % GroupSize) }

// And returns the places that are in both sets.
func (b *Bitmap) And(other *Bitmap) *Bitmap {
	both := new(*b)
	for group := range both {
		both[group] &= other[group]
	}
	return both
}

// Count counts the places.
func (b *Bitmap) Count() (count int) {
	for group := range b {
		count += bits.OnesCount64(b[group])
	}
	return count
}

// Places yields the places in rising order.
func (b *Bitmap) Places(yield func(int) bool) {
	for group := range b {
		for left := b[group]; left != 0; left &= left - 1 {
			if !yield(group*GroupSize + bits.TrailingZeros64(left)) {
				return
			}
		}
	}
}

// Slot is the part of a posting that says where in its partition a term is.
//
// A search's words must meet in one step, yet a posting for every step would index an agent's history
// again with each call. So a partition has a few slots. Each slot below Overflow holds the words of
// one step and no others. The steps that got no such slot share Overflow, and need not repeat there
// what another slot has. Then a partition certainly matches if one step's slot has all the words,
// may match if it has them anywhere and Overflow is in use, and otherwise does not.
type Slot uint8

const (
	// AnySlot serves the terms that need not meet others, such as labels.
	AnySlot Slot = 0
	// Overflow is also the number of the other slots.
	Overflow Slot = 3

	slots = int(Overflow) + 1
)

// Term is the hash under which a term is indexed. The index keeps 50 of its bits, so among a hundred
// million terms a query meets a collision about once in ten million.
type Term = words.Hash

// TermOf hashes a term.
func TermOf(term []byte) Term { return words.HashOf(term) }

// A term's first bits name its bucket, and its last ones, its check, tell it from the others there.
const (
	bucketBits = 10
	buckets    = 1 << bucketBits
	checkBytes = 5
)

func bucketOf(term Term) int { return int(term >> (64 - bucketBits)) }

func checkOf(term Term) uint64 { return uint64(term) & (1<<(8*checkBytes) - 1) }

// Overflowed must be added to every partition whose Overflow is in use.
var Overflowed = TermOf(nil)

// code is one slot of one partition, within its shard.
type code uint16

func codeOf(place int, slot Slot) code { return code(int(slot)*ShardSize + place) }

func (c code) slot() Slot { return Slot(c / ShardSize) }

// codeSet has a bit for each code: one slot's Bitmap after another.
type codeSet [slots * ShardGroups]uint64

func (s *codeSet) add(c code) { s[c/64] |= 1 << (c % 64) }

// inSteps returns a group's partitions that are in a slot of one step.
func (s *codeSet) inSteps(group int) (mask uint64) {
	for slot := range int(Overflow) {
		mask |= s[slot*ShardGroups+group]
	}
	return mask
}

// anywhere returns a group's partitions that are in any slot.
func (s *codeSet) anywhere(group int) uint64 {
	return s.inSteps(group) | s[int(Overflow)*ShardGroups+group]
}
