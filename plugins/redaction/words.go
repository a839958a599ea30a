package redaction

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
	case unicode.IsUpper(r):
		return capital
	case unicode.IsDigit(r):
		return digit
	case r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai):
		return unspaced
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return small
	}
	return separator
}

// wordsOf splits at punctuation, digits and changes of case, and lowers the case:
// "openAIKey2" and "OPEN_AI-KEY.2" both give open, ai, key and 2.
func wordsOf(text string) (words []string) {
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

// spacedWords puts a space around each word, so that a substring of the result is a row of whole words.
func spacedWords(text string) string { return " " + strings.Join(wordsOf(text), " ") + " " }
