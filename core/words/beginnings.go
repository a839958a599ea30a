package words

// The index holds hashes, so it cannot be asked for the terms that start with something. Two kinds
// of beginning therefore get terms of their own, behind marks that start no word. Only a search for
// the closest text uses them.
//
// A prompt that thousands of runs share gives them all the same terms, and the one run whose model
// repeated it would be lost among them. So what a model says is also indexed under its words' first
// letters, which forgives their endings in any language. Short words tell little, and are spared that.
//
// And people quote the start of an identifier.

const (
	saidMark       = '!'
	identifierMark = '~'

	shortestSaidBytes = 5
	saidCharacters    = 5
	// identifierBytes is how much of an identifier, from its first digit on, makes its start.
	identifierBytes = 4
)

// SaidForm returns the term that shows that a model said a word or one that starts alike. It
// returns "" for a word that has none.
func SaidForm(term string) string {
	if len(term) < shortestSaidBytes {
		return ""
	}
	return string(appendSaid(nil, []byte(term)))
}

func appendSaid(dst, term []byte) []byte {
	characters := 0
	for i, b := range term {
		if b&0xC0 == 0x80 {
			continue // within a character
		}
		if characters == saidCharacters {
			term = term[:i]
			break
		}
		characters++
	}
	return append(append(dst, saidMark), term...)
}

// Said calls emit with the SaidForm of each of a valid document's terms that has one.
func (t *Tokenizer) Said(doc string, emit func(term []byte)) {
	t.JSON(doc, func(term []byte) { t.EmitSaid(term, emit) })
}

// EmitSaid calls emit with a term's SaidForm if it has one, so that one pass can give both.
func (t *Tokenizer) EmitSaid(term []byte, emit func(term []byte)) {
	if len(term) >= shortestSaidBytes && term[0] != identifierMark {
		t.said = appendSaid(t.said[:0], term)
		emit(t.said)
	}
}

// IdentifierForm returns the term of the identifiers that start as a word does and go on, or "" if
// the word is too short to be such a start.
func IdentifierForm(term string) string {
	end := identifierStart([]byte(term))
	if end == 0 || end > len(term) {
		return ""
	}
	return string(identifierMark) + term[:end]
}

// identifierStart returns the length of a word's start, which may exceed its own, or 0 if it has no digit.
func identifierStart(term []byte) int {
	for i, b := range term {
		if b <= '9' { // a term has nothing below the digits, but for the mark of a shortened one
			return i + identifierBytes
		}
	}
	return 0
}
