package match

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/words"
)

// Finder is the Locator of a query. It reads replayed history once.
type Finder struct {
	query      *words.Query
	indexLimit int
	searcher   *core.Searcher
	matcher    *words.Matcher
	tokenizer  words.Tokenizer
	// quoted remembers which parts hold the words verbatim, and setAside which are second-hand in an input.
	quoted, setAside map[core.Digest]bool
}

// NewFinder returns a Finder. indexLimit is core.Traits.IndexLimit.
func NewFinder(query *words.Query, indexLimit int) *Finder {
	return &Finder{
		query: query, indexLimit: indexLimit, searcher: core.NewSearcher(query, indexLimit),
		matcher: query.Matcher(), quoted: map[core.Digest]bool{}, setAside: map[core.Digest]bool{},
	}
}

// place is a Match that has no excerpt yet, and the passage to cut one from.
type place struct {
	*Match
	passage passage
}

// First implements Locator. A step that says the words together beats one in which they are scattered.
func (f *Finder) First(spans []core.Span) (*Match, []core.SpanID) {
	found, ids := f.first(spans)
	if ids != nil {
		found.Snippet, found.Ranges = found.passage.snippet()
	}
	return found.Match, ids
}

// FirstID returns the step of First's match, or zero. That needs no second look if only one step matches.
func (f *Finder) FirstID(spans []core.Span) core.SpanID {
	switch matching, ids := f.matching(spans); len(ids) {
	case 0:
		return core.SpanID{}
	case 1:
		return ids[0]
	default:
		return f.source(spans, matching).SpanID
	}
}

func (f *Finder) first(spans []core.Span) (found place, ids []core.SpanID) {
	matching, ids := f.matching(spans)
	if ids == nil {
		return found, nil
	}
	return f.source(spans, matching), ids
}

func (f *Finder) matching(spans []core.Span) (matching []*core.Span, ids []core.SpanID) {
	for i := range spans {
		if span := &spans[i]; f.searcher.MatchesSpan(span) {
			matching, ids = append(matching, span), append(ids, span.SpanID)
		}
	}
	return matching, ids
}

// source looks past the earliest place if that is second-hand, for one where the words are as close.
func (f *Finder) source(spans []core.Span, matching []*core.Span) place {
	parents := make(map[core.SpanID]core.SpanID, len(spans))
	for i := range spans {
		parents[spans[i].SpanID] = spans[i].ParentSpanID
	}
	clear(f.setAside)
	seen := f.best(matching, parents)
	earliest := f.describe(seen)
	for found, tries := earliest, 0; found.isSecondHand() && tries < mostLookedPast; tries++ {
		for _, part := range f.searchable(seen.span.Input) {
			f.setAside[part.Digest] = true
		}
		next := f.best(matching, parents)
		if next.spread > seen.spread || next == seen {
			break
		}
		seen, found = next, f.describe(next)
		// A tool that echoes its arguments is not their source.
		if echo := earliest.SpanKind.IsTool() && !found.SpanKind.IsModel(); !found.isSecondHand() && !echo {
			return found
		}
	}
	return earliest
}

const mostLookedPast = 4

// isSecondHand is true of what a step was given that no user said. Instructions and tools' definitions
// are the same in every run, and tell a reader little. A model's or a tool's words were some step's
// output before, even where a coarse clock has that step end too late.
func (m *Match) isSecondHand() bool {
	return m.Field == Input && (m.Message == nil || m.Role != "" && m.Role != conversation.User)
}

func (f *Finder) best(matching []*core.Span, parents map[core.SpanID]core.SpanID) (best sighting) {
	all := make([]sighting, len(matching))
	for i, span := range matching {
		all[i] = f.sight(span)
	}
	for i, seen := range withoutCopies(all, parents) {
		if i == 0 || seen.compare(best) < 0 {
			best = seen
		}
	}
	return best
}

func (f *Finder) searchable(payload core.Payload) []*core.Part {
	return (&core.Span{Input: payload}).AppendSearchable(nil, f.indexLimit)
}

// describe finds the message that holds the most words.
func (f *Finder) describe(seen sighting) place {
	span := seen.span
	found := place{Match: &Match{SpanID: span.SpanID, SpanName: span.Name, SpanKind: span.Kind, Field: seen.field}}
	switch seen.field {
	case Name:
		found.passage = f.locate(span.Name)
		if ofRun := f.locate(span.RunName); ofRun.beats(found.passage) {
			found.passage = ofRun
		}
	case Error:
		found.passage = f.locate(span.ErrorMessage())
	case Input:
		found.passage = f.inSide(found.Match, conversation.Input(span), span.Input)
	case Output:
		found.passage = f.inSide(found.Match, conversation.Output(span), span.Output)
	}
	return found
}

// inSide also notes on m which message the passage is from.
func (f *Finder) inSide(m *Match, side conversation.Side, whole core.Payload) (best passage) {
	for i, message := range side.Messages {
		found := f.locate(f.prose(message.Parts...))
		if found.beats(best) || m.Role == conversation.System && message.Role != m.Role && !best.beats(found) {
			best, m.Message, m.Role = found, &i, message.Role
		}
	}
	// Some words may lie outside every message, as in a tool's definition.
	if best.held < len(f.query.Words) && (best.held == 0 || !side.Rest.IsZero()) {
		rest := side.Rest
		if best.held == 0 {
			rest = whole
		}
		if found := f.locate(f.prose(conversation.Part{Value: rest})); found.held > best.held {
			best, m.Message, m.Role = found, nil, ""
		}
	}
	return best
}
