package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// PurgeStatus says whether deleted data is still in the store's files.
type PurgeStatus struct {
	Pending bool `json:"pending" doc:"Something has been deleted and not yet purged."`
	core.PurgeState
	StartsBy core.Time `json:"starts_by,omitzero" doc:"The latest time at which the pending purge starts."`
}

// TraceDeletion is what deleting a run removed.
type TraceDeletion struct {
	Count          int         `json:"deleted" doc:"The run's row, spans, logs, metric points, scores and feedback together."`
	DeletesPending bool        `json:"deletes_pending" doc:"The backend applies the delete after this reply, and the counts say what matched."`
	Purge          PurgeStatus `json:"purge"`
}

// SubjectErasure is what erasing a user removed.
type SubjectErasure struct {
	Project string `json:"project"`
	core.Deleted
	TraceDeletion
	Subject                string `json:"subject" doc:"What the audit log calls this user: a keyed hash."`
	UnmatchableIdentifiers int    `json:"unmatchable_identifiers" doc:"Always 0: an id is matched as sent and as its pseudonym."`
	Note                   string `json:"note,omitzero"`
}

var paramSubject = Text("user_id", "The user's id as the application sent it.")

func (s *Server) erasureRoutes() []Route {
	return []Route{{
		Method: http.MethodDelete, Path: "/v1/api/traces/{trace_id}", ID: "deleteTrace", Scope: ScopeAdmin,
		Summary: "Delete a run and all that is attached to it",
		Doc:     "An unknown id deletes nothing and is no error. The bytes leave the disk with the next purge.",
		Params:  []Parameter{paramTraceID, paramProject},
		Audit:   "delete_trace", Unhurried: true,
		Handler: Replies(s.deleteTrace),
	}, {
		Method: http.MethodDelete, Path: "/v1/api/subjects/{user_id}", ID: "eraseSubject", Scope: ScopeAdmin,
		Summary: "Erase a user",
		Doc: "Deletes every run in which any step has that user, with all that is attached to it, " +
			"every other record that carries the user, and the feedback that the user wrote.",
		Params: []Parameter{paramSubject, paramProject},
		Audit:  "erase_subject", Unhurried: true,
		Handler: Replies(s.eraseSubject),
	}, {
		Method: http.MethodGet, Path: "/v1/api/purge", ID: "getPurge", Scope: ScopeAdmin,
		Summary: "Whether deleted data is still on disk",
		Doc:     "The answer is for the whole store, not one project.",
		Handler: Replies(func(c *Call) (PurgeStatus, error) { return s.purgeStatus(c) }),
	}, {
		Method: http.MethodPost, Path: "/v1/api/purge", ID: "purge", Scope: ScopeAdmin,
		Summary: "Take deleted data off the disk now",
		Doc:     "It answers when the purge is done.", Unhurried: true,
		Handler: Replies(func(c *Call) (PurgeStatus, error) {
			if err := s.Keeper.Purge(c); err != nil {
				return PurgeStatus{}, err
			}
			return s.purgeStatus(c)
		}),
	}}
}

func (s *Server) deleteTrace(c *Call) (TraceDeletion, error) {
	id := paramTraceID.Of(c)
	deleted, err := s.Store.DeleteRun(c, c.Project, id)
	return s.finishDeletion(c, id.String(), deleted, err)
}

func (s *Server) eraseSubject(c *Call) (*SubjectErasure, error) {
	id := paramSubject.Of(c)
	if strings.TrimSpace(id) == "" {
		return nil, core.FieldErrorf("user_id", "the user's id is blank")
	}
	erasure := &SubjectErasure{Project: c.Project, Subject: s.Pipeline.Pseudonym(id)}
	var err error
	erasure.Deleted, err = s.Store.DeleteSubject(c, c.Project, s.Pipeline.Forms(id))
	erasure.TraceDeletion, err = s.finishDeletion(c, erasure.Subject, erasure.Deleted, err)
	if erasure.Total() == 0 {
		erasure.Note = "Nothing in this project carries that user id. Ids are compared exactly, and each project is erased on its own."
	}
	return erasure, err
}

// finishDeletion follows a delete. One that failed may have removed a part, so it is audited too.
func (s *Server) finishDeletion(c *Call, target string, deleted core.Deleted, failure error) (TraceDeletion, error) {
	s.Pipeline.Forget()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(c), s.Timeout)
	defer cancel()
	auditFailure := s.Audit.Commit(ctx, c.auditEntry(target, deleted.Total()))
	if failure != nil {
		return TraceDeletion{}, failure
	}
	if auditFailure != nil {
		return TraceDeletion{}, core.Errorf(core.ErrUnavailable, "the data is deleted, but the audit log has yet to record it: %v", auditFailure)
	}
	purge, err := s.purgeStatus(ctx)
	return TraceDeletion{Count: deleted.Total(), DeletesPending: !s.Store.Traits().ImmediateDeletes, Purge: purge}, err
}

func (s *Server) purgeStatus(ctx context.Context) (PurgeStatus, error) {
	state, err := s.Store.PurgeState(ctx)
	status := PurgeStatus{Pending: state.PendingSince != 0, PurgeState: state}
	if status.Pending {
		status.StartsBy = state.PendingSince.Add(s.Keeper.PurgeDelay)
	}
	return status, err
}
