package api

import (
	"context"
	"net/http"

	"github.com/mcpd/mcpd/core"
)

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

var paramFeedbackOrder = Choice("order", "By default one run's feedback comes oldest first, as a thread does, and a project's newest first.",
	"desc", ascending)

// attachedRoutes list what is attached to runs.
func (s *Server) attachedRoutes() []Route {
	const newestFirst = "scores always come newest first"
	return []Route{{
		Method: http.MethodGet, Path: "/v1/api/logs", ID: "listLogs", Scope: ScopeRead, Audit: "search_logs",
		Summary: "Find logs", Doc: "They are ordered by timestamp. `q` covers the message and the values of the fields.",
		Params:  inProject(logFilters, paramOrder, Limit(100, 1000, 1), paramCursor),
		Handler: Replies(s.listLogs),
	}, {
		Method: http.MethodGet, Path: "/v1/api/scores", ID: "listScores", Scope: ScopeRead, Audit: "read_scores",
		Summary:   "List scores, newest first",
		Params:    inProject(scoreFilters, paramLimit, paramCursor),
		Elsewhere: map[string]string{"order": newestFirst, "sort": newestFirst},
		Handler:   Replies(s.listScores),
	}, {
		Method: http.MethodGet, Path: "/v1/api/feedback", ID: "listFeedback", Scope: ScopeRead, Audit: "read_feedback",
		Summary: "List feedback", Doc: "A `trace_id` that has neither a run nor feedback is a 404.",
		Params:  inProject(feedbackFilters, paramFeedbackOrder, paramLimit, paramCursor),
		Handler: Replies(s.listFeedback),
	}}
}

// filtered joins reading a call's filter to a store's method, for paged.
func filtered[F, T any](c *Call, filter func() (F, error), read func(context.Context, F, core.Page) ([]T, error)) func(core.Page) ([]T, error) {
	return func(page core.Page) ([]T, error) {
		f, err := filter()
		if err != nil {
			return nil, err
		}
		return read(c, f, page)
	}
}

func (s *Server) listLogs(c *Call) (LogList, error) {
	logs, page, err := paged(c, core.SortTime, paramOrder.Of(c), filtered(c, c.logFilter, s.Store.Logs))
	c.touchedRows(len(logs))
	return LogList{logs, page, c.warnings}, err
}

func (s *Server) listScores(c *Call) (ScoreList, error) {
	scores, page, err := paged(c, core.SortTime, "desc", filtered(c, c.scoreFilter, s.Store.Scores))
	c.touchedRows(len(scores))
	return ScoreList{scores, page}, err
}

func (s *Server) listFeedback(c *Call) (FeedbackList, error) {
	order := paramFeedbackOrder.Of(c)
	id, ofOneRun := paramTraceID.Lookup(c)
	if order == "" && ofOneRun {
		order = ascending
	}
	feedback, page, err := paged(c, core.SortTime, order, filtered(c, c.feedbackFilter, s.Store.Feedback))
	if err == nil && len(feedback) == 0 && ofOneRun {
		err = s.knowsRun(c, id)
	}
	if !page.HasMore && paramCursor.Of(c) == "" {
		page.Total = new(len(feedback))
	}
	c.touchedRows(len(feedback))
	return FeedbackList{feedback, page}, err
}

// knowsRun tells a run that nobody has commented on from a wrong id. Feedback may precede its run.
func (s *Server) knowsRun(c *Call, id core.TraceID) error {
	runs, err := s.Store.Runs(c, core.RunFilter{Project: c.Project, TraceIDs: []core.TraceID{id}}, oneRow)
	if err != nil || len(runs) > 0 {
		return err
	}
	feedback, err := s.Store.Feedback(c, core.FeedbackFilter{Target: core.Target{Project: c.Project, TraceID: id}}, oneRow)
	if err != nil || len(feedback) > 0 {
		return err
	}
	return c.noSuchRun()
}
