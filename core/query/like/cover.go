package like

import (
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// Cover is the text as the store ranks by it.
func (t *Text) Cover() *core.Cover { return &t.cover }

const (
	stretchPlaces = 12 * wordPlaces
	// clueUnits is a clue's weight for each nat.
	clueUnits = 16
	// A clue's share of its evidence. Those of one word add up.
	variantShare = 0.7
	saidShare    = 0.8
)

// leastClue is the evidence below which a word is left out of a large project's cover, if it has a
// better one. The commonest words cost the most to look up, and choose nothing.
const leastClue = 0.9

func (t *Text) makeCover() {
	t.cover, t.clueWords = core.Cover{Stretch: stretchPlaces}, nil
	starting := make([][]*word, len(t.tokens))
	for _, w := range t.words {
		last := -stretchPlaces
		for _, i := range w.tokens {
			// A word that is repeated within a stretch is no more evidence.
			if place := t.tokens[i].place; place-last >= stretchPlaces/2 {
				starting[i], last = append(starting[i], w), place
			}
		}
	}
	isChoosy := t.total > core.CommonTerm && slices.ContainsFunc(t.words, func(w *word) bool {
		return w.holders > 0 && w.rarity >= leastClue
	})
	for i, here := range starting {
		for _, w := range here {
			if w.rarity >= leastClue || !isChoosy {
				t.addClues(w, &t.tokens[i])
			}
		}
	}
}

func (t *Text) addClues(w *word, at *token) {
	add := func(evidence float32, holders int, terms ...string) {
		if holders > 0 {
			weight := max(int(evidence*w.share*at.trust*clueUnits), 1)
			clue := core.Clue{Terms: terms, Place: at.place, Weight: weight, Holders: holders}
			t.cover.Clues = append(t.cover.Clues, clue)
			t.clueWords = append(t.clueWords, w)
		}
	}
	var loose float32
	if w.variants != nil {
		loose = w.looseRarity * w.looseShare()
		add(loose, min(w.holders+w.variantHolders, t.total), append([]string{w.term}, w.variants...)...)
	}
	add(w.rarity-loose, w.holders, w.term)
	add(saidShare*t.rarity(w, w.saidHolders), w.saidHolders, words.SaidForm(w.term))
}

// looseShare is how much of its evidence a word gives when it is found written otherwise. If it is
// written nowhere as it was typed, that must be what was meant.
func (w *word) looseShare() float32 {
	if w.holders == 0 {
		return 0.95
	}
	return variantShare
}
