package wire

import (
	"strings"
	"unicode"
)

type letterKind uint8

const (
	separator letterKind = iota
	small
	capital
	digit
	// unspaced is a character of a script that puts no spaces between words, or particles after them.
	unspaced
)

func letterKindOf(r rune) letterKind {
	switch {
	case r >= 'a' && r <= 'z':
		return small
	case r >= 'A' && r <= 'Z':
		return capital
	case r < '0' || r == '_':
		return separator
	case unicode.IsUpper(r):
		return capital
	case unicode.IsDigit(r):
		return digit
	case r > unicode.MaxLatin1 &&
		unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai):
		return unspaced
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return small
	}
	return separator
}

// Words splits a key at punctuation, digits and changes of case, and lowers the case:
// "openAIKey2" and "OPEN_AI-KEY.2" both give open, ai, key and 2.
func Words(text string) (words []string) {
	words = make([]string, 0, min(len(text), 8))
	start, previousAt, previous := 0, 0, separator
	cut := func(at int) {
		if previous != separator && at > start {
			words = append(words, strings.ToLower(text[start:at]))
		}
		start = at
	}
	for i, r := range text {
		kind := letterKindOf(r)
		if kind == small && previous == capital {
			cut(previousAt) // the last of a row of capitals begins the next word
		} else if kind != previous || kind == unspaced {
			cut(i)
		}
		previousAt, previous = i, kind
	}
	cut(len(text))
	return words
}
