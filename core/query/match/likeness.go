package match

import (
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/like"
	"github.com/mcpd/mcpd/core/words"
)

// Likeness is the Locator of the passage that comes closest to a text.
type Likeness struct {
	Text *like.Text
	// IndexLimit is core.Traits.IndexLimit.
	IndexLimit int
}

// First implements Locator. Once the passage is known it is a quote, and a Finder says who said it first.
func (l Likeness) First(spans []core.Span) (*Match, []core.SpanID) {
	closest, in := l.Text.InSpans(spans, l.IndexLimit)
	if closest == nil {
		return nil, nil
	}
	var found place
	var ids []core.SpanID
	if quote, err := words.ParseWithPhrase("", phraseOf(closest)); quote != nil && err == nil {
		found, ids = NewFinder(quote, l.IndexLimit).first(spans)
	}
	shown := closest
	if ids == nil { // a quote can read differently out of its context, as the start of a data URL does
		span := &spans[in]
		found.Match = &Match{SpanID: span.SpanID, SpanName: span.Name, SpanKind: span.Kind, Field: Input}
		ids = []core.SpanID{span.SpanID}
	} else if !strings.Contains(found.passage.text, closest.Stored) {
		shown = l.Text.In(found.passage.text)
	}
	if shown == nil {
		shown = closest
	}
	start, end := shown.Extent()
	found.Snippet, found.Ranges = passage{text: shown.Stored, hits: shown.Hits(), start: start, end: end}.snippet()
	found.FoundBy, found.Closeness, found.Differences = ByLike, closest.Closeness, l.Text.Differences(shown)
	return found.Match, ids
}

// phraseOf returns as much of a passage as a phrase can hold, since a draft may open with the same words.
func phraseOf(p *like.Passage) string {
	hits := p.Hits()
	whole := p.Stored[hits[0].Start:hits[len(hits)-1].End]
	count, end := 0, 0
	new(words.Tokenizer).Tokens(whole, func(token words.Token) {
		if count++; count <= limits.QueryWords {
			end = token.End
		}
	})
	return whole[:end]
}

// quoteOf returns as much of a passage as a snippet shows.
func quoteOf(p *like.Passage) string {
	hits := p.Hits()
	start, end := hits[0].Start, hits[0].End
	for _, hit := range hits {
		if hit.End-start <= stretchBytes {
			end = max(end, hit.End)
		}
	}
	return p.Stored[start:end]
}

func (l Likeness) marker(span *core.Span) func(string) []words.Hit {
	closest, _ := l.Text.InSpans([]core.Span{*span}, l.IndexLimit)
	if closest == nil {
		return func(string) []words.Hit { return nil }
	}
	quote := quoteOf(closest)
	return func(text string) []words.Hit {
		if !strings.Contains(text, quote) {
			return nil
		}
		if found := l.Text.In(text); found != nil {
			return found.Hits()
		}
		return nil
	}
}
