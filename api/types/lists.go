// Package types holds the bodies of the API's requests and replies, for the server and its Go callers.
package types

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/match"
)

// Page says whether a list goes on.
type Page struct {
	NextCursor string `json:"next_cursor,omitzero" doc:"Send it as cursor, with the same filters, sort and order."`
	HasMore    bool   `json:"has_more"`
	Total      *int   `json:"total,omitzero" doc:"Only the feedback list has it, and only when it fits on one page."`
}

// Trace is a run's list row. It holds no payload unless a match or a preview was asked for.
type Trace struct {
	core.Run
	InputPreview  string       `json:"input_preview,omitzero" doc:"With preview: how the user's question starts."`
	OutputPreview string       `json:"output_preview,omitzero" doc:"With preview: how the answer starts."`
	Match         *match.Match `json:"match,omitzero"`
}

// TraceList is a page of runs.
type TraceList struct {
	Traces   []Trace     `json:"traces"`
	Page     Page        `json:"page"`
	NoMatch  *match.Miss `json:"no_match,omitzero"`
	Warnings []string    `json:"warnings,omitempty"`
}

// ListedSpan is a step in a list.
type ListedSpan struct {
	core.Span
	Match *match.Match `json:"match,omitzero"`
}

// SpanList is a page of steps.
type SpanList struct {
	Spans    []ListedSpan `json:"spans"`
	Page     Page         `json:"page"`
	NoMatch  *match.Miss  `json:"no_match,omitzero"`
	Warnings []string     `json:"warnings,omitempty"`
}

// LogList is a page of logs.
type LogList struct {
	Logs     []core.LogRecord `json:"logs"`
	Page     Page             `json:"page"`
	Warnings []string         `json:"warnings,omitempty"`
}

// ScoreList is a page of scores.
type ScoreList struct {
	Scores []core.Score `json:"scores"`
	Page   Page         `json:"page"`
}

// FeedbackList is a page of feedback.
type FeedbackList struct {
	Feedback []core.Feedback `json:"feedback"`
	Page     Page            `json:"page"`
}

// Deltas is what has changed since a cursor, in the order of arrival.
type Deltas struct {
	Signal   string           `json:"signal"`
	Cursor   string           `json:"cursor" doc:"Send it with the next poll. It is unchanged if nothing has arrived."`
	HasMore  bool             `json:"has_more" doc:"More has arrived already: poll again at once."`
	Traces   []Trace          `json:"traces,omitzero"`
	Spans    []ListedSpan     `json:"spans,omitzero"`
	Logs     []core.LogRecord `json:"logs,omitzero"`
	Removed  []string         `json:"removed,omitempty" doc:"The trace, span or log ids of the changed rows that the filters reject. Drop any that you hold."`
	Warnings []string         `json:"warnings,omitempty"`
}

// Discovery is the values that a facet has taken.
type Discovery struct {
	Facet    string            `json:"facet"`
	Key      string            `json:"key,omitzero"`
	Values   []core.FacetValue `json:"values" doc:"Ordered by value, byte by byte."`
	HasMore  bool              `json:"has_more,omitzero" doc:"The limit cut the list short: narrow it with prefix."`
	Warnings []string          `json:"warnings,omitempty"`
}
