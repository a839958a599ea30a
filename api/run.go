package api

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/match"
)

// TraceDetail is a run with its steps.
type TraceDetail struct {
	Trace         Trace            `json:"trace"`
	Spans         []core.Span      `json:"spans" doc:"By start time and then span id, except that a step follows a parent that starts at the same instant."`
	MatchingSpans []core.SpanID    `json:"matching_spans,omitzero" doc:"With q: every step that holds the words, in the order of spans. trace.match has the one that said them first."`
	Logs          []core.LogRecord `json:"logs,omitzero"`
	Scores        []core.Score     `json:"scores,omitzero"`
	Feedback      []core.Feedback  `json:"feedback,omitzero"`
	Warnings      []string         `json:"warnings,omitempty"`
}

// SpanDetail is one step, as it was sent and as messages.
type SpanDetail struct {
	Span         core.Span         `json:"span"`
	Conversation conversation.View `json:"conversation"`
	Match        *match.Match      `json:"match,omitzero"`
	Warnings     []string          `json:"warnings,omitempty"`
}

const attachedMetrics signal = "metrics"

var (
	paramAttached = List(Choice("include", fmt.Sprintf("What to send with the run, oldest first and at most %d of each. "+
		"`metrics` adds only a warning.", limits.Attached), signalLogs, signalScores, signalFeedback, attachedMetrics))
	paramLocate = Text(paramQuery.name, "Words to locate. They filter nothing here.")
)

func (s *Server) openRoutes() []Route {
	params := []Parameter{paramTraceID, paramProject, paramAttached, paramLocate}
	elsewhere := map[string]string{"include=match": "q alone adds it"}
	return []Route{{
		Method: http.MethodGet, Path: "/v1/api/traces/{trace_id}", ID: "getTrace", Scope: ScopeRead, Audit: "read_run",
		Summary: "Open a run", Params: params, Elsewhere: elsewhere,
		Handler: Replies(func(c *Call) (*TraceDetail, error) { return s.openRun(c, core.Whole) }),
	}, {
		Method: http.MethodGet, Path: "/v1/api/traces/{trace_id}/outline", ID: "getTraceOutline", Scope: ScopeRead, Audit: "read_run",
		Summary: "Open a run without its payloads", Params: params, Elsewhere: elsewhere,
		Doc:     "Steps come without input, output, attributes, metadata, events, links or stack. This is enough to draw a waterfall.",
		Handler: Replies(func(c *Call) (*TraceDetail, error) { return s.openRun(c, core.Outline) }),
	}, {
		Method: http.MethodGet, Path: "/v1/api/traces/{trace_id}/spans/{span_id}", ID: "getSpan", Scope: ScopeRead, Audit: "read_step",
		Summary: "Open one step",
		Doc:     "`conversation` is the step's input and output as messages, whichever library wrote them. Scorers get the same view.",
		Params:  []Parameter{paramTraceID, paramSpanID, paramProject, paramLocate},
		Handler: Replies(s.openStep),
	}}
}

func (c *Call) noSuchRun() error {
	return core.Errorf(core.ErrNotFound, "the project %s has no run %s", quote(c.Project), paramTraceID.Of(c))
}

func (s *Server) openRun(c *Call, detail core.Detail) (*TraceDetail, error) {
	query, err := c.query()
	if err != nil {
		return nil, err
	}
	read := detail
	if query != nil {
		read = core.Whole
	}
	id := paramTraceID.Of(c)
	run, spans, err := s.Store.Run(c, c.Project, id, read)
	if errors.Is(err, core.ErrNotFound) {
		return nil, c.noSuchRun()
	} else if err != nil {
		return nil, err
	}
	parentsFirst(spans)
	reply := &TraceDetail{Trace: Trace{Run: run}, Spans: spans}
	if query != nil {
		first, all := match.NewFinder(query, s.Store.Traits().IndexLimit).First(spans)
		reply.Trace.Match, reply.MatchingSpans = first, orEmpty(all)
	}
	for i := 0; read != detail && i < len(spans); i++ {
		spans[i].Strip()
	}
	if err := s.attach(c, reply); err != nil {
		return nil, err
	}
	if read == core.Whole || len(reply.Logs)+len(reply.Scores)+len(reply.Feedback) > 0 {
		c.Touched(id.String(), len(spans))
	}
	reply.Warnings = c.warnings
	return reply, nil
}

