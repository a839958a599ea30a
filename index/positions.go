package index

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// An entry of Bleve's dictionary costs some fifty bytes and microseconds, which only a common term
// is worth. One with up to rarePostings lies in a bucket, which its first bits name. A bucket is a
// row of such terms: for each, more of its bits, the length of its codes, and those as varints, each
// the distance from the one before.
const (
	rarePostings = 128
	bucketBits   = 11
	checkBytes   = 5
)

func (t Term) key() []byte { return binary.BigEndian.AppendUint64(nil, uint64(t)) }

func (t Term) bucket() int { return int(t >> (64 - bucketBits)) }

func bucketKey(bucket int) []byte { return binary.BigEndian.AppendUint16(nil, uint16(bucket)) }

func (t Term) check() (check [checkBytes]byte) {
	binary.LittleEndian.PutUint32(check[:], uint32(t))
	check[4] = byte(t >> 32)
	return check
}

// appendRare adds a term to its bucket. It sorts the codes, which may repeat.
func appendRare(bucket []byte, term Term, codes []code) []byte {
	slices.Sort(codes)
	var room [3 * rarePostings]byte
	distances, last := room[:0], code(0)
	for _, c := range slices.Compact(codes) {
		distances, last = binary.AppendUvarint(distances, uint64(c-last)), c
	}
	check := term.check()
	bucket = append(bucket, check[:]...)
	bucket = binary.AppendUvarint(bucket, uint64(len(distances)))
	return append(bucket, distances...)
}

// addRare adds a term's codes from its bucket, and reports whether it has any.
func (s *codeSet) addRare(term Term, bucket []byte) (hasAny bool) {
	for check := term.check(); len(bucket) > checkBytes; {
		isTerm := [checkBytes]byte(bucket) == check
		length, size := binary.Uvarint(bucket[checkBytes:])
		distances := bucket[checkBytes+size:][:length]
		bucket = bucket[checkBytes+size+len(distances):]
		for c := code(0); isTerm && len(distances) > 0; {
			distance, size := binary.Uvarint(distances)
			c += code(distance)
			s.add(c)
			distances, hasAny = distances[size:], true
		}
	}
	return hasAny
}

// positionBytes is how many of a bucket's bytes go into one position, which Bleve stores in eight.
const positionBytes = 7

// positionsOf pads a bucket with zeros, which read as a term without codes.
func positionsOf(bucket []byte) []uint64 {
	positions := make([]uint64, (len(bucket)+positionBytes-1)/positionBytes)
	bucket = append(bucket, make([]byte, 8)...)
	for i := range positions {
		positions[i] = binary.LittleEndian.Uint64(bucket[i*positionBytes:]) & (1<<(8*positionBytes) - 1)
	}
	return positions
}

// appendBucket is the reverse of positionsOf.
func appendBucket(bucket []byte, positions []uint64) []byte {
	for _, position := range positions {
		bucket = binary.LittleEndian.AppendUint64(bucket, position)
		bucket = bucket[:len(bucket)-1]
	}
	return bucket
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
