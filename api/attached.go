package api

import (
	"context"
	"net/http"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

var paramFeedbackOrder = route.Choice("order", "By default one run's feedback comes oldest first, as a thread does, and a project's newest first.",
	"desc", route.Ascending)

// attachedRoutes list what is attached to runs.
func (s *Server) attachedRoutes() []route.Route {
	const newestFirst = "scores always come newest first"
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/logs", ID: "listLogs", Scope: route.ScopeRead, Audit: "search_logs",
		Summary: "Find logs", Doc: "They are ordered by timestamp. `q` covers the message and the values of the fields.",
		Params:  route.InProject(filters.LogParams, route.ParamOrder, route.Limit(100, 1000, 1), route.ParamCursor),
		Handler: route.Replies(s.listLogs),
	}, {
		Method: http.MethodGet, Path: "/v1/api/scores", ID: "listScores", Scope: route.ScopeRead, Audit: "read_scores",
		Summary:   "List scores, newest first",
		Params:    route.InProject(filters.ScoreParams, route.ParamLimit, route.ParamCursor),
		Elsewhere: map[string]string{"order": newestFirst, "sort": newestFirst},
		Handler:   route.Replies(s.listScores),
	}, {
		Method: http.MethodGet, Path: "/v1/api/feedback", ID: "listFeedback", Scope: route.ScopeRead, Audit: "read_feedback",
		Summary: "List feedback", Doc: "A `trace_id` that has neither a run nor feedback is a 404.",
		Params:  route.InProject(filters.FeedbackParams, paramFeedbackOrder, route.ParamLimit, route.ParamCursor),
		Handler: route.Replies(s.listFeedback),
	}}
}

// filtered joins reading a call's filter to a store's method, for paged.
func filtered[F, T any](c *route.Call, filterOf func(*route.Call) (F, error), read func(context.Context, F, core.Page) ([]T, error)) func(core.Page) ([]T, error) {
	return func(page core.Page) ([]T, error) {
		f, err := filterOf(c)
		if err != nil {
			return nil, err
		}
		return read(c, f, page)
	}
}

func (s *Server) listLogs(c *route.Call) (types.LogList, error) {
	logs, page, err := route.Paged(c, core.SortTime, route.ParamOrder.Of(c), filtered(c, s.filters.Logs, s.Store.Logs))
	c.TouchedRows(len(logs))
	return types.LogList{Logs: logs, Page: page, Warnings: c.Warnings()}, err
}

func (s *Server) listScores(c *route.Call) (types.ScoreList, error) {
	scores, page, err := route.Paged(c, core.SortTime, "desc", filtered(c, s.filters.Scores, s.Store.Scores))
	c.TouchedRows(len(scores))
	return types.ScoreList{Scores: scores, Page: page}, err
}

func (s *Server) listFeedback(c *route.Call) (types.FeedbackList, error) {
	order := paramFeedbackOrder.Of(c)
	id, ofOneRun := route.ParamTraceID.Lookup(c)
	if order == "" && ofOneRun {
		order = route.Ascending
	}
	feedback, page, err := route.Paged(c, core.SortTime, order, filtered(c, s.filters.Feedback, s.Store.Feedback))
	if err == nil && len(feedback) == 0 && ofOneRun {
		err = s.knowsRun(c, id)
	}
	if !page.HasMore && route.ParamCursor.Of(c) == "" {
		page.Total = new(len(feedback))
	}
	c.TouchedRows(len(feedback))
	return types.FeedbackList{Feedback: feedback, Page: page}, err
}

// knowsRun tells a run that nobody has commented on from a wrong id. Feedback may precede its run.
func (s *Server) knowsRun(c *route.Call, id core.TraceID) error {
	runs, err := s.Store.Runs(c, core.RunFilter{Project: c.Project, TraceIDs: []core.TraceID{id}}, oneRow)
	if err != nil || len(runs) > 0 {
		return err
	}
	feedback, err := s.Store.Feedback(c, core.FeedbackFilter{Target: core.Target{Project: c.Project, TraceID: id}}, oneRow)
	if err != nil || len(feedback) > 0 {
		return err
	}
	return noSuchRun(c)
}
