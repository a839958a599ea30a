package like

import (
	"math"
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

// Each term costs a lookup in every part of the index, and the larger a project is, the rarer a word
// must be to single out one run. So the clues that too many runs hold are left out: above commonestClue
// of them in a small project, a tenth among 300,000 runs, and a twentieth among two million.
const (
	commonestClue = 0.4
	smallProject  = 10_000
	clueDecay     = 0.4
	// fewestWords are asked about however common they are: a short text needs all that it has.
	fewestWords = 16
)

// IsCostly reports whether the text has so many words, and the project so many runs, that the index
// takes much of a search's time. Each word must then do with about one lookup.
func (t *Text) IsCostly() bool { return t.IsLetter() && t.total > smallProject }

// mostHolders returns how many may hold a clue.
func (t *Text) mostHolders() int {
	var holders []int
	for _, w := range t.words {
		if w.holders > 0 {
			holders = append(holders, w.holders)
		}
	}
	if t.total <= core.CommonTerm || len(holders) <= fewestWords {
		return t.total
	}
	slices.Sort(holders)
	share := commonestClue * min(math.Pow(smallProject/float64(t.total), clueDecay), 1)
	return max(int(share*float64(t.total)), holders[fewestWords-1])
}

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
	mostHolders := t.mostHolders()
	for i, here := range starting {
		for _, w := range here {
			t.addClues(w, &t.tokens[i], mostHolders)
		}
	}
}

func (t *Text) addClues(w *word, at *token, mostHolders int) {
	add := func(evidence float32, holders int, terms ...string) {
		if holders > 0 && holders <= mostHolders {
			weight := max(int(evidence*w.share*at.trust*clueUnits), 1)
			clue := core.Clue{Terms: terms, Place: at.place, Weight: weight, Holders: holders}
			t.cover.Clues = append(t.cover.Clues, clue)
			t.clueWords = append(t.clueWords, w)
		}
	}
	var loose float32
	if holders := min(w.holders+w.variantHolders, t.total); w.variants != nil && holders <= mostHolders {
		loose = w.looseRarity * w.looseShare()
		add(loose, holders, append([]string{w.term}, w.variants...)...)
	}
	said := saidShare * t.rarity(w, w.saidHolders)
	if t.IsCostly() && w.saidHolders > w.holders/2 && w.saidHolders < 2*w.holders {
		// Mostly the same runs hold both terms.
		add(w.rarity-loose+said, w.holders, w.term)
		return
	}
	add(w.rarity-loose, w.holders, w.term)
	add(said, w.saidHolders, words.SaidForm(w.term))
}

// looseShare is how much of its evidence a word gives when it is found written otherwise. If it is
// written nowhere as it was typed, that must be what was meant.
func (w *word) looseShare() float32 {
	if w.holders == 0 {
		return 0.95
	}
	return variantShare
}
