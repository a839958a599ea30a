package match

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/words"
)

// Marks says what to mark in one text, wherever a step shows it: as a message, or inside JSON.
type Marks struct {
	Text   string  `json:"text" doc:"One whole string of the step: a name, its error, a part's text, or a value in its JSON."`
	Ranges []Range `json:"ranges" doc:"The stretches of text to mark, in order and apart."`
	Weight int     `json:"weight" doc:"The most words that one of the ranges has. The greatest weight is the place to show first."`
}

// mostRanges bounds the marks in one text. Past it the lightest are dropped.
const mostRanges = 1000

// MarksIn returns the Marks of each different text of a span that has any.
func MarksIn(locator Locator, span *core.Span) (all []Marks) {
	hitsIn, seen := locator.marker(span), map[string]bool{}
	mark := func(text string) {
		if seen[text] {
			return
		}
		seen[text] = true
		if hits := hitsIn(text); len(hits) > 0 {
			all = append(all, marksOf(text, hits))
		}
	}
	for _, caption := range span.Captions() {
		mark(caption)
	}
	var tokenizer words.Tokenizer
	for _, part := range span.AppendSearchable(nil, 0) {
		tokenizer.Values(part.JSON, mark)
	}
	view := conversation.Of(span)
	for _, message := range slices.Concat(view.Input.Messages, view.Output.Messages) {
		for _, part := range message.Parts {
			mark(part.Text) // it may have been put together from several values
		}
	}
	return all
}

// stretch is hits with no other word between them.
type stretch struct{ start, end, words int }

// widestJoin is the most bytes of spaces and punctuation within a stretch.
const widestJoin = 4

func stretchesOf(text string, hits []words.Hit) (all []stretch) {
	for _, hit := range hits {
		count := words.Count(text[hit.Start:hit.End])
		if len(all) > 0 {
			last := &all[len(all)-1]
			between := text[min(last.end, hit.Start):hit.Start]
			if len(between) <= widestJoin && !strings.ContainsFunc(between, isWordly) {
				last.end, last.words = max(last.end, hit.End), last.words+count
				continue
			}
		}
		all = append(all, stretch{hit.Start, hit.End, count})
	}
	return all
}

func marksOf(text string, hits []words.Hit) Marks {
	all := stretchesOf(text, hits)
	if len(all) > mostRanges {
		slices.SortStableFunc(all, func(a, b stretch) int { return b.words - a.words })
		all = all[:mostRanges]
		slices.SortFunc(all, func(a, b stretch) int { return a.start - b.start })
	}
	marks, bytes, points := Marks{Text: text}, 0, 0
	pointAt := func(offset int) int {
		points += utf8.RuneCountInString(text[bytes:offset])
		bytes = offset
		return points
	}
	for _, s := range all {
		marks.Ranges = append(marks.Ranges, Range{pointAt(s.start), pointAt(s.end)})
		marks.Weight = max(marks.Weight, s.words)
	}
	return marks
}

// A pasted sentence would light up every "the" and "to" of a prompt. So with more words than
// mostKeywords, a word of up to longestStray bytes is marked only beside another.
const (
	mostKeywords = 4
	longestStray = 4
)

func (f *Finder) marker(*core.Span) func(string) []words.Hit {
	return func(text string) (kept []words.Hit) {
		hits := f.locate(text).hits
		if len(f.query.Words) <= mostKeywords {
			return hits
		}
		for _, s := range stretchesOf(text, hits) {
			word := text[s.start:s.end]
			if s.words > 1 || len(word) > longestStray || strings.ContainsFunc(word, isNoLatinLetter) {
				kept = append(kept, words.Hit{Start: s.start, End: s.end})
			}
		}
		return kept
	}
}

func isNoLatinLetter(r rune) bool { return r|0x20 < 'a' || r|0x20 > 'z' }
