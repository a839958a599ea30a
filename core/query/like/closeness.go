package like

import (
	"math"
	"slices"
	"strings"
)

// Closeness says how far a passage can be trusted to be the one that was meant.
type Closeness string

// Closenesses, from the closest.
const (
	// Exact is the whole text word for word, or a long and distinctive stretch of it.
	Exact Closeness = "exact"
	// Close has most of the distinctive words of a stretch, near each other.
	Close Closeness = "close"
	// Weak is the best that there is, and probably not it.
	Weak Closeness = "weak"
)

// Values implements core.Enum.
func (Closeness) Values() []string { return []string{"exact", "close", "weak"} }

func (c Closeness) rank() int { return slices.Index([]Closeness{Weak, Close, Exact}, c) }

const (
	// mostOfIt is the share of a text's evidence that a passage must have to be close to all of it.
	mostOfIt = 0.6
	// mostDistinctive keeps one word from being most of a text.
	mostDistinctive = 4
	// Among enough text, some passage agrees with a few words by chance. A stretch of a longer text
	// is close if its score is this far above what chance gives, which grows with both their sizes.
	aboveChance = 3.0
	// fewestRuns stands for the size of a smaller project, whose words seem rarer than they are.
	fewestRuns = 200
	// An exact stretch has this many places, this share of its chain's score, and this much more than a close one.
	shortestExact   = 8 * wordPlaces
	exactAboveClose = 5
	// fewestClose is the words that a close stretch has at least.
	fewestClose = 3
	nearlyAll   = 0.85
)

func (t *Text) closeness(p *Passage) Closeness {
	places, score := t.longestSame(p.chain)
	chance := float32(aboveChance + math.Log(float64(max(t.total, fewestRuns)*len(t.tokens))))
	// What may be a greeting can still be the best that there is, but it needs more to be believed.
	belief := p.Trust()
	if p.isTelling() {
		belief = 1 / belief // which gives back what its place took from its score
	}
	isLongEnough := places >= shortestExact && score*belief >= chance+exactAboveClose
	beatsChance := p.score*belief >= chance && len(p.chain)+len(p.nearby) >= fewestClose
	switch {
	case places == t.places:
		return Exact
	case isLongEnough && score >= nearlyAll*p.chain[len(p.chain)-1].score:
		return Exact
	case beatsChance || t.hasMostOfIt(p) || t.hasRareIdentifier(p):
		return Close
	}
	return Weak
}

// longestSame measures the longest run of a chain that is word for word.
func (t *Text) longestSame(chain []link) (most int, score float32) {
	places, before := 0, float32(0)
	for i, l := range chain {
		if !l.isSame {
			places = 0
			continue
		}
		if places == 0 || l.from != chain[i-1].to || l.at != chain[i-1].until {
			places, before = 0, l.score-l.worth()
		}
		places += l.word.places()
		if places > most {
			most, score = places, l.score-before
		}
	}
	return most, score
}

// leastEvidence lets even the commonest word count a little towards a text's whole.
const leastEvidence = 0.3

// hasMostOfIt reports whether a passage has most of what is distinctive in the text or, in a short
// note, in the sentences that it lies in. A letter has too many sentences that anyone might write.
func (t *Text) hasMostOfIt(p *Passage) bool {
	if len(t.tokens) > longestNote+4*(len(p.chain)+len(p.nearby)) {
		return false
	}
	held := make([]bool, len(t.tokens))
	from, to := p.chain[0].from, p.chain[len(p.chain)-1].to
	for _, l := range slices.Concat(p.chain, p.nearby) {
		for i := l.from; i < l.to; i++ {
			held[i] = true
		}
	}
	hasMost := func(from, to int32) bool {
		var have, all float32
		count := 0
		for i := from; i < to; i++ {
			// Squared, so that one rare word outweighs several common ones.
			evidence := min(t.tokens[i].word.rarity, mostDistinctive) + leastEvidence
			all += evidence * evidence
			if held[i] {
				have, count = have+evidence*evidence, count+1
			}
		}
		return have >= mostOfIt*all && count >= min(2, len(t.tokens))
	}
	count := int32(len(t.tokens))
	if hasMost(0, count) {
		return true
	}
	return t.tokens[count-1].place < longestNote && hasMost(t.sentences(from, to))
}

// hasRareIdentifier reports whether the passage has something like an order's number, which no
// text shares by chance.
func (t *Text) hasRareIdentifier(p *Passage) bool {
	const shortest, mostHolders = 6, 20
	return slices.ContainsFunc(p.chain, func(l link) bool {
		w := l.word
		return w.kind == identifier && len(w.term) >= shortest && hasDigits(w.term, shortestStem) &&
			!strings.HasSuffix(w.term, "000") && w.holders <= mostHolders
	})
}
