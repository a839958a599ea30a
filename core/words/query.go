package words

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/limits"
)

// The errors that a query can have.
var (
	ErrTooManyWords = fmt.Errorf("the search holds more than %d different words", limits.QueryWords)
	ErrLongPhrase   = fmt.Errorf("the phrase holds more than %d words", limits.QueryWords)
)

// Query is a parsed q: words that must all be in one span. It never changes.
type Query struct {
	// Words is empty when nothing searchable was typed. Such a query matches nothing.
	Words []Word

	// vocabulary numbers the words' tokens, and endings lists the words that end with each.
	vocabulary map[string]int
	endings    [][]int
	sieve      sieve
}

// Word is what was typed between spaces, or a whole phrase.
type Word struct {
	Typed string
	// Terms are all in the index wherever the word is.
	Terms []string
	// Phrase says that the reverse does not hold: only the text shows whether they are next to each other.
	Phrase bool

	tokens []token
	// folded has the text of each token, and literal is as literalOf gives it.
	folded  []string
	literal string
}

type token struct {
	id     int
	joined bool
}

// Parse reads q. It returns nil for a q of nothing but spaces and double quotes, which is no filter.
// Redaction markers in q are dropped, as they are from the index.
func Parse(q string) (*Query, error) { return ParseWithPhrase(q, "") }

// ParseWithPhrase is Parse, with one more word: a phrase, which is read as if it had no spaces to end it.
func ParseWithPhrase(q, phrase string) (*Query, error) {
	q, phrase = strings.ReplaceAll(q, `"`, ""), strings.TrimSpace(phrase)
	if strings.TrimSpace(q) == "" && strings.Trim(phrase, `" `) == "" {
		return nil, nil
	}
	if Count(phrase) > limits.QueryWords {
		return nil, ErrLongPhrase
	}
	query := &Query{vocabulary: map[string]int{}}
	query.add(phrase)
	for typed := range strings.FieldsSeq(WithoutMarkers(q)) {
		query.add(typed)
		if len(query.Words) > limits.QueryWords {
			return nil, ErrTooManyWords
		}
	}
	return query, nil
}

// And returns the query for the words of both. Either may be nil, which asks for nothing.
func (q *Query) And(other *Query) (*Query, error) {
	switch {
	case q == nil || other != nil && len(other.Words) == 0:
		return other, nil
	case other == nil || len(q.Words) == 0:
		return q, nil
	}
	both := &Query{vocabulary: map[string]int{}}
	for _, word := range slices.Concat(q.Words, other.Words) {
		both.add(word.Typed)
	}
	if len(both.Words) > limits.QueryWords {
		return nil, ErrTooManyWords
	}
	return both, nil
}

// Count counts a text's words, and its characters in scripts without spaces.
func Count(text string) (count int) {
	var s scanner
	for s.reset(text); s.next(); {
		count++
	}
	return count
}

// add takes a typed word. A blob or a marker in it has no terms, so what stands around it becomes two words.
func (q *Query) add(typed string) {
	word := Word{Typed: typed}
	var s scanner
	var previous string
	for s.reset(typed); s.next(); {
		if s.afterGap {
			q.keep(word)
			word = Word{Typed: typed}
		}
		term := string(s.term)
		if s.joined {
			if last := len(word.Terms) - 1; word.Terms[last] == previous {
				word.Terms = word.Terms[:last]
			}
			word.Terms = append(word.Terms, previous+term)
		} else {
			word.Terms = append(word.Terms, term)
		}
		word.tokens = append(word.tokens, token{q.number(term), s.joined})
		word.folded = append(word.folded, term)
		previous = term
	}
	q.keep(word)
}

func (q *Query) number(term string) int {
	id, known := q.vocabulary[term]
	if !known {
		id = len(q.endings)
		q.vocabulary[term], q.endings = id, append(q.endings, nil)
		q.sieve.add(term)
	}
	return id
}

func (q *Query) keep(word Word) {
	if len(word.tokens) == 0 || slices.ContainsFunc(q.Words, func(w Word) bool { return slices.Equal(w.tokens, word.tokens) }) {
		return
	}
	word.Phrase = len(word.Terms) > 1
	word.literal = literalOf(word.tokens, word.folded)
	last := word.tokens[len(word.tokens)-1].id
	q.endings[last] = append(q.endings[last], len(q.Words))
	q.Words = append(q.Words, word)
}

// Terms returns the different terms of all the words.
func (q *Query) Terms() []string {
	var terms []string
	for _, w := range q.Words {
		terms = append(terms, w.Terms...)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

// HasPhrase reports whether a span can hold all the terms and still not match.
func (q *Query) HasPhrase() bool {
	return slices.ContainsFunc(q.Words, func(w Word) bool { return w.Phrase })
}
