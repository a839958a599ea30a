package api

import (
	"fmt"
	"maps"
	"net/http"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Capability is a key of the capabilities reply that a request can need.
type Capability string

// Capabilities that a request can need. The first three are also the abilities of plugins.
const (
	CapRedaction     Capability = "redaction"
	CapScoring       Capability = "scoring"
	CapCustomFacets  Capability = "custom_facets"
	CapDiscovery     Capability = "discovery"
	CapDeltaPolling  Capability = "delta_polling"
	CapMaintenance   Capability = "maintenance"
	CapThemeAnalysis Capability = "theme_analysis"
)

// capabilityTable reads each word from the published reply, so a refusal cannot contradict it.
var capabilityTable = map[Capability]struct {
	granted func(*Capabilities) bool
	// lack says why the word is false, and how to get it.
	lack string
}{
	CapRedaction: {
		func(c *Capabilities) bool { return c.Redaction },
		"no loaded plugin redacts. Start the server without disabling standard-redaction, or put a redaction plugin in its --plugins folder",
	},
	CapScoring: {
		func(c *Capabilities) bool { return c.Scoring },
		"no loaded plugin scores. Start the server without disabling standard-scorers, or put a scoring plugin in its --plugins folder",
	},
	CapCustomFacets: {
		func(c *Capabilities) bool { return c.CustomFacets },
		"no loaded plugin gives facets. Configure attribute-facets, or put a facet plugin in the server's --plugins folder",
	},
	CapDiscovery: {
		func(c *Capabilities) bool { return c.Discovery },
		"its backend cannot list the values of a facet. The built-in one can",
	},
	CapDeltaPolling: {
		func(c *Capabilities) bool { return c.DeltaPolling },
		"its backend keeps no order of arrival. The built-in one does",
	},
	CapMaintenance: {
		func(c *Capabilities) bool { return c.Maintenance },
		"only the built-in backend backs up, checks and re-redacts itself. Use the database's own tools",
	},
	CapThemeAnalysis: {
		func(c *Capabilities) bool { return c.ThemeAnalysis },
		"mcpd does not cluster runs by theme. A facet plugin can label them by topic",
	},
}

// Values implements core.Enum.
func (Capability) Values() (words []string) {
	for _, word := range slices.Sorted(maps.Keys(capabilityTable)) {
		words = append(words, string(word))
	}
	return words
}

// Capabilities says what this deployment answers, and how.
type Capabilities struct {
	core.Traits
	TextSearch           string   `json:"text_search" doc:"What q matches: words."`
	UnicodeCaseFolding   bool     `json:"unicode_case_folding"`
	Discovery            bool     `json:"discovery"`
	DiscoveryLabelValues bool     `json:"discovery_label_values"`
	DeltaPolling         bool     `json:"delta_polling"`
	PerSignalRetention   bool     `json:"per_signal_retention"`
	IdempotentSchemaInit bool     `json:"idempotent_schema_init"`
	Maintenance          bool     `json:"maintenance" doc:"The server backs up, checks and re-redacts its store."`
	ThemeAnalysis        bool     `json:"theme_analysis"`
	Redaction            bool     `json:"redaction"`
	Scoring              bool     `json:"scoring"`
	CustomFacets         bool     `json:"custom_facets"`
	Plugins              []Plugin `json:"plugins"`
	PurgeWithinSeconds   float64  `json:"purge_within_seconds" doc:"A purge starts at most this long after a delete."`
	RetentionDays        int      `json:"retention_days" doc:"How long this project's data is kept after it arrived. Zero is for ever."`
	DefaultProject       string   `json:"default_project" doc:"The project of this caller's requests that name none."`
}

// Plugin describes a loaded plugin.
type Plugin struct {
	Name      string       `json:"name"`
	Version   string       `json:"version"`
	SHA256    string       `json:"sha256"`
	Abilities []Capability `json:"abilities"`
	Rules     []string     `json:"rules"`
	Scorers   []string     `json:"scorers"`
	Facets    []string     `json:"facets"`
}

func (s *Server) capabilities() *Capabilities {
	traits, plugins := s.Store.Traits(), s.loadedPlugins()
	able := func(ability Capability) bool {
		return slices.ContainsFunc(plugins, func(p Plugin) bool { return slices.Contains(p.Abilities, ability) })
	}
	return &Capabilities{
		Traits: traits, TextSearch: "words", UnicodeCaseFolding: true, IdempotentSchemaInit: true, Maintenance: s.Maintainer != nil,
		Discovery: true, DiscoveryLabelValues: true, DeltaPolling: true,
		Redaction: able(CapRedaction), Scoring: able(CapScoring), CustomFacets: able(CapCustomFacets), Plugins: plugins,
	}
}

// require refuses with a named 501 unless the deployment has the capability, or none is asked for.
func (s *Server) require(word Capability) error {
	if word == "" || capabilityTable[word].granted(s.capabilities()) {
		return nil
	}
	return notImplemented(word, fmt.Sprintf("this deployment, which stores signals in %s, does not support %s: %s",
		s.Store.Traits().Backend, word, capabilityTable[word].lack))
}

// notImplemented makes the named 501. reason is a sentence without its full stop.
func notImplemented(word Capability, reason string) *Problem {
	problem := Refusal(http.StatusNotImplemented, CodeNotImplemented, "%s. GET /v1/api/capabilities lists what it does support.", reason)
	problem.Capability = word
	return problem
}

func (s *Server) capabilityRoutes() []Route {
	return []Route{{
		Method: http.MethodGet, Path: "/v1/api/capabilities", ID: "getCapabilities", Scope: ScopeRead,
		Summary: "What this deployment can do",
		Doc:     "A request that needs a key which is false here answers 501, with that key in `capability`.",
		Params:  []Parameter{paramProject},
		Handler: Replies(func(c *Call) (*Capabilities, error) {
			capabilities := s.capabilities()
			capabilities.DefaultProject = c.Project
			capabilities.PurgeWithinSeconds = s.Keeper.PurgeDelay.Seconds()
			capabilities.RetentionDays = s.Keeper.Retention.DaysFor(c.Project)
			return capabilities, nil
		}),
	}, {
		Method: http.MethodGet, Path: "/v1/api/themes", ID: "listThemes", Scope: ScopeRead, Needs: CapThemeAnalysis,
		Summary: "Runs clustered by theme",
		Doc:     "No deployment has this capability. The route exists so that a client which asks is told so by name.",
		Handler: Raw(func(*Call) error { return s.require(CapThemeAnalysis) }),
	}}
}
