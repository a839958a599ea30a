package api

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/match"
)

const attachedMetrics route.Signal = "metrics"

var (
	paramAttached = route.List(route.Choice("include", fmt.Sprintf("What to send with the run, oldest first and at most %d of each. "+
		"`metrics` adds only a warning.", limits.Attached), route.SignalLogs, route.SignalScores, route.SignalFeedback, attachedMetrics))
	paramLocate = route.Text(filters.ParamQuery.Name, "Words to locate. They filter nothing here.")
)

func (s *Server) openRoutes() []route.Route {
	params := []route.Parameter{route.ParamTraceID, route.ParamProject, paramAttached, paramLocate}
	elsewhere := map[string]string{"include=match": "q alone adds it"}
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/traces/{trace_id}", ID: "getTrace", Scope: route.ScopeRead, Audit: "read_run",
		Summary: "Open a run", Params: params, Elsewhere: elsewhere,
		Handler: route.Replies(func(c *route.Call) (*types.TraceDetail, error) { return s.openRun(c, core.Whole) }),
	}, {
		Method: http.MethodGet, Path: "/v1/api/traces/{trace_id}/outline", ID: "getTraceOutline", Scope: route.ScopeRead, Audit: "read_run",
		Summary: "Open a run without its payloads", Params: params, Elsewhere: elsewhere,
		Doc:     "Steps come without input, output, attributes, metadata, events, links or stack. This is enough to draw a waterfall.",
		Handler: route.Replies(func(c *route.Call) (*types.TraceDetail, error) { return s.openRun(c, core.Outline) }),
	}, {
		Method: http.MethodGet, Path: "/v1/api/traces/{trace_id}/spans/{span_id}", ID: "getSpan", Scope: route.ScopeRead, Audit: "read_step",
		Summary: "Open one step",
		Doc:     "`conversation` is the step's input and output as messages, whichever library wrote them. Scorers get the same view.",
		Params:  []route.Parameter{route.ParamTraceID, route.ParamSpanID, route.ParamProject, paramLocate},
		Handler: route.Replies(s.openStep),
	}}
}

func noSuchRun(c *route.Call) error {
	return core.Errorf(core.ErrNotFound, "the project %s has no run %s", route.Quote(c.Project), route.ParamTraceID.Of(c))
}

func (s *Server) openRun(c *route.Call, detail core.Detail) (*types.TraceDetail, error) {
	query, err := s.filters.Query(c)
	if err != nil {
		return nil, err
	}
	read := detail
	if query != nil {
		read = core.Whole
	}
	id := route.ParamTraceID.Of(c)
	run, spans, err := s.Store.Run(c, c.Project, id, read)
	if errors.Is(err, core.ErrNotFound) {
		return nil, noSuchRun(c)
	} else if err != nil {
		return nil, err
	}
	parentsFirst(spans)
	reply := &types.TraceDetail{Trace: types.Trace{Run: run}, Spans: spans, Metadata: run.Metadata()}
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
	reply.Warnings = c.Warnings()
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

func (s *Server) attach(c *route.Call, reply *types.TraceDetail) (err error) {
	target := core.Target{Project: c.Project, TraceID: reply.Trace.TraceID}
	page := core.Page{Sort: core.SortTime, Ascending: true, Limit: limits.Attached + 1}
	for _, what := range paramAttached.Of(c) {
		switch what {
		case route.SignalLogs:
			reply.Logs, err = s.Store.Logs(c, core.LogFilter{Target: target}, page)
			reply.Logs = firstAttached(c, what, reply.Logs)
		case route.SignalScores:
			reply.Scores, err = s.Store.Scores(c, core.ScoreFilter{Target: target}, page)
			reply.Scores = firstAttached(c, what, reply.Scores)
		case route.SignalFeedback:
			reply.Feedback, err = s.Store.Feedback(c, core.FeedbackFilter{Target: target}, page)
			reply.Feedback = firstAttached(c, what, reply.Feedback)
		case attachedMetrics:
			c.Warn("a run does not carry metrics: GET /v1/api/metrics has them, as series")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func firstAttached[T any](c *route.Call, what route.Signal, rows []T) []T {
	if len(rows) <= limits.Attached {
		return orEmpty(rows)
	}
	c.Warn(fmt.Sprintf("%s holds only the first %d: GET /v1/api/%[1]s with trace_id pages through them all", what, limits.Attached))
	return rows[:limits.Attached]
}

// orEmpty makes a field that was asked for show as [], where nil would leave it out.
func orEmpty[T any](rows []T) []T {
	if rows == nil {
		return []T{}
	}
	return rows
}

func (s *Server) openStep(c *route.Call) (*types.SpanDetail, error) {
	query, err := s.filters.Query(c)
	if err != nil {
		return nil, err
	}
	trace, id := route.ParamTraceID.Of(c), route.ParamSpanID.Of(c)
	spans, err := s.Store.Spans(c, core.SpanFilter{Project: c.Project, TraceIDs: []core.TraceID{trace}, SpanID: id}, oneRow, core.Whole)
	if err != nil {
		return nil, err
	}
	if len(spans) == 0 {
		return nil, core.Errorf(core.ErrNotFound, "the project %s has no step %s in a run %s", route.Quote(c.Project), id, trace)
	}
	reply := &types.SpanDetail{Span: spans[0], Conversation: conversation.Of(&spans[0]), Warnings: c.Warnings()}
	if query != nil {
		reply.Match, _ = match.NewFinder(query, s.Store.Traits().IndexLimit).First(spans)
	}
	c.Touched(trace.String(), 1)
	return reply, nil
}
