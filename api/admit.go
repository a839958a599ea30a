package api

import (
	"cmp"
	"net/http"

	"github.com/mcpd/mcpd/api/access"
)

func (s *Server) admit(c *Call) (Caller, error) {
	if s.Admit == nil {
		return Caller{}, nil
	}
	caller, err := s.Admit(c.Request, c.Route.Scope)
	if err != nil && c.Route.StandIn {
		if standIn, refusal := s.Admit(c.Request, access.StandIn); refusal == nil {
			return standIn, nil
		}
	}
	return caller, err
}

// AdmitBy returns a Config.Admit that asks for one of the keys or, if there are none, for a request
// that no other site has made.
func AdmitBy(keys *access.Keyring, sites *access.Sites) func(*http.Request, Scope) (Caller, error) {
	return func(r *http.Request, scope Scope) (Caller, error) {
		if keys.Len() == 0 {
			if err := cmp.Or(sites.CheckHost(r), sites.CheckOrigin(r, scope == ScopeOpen)); err != nil {
				return Caller{}, Refusal(http.StatusForbidden, CodeForbidden, "%v", err)
			}
		}
		if scope == ScopeOpen {
			return Caller{Projects: []string{}}, nil
		}
		holder, err := keys.Identify(r)
		if err != nil {
			return Caller{}, Refusal(http.StatusUnauthorized, CodeUnauthorized, "%v", err)
		}
		projects, granted := holder.Reach(scope)
		if !granted {
			return Caller{}, Refusal(http.StatusForbidden, CodeForbidden, "this key lacks the scope %s", scope)
		}
		return Caller{Name: holder.Name, Projects: projects}, nil
	}
}
