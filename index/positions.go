package index

import (
	"encoding/binary"
	"math/bits"
)

// A term with up to rarePostings postings has no entry of its own in Bleve's dictionary. Its first
// bits name a bucket, in which each position is more of its bits followed by a code.
const (
	rarePostings = 6
	bucketBits   = 11
	checkBits    = 63 - codeBits
)

func (t Term) key() []byte { return binary.BigEndian.AppendUint64(nil, uint64(t)) }

func (t Term) bucket() int { return int(t >> (64 - bucketBits)) }

func bucketKey(bucket int) []byte { return binary.BigEndian.AppendUint16(nil, uint16(bucket)) }

func (t Term) check() uint64 { return uint64(t) & (1<<checkBits - 1) }

func (t Term) rarePosition(c code) uint64 { return t.check()<<codeBits | uint64(c) }

// addRare adds a term's codes from its bucket, and reports whether it has any.
func (s *codeSet) addRare(term Term, positions []uint64) (hasAny bool) {
	for _, position := range positions {
		if position>>codeBits == term.check() {
			s.add(code(position))
			hasAny = true
		}
	}
	return hasAny
}

// crowdedWord is the number of codes above which a whole word takes fewer bytes than their distances.
const crowdedWord = 10

// drain empties the set into a common term's positions. Each is twice the distance from the code
// before; if it is odd, the next position is the whole word that starts at that code.
func (s *codeSet) drain(positions []uint64) []uint64 {
	last := 0
	for i, word := range s {
		if word == 0 {
			continue
		}
		s[i] = 0
		if bits.OnesCount64(word) > crowdedWord {
			positions, last = append(positions, uint64(64*i-last)<<1|1, word), 64*i
			continue
		}
		for ; word != 0; word &= word - 1 {
			next := 64*i + bits.TrailingZeros64(word)
			positions, last = append(positions, uint64(next-last)<<1), next
		}
	}
	return positions
}

// addCommon is the reverse of drain.
func (s *codeSet) addCommon(positions []uint64) {
	at := code(0)
	for i := 0; i < len(positions); i++ {
		at += code(positions[i] >> 1)
		if positions[i]&1 == 0 {
			s.add(at)
		} else {
			i++
			s[at/64] |= positions[i]
		}
	}
}
