// Package like finds the stored passage that comes closest to a text that someone half remembers,
// mistyped, or wrapped in a letter. It knows no language's words.
//
// It works in three steps. Weigh asks the index how rare each word is, and which of its other
// spellings exist. The store then chooses the runs that hold the most of one stretch of the text,
// by its Cover. Last, those runs are read, and the text is aligned with each thing said in them.
package like

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/words"
)

// ErrTooLong is the only error that a text can have.
var ErrTooLong = fmt.Errorf("the text is longer than %d bytes: paste the part that holds the quote", limits.LikeBytes)

// Text is what is searched for. It serves one goroutine, and reads replayed history once.
type Text struct {
	typed  string
	tokens []token
	words  []*word
	// places is the text's length: see token.place.
	places int
	// spellings has the words by how they may be written, under the bucket of that spelling.
	spellings [buckets][]spelling
	// total is how many runs or logs the weights were counted among.
	total int

	cover core.Cover
	// clueWords has the word behind each of the cover's clues.
	clueWords []*word

	aligner      aligner
	values       words.Tokenizer
	inParts      map[core.Digest]*Passage
	inPartsBytes int
}

// token is one of the text's words, or a character in a script without spaces.
type token struct {
	word       *word
	start, end int
	// pair is this character and the one that it touches before it, or nil.
	pair *word
	// place counts a character as one and a word as two, from the start of the text.
	place          int
	startsSentence bool
	// trust scales its evidence: see readPunctuation.
	trust float32
}

const wordPlaces = 2

type wordKind uint8

const (
	plain wordKind = iota
	// identifier has a digit. One that differs by a digit is something else, not a typo.
	identifier
	character
	// characterPair is known to the index, but never aligned.
	characterPair
)

// word is a term of the text.
type word struct {
	term string
	kind wordKind
	// length is how many tokens it stands for: several if it is "can't" written as "cant".
	length int
	// share is how much of a word it is.
	share float32
	// tokens has the first token of each of its occurrences.
	tokens []int

	holders int
	// variants are the other terms that it may stand for, and variantHolders the sum of their holders.
	variants       []string
	variantHolders int
	saidHolders    int
	// rarity is the evidence that finding it gives, and looseRarity that of finding a variant.
	rarity, looseRarity float32
}

// Parse reads a text. Until Weigh is called, a word's length alone says how rare it is.
func Parse(typed string) (*Text, error) {
	if len(typed) > limits.LikeBytes {
		return nil, ErrTooLong
	}
	t := &Text{typed: typed, inParts: map[core.Digest]*Passage{}}
	type key struct {
		term   string
		length int
	}
	known := map[key]*word{}
	occurs := func(term string, kind wordKind, first, length int) *word {
		w := known[key{term, length}]
		if w == nil {
			w = &word{term: term, kind: kind, length: length, share: shareOf(term, kind)}
			known[key{term, length}], t.words = w, append(t.words, w)
		}
		w.tokens = append(w.tokens, first)
		return w
	}
	glued := 0
	t.values.Tokens(typed, func(found words.Token) {
		i, term := len(t.tokens), string(found.Term)
		next := token{start: found.Start, end: found.End, place: t.places}
		next.word = occurs(term, kindOf(term, found.Unspaced), i, 1)
		if found.Joined {
			next.pair = occurs(t.tokens[i-1].word.term+term, characterPair, i-1, 2)
		}
		glued = min(glued+1, longestGlued-1)
		if i == 0 || found.Unspaced || !isGlue(typed[t.tokens[i-1].end:found.Start]) {
			glued = 0
		}
		for first := i - 1; first >= i-glued; first-- {
			term = t.tokens[first].word.term + term
			occurs(term, kindOf(term, false), first, i-first+1)
		}
		t.tokens = append(t.tokens, next)
		t.places += next.word.places()
	})
	t.readPunctuation()
	t.settle()
	return t, nil
}

// IsEmpty reports whether the text has nothing to search for.
func (t *Text) IsEmpty() bool { return len(t.tokens) == 0 }

func kindOf(term string, unspaced bool) wordKind {
	switch {
	case unspaced:
		return character
	case strings.ContainsFunc(term, unicode.IsDigit):
		return identifier
	}
	return plain
}

// shareOf counts two ideographs or Hangul syllables as a word, and more of the letters of kana or Thai.
func shareOf(term string, kind wordKind) float32 {
	switch first, _ := utf8.DecodeRuneInString(term); {
	case kind != character && kind != characterPair:
		return 1
	case unicode.In(first, unicode.Han, unicode.Hangul):
		return 0.5
	}
	return 0.3
}

func (w *word) places() int {
	if w.kind == character {
		return 1
	}
	return wordPlaces * w.length
}

// longestGlued is how many tokens may be written as one.
const longestGlued = 4

// isGlue reports whether what stands between two tokens is one mark that people leave out, as in
// "can't", "1,299" and "ORD-8841".
func isGlue(between string) bool {
	switch between {
	case "'", "’", "ʼ", "-", "‑", ",", ".", "_", "/", "\u00a0", "\u202f":
		return true
	}
	return false
}

// AbsentWords lists the words that Weigh found in no spelling, as they were typed. It passes over
// characters, of which one says little.
func (t *Text) AbsentWords() (absent []string) {
	for _, w := range t.words {
		if w.length == 1 && w.kind != character && w.holders+w.variantHolders == 0 {
			first := t.tokens[w.tokens[0]]
			absent = append(absent, t.typed[first.start:first.end])
		}
	}
	return absent
}
