package like

import (
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// Difference is one place where a passage departs from the text.
type Difference struct {
	Typed string `json:"typed" doc:"What the search has there. Empty if it left the words out."`
	Said  string `json:"said" doc:"What the passage has there. Empty if it lacks the words."`
}

const (
	mostDifferences = 16
	differenceBytes = 80
	// More tokens than this between a passage and the edge of its sentence are a lead-in, and no difference.
	longestMargin = 6
	// aroundBytes is how far from a passage a word still counts as moved rather than missing.
	aroundBytes = 80
)

// Differences lists where a passage departs from the text, in order.
func (t *Text) Differences(p *Passage) []Difference {
	var all []Difference
	add := func(from, to int32, said string) {
		var typed string
		if from < to {
			typed = t.typed[t.tokens[from].start:t.tokens[to-1].end]
		}
		if d := (Difference{tidy(typed), tidy(said)}); d != (Difference{}) && len(all) < mostDifferences {
			all = append(all, d)
		}
	}
	around := p.termsAround()
	addMissing := func(from, to int32) {
		for start := from; from <= to; from++ {
			if from == to || around[t.tokens[from].word.term] {
				add(start, from, "")
				start = from + 1
			}
		}
	}
	head, tail := p.chain[0], p.chain[len(p.chain)-1]
	first, end := t.sentences(head.from, tail.to)
	if head.from-first <= longestMargin {
		addMissing(first, head.from)
	}
	for i, l := range p.chain {
		if i > 0 {
			before := p.chain[i-1]
			if said := wordsOf(p.Stored[before.end:l.start]); said != "" {
				add(before.to, l.from, said)
			} else {
				addMissing(before.to, l.from)
			}
		}
		if !l.isSame {
			add(l.from, l.to, p.Stored[l.start:l.end])
		}
	}
	if end-tail.to <= longestMargin {
		addMissing(tail.to, end)
	}
	return all
}

// termsAround returns the stored words near a passage that are not in its chain.
func (p *Passage) termsAround() map[string]bool {
	start, end := p.Extent()
	start = len(core.Cut(p.Stored, max(start-aroundBytes, 0)))
	terms, chain := map[string]bool{}, p.chain
	new(words.Tokenizer).Tokens(core.Cut(p.Stored, end+aroundBytes)[start:], func(found words.Token) {
		for len(chain) > 0 && chain[0].end <= start+found.Start {
			chain = chain[1:]
		}
		if len(chain) == 0 || chain[0].start >= start+found.End {
			terms[string(found.Term)] = true
		}
	})
	return terms
}

// wordsOf returns a text from its first word to its last.
func wordsOf(text string) string {
	start, end := -1, 0
	new(words.Tokenizer).Tokens(text, func(found words.Token) {
		if start < 0 {
			start = found.Start
		}
		end = found.End
	})
	return text[max(start, 0):end]
}

func tidy(text string) string {
	line := strings.Clone(strings.Join(strings.Fields(core.Cut(text, differenceBytes)), " "))
	if len(text) > differenceBytes {
		line += "…"
	}
	return line
}
