package types

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/match"
)

// TraceDetail is a run with its steps.
type TraceDetail struct {
	Trace         Trace               `json:"trace"`
	Spans         []core.Span         `json:"spans" doc:"By start time and then span id, except that a step follows a parent that starts at the same instant."`
	MatchingSpans []core.SpanID       `json:"matching_spans,omitzero" doc:"With q: every step that holds the words, in the order of spans. trace.match has the one that said them first."`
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
	Warnings     []string          `json:"warnings,omitempty"`
}
