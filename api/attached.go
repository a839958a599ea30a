package api

import (
	"context"
	"net/http"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

var paramFeedbackOrder = route.Choice("order",
	"By default one run's feedback comes oldest first, as a thread does, and a project's newest first.",
	"desc", route.Ascending)

var (
	paramScoreID    = route.Text("score_id", "The score's id.")
	paramFeedbackID = route.Text("feedback_id", "The feedback's id.")
	paramOwnRun     = route.ID[core.TraceID](route.ParamTraceID.Name,
		"The run that it names. Leave it out only if it names none.")
)

// attachedRoutes list and remove the scores and feedback that are attached to runs.
func (s *Server) attachedRoutes() []route.Route {
	const newestFirst = "scores always come newest first"
	const toChangeOne = "To change one instead, send it again under its id. Its bytes leave the disk with the next " +
		"purge."
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/scores", ID: "listScores", Scope: route.ScopeRead, Audit: "read_scores",
		Summary:   "List scores, newest first",
		Params:    route.InProject(filters.ScoreParams, route.ParamLimit, route.ParamCursor),
		Elsewhere: map[string]string{"order": newestFirst, "sort": newestFirst},
		Handler:   route.Replies(s.listScores),
	}, {
		Method: http.MethodGet, Path: "/v1/api/feedback", ID: "listFeedback", Scope: route.ScopeRead,
		Audit:   "read_feedback",
		Summary: "List feedback", Doc: "A `trace_id` that has neither a run nor feedback is a 404.",
		Params:  route.InProject(filters.FeedbackParams, paramFeedbackOrder, route.ParamLimit, route.ParamCursor),
		Handler: route.Replies(s.listFeedback),
	}, {
		Method: http.MethodDelete, Path: "/v1/api/scores/{score_id}", ID: "deleteScore", Scope: route.ScopeWrite,
		Summary: "Remove a score", Doc: toChangeOne, Audit: "delete_score", Unhurried: true,
		Params:  []route.Parameter{paramScoreID, paramOwnRun, route.ParamProject},
		Handler: route.Replies(s.recordDeleter(core.SignalScore, paramScoreID)),
	}, {
		Method: http.MethodDelete, Path: "/v1/api/feedback/{feedback_id}", ID: "deleteFeedback",
		Scope:   route.ScopeWrite,
		Summary: "Remove a piece of feedback", Doc: toChangeOne, Audit: "delete_feedback", Unhurried: true,
		Params:  []route.Parameter{paramFeedbackID, paramOwnRun, route.ParamProject},
		Handler: route.Replies(s.recordDeleter(core.SignalFeedback, paramFeedbackID)),
	}}
}

func (s *Server) recordDeleter(of core.Signal, id route.Param[string]) func(*route.Call) (types.RecordDeletion, error) {
	return func(c *route.Call) (types.RecordDeletion, error) {
		record := core.Ref{Signal: of, Project: c.Project, TraceID: paramOwnRun.Of(c), ID: id.Of(c)}
		existed, err := s.Store.DeleteRecord(c, record)
		if err == nil && !existed {
			return types.RecordDeletion{}, core.Errorf(core.ErrNotFound,
				"the project %s has no such %s under this trace_id", route.Quote(c.Project), id.Name)
		}
		var deleted core.Deleted
		if existed {
			deleted.Count(of, 1)
		}
		// The audit log names the run. The record's id is its sender's text.
		_, err = s.finishDeletion(c, record.TraceID.String(), deleted, err)
		return types.RecordDeletion{Records: deleted.Total()}, err
	}
}

// filtered joins reading a call's filter to a store's method, for paged.
func filtered[F, T any](
	c *route.Call, filterOf func(*route.Call) (F, error), read func(context.Context, F, core.Page) ([]T, error),
) func(core.Page) ([]T, error) {
	return func(page core.Page) ([]T, error) {
		f, err := filterOf(c)
		if err != nil {
			return nil, err
		}
		return read(c, f, page)
	}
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
	ofRun := core.FeedbackFilter{Target: core.Target{Project: c.Project, TraceID: id}}
	feedback, err := s.Store.Feedback(c, ofRun, oneRow)
	if err != nil || len(feedback) > 0 {
		return err
	}
	return noSuchRun(c)
}
