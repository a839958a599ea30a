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
	// More tokens than this before or after the passage are the letter around a quote, and no difference.
	longestMargin = 6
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
	head, tail := p.chain[0], p.chain[len(p.chain)-1]
	count := int32(len(t.tokens))
	isQuoteAlone := head.from <= longestMargin && count-tail.to <= longestMargin
	if isQuoteAlone {
		add(0, head.from, "")
	}
	for i, l := range p.chain {
		if i > 0 {
			add(p.chain[i-1].to, l.from, wordsOf(p.Stored[p.chain[i-1].end:l.start]))
		}
		if !l.isSame {
			add(l.from, l.to, p.Stored[l.start:l.end])
		}
	}
	if isQuoteAlone {
		add(tail.to, count, "")
	}
	return all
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
