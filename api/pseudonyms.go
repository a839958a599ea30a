package api

import (
	"net/http"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

func (s *Server) pseudonymRoutes() []route.Route {
	const path = "/v1/api/pseudonym-keys"
	return []route.Route{{
		Method: http.MethodGet, Path: path, ID: "getPseudonymKeys", Scope: route.ScopeAdmin, EveryProject: true,
		Summary: "The keys behind this store's pseudonyms",
		Doc: "Another server needs them to erase the users of an export by their plain ids. " +
			"Whoever has them can test guesses against pseudonyms. The caller's key must reach every project.",
		Audit:   "read_pseudonym_keys",
		Handler: route.Replies(s.pseudonymKeys),
	}, {
		Method: http.MethodPost, Path: path, ID: "adoptPseudonymKeys", Scope: route.ScopeAdmin, EveryProject: true,
		Summary: "Adopt another store's pseudonym keys",
		Doc: "Filters and erasure then match that store's pseudonyms too, also in what was imported before. " +
			"The caller's key must reach every project.",
		Mandatory: []string{"keys"},
		Handler:   route.Accepts(s.adoptKeys),
	}}
}

func (s *Server) pseudonymKeys(c *route.Call) (reply types.PseudonymKeys, err error) {
	keys, err := s.Pipeline.Keys(c)
	if err != nil {
		return reply, err
	}
	for _, key := range keys {
		reply.Keys = append(reply.Keys, string(key))
	}
	return reply, s.auditEverywhere(c)
}

func (s *Server) adoptKeys(c *route.Call, body *types.PseudonymKeys) (reply types.PseudonymKeyIDs, err error) {
	const shortest, longest = 32, 256
	for _, key := range body.Keys {
		if len(key) < shortest || len(key) > longest {
			return reply, core.FieldErrorf("keys", "these are not keys as GET /v1/api/pseudonym-keys gives them")
		}
	}
	for _, key := range body.Keys {
		if err := s.Pipeline.Adopt(c, []byte(key)); err != nil {
			return reply, err
		}
	}
	reply.IDs, err = s.Pipeline.KeyIDs(c)
	return reply, err
}
