package core

import (
	"unicode/utf8"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/words"
)

// AppendSearchable adds the parts of a span's input and output that q covers. With its Captions,
// they are all that it covers. indexLimit is Traits.IndexLimit.
func (s *Span) AppendSearchable(parts []*Part, indexLimit int) []*Part {
	return s.Output.appendSearchable(s.Input.appendSearchable(parts, indexLimit), indexLimit)
}

// Captions returns the plain texts that q covers: the span's name, its run's, and its error's message.
func (s *Span) Captions() [3]string { return [...]string{s.Name, s.RunName, s.ErrorMessage()} }

// ErrorMessage is empty for a span without an error.
func (s *Span) ErrorMessage() string {
	if s.Error == nil {
		return ""
	}
	return s.Error.Message
}

func (p Payload) appendSearchable(parts []*Part, limit int) []*Part {
	own, size := p.Parts(), 0
	if limit > 0 {
		for _, part := range own {
			size += len(part.JSON)
		}
	}
	if size <= limit {
		return append(parts, own...)
	}
	// The limit counts the values as if joined by spaces.
	kept := []byte(`[""`)
	new(words.Tokenizer).Values(p.JSON(), func(text string) {
		if limit > 0 {
			kept = jsonwalk.AppendQuote(append(kept, ','), Cut(text, limit))
			limit -= len(text) + 1
		}
	})
	return append(parts, NewPart(string(kept)+"]"))
}

// Cut returns at most the first n bytes of text, ending on a character boundary.
func Cut(text string, n int) string {
	if len(text) <= n {
		return text
	}
	for n > 0 && !utf8.RuneStart(text[n]) {
		n--
	}
	return text[:n]
}

// Searcher is the definition of q: it checks records against a query, reading each part once.
// It serves one goroutine, and remembers every part that it has read.
type Searcher struct {
	matcher    *words.Matcher
	indexLimit int
	found      map[Digest]words.Set
	parts      []*Part
}

// NewSearcher returns a Searcher for a query. indexLimit is Traits.IndexLimit.
func NewSearcher(query *words.Query, indexLimit int) *Searcher {
	return &Searcher{matcher: query.Matcher(), indexLimit: indexLimit, found: map[Digest]words.Set{}}
}

// rememberedParts bounds a Searcher's memory. Forgetting costs only time.
const rememberedParts = 1 << 14

// InPart returns the query's words that a part holds.
func (s *Searcher) InPart(part *Part) words.Set {
	found, known := s.found[part.Digest]
	if !known {
		if len(s.found) == rememberedParts {
			clear(s.found)
		}
		found = s.matcher.InJSON(part.JSON)
		s.found[part.Digest] = found
	}
	return found
}

// MatchesSpan reports whether the span's captions, input and output together hold every word.
func (s *Searcher) MatchesSpan(span *Span) bool {
	s.parts = span.AppendSearchable(s.parts[:0], s.indexLimit)
	var found words.Set
	for _, caption := range span.Captions() {
		found.Add(s.matcher.InText(caption))
	}
	// The last parts come first, because people quote the end of a conversation.
	for i := len(s.parts) - 1; i >= 0 && !s.matcher.Complete(found); i-- {
		found.Add(s.InPart(s.parts[i]))
	}
	return s.matcher.Complete(found)
}

// MatchesLog reports whether the record's message and fields together hold every word.
func (s *Searcher) MatchesLog(log *LogRecord) bool {
	found := s.matcher.InJSON(jsonwalk.Quote(log.Message))
	for _, part := range log.Fields.Parts() {
		found.Add(s.InPart(part))
	}
	return s.matcher.Complete(found)
}

// Terms calls emit with the terms to index the record under.
func (l *LogRecord) Terms(tokenizer *words.Tokenizer, emit func(term []byte)) {
	tokenizer.JSON(jsonwalk.Quote(l.Message), emit)
	for _, part := range l.Fields.Parts() {
		tokenizer.JSON(part.JSON, emit)
	}
}
