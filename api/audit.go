package api

import (
	"net/http"

	"github.com/mcpd/mcpd/core"
)

// AuditList is a page of the audit log.
type AuditList struct {
	Entries []core.AuditEntry `json:"entries"`
	Page    Page              `json:"page"`
}

func (s *Server) auditRoutes() []Route {
	return []Route{{
		Method: http.MethodGet, Path: "/v1/api/audit", ID: "listAudit", Scope: ScopeAdmin,
		Summary: "Who read payloads, and who deleted",
		Doc:     "An entry holds no payload, no search words and no plain user id. It never expires.",
		Params:  []Parameter{paramProject, paramFrom, paramTo, paramOrder, Limit(100, 1000, 1), paramCursor},
		Handler: Replies(s.listAudit),
	}}
}

func (s *Server) listAudit(c *Call) (AuditList, error) {
	if err := s.Audit.Flush(c); err != nil {
		return AuditList{}, err
	}
	entries, page, err := paged(c, core.SortTime, paramOrder.Of(c), func(page core.Page) ([]core.AuditEntry, error) {
		window, err := c.window()
		if err != nil {
			return nil, err
		}
		return s.Store.Audit(c, c.Project, window, page)
	})
	return AuditList{entries, page}, err
}
