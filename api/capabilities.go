package api

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
)

// capabilityTable reads each word from the published reply, so a refusal cannot contradict it.
var capabilityTable = map[types.Capability]struct {
	granted func(*types.Capabilities) bool
	// lack says why the word is false, and how to get it.
	lack string
}{
	types.CapRedaction: {
		func(c *types.Capabilities) bool { return c.Redaction },
		"no loaded plugin redacts. Start the server without disabling standard-redaction, or put a redaction plugin in its --plugins folder",
	},
	types.CapScoring: {
		func(c *types.Capabilities) bool { return c.Scoring },
		"no loaded plugin scores. Start the server without disabling standard-scorers, or put a scoring plugin in its --plugins folder",
	},
	types.CapCustomFacets: {
		func(c *types.Capabilities) bool { return c.CustomFacets },
		"no loaded plugin gives facets. Configure attribute-facets, or put a facet plugin in the server's --plugins folder",
	},
	types.CapAlerts: {
		func(c *types.Capabilities) bool { return c.Alerts },
		"there is nowhere to send them. Add `channels` to the server's --config-file",
	},
	types.CapModelCalls: {
		func(c *types.Capabilities) bool { return c.ModelCalls },
		`no model is configured. Add one under "models" in the server's --config-file, and list the plugin there`,
	},
	types.CapMaintenance: {
		func(c *types.Capabilities) bool { return c.Maintenance },
		"only the built-in backend backs up and checks itself. Use the database's own tools",
	},
}

func (s *Server) capabilities() *types.Capabilities {
	traits, plugins := s.Store.Traits(), s.loadedPlugins()
	able := func(ability types.Capability) bool {
		return slices.ContainsFunc(plugins, func(p types.Plugin) bool { return slices.Contains(p.Abilities, ability) })
	}
	return &types.Capabilities{
		Traits: traits, TextSearch: "words", UnicodeCaseFolding: true, IdempotentSchemaInit: true, Maintenance: s.Maintainer != nil,
		Discovery: true, DiscoveryLabelValues: true, DeltaPolling: true, Alerts: len(s.Alerts.Channels()) > 0,
		ModelCalls: s.Plugins.Models().Any(),
		Redaction:  able(types.CapRedaction), Scoring: able(types.CapScoring), CustomFacets: able(types.CapCustomFacets), Plugins: plugins,
	}
}

// require refuses with a named 501 unless the deployment has the capability, or none is asked for.
func (s *Server) require(word types.Capability) error {
	if word == "" || capabilityTable[word].granted(s.capabilities()) {
		return nil
	}
	return notImplemented(word, fmt.Sprintf("this deployment, which stores signals in %s, does not support %s: %s",
		s.Store.Traits().Backend, word, capabilityTable[word].lack))
}

// notImplemented makes the named 501. reason is a sentence without its full stop.
func notImplemented(word types.Capability, reason string) *types.Problem {
	problem := route.Refusal(http.StatusNotImplemented, types.CodeNotImplemented,
		"%s. GET /v1/api/capabilities lists what it does support.", reason)
	problem.Capability = word
	return problem
}

func (s *Server) capabilityRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/capabilities", ID: "getCapabilities", Scope: route.ScopeRead,
		Summary: "What this deployment can do",
		Doc:     "A request that needs a key which is false here answers 501, with that key in `capability`.",
		Params:  []route.Parameter{route.ParamProject},
		Handler: route.Replies(func(c *route.Call) (*types.Capabilities, error) {
			capabilities := s.capabilities()
			capabilities.DefaultProject = c.Project
			capabilities.PurgeWithinSeconds = s.Keeper.PurgeDelay.Seconds()
			capabilities.RetentionDays = s.Keeper.Retention.DaysFor(c.Project)
			return capabilities, nil
		}),
	}}
}
