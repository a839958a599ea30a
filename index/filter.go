package index

import "encoding/binary"

// Filter is a Bloom filter that keeps all the bits of one hash in the same eight bytes, so that a
// test is a single load.
type Filter []byte

// NewFilter returns an empty filter for so many hashes. With 10 bits for each it lets 2 % of others
// through, and with 24 bits 0.1 %.
func NewFilter(hashes, bitsEach int) Filter { return make(Filter, 8*(hashes*bitsEach/64+1)) }

func (f Filter) locate(hash uint64) (word []byte, mask uint64) {
	const bitsSet = 5
	for i := range bitsSet {
		mask |= 1 << (hash >> (6 * i) % 64)
	}
	return f[8*(hash>>32*uint64(len(f)/8)>>32):], mask
}

// Add adds a hash.
func (f Filter) Add(hash uint64) {
	word, mask := f.locate(hash)
	binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)|mask)
}

// MayHave is false only for a hash that was not added.
func (f Filter) MayHave(hash uint64) bool {
	word, mask := f.locate(hash)
	return binary.LittleEndian.Uint64(word)&mask == mask
}
