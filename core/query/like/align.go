package like

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/words"
)

// The text is aligned with a stored one locally, as by Smith and Waterman: the best chain of words
// that both have in the same order, where each word adds its evidence and each gap costs some. Few
// pairs of words agree, so only those are kept, not a table of all.

// link is a place where the two texts agree, and the best chain that ends there.
type link struct {
	word *word
	// from and to are tokens of the typed text, and at and until of the stored one. Ends are exclusive.
	from, to, at, until int32
	// start and end are bytes of the stored text.
	start, end int
	// isSame says that it is the very word, written the same way.
	isSame bool
	// evidence is the word's own, and score the chain's.
	evidence, score float32
	trust           float32
	// previous is the index of the link before, or -1.
	previous int32
}

// In nats, as evidence is.
const (
	// inPlace is what any word adds by standing where it should.
	inPlace = 1.5
	// A gap costs something to open, and more for each word that was left out or put in.
	gapCost     = 0.8
	droppedCost = 0.5
	addedCost   = 0.8
	// Quotes seldom run on into the next sentence. It is less than any word adds, so a whole text stays whole.
	sentenceCost = 1.4
	// Words near the chain but out of order, as in a rewording, add this share of their evidence.
	nearbyShare = 0.5
)

const (
	// In tokens.
	longestGap = 8
	nearby     = 10
	// mostStarts bounds the occurrences of one word in the typed text at which a chain may start.
	mostStarts = 8
	// mostLinks bounds the memory that a huge stored text takes. It is aligned in parts.
	mostLinks = 1 << 16
)

// aligner holds the state of one alignment, and keeps its memory for the next.
type aligner struct {
	tokenizer words.Tokenizer
	links     []link
	// best is the index of the link with the highest score, and live of the best one still in reach.
	best, live int
	// glued is the last stored tokens run together, where only glue parts them, and gluedStarts where each began.
	glued       []byte
	gluedStarts []gluedStart
	gluedEnd    int
}

type gluedStart struct{ inGlued, inText int }

// In returns the passage of a plain text that comes closest, or nil if the two have no word in common.
func (t *Text) In(stored string) (best *Passage) {
	a := &t.aligner
	a.links, a.gluedStarts = a.links[:0], a.gluedStarts[:0]
	settle := func() {
		if len(a.links) > 0 {
			best = Closer(best, t.passage(stored))
			a.links = a.links[:0]
		}
	}
	count := int32(0)
	a.tokenizer.Tokens(stored, func(found words.Token) {
		if t.spellings[bucketOf(found.Term)] != nil {
			t.linkWord(found.Term, link{at: count, until: count + 1, start: found.Start, end: found.End})
		}
		// Most words stand between spaces, and are glued to nothing.
		if len(a.gluedStarts) > 0 || !found.Unspaced && found.End < len(stored) && stored[found.End] != ' ' {
			t.linkGlued(stored, found, count)
		}
		count++
		if len(a.links) >= mostLinks {
			settle()
		}
	})
	settle()
	return best
}

// linkGlued links what a stored token makes with those that it is glued to. It is token number at.
func (t *Text) linkGlued(stored string, found words.Token, at int32) {
	a := &t.aligner
	if len(a.gluedStarts) == 0 || found.Unspaced || !isGlue(stored[a.gluedEnd:found.Start]) {
		a.glued, a.gluedStarts = a.glued[:0], a.gluedStarts[:0]
	}
	next := gluedStart{len(a.glued), found.Start}
	a.glued, a.gluedEnd = append(a.glued, found.Term...), found.End
	for i, first := range a.gluedStarts {
		here := link{at: at - int32(len(a.gluedStarts)-i), until: at + 1, start: first.inText, end: found.End}
		t.linkWord(a.glued[first.inGlued:], here)
	}
	a.gluedStarts = append(a.gluedStarts, next)
	if len(a.gluedStarts) == longestGlued || found.Unspaced || strings.HasPrefix(stored[found.End:], " ") {
		a.gluedStarts = a.gluedStarts[:0]
	}
}

// linkWord links a stored word to each word of the text that it may be.
func (t *Text) linkWord(stored []byte, here link) {
	isOneToken := here.until == here.at+1
	for _, s := range t.spellings[bucketOf(stored)] {
		w := s.word
		switch isEqual := s.term == string(stored); {
		case !isOneToken && w.length > 1:
			continue // both are glued, so their tokens meet one by one
		case isEqual && s.term == w.term:
			here.isSame, here.evidence = isOneToken && w.length == 1, w.rarity
		case isEqual || s.term == w.term && (isOneToken || w.kind == identifier) && w.resembles(stored):
			here.isSame, here.evidence = false, w.looseRarity*w.looseShare()
		default:
			continue
		}
		here.word = w
		for _, from := range w.tokens[:min(len(w.tokens), mostStarts)] {
			t.addLink(here, from)
		}
		if len(w.tokens) > mostStarts {
			t.continueLive(here)
		}
	}
}

// continueLive links the next occurrence of a much repeated word after the best chain in reach.
func (t *Text) continueLive(here link) {
	a := &t.aligner
	live := a.links[a.live]
	next, _ := slices.BinarySearch(here.word.tokens, int(live.to))
	if next >= mostStarts && next < len(here.word.tokens) && here.word.tokens[next] <= int(live.to)+longestGap {
		t.addLink(here, here.word.tokens[next])
	}
}

func (t *Text) addLink(l link, from int) {
	a := &t.aligner
	l.from, l.to, l.previous = int32(from), int32(from+l.word.length), -1
	for i := len(a.links) - 1; i >= 0 && a.links[i].until >= l.at-longestGap; i-- {
		before := &a.links[i]
		added, dropped := l.from-before.to, l.at-before.until
		if added < 0 || added > longestGap || dropped < 0 {
			continue
		}
		if score := before.score + t.between(from, added, dropped); score > l.score {
			l.score, l.previous = score, int32(i)
		}
	}
	l.trust = t.tokens[from].trust
	l.score += l.worth()
	last := len(a.links)
	a.links = append(a.links, l)
	if last == 0 || l.score > a.links[a.best].score {
		a.best = last
	}
	if last == 0 || l.score > a.links[a.live].score || a.links[a.live].until < l.at-longestGap {
		a.live = last
	}
}

// worth is what a link adds to its chain.
func (l *link) worth() float32 {
	return (l.evidence + inPlace) * l.share()
}

// between is what joins a token to the link before it: the cost of a gap or, between two characters
// that touch, the evidence of their pair.
func (t *Text) between(token int, added, dropped int32) float32 {
	here := &t.tokens[token]
	if added == 0 && dropped == 0 {
		if here.startsSentence {
			before := &t.tokens[token-1]
			return -sentenceCost * min(before.word.share*before.trust, here.word.share*here.trust)
		}
		if here.pair == nil {
			return 0
		}
		return max(here.pair.rarity-here.word.rarity, 0) * here.pair.share
	}
	// A changed word is one added and one dropped, and costs only the greater.
	cost := float32(added)*addedCost + float32(max(dropped-added, 0))*droppedCost
	return -gapCost - cost*float32(here.word.places()/here.word.length)/wordPlaces
}
