// Package match says where a search's words are: which step first said them, and what to mark in it.
package match

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/like"
	"github.com/mcpd/mcpd/core/words"
)

// Field is one of the things of a span that q covers.
type Field string

// Fields.
const (
	Name   Field = "name"
	Input  Field = "input"
	Output Field = "output"
	Error  Field = "error"
)

// Values implements core.Enum.
func (Field) Values() []string { return []string{"name", "input", "output", "error"} }

// FoundBy is one of the three ways in which a text is searched for.
type FoundBy string

// The ways, from the strictest.
const (
	ByPhrase FoundBy = "phrase"
	ByWords  FoundBy = "words"
	ByLike   FoundBy = "like"
)

// Values implements core.Enum.
func (FoundBy) Values() []string { return []string{"phrase", "words", "like"} }

// Match says where a search's words are.
type Match struct {
	SpanID   core.SpanID       `json:"span_id"`
	SpanName string            `json:"span_name"`
	SpanKind core.SpanKind     `json:"span_kind"`
	Field    Field             `json:"field"`
	Message  *int              `json:"message,omitzero" doc:"The message's index in that side of the step's conversation. Absent if the words are in none."`
	Role     conversation.Role `json:"role,omitzero"`
	Excerpt
}

// Excerpt shows the words that a search found.
type Excerpt struct {
	Snippet     string            `json:"snippet" doc:"Plain text around the words, on one line. An ellipsis marks a cut."`
	Ranges      []Range           `json:"ranges" doc:"Where the words are in snippet, in order and apart."`
	FoundBy     FoundBy           `json:"found_by,omitzero" doc:"With search or like: word for word, all the words, or only close."`
	Closeness   like.Closeness    `json:"closeness,omitzero" doc:"Where found_by is like. A weak row is the best that there is, and probably not it."`
	Differences []like.Difference `json:"differences,omitempty" doc:"Where the passage departs from what was searched for, in order."`
}

// Range is a stretch of a text.
type Range struct {
	Start int `json:"start" doc:"In Unicode code points, inclusive: snippet[start:end] in Python, [...snippet].slice(start, end) in JavaScript."`
	End   int `json:"end" doc:"In Unicode code points, exclusive."`
}

// Miss says why a search found nothing.
type Miss struct {
	AbsentWords   []string `json:"absent_words" doc:"The words that are nowhere in the project."`
	ApartWords    []string `json:"apart_words" doc:"The words that are found, but not in the step that comes closest."`
	Suggestion    string   `json:"suggestion,omitzero" doc:"q without those words. It finds something."`
	OutsideWindow bool     `json:"outside_window" doc:"The search finds something without from and to."`
	OtherFilters  bool     `json:"other_filters" doc:"The search finds something once every other filter is dropped."`
}

// Locator finds one search's words in spans. It serves one goroutine.
type Locator interface {
	// First returns the place where the words were first said, and every span that holds them.
	// The Match is nil if no span does.
	First(spans []core.Span) (*Match, []core.SpanID)
	// marker returns what finds the stretches to mark in each of a span's texts, in order.
	marker(span *core.Span) func(text string) []words.Hit
}

// AsSpan lets a log be searched as a step is.
func AsSpan(log *core.LogRecord) core.Span {
	return core.Span{ParentSpanID: core.SpanID{1}, Input: core.TextPayload(log.Message), Output: log.Fields}
}