// parentsFirst takes spans by start time and id, and keeps that order but for one thing: a step that
// starts at the same instant as its parent, as many do on a clock that counts milliseconds, waits for it.
func parentsFirst(spans []core.Span) {
	for start, end := 0, 0; start < len(spans); start = end {
		for end < len(spans) && spans[end].StartTime == spans[start].StartTime {
			end++
		}
		if tied := spans[start:end]; len(tied) > 1 {
			placeAfterParents(tied)
		}
	}
}

func placeAfterParents(spans []core.Span) {
	unplaced := make(map[core.SpanID]bool, len(spans))
	for i := range spans {
		unplaced[spans[i].SpanID] = true
	}
	byID, placed, waiting := slices.Clone(spans), spans[:0], map[core.SpanID][]*core.Span{}
	var place func(*core.Span)
	place = func(span *core.Span) {
		if !unplaced[span.SpanID] {
			return
		}
		delete(unplaced, span.SpanID)
		placed = append(placed, *span)
		for _, child := range waiting[span.SpanID] {
			place(child)
		}
	}
	for i := range byID {
		if parent := byID[i].ParentSpanID; unplaced[parent] {
			waiting[parent] = append(waiting[parent], &byID[i])
		} else {
			place(&byID[i])
		}
	}
	for i := range byID { // steps that are each other's parents are still waiting
		place(&byID[i])
	}
}

func (s *Server) attach(c *Call, reply *TraceDetail) (err error) {
	target := core.Target{Project: c.Project, TraceID: reply.Trace.TraceID}
	page := core.Page{Sort: core.SortTime, Ascending: true, Limit: limits.Attached + 1}
	for _, what := range paramAttached.Of(c) {
		switch what {
		case signalLogs:
			reply.Logs, err = s.Store.Logs(c, core.LogFilter{Target: target}, page)
			reply.Logs = firstAttached(c, what, reply.Logs)
		case signalScores:
			reply.Scores, err = s.Store.Scores(c, core.ScoreFilter{Target: target}, page)
			reply.Scores = firstAttached(c, what, reply.Scores)
		case signalFeedback:
			reply.Feedback, err = s.Store.Feedback(c, core.FeedbackFilter{Target: target}, page)
			reply.Feedback = firstAttached(c, what, reply.Feedback)
		case attachedMetrics:
			c.warn("a run does not carry metrics: GET /v1/api/metrics has them, as series")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func firstAttached[T any](c *Call, what signal, rows []T) []T {
	if len(rows) <= limits.Attached {
		return orEmpty(rows)
	}
	c.warn(fmt.Sprintf("%s holds only the first %d: GET /v1/api/%[1]s with trace_id pages through them all", what, limits.Attached))
	return rows[:limits.Attached]
}

// orEmpty makes a field that was asked for show as [], where nil would leave it out.
func orEmpty[T any](rows []T) []T {
	if rows == nil {
		return []T{}
	}
	return rows
}

func (s *Server) openStep(c *Call) (*SpanDetail, error) {
	query, err := c.query()
	if err != nil {
		return nil, err
	}
	trace, id := paramTraceID.Of(c), paramSpanID.Of(c)
	spans, err := s.Store.Spans(c, core.SpanFilter{Project: c.Project, TraceIDs: []core.TraceID{trace}, SpanID: id}, oneRow, core.Whole)
	if err != nil {
		return nil, err
	}
	if len(spans) == 0 {
		return nil, core.Errorf(core.ErrNotFound, "the project %s has no step %s in a run %s", quote(c.Project), id, trace)
	}
	reply := &SpanDetail{Span: spans[0], Conversation: conversation.Of(&spans[0]), Warnings: c.warnings}
	if query != nil {
		reply.Match, _ = match.NewFinder(query, s.Store.Traits().IndexLimit).First(spans)
	}
	c.Touched(trace.String(), 1)
	return reply, nil
}
