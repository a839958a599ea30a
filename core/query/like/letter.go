package like

import (
	"strings"
	"unicode"
)

// A letter opens and closes with what anyone might write, so a model may well have written that too.
// Evidence is therefore trusted in full only some way into a letter, or where its writer has marked
// a quote: between quotation marks, or after a colon.

const (
	edgePlaces = 16 * wordPlaces
	// edgeTrust is that of a letter's first and last word.
	edgeTrust = 0.6
)

// longestNote is the most places that a text has which is no letter.
const longestNote = 24 * wordPlaces

// readPunctuation sets each token's startsSentence and trust. The text has so many places.
func (t *Text) readPunctuation(places int) {
	inQuotes, afterColon, end := false, false, 0
	for i := range t.tokens {
		here := &t.tokens[i]
		between := t.typed[end:here.start]
		end = here.end
		if i == 0 || !isGlue(between) {
			here.startsSentence = strings.ContainsFunc(between, endsSentence)
			afterColon = strings.ContainsAny(between, ":：") || afterColon && !here.startsSentence
			for _, r := range between {
				inQuotes = inQuotes != unicode.Is(unicode.Quotation_Mark, r)
			}
		}
		inward := min(here.place, places-here.place, edgePlaces)
		if places <= longestNote || inQuotes || afterColon {
			inward = edgePlaces
		}
		here.trust = edgeTrust + (1-edgeTrust)*float32(inward)/float32(edgePlaces)
	}
}

func endsSentence(r rune) bool { return unicode.Is(unicode.Sentence_Terminal, r) }

// sentences widens a stretch of tokens to whole sentences.
func (t *Text) sentences(from, to int32) (first, end int32) {
	for from > 0 && !t.tokens[from].startsSentence {
		from--
	}
	for int(to) < len(t.tokens) && !t.tokens[to].startsSentence {
		to++
	}
	return from, to
}
