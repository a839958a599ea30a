package jsonwalk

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
	doc string
	// inObject has an entry for each open bracket.
	inObject  []bool
	expectKey bool
}

// Reset starts on doc, which must be valid JSON.
func (w *Walker) Reset(doc string) {
	*w = Walker{Leaf: Leaf{Keys: w.Keys[:0]}, doc: doc, inObject: w.inObject[:0]}
}

// Next moves to the next leaf, and reports whether there is one.
func (w *Walker) Next() bool {
	if w.Kind == Key && w.End > 0 {
		w.Keys = append(w.Keys, w.Text)
	}
	for i := w.End; i < len(w.doc); i++ {
		switch c := w.doc[i]; {
		case c == '"':
			w.Kind, w.Start, w.End = String, i, stringEnd(w.doc, i)
			w.Text = Unquote(w.doc[i:w.End])
			if w.expectKey {
				w.Kind, w.expectKey = Key, false
			}
			return true
		case c == '-' || c >= '0' && c <= '9':
			w.Kind, w.Start, w.End = Number, i, scalarEnd(w.doc, i)
			w.Text = w.doc[i:w.End]
			return true
		case c == '{' || c == '[':
			w.expectKey = c == '{'
			w.inObject = append(w.inObject, w.expectKey)
		case c == ',':
			w.endMember()
		case c == '}' || c == ']':
			w.endMember()
			w.inObject, w.expectKey = w.inObject[:len(w.inObject)-1], false
		}
	}
	w.Kind, w.End = String, len(w.doc)
	return false
}

func (w *Walker) endMember() {
	if w.inObject[len(w.inObject)-1] && !w.expectKey {
		w.Keys, w.expectKey = w.Keys[:len(w.Keys)-1], true
	}
}
