package like

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/core/words"
)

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
const saidBonus = 1.1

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

// IsWeak reports whether p, which may be nil, is probably not the passage that was meant.
func (p *Passage) IsWeak() bool { return p == nil || p.Closeness == Weak }

// WithoutText returns a passage that can be compared, and keeps no run in memory.
func (p *Passage) WithoutText() *Passage {
	bare := *p
	bare.Stored = ""
	return &bare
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
	if len(p.chain) < longChain {
		p.addNearby(links, first, last)
	}
	p.Closeness = t.closeness(p)
	return p
}

// longChain is a chain that needs no more evidence.
const longChain = 64

// addNearby takes the aligner's links, and the indexes of the chain's ends in them.
func (p *Passage) addNearby(links []link, first, last int) {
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
}

// leastNearby is the evidence below which a word is near everything.
const leastNearby = 1

// share is how much of a word's evidence a link gives.
func (l *link) share() float32 { return l.word.share * l.trust }

// holds reports whether the passage has a link's word, or one of its tokens on either side.
func (p *Passage) holds(l *link) bool {
	overlaps := func(own link) bool {
		return own.word == l.word || own.from < l.to && l.from < own.to || own.at < l.until && l.at < own.until
	}
	return slices.ContainsFunc(p.chain, overlaps) || slices.ContainsFunc(p.nearby, overlaps)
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
