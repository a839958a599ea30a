package like

import (
	"context"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// Weigh learns from a project's runs, or its logs, how rare each word is and how else it is written there.
func (t *Text) Weigh(ctx context.Context, store core.Ranker, project string, of core.Signal) error {
	var own lookups
	for _, w := range t.words {
		own.add(w.term, w)
		if said := words.SaidForm(w.term); said != "" && of == core.SignalSpan {
			own.add(said, w)
		}
	}
	counts, err := store.CountTerms(ctx, project, of, own.terms, len(own.terms))
	if err != nil {
		return err
	}
	t.total = counts.Total
	for i, w := range own.words {
		if own.terms[i] == w.term {
			w.holders = counts.Holders[i]
		} else {
			w.saidHolders = counts.Holders[i]
		}
	}
	others, sure := t.guessVariants()
	counts, err = store.CountTerms(ctx, project, of, others.terms, sure)
	if err != nil {
		return err
	}
	for i, w := range others.words {
		if term := others.terms[i]; counts.Holders[i] > 0 && !slices.Contains(w.variants, term) {
			w.variants = append(w.variants, term)
			w.variantHolders += counts.Holders[i]
		}
	}
	t.settle()
	return nil
}

// lookups is terms to count, and the word that each is counted for.
type lookups struct {
	terms []string
	words []*word
}

func (l *lookups) add(term string, w *word) {
	l.terms, l.words = append(l.terms, term), append(l.words, w)
}

// settle works out all that follows from the counts.
func (t *Text) settle() {
	clear(t.spellings[:])
	clear(t.inParts)
	for _, w := range t.words {
		w.rarity = t.rarity(w, w.holders)
		w.looseRarity = t.rarity(w, w.holders+w.variantHolders)
		if w.holders == 0 {
			w.rarity = w.looseRarity
		}
		if w.kind == characterPair {
			continue
		}
		t.addSpelling(w.term, w)
		for _, variant := range w.variants {
			if w.kind == plain && isSlip(w.term, variant) {
				t.addSpelling(variant, w)
			}
		}
	}
	t.makeCover()
}

// isSlip reports whether a variant is a typo or another ending that resembles would not see.
func isSlip(term, variant string) bool {
	if bucketOf(term) == bucketOf(variant) {
		return !(&word{term: term}).resembles([]byte(variant)) && len(variant) >= len(term)-2
	}
	return len(variant) >= len(term)-2
}

// A count says little in a small project, and too little in one whose runs all share a prompt. What
// holds in every language makes up for that: long words are rare.
const (
	// priorRuns is how many runs the guess from a word's length counts for.
	priorRuns = 20
	// timesPrior bounds how much commoner than that guess a word is taken to be.
	timesPrior = 6
)

// priorShares has the share of runs that hold a word, by its letters.
var priorShares = [...]float64{1: 0.9, 2: 0.8, 3: 0.5, 4: 0.25, 5: 0.1, 6: 0.06, 7: 0.04, 8: 0.03}

func (w *word) priorShare() float64 {
	letters := utf8.RuneCountInString(w.term)
	switch w.kind {
	case character, characterPair:
		letters = 2*letters + 1
	case identifier:
		letters += 2
	}
	return priorShares[min(letters, len(priorShares)-1)]
}

// rarity is the evidence that something which so many hold gives, in nats. A word that nothing
// holds can only be missed, and its length says how much that matters.
func (t *Text) rarity(w *word, holders int) float32 {
	prior := w.priorShare()
	if holders == 0 {
		return float32(-math.Log(prior))
	}
	share := (float64(holders) + priorRuns*prior) / float64(t.total+priorRuns)
	return float32(-math.Log(min(share, timesPrior*prior, 1)))
}
