package api

import (
	"net/http"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

func (s *Server) auditRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/audit", ID: "listAudit", Scope: route.ScopeAdmin,
		Summary: "Who read payloads, and who deleted",
		Doc:     "An entry holds no payload, no search words and no plain user id. It never expires.",
		Params: []route.Parameter{
			route.ParamProject, route.ParamFrom, route.ParamTo, route.ParamOrder,
			route.Limit(100, 1000, 1), route.ParamCursor,
		},
		Handler: route.Replies(s.listAudit),
	}}
}

func (s *Server) listAudit(c *route.Call) (types.AuditList, error) {
	if err := s.Audit.Flush(c); err != nil {
		return types.AuditList{}, err
	}
	entries, page, err := route.Paged(c, core.SortTime, route.ParamOrder.Of(c),
		func(page core.Page) ([]core.AuditEntry, error) {
			window, err := c.Window()
			if err != nil {
				return nil, err
			}
			return s.Store.Audit(c, c.Project, window, page)
		})
	return types.AuditList{Entries: entries, Page: page}, err
}
