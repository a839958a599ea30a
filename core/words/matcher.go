package words

import (
	"math/bits"
	"slices"

	"github.com/mcpd/mcpd/core/limits"
)

// Set is some of a query's words, by their place in Query.Words.
type Set [(limits.QueryWords + 63) / 64]uint64

// Add adds the words of other.
func (s *Set) Add(other Set) {
	for i := range s {
		s[i] |= other[i]
	}
}

// Has reports whether a word is in the set.
func (s *Set) Has(word int) bool { return s[word/64]>>(word%64)&1 == 1 }

// Len counts the words.
func (s *Set) Len() (n int) {
	for _, chunk := range s {
		n += bits.OnesCount64(chunk)
	}
	return n
}

// Hit is one occurrence of a query's word, as bytes of the text.
type Hit struct{ Word, Start, End int }

// Matcher finds a query's words in text. It serves one goroutine.
type Matcher struct {
	query     *Query
	tokenizer Tokenizer
	// recent is the unbroken run of the query's tokens that ends at the scanner, and starts is where each is.
	recent []token
	starts []int
}

// Matcher returns a new Matcher for the query.
func (q *Query) Matcher() *Matcher { return &Matcher{query: q} }

// Complete reports whether found holds every word.
func (m *Matcher) Complete(found Set) bool {
	return len(m.query.Words) > 0 && found.Len() == len(m.query.Words)
}

// InText returns the words that a plain text holds.
func (m *Matcher) InText(text string) (found Set) {
	m.find(text, &found)
	return found
}

// InJSON returns the words that a valid document's values hold. A phrase never spans two values.
func (m *Matcher) InJSON(doc string) (found Set) {
	m.tokenizer.borrowValues(doc, func(text string) { m.find(text, &found) })
	return found
}

// find adds to found, and stops reading once no word is missing.
func (m *Matcher) find(text string, found *Set) {
	missing := len(m.query.Words) - found.Len()
	if missing == 0 || m.cannotHold(text, found) {
		return
	}
	m.scan(text, func(h Hit) bool {
		if !found.Has(h.Word) {
			found[h.Word/64] |= 1 << (h.Word % 64)
			missing--
		}
		return missing > 0
	})
}

// Hits calls visit with every occurrence of a word in a plain text, in the order of their ends.
func (m *Matcher) Hits(text string, visit func(Hit)) {
	m.scan(text, func(h Hit) bool {
		visit(h)
		return true
	})
}

func (m *Matcher) scan(text string, visit func(Hit) (more bool)) {
	q, s := m.query, &m.tokenizer.scanner
	m.recent, m.starts = m.recent[:0], m.starts[:0]
	for s.reset(text); s.next(); {
		id, known := 0, q.sieve.mayHave(s.term)
		if known {
			id, known = q.vocabulary[string(s.term)]
		}
		if !known || s.afterGap {
			m.recent, m.starts = m.recent[:0], m.starts[:0]
		}
		if !known {
			continue
		}
		m.recent, m.starts = append(m.recent, token{id, s.joined}), append(m.starts, s.start)
		for _, word := range q.endings[id] {
			tokens := q.Words[word].tokens
			if first := len(m.recent) - len(tokens); first >= 0 &&
				slices.EqualFunc(tokens, m.recent[first:], satisfiedBy) &&
				!visit(Hit{word, m.starts[first], s.end}) {
				return
			}
		}
	}
}

// satisfiedBy lets characters that were typed apart be found touching, but not the reverse.
func satisfiedBy(typed, found token) bool {
	return typed.id == found.id && (found.joined || !typed.joined)
}
