package like

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/mcpd/mcpd/core/words"
)

const (
	// mostGuesses bounds the variants that are looked up. The rarest words come first: they are the
	// likeliest to be misspelt, and tell the most.
	mostGuesses = 4000
	// A word that so few hold may be a typo that others have made too.
	nearlyAbsent = 1
	// longestMistyped is in bytes. Beyond it a word has too many neighbours.
	longestMistyped = 32
)

// guessVariants also returns how many of the guesses are worth looking for everywhere.
func (t *Text) guessVariants() (guesses lookups, sure int) {
	rarestFirst := slices.Clone(t.words)
	slices.SortStableFunc(rarestFirst, func(a, b *word) int { return cmp.Compare(a.holders, b.holders) })
	add := func(guess func(*word, func(string))) {
		limit := min(len(guesses.terms)+mostGuesses*3/4, mostGuesses)
		for _, w := range rarestFirst {
			if len(guesses.terms) >= limit {
				break
			}
			guess(w, func(term string) {
				if term != w.term {
					guesses.add(term, w)
				}
			})
		}
	}
	add(guessLikely)
	sure = len(guesses.terms)
	add(t.guessEndings)
	add(guessLetters)
	if !t.IsCostly() {
		sure = len(guesses.terms)
	}
	return guesses, sure
}

// guessLikely makes the few guesses that need no letter which was not typed.
func guessLikely(w *word, visit func(string)) {
	start := words.IdentifierForm(w.term)
	if w.kind == identifier && start != "" && (w.holders == 0 || len(start) > len(w.term)) {
		visit(start)
	}
	if w.length == 1 && (w.kind == identifier || w.kind == plain && w.holders == 0) {
		parts(w, visit)
	}
	if w.mayBeMistyped() {
		withOwnLetters(w.term, visit)
	}
}

// guessEndings saves on the words whose said form forgives their endings in most runs anyway, and on
// those that are too common to tell much in another form.
func (t *Text) guessEndings(w *word, visit func(string)) {
	const commonOneIn = 50
	isSpared := w.saidHolders > w.holders/2 || w.holders > t.total/commonOneIn
	if w.isSpelt() && (!t.IsCostly() || !isSpared) {
		otherEndings(w.term, visit)
	}
}

func guessLetters(w *word, visit func(string)) {
	if w.mayBeMistyped() {
		withAnotherLetter(w.term, visit)
	}
}

// isSpelt reports whether w is a word of letters, and long enough to be known when it is written otherwise.
func (w *word) isSpelt() bool {
	return w.kind == plain && w.length == 1 && utf8.RuneCountInString(w.term) >= shortestStem
}

func (w *word) mayBeMistyped() bool {
	return w.isSpelt() && w.holders <= nearlyAbsent && len(w.term) <= longestMistyped
}
