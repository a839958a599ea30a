// Package types holds the bodies of the API's requests and replies, for the server and its Go callers.
package types

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/query/search"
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
	Traces []Trace `json:"traces"`
	Listing
}

// Listing is what a list of runs, steps or logs has besides its rows.
type Listing struct {
	Page     Page           `json:"page"`
	Groups   []search.Group `json:"groups,omitempty" doc:"With search, on the first page: how many rows were found in each way."`
	NoMatch  *match.Miss    `json:"no_match,omitzero" doc:"Why the words found no row, or only weak ones."`
	Masked   []Masked       `json:"masked,omitempty" doc:"What was left out of the search, because redaction removes it before it is stored."`
	Warnings []string       `json:"warnings,omitempty"`
}

// Masked is something in a search that no stored text can hold.
type Masked struct {
	Kind     string `json:"kind" doc:"As in its redaction marker, such as email."`
	Text     string `json:"text,omitzero" doc:"Only an e-mail address is named."`
	Mentions bool   `json:"mentions" doc:"Send text as mentions to find the runs that had it."`
}

// ListedSpan is a step in a list.
type ListedSpan struct {
	core.Span
	Match *match.Match `json:"match,omitzero"`
}

// SpanList is a page of steps.
type SpanList struct {
	Spans []ListedSpan `json:"spans"`
	Listing
}

// ListedLog is a log in a list.
type ListedLog struct {
	core.LogRecord
	Match *match.Excerpt `json:"match,omitzero"`
	Marks []match.Marks  `json:"marks,omitempty" doc:"With match: what to mark in the message and in the fields' values."`
}

// LogList is a page of logs.
type LogList struct {
	Logs []ListedLog `json:"logs"`
	Listing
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
	Signal       string         `json:"signal"`
	Cursor       string         `json:"cursor" doc:"Send it with the next poll. It is unchanged if nothing has arrived."`
	HasMore      bool           `json:"has_more" doc:"More has arrived already: poll again at once."`
	Traces       []Trace        `json:"traces,omitzero"`
	Spans        []ListedSpan   `json:"spans,omitzero"`
	Logs         []ListedLog    `json:"logs,omitzero"`
	Removed      []string       `json:"removed,omitempty" doc:"The trace, span or log ids of the changed rows that the filters reject. Drop any that you hold."`
	RemovedSpans []StepID       `json:"removed_spans,omitempty" doc:"The steps in removed, each with its run: a span id alone may be another run's too."`
	Deleted      []core.TraceID `json:"deleted,omitempty" doc:"The runs that were deleted or erased, whatever the filters. Drop their rows before you take this reply's."`
	Warnings     []string       `json:"warnings,omitempty"`
}

// StepID names a step.
type StepID struct {
	TraceID core.TraceID `json:"trace_id"`
	SpanID  core.SpanID  `json:"span_id"`
}

// RecordDeletion says that a score or a piece of feedback was removed.
type RecordDeletion struct {
	Records int `json:"records"`
}

// Discovery is the values that a facet has taken.
type Discovery struct {
	Facet    string            `json:"facet"`
	Key      string            `json:"key,omitzero"`
	Values   []core.FacetValue `json:"values" doc:"Ordered by value, byte by byte."`
	HasMore  bool              `json:"has_more,omitzero" doc:"The limit cut the list short: narrow it with prefix."`
	Warnings []string          `json:"warnings,omitempty"`
}
