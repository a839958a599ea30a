package words

import (
	"strings"
	"unicode/utf8"
)

// Checking a phrase means reading every run that holds its terms, and for common terms that is most
// of them. These shortcuts spare the Matcher work, and never change what it finds.

// sieve has a bit for each of a query's tokens. Nearly all of a text's other tokens miss it, which
// costs less than missing in a map.
type sieve [64]uint64

func sieveBit(term []byte) uint {
	last := len(term) - 1
	mixed := uint32(term[0]) | uint32(term[last/2])<<8 | uint32(term[last])<<16 | uint32(last)<<24
	return uint(mixed * 0x9E3779B1 >> 20)
}

func (s *sieve) add(term string) {
	bit := sieveBit([]byte(term))
	s[bit/64] |= 1 << (bit % 64)
}

func (s *sieve) mayHave(term []byte) bool {
	bit := sieveBit(term)
	return s[bit/64]>>(bit%64)&1 == 1
}

// literalOf returns the longest stretch of two or more touching characters that folding leaves
// alone, or "". terms are a word's tokens.
func literalOf(tokens []token, terms []string) (longest string) {
	var stretch string
	for i, term := range terms {
		r, size := utf8.DecodeRuneInString(term)
		switch {
		case size != len(term) || !isOwnFold(r):
			stretch = ""
		case !tokens[i].joined || stretch == "":
			stretch = term
		default:
			stretch += term
			if len(stretch) > len(longest) {
				longest = stretch
			}
		}
	}
	return longest
}

// cannotHold reports whether a text is known to hold none of the words that are still missing,
// because each has a literal that is not there and the text has no other way to spell one.
func (m *Matcher) cannotHold(text string, found *Set) bool {
	for i := range m.query.Words {
		literal := m.query.Words[i].literal
		if !found.Has(i) && (literal == "" || strings.Contains(text, literal)) {
			return false
		}
	}
	for _, r := range text {
		if r >= utf8.RuneSelf && !isOwnFold(r) && mayFoldToCharacter(r) {
			return false
		}
	}
	return true
}

func mayFoldToCharacter(r rune) bool {
	class := classOf(r)
	return class == mark || continuesCharacter(r) || class == unspacedLetter && r != 'ー' && r != '々'
}
