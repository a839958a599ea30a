package words

import (
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Tokenizer yields the terms to index. The zero value is ready; it serves one goroutine.
type Tokenizer struct {
	scanner scanner
	pair    []byte
	said    []byte
	start   []byte
	walkers []*jsonwalk.Walker
}

// Text calls emit with each of a plain text's terms, repeats included. The bytes are reused.
// Touching characters of an unspaced script also give their pair, which narrows a search.
func (t *Tokenizer) Text(text string, emit func(term []byte)) {
	s := &t.scanner
	for s.reset(text); s.next(); {
		t.emitToken(emit)
	}
}

// emitToken gives the terms of the scanner's current token.
func (t *Tokenizer) emitToken(emit func(term []byte)) {
	s := &t.scanner
	emit(s.term)
	if s.hasDigit {
		t.emitIdentifierStart(emit)
	}
	if s.joined {
		t.pair = append(t.pair, s.term...)
		emit(t.pair)
	}
	if s.unspaced {
		t.pair = append(t.pair[:0], s.term...)
	}
}

func (t *Tokenizer) emitIdentifierStart(emit func(term []byte)) {
	term := t.scanner.term
	if end := identifierStart(term); end < len(term) {
		t.start = append(append(t.start[:0], identifierMark), term[:end]...)
		emit(t.start)
	}
}

// Token is a word of a text, or one character in a script without spaces.
type Token struct {
	// Term is the folded form. Its bytes are reused.
	Term []byte
	// Start and End are bytes of the text.
	Start, End int
	// Unspaced marks a single character, and Joined one that touches the character before it.
	Unspaced, Joined bool
}

// Tokens calls visit with each of a plain text's tokens, in order.
func (t *Tokenizer) Tokens(text string, visit func(Token)) {
	s := &t.scanner
	for s.reset(text); s.next(); {
		visit(Token{s.term, s.start, s.end, s.unspaced, s.joined})
	}
}

// JSON calls emit with the terms of each of a valid document's Values.
func (t *Tokenizer) JSON(doc string, emit func(term []byte)) {
	t.borrowValues(doc, func(text string) { t.Text(text, emit) })
}

// Values calls visit with what is searchable in a valid document: its strings and numbers, decoded.
// JSON inside a string is walked too. Keys and embedding vectors are left out.
func (t *Tokenizer) Values(doc string, visit func(text string)) { t.values(doc, 0, false, visit) }

// borrowValues is Values, with texts that last only for the visit.
func (t *Tokenizer) borrowValues(doc string, visit func(text string)) { t.values(doc, 0, true, visit) }

func (t *Tokenizer) values(doc string, quoting int, borrows bool, visit func(string)) {
	if quoting == len(t.walkers) {
		t.walkers = append(t.walkers, new(jsonwalk.Walker))
	}
	w, skipUntil := t.walkers[quoting], 0
	w.Borrows = borrows
	defer w.Release()
	for w.Reset(doc); w.Next(); {
		if w.Kind == jsonwalk.Number && opensArray(doc[:w.Start]) {
			skipUntil = vectorEnd(doc, w.Start, lastOf(w.Keys))
		}
		switch {
		case w.Kind == jsonwalk.Key || w.Start < skipUntil:
		case w.Kind == jsonwalk.String && quoting < jsonwalk.MaxQuoting && jsonwalk.IsDocument(w.Text):
			t.values(w.Text, quoting+1, borrows, visit)
		default:
			visit(w.Text)
		}
	}
}

func opensArray(before string) bool {
	return strings.HasSuffix(strings.TrimRight(before, " \t\r\n"), "[")
}

func lastOf(keys []string) string {
	if len(keys) == 0 {
		return ""
	}
	return keys[len(keys)-1]
}
