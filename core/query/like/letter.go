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

// IsLetter reports whether the text is long enough to hold more than a quote.
func (t *Text) IsLetter() bool { return t.places > longestNote }

// readPunctuation sets each token's startsSentence and trust.
func (t *Text) readPunctuation() {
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
		inward := min(here.place, t.places-here.place, edgePlaces)
		if !t.IsLetter() || inQuotes || afterColon {
			inward = edgePlaces
		}
		here.trust = edgeTrust + (1-edgeTrust)*float32(inward)/float32(edgePlaces)
	}
}

// Trust is below one for a passage that lies where a letter has its greetings.
func (p *Passage) Trust() float32 {
	var trusted, all float32
	for _, l := range p.chain {
		trusted += l.trust * (l.evidence + inPlace)
		all += l.evidence + inPlace
	}
	return trusted / all
}

// Greetings are made of usual words. A passage with fewestTelling others is none, wherever it stands.
const (
	// leastTelling is the evidence of a word that one run in twelve holds.
	leastTelling  = 2.5
	fewestTelling = 3
)

func (p *Passage) isTelling() bool {
	var telling float32
	for _, l := range p.chain {
		if l.evidence >= leastTelling {
			telling += l.word.share
		}
	}
	return telling >= fewestTelling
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
