package types

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/query/steps"
)

// TraceDetail is a run with its steps.
type TraceDetail struct {
	Trace         Trace               `json:"trace"`
	Spans         []core.Span         `json:"spans" doc:"By start time. Of steps that start together, a parent comes first, then the first to end, then the lower id."`
	MatchingSpans []core.SpanID       `json:"matching_spans,omitzero" doc:"With words to locate: every step that holds them, in the order of spans. trace.match has the one that said them first."`
	Highlights    steps.Highlights    `json:"highlights"`
	Metadata      map[string][]string `json:"metadata,omitempty" doc:"The values in all the steps' metadata, by key, as meta.KEY takes them."`
	Logs          []core.LogRecord    `json:"logs,omitzero"`
	Scores        []core.Score        `json:"scores,omitzero"`
	Feedback      []core.Feedback     `json:"feedback,omitzero"`
	Warnings      []string            `json:"warnings,omitempty"`
}

// SpanDetail is one step, as it was sent and as messages.
type SpanDetail struct {
	Span         core.Span         `json:"span"`
	Conversation conversation.View `json:"conversation"`
	Match        *match.Match      `json:"match,omitzero"`
	Marks        []match.Marks     `json:"marks,omitempty" doc:"With words to locate: what to mark, for each different text of the step that has any."`
	Warnings     []string          `json:"warnings,omitempty"`
}
