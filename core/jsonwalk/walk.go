package jsonwalk

import (
	"slices"

	"github.com/mcpd/mcpd/core/reuse"
)

// Kind says what a Leaf is.
type Kind uint8

// Kinds of leaf. true, false and null hold no text, and are passed over.
const (
	Key Kind = iota
	String
	Number
)

// Leaf is one key, string or number of a document.
type Leaf struct {
	Kind Kind
	// Text is decoded. It may be a slice of the document.
	Text string
	// Start and End are its bytes in the document, quotes included.
	Start, End int
	// Keys are the object keys that it lies beneath, outermost first. The slice is reused.
	Keys []string
}

// MaxQuoting bounds how many times over callers look for JSON inside a JSON string.
const MaxQuoting = 16

// Walker visits leaves. The zero value is ready, and reusing one saves allocations.
type Walker struct {
	Leaf
	// Borrows lets a string's Text lie in memory that the next string reuses, unless Keep is called.
	Borrows bool

	doc string
	// inObject has an entry for each open bracket.
	inObject  []bool
	expectKey bool
	decoded   []byte
	// isBorrowed says that Text lies in decoded.
	isBorrowed bool
}

// Reset starts on doc, which must be valid JSON.
func (w *Walker) Reset(doc string) {
	w.doc = doc
	w.Kind = Key
	w.Text = ""
	w.Start, w.End = 0, 0
	w.Keys = w.Keys[:0]
	w.inObject = w.inObject[:0]
	w.expectKey = false
}

// Next moves to the next leaf, and reports whether there is one.
func (w *Walker) Next() bool {
	if w.Kind == Key && w.End > 0 {
		w.Keys = append(w.Keys, w.Text)
	}
	w.isBorrowed = false
	for doc, i := w.doc, w.End; i < len(doc); i++ {
		switch c := doc[i]; c {
		case ':', ' ':
		case '"':
			w.readString(i)
			return true
		case '{', '[':
			w.expectKey = c == '{'
			w.inObject = append(w.inObject, w.expectKey)
		case ',':
			w.endMember()
		case '}', ']':
			w.endMember()
			w.inObject = w.inObject[:len(w.inObject)-1]
			w.expectKey = false
		default:
			if c == '-' || c >= '0' && c <= '9' {
				w.Kind = Number
				w.Start, w.End = i, scalarEnd(doc, i)
				w.Text = doc[i:w.End]
				return true
			}
		}
	}
	w.Kind = String
	w.End = len(w.doc)
	return false
}

// Release lets go of the document, and of a buffer that one long string made large.
func (w *Walker) Release() {
	const mostDecoded = 256 << 10
	w.Reset("")
	clear(w.Keys[:cap(w.Keys)])
	if cap(w.decoded) > mostDecoded {
		w.decoded = nil
	}
}

// Keep lets the caller hold on to the current leaf's Text.
func (w *Walker) Keep() {
	if w.isBorrowed {
		w.decoded = nil
	}
}

// usualDecoded is the most room that is made for a string before its length is known.
const usualDecoded = 8 << 10

func (w *Walker) readString(start int) {
	w.Kind = String
	if w.expectKey {
		w.Kind = Key
		w.expectKey = false
	}
	w.Start = start
	switch stop := nextStop(w.doc, start+1); {
	case w.doc[stop] == '"':
		w.End = stop + 1
		w.Text = w.doc[start+1 : stop]
	case w.Borrows && w.Kind == String:
		room := slices.Grow(w.decoded[:0], min(len(w.doc)-start, usualDecoded))
		w.decoded, w.End = appendUnquoted(room, w.doc, start)
		w.Text = reuse.String(w.decoded)
		w.isBorrowed = true
	default:
		w.End = stringEnd(w.doc, start)
		w.Text = Unquote(w.doc[start:w.End])
	}
}

func (w *Walker) endMember() {
	if w.inObject[len(w.inObject)-1] && !w.expectKey {
		w.Keys = w.Keys[:len(w.Keys)-1]
		w.expectKey = true
	}
}
