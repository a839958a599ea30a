package words

// A prompt that thousands of runs share gives them all the same terms, and the one run whose model
// repeated it would be lost among them. So what a model says is indexed a second time, under terms
// of its own. Short words are spared that: they are most of a text, and tell the least.

const (
	// saidMark starts no word's term.
	saidMark     = '!'
	shortestSaid = 6
)

// SaidForm returns the term that shows that a model said a word, or "" if there is none.
func SaidForm(term string) string {
	if len(term) < shortestSaid {
		return ""
	}
	return string(saidMark) + term
}

// Said calls emit with the SaidForm of each of a valid document's terms that has one.
func (t *Tokenizer) Said(doc string, emit func(term []byte)) {
	t.JSON(doc, func(term []byte) { t.EmitSaid(term, emit) })
}

// EmitSaid calls emit with a term's SaidForm if it has one, so that one pass can give both.
func (t *Tokenizer) EmitSaid(term []byte, emit func(term []byte)) {
	if len(term) >= shortestSaid {
		t.said = append(append(t.said[:0], saidMark), term...)
		emit(t.said)
	}
}
