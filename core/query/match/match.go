// Package match explains a search: which step first said the words, and why nothing did.
package match

import (
	"cmp"
	"math"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/words"
)

// Field is one of the three things of a span that q covers.
type Field string

// Fields.
const (
	Name   Field = "name"
	Input  Field = "input"
	Output Field = "output"
)

// Values implements core.Enum.
func (Field) Values() []string { return []string{"name", "input", "output"} }

// Match says where a query's words are.
type Match struct {
	SpanID   core.SpanID       `json:"span_id"`
	SpanName string            `json:"span_name"`
	SpanKind core.SpanKind     `json:"span_kind"`
	Field    Field             `json:"field"`
	Message  *int              `json:"message,omitzero" doc:"The message's index in that side of the step's conversation. Absent if the words are in none."`
	Role     conversation.Role `json:"role,omitzero"`
	Snippet  string            `json:"snippet" doc:"Plain text around the words, on one line. An ellipsis marks a cut."`
	Ranges   []Range           `json:"ranges" doc:"Where the words are in snippet, in order and apart."`
}

// Range is a stretch of a snippet.
type Range struct {
	Start int `json:"start" doc:"In Unicode code points, inclusive: snippet[start:end] in Python, [...snippet].slice(start, end) in JavaScript."`
	End   int `json:"end" doc:"In Unicode code points, exclusive."`
}

// closeness says how near to each other the words are. Less is a likelier source of a quote.
type closeness int

const (
	verbatim closeness = iota
	oneMessage
	nameAlone
	scattered
)

// A query of fewer words is keywords rather than a quote, and their being neighbours means little.
const shortestQuote = 3

// sighting is the best place of the words in one span.
type sighting struct {
	span      *core.Span
	field     Field
	closeness closeness
	// at is when the words were all there: an input at its step's start, and an output at its end.
	at core.Time
}

// compare is negative if a is the better source. At one instant an output precedes the input that
// it feeds, and an inner step's output precedes the copy that its parent returns.
func (a sighting) compare(b sighting) int {
	if order := cmp.Or(cmp.Compare(a.closeness, b.closeness), cmp.Compare(a.at, b.at)); order != 0 {
		return order
	}
	switch {
	case a.field == Output && b.field == Output && (a.span.ParentSpanID == b.span.SpanID || a.span.StartTime > b.span.StartTime):
		return -1
	case a.field == Output && b.field != Output && a.span != b.span && a.span.ParentSpanID != b.span.SpanID:
		return -1
	}
	return 1
}

// Finder explains one query. It serves one goroutine, and reads replayed history once.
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

// First returns the place where the words were first said, and every span that holds them all.
// A step that says them together beats one in which they are scattered. The Match is nil if no span does.
func (f *Finder) First(spans []core.Span) (*Match, []core.SpanID) {
	var matching []*core.Span
	var ids []core.SpanID
	for i := range spans {
		if f.searcher.MatchesSpan(&spans[i]) {
			matching, ids = append(matching, &spans[i]), append(ids, spans[i].SpanID)
		}
	}
	if matching == nil {
		return nil, nil
	}
	return f.source(matching), ids
}

// source looks past the earliest place if that is second-hand, for one where the words are as close.
func (f *Finder) source(matching []*core.Span) *Match {
	clear(f.setAside)
	seen := f.best(matching)
	earliest := f.describe(seen)
	for found, tries := earliest, 0; found.isSecondHand() && tries < mostLookedPast; tries++ {
		for _, part := range f.searchable(seen.span.Input) {
			f.setAside[part.Digest] = true
		}
		next := f.best(matching)
		if next.closeness > seen.closeness || next == seen {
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

func (f *Finder) best(matching []*core.Span) (best sighting) {
	for i, span := range matching {
		if seen := f.sight(span); i == 0 || seen.compare(best) < 0 {
			best = seen
		}
	}
	return best
}

func (f *Finder) searchable(payload core.Payload) []*core.Part {
	return (&core.Span{Input: payload}).AppendSearchable(nil, f.indexLimit)
}

// sight takes a span that matches.
func (f *Finder) sight(span *core.Span) sighting {
	inName := f.matcher.InText(span.Name)
	inInput, input := f.weigh(span.Input, f.setAside)
	inOutput, output := f.weigh(span.Output, nil)
	seen := sighting{span: span, field: Input, closeness: input, at: span.StartTime}
	if min(input, output) == scattered && f.matcher.Complete(inName) {
		seen.field, seen.closeness = Name, nameAlone
		return seen
	}
	inInput.Add(inName)
	if output < input || input == scattered && !f.matcher.Complete(inInput) && inOutput.Len() > 0 {
		seen.field, seen.closeness, seen.at = Output, output, cmp.Or(span.EndTime, math.MaxInt64)
	}
	return seen
}

// weigh returns the words that a payload holds, and how close they come in the parts not set aside.
func (f *Finder) weigh(payload core.Payload, setAside map[core.Digest]bool) (found words.Set, best closeness) {
	best = scattered
	for _, part := range f.searchable(payload) {
		inPart := f.searcher.InPart(part)
		if found.Add(inPart); f.matcher.Complete(inPart) && !setAside[part.Digest] {
			if best = min(best, oneMessage); f.holdsQuote(part) {
				best = verbatim
			}
		}
	}
	return found, best
}

func (f *Finder) holdsQuote(part *core.Part) bool {
	if len(f.query.Words) < shortestQuote {
		return false
	}
	holds, known := f.quoted[part.Digest]
	if !known {
		f.tokenizer.Values(part.JSON, func(text string) { holds = holds || f.locate(text).verbatim })
		f.quoted[part.Digest] = holds
	}
	return holds
}

// describe finds the message that holds the most words, and cuts a snippet from it.
func (f *Finder) describe(seen sighting) *Match {
	span := seen.span
	m := &Match{SpanID: span.SpanID, SpanName: span.Name, SpanKind: span.Kind, Field: seen.field}
	var best passage
	switch seen.field {
	case Name:
		best = f.locate(span.Name)
	case Input:
		best = f.inSide(m, conversation.Input(span), span.Input)
	case Output:
		best = f.inSide(m, conversation.Output(span), span.Output)
	}
	m.Snippet, m.Ranges = best.snippet()
	return m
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
