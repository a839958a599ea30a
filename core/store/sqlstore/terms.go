package sqlstore

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/mcpd/mcpd/core/words"
)

// Term is a word's hash, which differs for each project. It has TermBytes, so among a hundred million
// different words a query meets a collision about once in three million.
type Term int64

// TermBytes is the size of a stored Term. Its bytes sort as it does.
const TermBytes = 6

// AppendTo adds the term's bytes.
func (t Term) AppendTo(out []byte) []byte {
	return append(out, byte(t>>40), byte(t>>32), byte(t>>24), byte(t>>16), byte(t>>8), byte(t))
}

// TermOf reads the term that some bytes begin with.
func TermOf[T ~string | ~[]byte](b T) Term {
	return Term(b[5]) | Term(b[4])<<8 | Term(b[3])<<16 | Term(b[2])<<24 | Term(b[1])<<32 | Term(b[0])<<40
}

// Terms is the bytes of different terms, one after another. A column of them has an inverted index.
type Terms string

// Len is the number of terms.
func (t Terms) Len() int { return len(t) / TermBytes }

// All yields the terms.
func (t Terms) All(yield func(Term) bool) {
	for len(t) >= TermBytes && yield(TermOf(t)) {
		t = t[TermBytes:]
	}
}

func pack(terms []Term) Terms {
	packed := make([]byte, 0, TermBytes*len(terms))
	for _, term := range terms {
		packed = term.AppendTo(packed)
	}
	return Terms(packed)
}

func distinct(terms []Term) []Term { return slices.Compact(slices.Sorted(slices.Values(terms))) }

// Wanted is held by a row that has a term of each of its lists.
type Wanted [][]Term

func allOf(terms []Term) Wanted { return slices.Collect(slices.Chunk(terms, 1)) }

// termHasher makes the terms of one project.
type termHasher uint64

func termHasherOf(project string) termHasher { return termHasher(xxhash.Sum64String(project)) }

func (h termHasher) hash(word []byte) Term { return h.term(words.HashOf(word)) }

func (h termHasher) term(hash words.Hash) Term {
	return Term((uint64(hash) ^ uint64(h)) >> (64 - 8*TermBytes))
}

func (v *view) hashTerms(texts []string) (terms []Term) {
	hasher := termHasherOf(v.project)
	for _, text := range texts {
		terms = append(terms, hasher.hash([]byte(text)))
	}
	return terms
}
