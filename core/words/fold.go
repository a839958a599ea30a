package words

import (
	"crypto/sha256"
	"encoding/hex"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

type class uint8

const (
	separator class = iota
	letter
	mark
	unspacedLetter
)

// unspacedScripts are matched character by character. Korean has spaces, but joins particles to its words.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Bopomofo,
	unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan,
}

// foldedScripts lose their diacritics. In the others a mark is part of the spelling.
var foldedScripts = []*unicode.RangeTable{
	unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Arabic,
	unicode.Hebrew,
}

// plainForms folds what Unicode does not decompose.
var plainForms = map[rune]string{
	'ø': "o", 'ł': "l", 'đ': "d", 'ħ': "h", 'ŧ': "t", 'ı': "i", 'æ': "ae", 'œ': "oe", 'ٱ': "ا",
	'ـ': "", // the Arabic tatweel only stretches a word
}

func classOf(r rune) class {
	if table := basicPlane(); int(r) < len(table) {
		return table[r]
	}
	return lookUpClass(r)
}

var basicPlane = sync.OnceValue(func() *[1 << 16]class {
	var table [1 << 16]class
	for r := range table {
		table[r] = lookUpClass(rune(r))
	}
	return &table
})

func lookUpClass(r rune) class {
	switch {
	case unicode.IsMark(r) || isInvisible(r):
		return mark
	case r == 'ʼ' || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.Is(unicode.Nl, r):
		return separator // U+02BC is a letter to Unicode, and an apostrophe to those who type it
	case r == 'ー' || r == 'ｰ' || r == '〆' || !unicode.IsDigit(r) && unicode.In(r, unspacedScripts...):
		return unspacedLetter
	}
	return letter
}

// isInvisible reports what only guides the drawing of a word, and comes along unseen when it is
// copied: a soft hyphen, a joiner or a variation selector.
func isInvisible(r rune) bool {
	return r == '\u00ad' || r == '\u200d' || r == '\u2060' || unicode.Is(unicode.Variation_Selector, r)
}

// continuesCharacter reports the letters that compose with the one before them: Hangul vowel and
// final jamo, half-width voicing marks, and the Thai and Lao vowel am, which begins with a mark.
func continuesCharacter(r rune) bool {
	return r >= 0x1160 && r <= 0x11FF || r == 'ﾞ' || r == 'ﾟ' || r == 'ำ' || r == 'ຳ'
}

// isOwnFold reports the common ideographs, kana and Hangul syllables, which folding leaves alone.
func isOwnFold(r rune) bool {
	return r >= 0x4E00 && r <= 0x9FFF || r >= 0xAC00 && r <= 0xD7A3 || r >= 0x3041 && r <= 0x3096 ||
		r >= 0x30A1 && r <= 0x30FA
}

var caseFold = cases.Fold()

// letterFolds has the fold of each letter of the folded scripts, which does not depend on its neighbours.
var letterFolds = sync.OnceValue(func() *[0x2000]string {
	var folds [0x2000]string
	for r := range rune(len(folds)) {
		if classOf(r) == letter && (r < utf8.RuneSelf || unicode.In(r, foldedScripts...)) {
			folds[r] = string(appendNormalised(nil, string(r)))
		}
	}
	return &folds
})

// appendFolded takes a short cut for the words that are made of such letters alone.
func appendFolded(dst []byte, word string) []byte {
	folds, start := letterFolds(), len(dst)
	for _, r := range word {
		if int(r) >= len(folds) || folds[r] == "" {
			return appendNormalised(dst[:start], word)
		}
		dst = append(dst, folds[r]...)
	}
	return dst
}

func appendNormalised(dst []byte, word string) []byte {
	start, stripMarks := len(dst), true
	// Case folding comes between two decompositions because each can uncover work for the other.
	for _, r := range norm.NFKD.String(caseFold.String(norm.NFKD.String(word))) {
		plain, replaced := plainForms[r]
		switch class := classOf(r); {
		case replaced:
			dst = append(dst, plain...)
		case class == mark && !stripMarks && !isInvisible(r):
			dst = utf8.AppendRune(dst, r)
		case class != mark && class != separator:
			stripMarks = r < utf8.RuneSelf || unicode.In(r, foldedScripts...)
			dst = utf8.AppendRune(dst, unicode.ToLower(r)) // caseFold swaps Cherokee's two cases
		}
	}
	return append(dst[:start], norm.NFC.Bytes(dst[start:])...)
}

// maxTermBytes bounds a term. A longer word is indexed under a hash, so it still matches only itself.
const maxTermBytes = 64

func shorten(term []byte) []byte {
	if len(term) <= maxTermBytes {
		return term
	}
	sum := sha256.Sum256(term)
	return hex.AppendEncode(append(term[:0], '#'), sum[:16])
}
