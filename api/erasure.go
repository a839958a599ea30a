package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
)

var paramSubject = route.Text("user_id",
	"The user's id as the application sent it. An e-mail address may be in any letter case.")

func (s *Server) erasureRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodDelete, Path: "/v1/api/traces/{trace_id}", ID: "deleteTrace", Scope: route.ScopeAdmin,
		Summary: "Delete a run and all that is attached to it",
		Doc:     "An unknown id deletes nothing and is no error. The bytes leave the disk with the next purge.",
		Params:  []route.Parameter{route.ParamTraceID, route.ParamProject},
		Audit:   "delete_trace", Unhurried: true,
		Handler: route.Replies(s.deleteTrace),
	}, {
		Method: http.MethodDelete, Path: "/v1/api/subjects/{user_id}", ID: "eraseSubject", Scope: route.ScopeAdmin,
		Summary: "Erase a user",
		Doc: "Deletes every run in which any step has that user, with all that is attached to it, " +
			"every other record that carries the user, and the feedback that the user wrote.",
		Params: []route.Parameter{paramSubject, route.ParamProject},
		Audit:  "erase_subject", Unhurried: true,
		Handler: route.Replies(s.eraseSubject),
	}, {
		Method: http.MethodGet, Path: "/v1/api/purge", ID: "getPurge", Scope: route.ScopeAdmin,
		Summary: "Whether deleted data is still on disk",
		Doc:     "The answer is for the whole store, not one project.",
		Handler: route.Replies(func(c *route.Call) (types.PurgeStatus, error) { return s.purgeStatus(c) }),
	}, {
		Method: http.MethodPost, Path: "/v1/api/purge", ID: "purge", Scope: route.ScopeAdmin,
		Summary: "Take deleted data off the disk now",
		Doc:     "It answers when the purge is done.", Unhurried: true,
		Handler: route.Replies(func(c *route.Call) (types.PurgeStatus, error) {
			if err := s.Keeper.Purge(c); err != nil {
				return types.PurgeStatus{}, err
			}
			return s.purgeStatus(c)
		}),
	}}
}

func (s *Server) deleteTrace(c *route.Call) (types.TraceDeletion, error) {
	id := route.ParamTraceID.Of(c)
	deleted, err := s.Store.DeleteRun(c, c.Project, id)
	if err == nil {
		var ofCases core.Deleted
		ofCases, err = s.experiments.DeleteRunsFrom(c, c.Project, id)
		deleted.Add(ofCases)
	}
	return s.finishDeletion(c, id.String(), deleted, err)
}

func (s *Server) eraseSubject(c *route.Call) (*types.SubjectErasure, error) {
	id := paramSubject.Of(c)
	if strings.TrimSpace(id) == "" {
		return nil, core.FieldErrorf("user_id", "the user's id is blank")
	}
	erasure := &types.SubjectErasure{Project: c.Project, Subject: s.Pipeline.Pseudonym(core.SubjectOf(id))}
	forms, err := s.Pipeline.Forms(c, id)
	if err != nil {
		return nil, err
	}
	awaited, err := s.Pipeline.Awaited(c, ingest.ForUsers)
	if err != nil {
		return nil, err
	}
	// These come first, since it is the user's runs that lead to them.
	erasure.Deleted, err = s.experiments.DeleteRunsFromUser(c, c.Project, forms)
	if err == nil {
		var own core.Deleted
		own, err = s.Store.DeleteSubject(c, c.Project, forms)
		erasure.Add(own)
	}
	erasure.TraceDeletion, err = s.finishDeletion(c, erasure.Subject, erasure.Deleted, err)
	if erasure.Total() == 0 {
		erasure.Note = "Nothing in this project carries that user id. Ids other than e-mail addresses are compared exactly, " +
			"and each project is erased on its own."
	}
	if len(awaited) > 0 {
		erasure.UnmatchableIdentifiers = len(awaited)
		erasure.Note = "This erasure may not be complete: exports were imported without the keys to their pseudonyms. " +
			"Copy the keys from the exporting server through /v1/api/pseudonym-keys, and erase again."
	}
	return erasure, err
}

// finishDeletion follows a delete. One that failed may have removed a part, so it is audited too.
func (s *Server) finishDeletion(
	c *route.Call, target string, deleted core.Deleted, failure error,
) (types.TraceDeletion, error) {
	s.Pipeline.Forget()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c), s.Timeout)
	defer cancel()
	auditFailure := s.Audit.Commit(ctx, c.AuditEntry(target, deleted.Total()))
	if failure != nil {
		return types.TraceDeletion{}, failure
	}
	if auditFailure != nil {
		return types.TraceDeletion{}, core.Errorf(core.ErrUnavailable,
			"the data is deleted, but the audit log has yet to record it: %v", auditFailure)
	}
	purge, err := s.purgeStatus(ctx)
	return types.TraceDeletion{
		Records: deleted.Total(), DeletesPending: !s.Store.Traits().ImmediateDeletes,
		Purge: purge,
	}, err
}

func (s *Server) purgeStatus(ctx context.Context) (types.PurgeStatus, error) {
	state, err := s.Store.PurgeState(ctx)
	status := types.PurgeStatus{Pending: state.PendingSince != 0, PurgeState: state}
	if status.Pending {
		status.StartsBy = state.PendingSince.Add(s.Keeper.PurgeDelay)
	}
	return status, err
}
