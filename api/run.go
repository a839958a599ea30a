package api

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/query/search"
	"github.com/mcpd/mcpd/core/query/steps"
)

const attachedMetrics route.Signal = "metrics"

var (
	attachedDoc = fmt.Sprintf("What to send with the run, oldest first and at most %d of each. "+
		"`metrics` adds only a warning.", limits.Attached)
	paramAttached = route.List(route.Choice("include", attachedDoc,
		route.SignalLogs, route.SignalScores, route.SignalFeedback, attachedMetrics))
	locateParams = []route.Parameter{
		route.Text(filters.ParamQuery.Name, "Words to locate. They filter nothing here."),
		route.Text(filters.ParamPhrase.Name, "A phrase to locate."),
		route.Text(filters.ParamLike.Name, "A text whose closest passage to locate."),
		route.Text(filters.ParamSearch.Name,
			"A text to locate word for word, else by all its words, else by the closest passage."),
	}
)

func (s *Server) openRoutes() []route.Route {
	params := append([]route.Parameter{route.ParamTraceID, route.ParamProject, paramAttached}, locateParams...)
	elsewhere := map[string]string{"include=match": "q alone adds it"}
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/traces/{trace_id}", ID: "getTrace", Scope: route.ScopeRead,
		Audit:   "read_run",
		Summary: "Open a run", Params: params, Elsewhere: elsewhere,
		Handler: route.Replies(func(c *route.Call) (*types.TraceDetail, error) { return s.openRun(c, core.Whole) }),
	}, {
		Method: http.MethodGet, Path: "/v1/api/traces/{trace_id}/outline", ID: "getTraceOutline",
		Scope: route.ScopeRead, Audit: "read_run",
		Summary: "Open a run without its payloads", Params: params, Elsewhere: elsewhere,
		Doc: "Steps come without input, output, attributes, metadata, events, links or stack. This is enough to " +
			"draw a waterfall.",
		Handler: route.Replies(func(c *route.Call) (*types.TraceDetail, error) { return s.openRun(c, core.Outline) }),
	}, {
		Method: http.MethodGet, Path: "/v1/api/traces/{trace_id}/spans/{span_id}", ID: "getSpan",
		Scope: route.ScopeRead, Audit: "read_step",
		Summary: "Open one step",
		Doc: "`conversation` is the step's input and output as messages, whichever library wrote them. Scorers " +
			"get the same view.",
		Params:  append([]route.Parameter{route.ParamTraceID, route.ParamSpanID, route.ParamProject}, locateParams...),
		Handler: route.Replies(s.openStep),
	}}
}

// questionToLocate is nil if the call has no words.
func (s *Server) questionToLocate(c *route.Call) (*search.Question, error) {
	query, err := s.filters.Query(c)
	if err != nil {
		return nil, err
	}
	return s.filters.Question(c, s.projectOf(c, core.SignalSpan), query)
}

func noSuchRun(c *route.Call) error {
	return core.Errorf(core.ErrNotFound, "the project %s has no run %s", route.Quote(c.Project),
		route.ParamTraceID.Of(c))
}

func (s *Server) openRun(c *route.Call, detail core.Detail) (*types.TraceDetail, error) {
	question, err := s.questionToLocate(c)
	if err != nil {
		return nil, err
	}
	read := detail
	if question != nil {
		read = core.Whole
	}
	id := route.ParamTraceID.Of(c)
	run, spans, err := s.Store.Run(c, c.Project, id, read)
	if errors.Is(err, core.ErrNotFound) {
		return nil, noSuchRun(c)
	} else if err != nil {
		return nil, err
	}
	steps.Sort(spans)
	reply := &types.TraceDetail{Trace: types.Trace{Run: run}, Spans: spans, Metadata: run.Metadata()}
	ends := spans
	if read == core.Outline {
		ends, err = steps.Ends(c, s.Store, &run, spans)
		if err != nil {
			return nil, err
		}
	}
	reply.Highlights = steps.HighlightsOf(&run, spans, ends)
	if question != nil {
		found, err := question.Locate(c, spans)
		if err != nil {
			return nil, err
		}
		reply.Trace.Match, reply.MatchingSpans = found.Match, orEmpty(found.Holders)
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
	c.Warn(fmt.Sprintf("%s holds only the first %d: GET /v1/api/%[1]s with trace_id pages through them all", what,
		limits.Attached))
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
	question, err := s.questionToLocate(c)
	if err != nil {
		return nil, err
	}
	trace, id := route.ParamTraceID.Of(c), route.ParamSpanID.Of(c)
	filter := core.SpanFilter{Project: c.Project, TraceIDs: []core.TraceID{trace}, SpanID: id}
	spans, err := s.Store.Spans(c, filter, oneRow, core.Whole)
	if err != nil {
		return nil, err
	}
	if len(spans) == 0 {
		return nil, core.Errorf(core.ErrNotFound, "the project %s has no step %s in a run %s",
			route.Quote(c.Project), id, trace)
	}
	reply := &types.SpanDetail{Span: spans[0], Conversation: conversation.Of(&spans[0]), Warnings: c.Warnings()}
	if question != nil {
		found, err := question.Locate(c, spans)
		if err != nil {
			return nil, err
		}
		reply.Match, reply.Marks = found.Match, match.MarksIn(found.Locator, &spans[0])
	}
	c.Touched(trace.String(), 1)
	return reply, nil
}
