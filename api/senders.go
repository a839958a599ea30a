package api

import (
	"net/http"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core/query/senders"
)

func (s *Server) senderRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/senders", ID: "listSenders", Scope: route.ScopeRead,
		Summary: "List the senders whose model calls are not fully understood",
		Doc: "It examines the latest steps that look like model calls, and names by instrumentation scope those " +
			"without text, counts or a price. It gives their attributes' keys, never their values.",
		Params: []route.Parameter{route.ParamProject},
		Handler: route.Replies(func(c *route.Call) (*senders.Report, error) {
			return senders.Examine(c, s.Store, s.Keys, c.Project)
		}),
	}}
}
