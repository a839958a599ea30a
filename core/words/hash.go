package words

import (
	"encoding/binary"
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/mcpd/mcpd/core/reuse"
)

// An index keeps terms as hashes, and hashing every word of every new message is the largest single cost
// of ingest. Nearly all words are a few ASCII letters, so those are found, folded and hashed in two
// registers, eight bytes at a time. The scanner, which defines a word, takes all the others.

// Hash is the number under which a term is indexed. Changing it changes every stored index.
type Hash uint64

// shortTermBytes is the length up to which a term is hashed as two numbers.
const shortTermBytes = 16

// HashOf hashes a term, which must not end in a zero byte.
func HashOf(term []byte) Hash {
	if len(term) > shortTermBytes {
		return Hash(xxhash.Sum64(term))
	}
	text := reuse.String(term)
	return hashShort(eightAt(text, 0), eightAt(text, 8))
}

// hashShort multiplies twice. The first constants hold a byte that no UTF-8 has, so no factor is zero.
func hashShort(first, second uint64) Hash {
	high, low := bits.Mul64(first^0x9E3779B97FFF7C15, second^0xC2B2AE3DFFD4EB4F)
	high, low = bits.Mul64(high^0x165667B19E3779F9, low^0x85EBCA77C2B2AE63)
	return Hash(high ^ low)
}

// Forms says which terms of a text to hash.
type Forms uint8

const (
	// Words are the terms that Tokenizer.Text gives.
	Words Forms = 1 << iota
	// SaidForms has the SaidForm of each of those that has one.
	SaidForms
)

// AppendHashes adds the hashes of a plain text's terms, repeats included.
func (t *Tokenizer) AppendHashes(hashes []Hash, text string, forms Forms) []Hash {
	add := func(term []byte) { hashes = append(hashes, HashOf(term)) }
	addForms := func(term []byte) {
		if forms&Words != 0 {
			add(term)
		}
		if forms&SaidForms != 0 {
			t.EmitSaid(term, add)
		}
	}
	s := &t.scanner
	s.reset(text)
	for {
		hashes = s.appendPlainWords(hashes, forms)
		if !s.next() {
			return hashes
		}
		t.emitToken(addForms)
	}
}

// AppendJSONHashes is AppendHashes for each of a valid document's Values.
func (t *Tokenizer) AppendJSONHashes(hashes []Hash, doc string, forms Forms) []Hash {
	t.borrowValues(doc, func(text string) { hashes = t.AppendHashes(hashes, text, forms) })
	return hashes
}

// Each of these has one value in all eight bytes.
const (
	eachOne     = 0x0101010101010101
	eachHighBit = 0x80 * eachOne
	// eachCaseBit makes a letter lower case, and leaves a digit as it is.
	eachCaseBit   = 0x20 * eachOne
	eachLetterBit = letterBit * eachOne
)

// eightAt returns eight bytes of a text as a number, with zeros past its end.
func eightAt(text string, i int) uint64 {
	bytes := reuse.Bytes(text)
	if i+8 <= len(bytes) {
		return binary.LittleEndian.Uint64(bytes[i:])
	}
	return lastBytes(bytes, i)
}

// lastBytes returns the fewer than eight bytes from i on, with loads that overlap in place of a loop.
func lastBytes(bytes []byte, i int) uint64 {
	switch left := len(bytes) - i; {
	case left <= 0:
		return 0
	case len(bytes) >= 8:
		return binary.LittleEndian.Uint64(bytes[len(bytes)-8:]) >> (8 * (8 - left))
	case left >= 4:
		first, last := binary.LittleEndian.Uint32(bytes[i:]), binary.LittleEndian.Uint32(bytes[len(bytes)-4:])
		return uint64(first) | uint64(last)<<(8*(left-4))
	default:
		middle, last := uint64(bytes[i+left/2]), uint64(bytes[len(bytes)-1])
		return uint64(bytes[i]) | middle<<(8*(left/2)) | last<<(8*(left-1))
	}
}

// alphanumerics sets the high bit of each of eight bytes that is an ASCII letter or digit.
func alphanumerics(eight uint64) uint64 {
	low := eight &^ eachHighBit
	folded := low | eachCaseBit
	// Adding 128-n to a byte carries into its high bit if it is at least n.
	letters := (folded + (0x80-'a')*eachOne) &^ (folded + (0x7F-'z')*eachOne)
	digits := (low + (0x80-'0')*eachOne) &^ (low + (0x7F-'9')*eachOne)
	return (letters | digits) &^ eight & eachHighBit
}

// leadingWord returns the letters and digits that eight bytes start with, folded, and how many they are.
// It also returns those that are digits, as a set of bits.
func leadingWord(eight uint64) (word, digits uint64, length int) {
	others := alphanumerics(eight) ^ eachHighBit
	mask := (others&-others)>>7 - 1
	return (eight | eachCaseBit) & mask, ^eight & eachLetterBit & mask, bits.TrailingZeros64(others) / 8
}

// appendPlainWords takes the words that give no other term and need no second look, up to the first
// that is not so.
func (s *scanner) appendPlainWords(hashes []Hash, forms Forms) []Hash {
	text, taken := s.text, s.end
	for start := taken; start < len(text); {
		eight := eightAt(text, start)
		gap := bits.TrailingZeros64(alphanumerics(eight)|eight&eachHighBit) / 8
		start += gap
		if gap == 8 {
			continue
		}
		first, digits, length := leadingWord(eightAt(text, start))
		var second uint64
		if length == 8 {
			word, moreDigits, more := leadingWord(eightAt(text, start+8))
			second, digits, length = word, digits|moreDigits, 8+more
		}
		end := start + length
		if length == 0 || length == shortTermBytes || digits != 0 && length > identifierBytes ||
			s.needsSecondLook(start, end) {
			break
		}
		hashes = appendForms(hashes, first, second, length, forms)
		start, taken = end, end
	}
	if taken > s.end {
		s.end, s.unspaced = taken, false
	}
	return hashes
}

// appendForms adds a short word's hashes. It always writes both, since a branch on the word's length
// would be guessed wrong half the time.
func appendForms(hashes []Hash, first, second uint64, length int, forms Forms) []Hash {
	if forms&Words != 0 {
		hashes = append(hashes, hashShort(first, second))
	}
	if forms&SaidForms == 0 {
		return hashes
	}
	const saidBits = 1<<(8*saidCharacters) - 1
	kept := len(hashes)
	hashes = append(hashes, hashShort(saidMark|(first&saidBits)<<8, 0))
	if length >= shortestSaidBytes {
		kept++
	}
	return hashes[:kept]
}
