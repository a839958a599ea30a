// Package words decides what a word is. Every backend uses it, both for stored text and for q.
package words

import (
	"unicode"
	"unicode/utf8"
)

// lowerASCII holds the folded form of each ASCII letter and digit, and zero for any other byte.
var lowerASCII = func() (table [256]byte) {
	for c := range rune(utf8.RuneSelf) {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			table[c] = byte(unicode.ToLower(c))
		}
	}
	return table
}()

// letterBit is set in every ASCII letter, and in no digit.
const letterBit = 0x40

// scanner yields a text's tokens: its words and, in scripts without spaces, its characters.
type scanner struct {
	text       string
	start, end int
	// term is the folded token, valid until the next call.
	term []byte
	// unspaced marks a single character, and joined one that touches the character before it.
	unspaced, joined bool
	// hasDigit says that the token starts with ASCII in which there is a digit.
	hasDigit bool
	// afterGap says that something unsearchable lies between this token and the one before.
	afterGap bool
	// notBlobUntil is the end of a run of base64 characters that was found too short.
	notBlobUntil int
}

func (s *scanner) reset(text string) { *s = scanner{text: text, term: s.term} }

func (s *scanner) next() bool {
	text := s.text
	wasUnspaced, lastEnd := s.unspaced, s.end
	s.unspaced, s.joined, s.hasDigit, s.afterGap = false, false, false, false
	for i := s.end; i < len(text); {
		if lowerASCII[text[i]] == 0 {
			if text[i] < utf8.RuneSelf {
				i++
				continue
			}
			r, size := utf8.DecodeRuneInString(text[i:])
			switch classOf(r) {
			case unspacedLetter:
				s.takeCharacter(i, r, size)
				s.joined = wasUnspaced && i == lastEnd
				return true
			case letter:
				s.takeWord(i, i)
				if i = s.end; len(s.term) > 0 {
					return true
				}
			default:
				i += size
			}
			continue
		}
		start, term, common := i, s.term[:0], byte(letterBit)
		for ; i < len(text) && lowerASCII[text[i]] != 0; i++ {
			term = append(term, lowerASCII[text[i]])
			common &= text[i]
		}
		s.start, s.end, s.term = start, i, term
		if i-start > maxTermBytes || s.needsSecondLook(start, i) {
			if skipTo := s.unsearchableEnd(); skipTo > 0 {
				i, s.afterGap = skipTo, true
				continue
			}
			s.takeWord(start, i)
		}
		s.hasDigit = common == 0
		return true
	}
	s.end = len(text)
	return false
}

// needsSecondLook reports whether a run of ASCII letters and digits may be more than a plain word: the
// start of a longer one, of a blob, or of a redaction marker.
func (s *scanner) needsSecondLook(start, end int) bool {
	return end < len(s.text) && mayContinue[s.text[end]] || start > 0 && s.text[start-1] == '['
}

var mayContinue = func() (table [256]bool) {
	for c := range table {
		table[c] = c >= utf8.RuneSelf || c == '+' || c == '/' || c == ':'
	}
	return table
}()

// takeWord takes the word at start, whose ASCII beginning up to from is in term already.
func (s *scanner) takeWord(start, from int) {
	end := from
	for end < len(s.text) {
		r, size := utf8.DecodeRuneInString(s.text[end:])
		if class := classOf(r); class != letter && class != mark {
			break
		}
		end += size
	}
	if s.start, s.end = start, end; end > from {
		s.term = appendFolded(s.term[:0], s.text[start:end])
	}
	s.term = shorten(s.term)
}

// takeCharacter takes one character of an unspaced script, with the marks that belong to it.
func (s *scanner) takeCharacter(start int, first rune, size int) {
	end := start + size
	for end < len(s.text) && s.text[end] >= utf8.RuneSelf {
		r, size := utf8.DecodeRuneInString(s.text[end:])
		if classOf(r) != mark && !continuesCharacter(r) {
			break
		}
		end += size
	}
	s.start, s.end, s.unspaced = start, end, true
	if end == start+size && isOwnFold(first) {
		s.term = append(s.term[:0], s.text[start:end]...)
	} else {
		s.term = shorten(appendFolded(s.term[:0], s.text[start:end]))
	}
}
