package api

import (
	"cmp"
	"net/http"

	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
)

// AdmitBy returns a Config.Admit that asks for one of the keys or, if there are none, for a request
// that no other site has made.
func AdmitBy(keys *access.Keyring, sites *access.Sites) func(*http.Request, route.Scope) (route.Caller, error) {
	return func(r *http.Request, scope route.Scope) (route.Caller, error) {
		if keys.Len() == 0 {
			if err := cmp.Or(sites.CheckHost(r), sites.CheckOrigin(r, scope == route.ScopeOpen)); err != nil {
				return route.Caller{}, route.Refusal(http.StatusForbidden, types.CodeForbidden, "%v", err)
			}
		}
		if scope == route.ScopeOpen {
			return route.Caller{Projects: []string{}}, nil
		}
		holder, err := keys.Identify(r)
		if err != nil {
			return route.Caller{}, route.Refusal(http.StatusUnauthorized, types.CodeUnauthorized, "%v", err)
		}
		projects, granted := holder.Reach(scope)
		if !granted {
			return route.Caller{}, route.Refusal(http.StatusForbidden, types.CodeForbidden,
				"this key lacks the scope %s", scope)
		}
		return route.Caller{Name: holder.Name, Projects: projects}, nil
	}
}
