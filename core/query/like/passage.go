package like

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/words"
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

// Passage is the stretch of one stored text that comes closest. It never changes.
type Passage struct {
	Closeness Closeness
	// Stored is the whole text that the passage is in.
	Stored string
	// IsSaid says that a model said it.
	IsSaid bool

	score float32
	// chain has the words that are in order, and nearby the others.
	chain, nearby []link
}

// saidBonus is how much likelier a quote is to come from what a model said than from what it was told.
var saidBonus float32 = 1.1

// Compare is negative if p is the closer. Either may be nil.
func (p *Passage) Compare(other *Passage) int {
	switch {
	case p == nil && other == nil:
		return 0
	case p == nil:
		return 1
	case other == nil:
		return -1
	}
	return cmp.Or(cmp.Compare(other.Closeness.rank(), p.Closeness.rank()), cmp.Compare(other.Score(), p.Score()))
}

// Score is the evidence that the passage is the one meant.
func (p *Passage) Score() float32 {
	if p.IsSaid {
		return p.score * saidBonus
	}
	return p.score
}

// Closer returns the closer of two passages, and of equals the first.
func Closer(a, b *Passage) *Passage {
	if b.Compare(a) < 0 {
		return b
	}
	return a
}

// passage makes a Passage of the aligner's best chain.
func (t *Text) passage(stored string) *Passage {
	links, last := t.aligner.links, t.aligner.best
	p := &Passage{Stored: stored, score: links[last].score}
	first := last
	for i := int32(last); i >= 0; i = links[i].previous {
		p.chain, first = append(p.chain, links[i]), int(i)
	}
	slices.Reverse(p.chain)
	head, tail := links[first], links[last]
	for first > 0 && links[first-1].until > head.at-nearby {
		first--
	}
	for _, l := range links[first:] {
		if l.until > tail.until+nearby {
			break
		}
		if l.from >= head.from-nearby && l.to <= tail.to+nearby && l.evidence >= leastNearby && !p.holds(&l) {
			p.nearby = append(p.nearby, l)
			p.score += nearbyShare * l.evidence * l.share()
		}
	}
	p.Closeness = t.closeness(p)
	return p
}

// leastNearby is the evidence below which a word is near everything.
var leastNearby float32 = 1

// share is how much of a word's evidence a link gives.
func (l *link) share() float32 {
	if l.word.kind == character {
		return characterShare * l.trust
	}
	return l.trust
}

// holds reports whether the passage has a link's word, or one of its tokens on either side.
func (p *Passage) holds(l *link) bool {
	overlaps := func(own link) bool {
		return own.word == l.word || own.from < l.to && l.from < own.to || own.at < l.until && l.at < own.until
	}
	return slices.ContainsFunc(p.chain, overlaps) || slices.ContainsFunc(p.nearby, overlaps)
}

var (
	// mostOfIt is the share of a text's evidence that a passage must have to be close to all of it.
	mostOfIt float32 = 0.6
	// mostDistinctive keeps one word from being most of a text.
	mostDistinctive float32 = 4
	// Among enough text, some passage agrees with a few words by chance. A stretch of a longer text
	// is close if its score is this far above what chance gives, which grows with both their sizes.
	aboveChance = 3.0
	// fewestRuns stands for the size of a smaller project, whose words seem rarer than they are.
	fewestRuns = 200
	// An exact stretch has this many places, and this share of its chain's score.
	shortestExact           = 8 * wordPlaces
	exactAboveClose float32 = 5
	fewestClose             = 3
	nearlyAll       float32 = 0.85
)

func (t *Text) closeness(p *Passage) Closeness {
	places, score := t.longestSame(p.chain)
	end := t.tokens[len(t.tokens)-1]
	chance := float32(aboveChance + math.Log(float64(max(t.total, fewestRuns)*len(t.tokens))))
	// What may be a greeting can still be the best that there is, but it needs more to be believed.
	trust := p.chain[len(p.chain)/2].trust
	switch {
	case places == end.place+end.word.places():
		return Exact
	case places >= shortestExact && score*trust >= chance+exactAboveClose && score >= nearlyAll*p.chain[len(p.chain)-1].score:
		return Exact
	case p.score*trust >= chance && len(p.chain)+len(p.nearby) >= fewestClose || t.hasMostOfIt(p) || t.hasRareIdentifier(p):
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
	for from > 0 && !t.tokens[from].startsSentence {
		from--
	}
	for to < count && !t.tokens[to].startsSentence {
		to++
	}
	return t.tokens[count-1].place < longestNote && hasMost(from, to)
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

// Hits returns where the passage's words are in Stored, in order.
func (p *Passage) Hits() []words.Hit {
	var hits []words.Hit
	for _, l := range slices.Concat(p.chain, p.nearby) {
		hits = append(hits, words.Hit{Start: l.start, End: l.end})
	}
	slices.SortFunc(hits, func(a, b words.Hit) int { return cmp.Compare(a.Start, b.Start) })
	return hits
}

// Extent returns the bytes of Stored from the first word that is in order to the last.
func (p *Passage) Extent() (start, end int) { return p.chain[0].start, p.chain[len(p.chain)-1].end }

// Covered is the Cover.Score of a run that held nothing but the passage. A run with a much lower
// score has no passage as close.
func (t *Text) Covered(p *Passage) int {
	held := map[*word]bool{}
	for _, l := range slices.Concat(p.chain, p.nearby) {
		held[l.word] = true
		if pair := t.tokens[l.from].pair; pair != nil && held[t.tokens[l.from-1].word] {
			held[pair] = true
		}
	}
	return t.cover.Score(func(clue int) bool { return held[t.clueWords[clue]] })
}
