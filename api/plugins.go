package api

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/plugins"
)

// PluginState says whether a plugin is what its file holds.
type PluginState string

// Plugin states.
const (
	PluginServing PluginState = "serving"
	// PluginStale is an earlier version that serves on, because the file is broken or gone.
	PluginStale  PluginState = "stale"
	PluginFailed PluginState = "failed"
)

// Values implements core.Enum.
func (PluginState) Values() []string { return []string{"serving", "stale", "failed"} }

// PluginStatus is a plugin, or a file that ought to be one, with its figures since it was loaded.
type PluginStatus struct {
	Plugin
	Description string      `json:"description,omitzero"`
	Bundled     bool        `json:"bundled"`
	File        string      `json:"file,omitzero" doc:"Its name in the plugins folder."`
	State       PluginState `json:"state"`
	Problem     string      `json:"problem,omitzero" doc:"Why the state is stale or failed."`

	Calls         int64            `json:"calls"`
	TimeMS        float64          `json:"time_ms" doc:"The time that those calls took."`
	Failures      int64            `json:"failures"`
	LastFailure   string           `json:"last_failure,omitzero"`
	LastFailureAt core.Time        `json:"last_failure_at,omitzero"`
	Hits          map[string]int64 `json:"hits" doc:"The stretches of text redacted, by rule."`
	Activity      *enrich.Activity `json:"activity,omitzero"`
	CappedFacets  []string         `json:"capped_facets,omitempty" doc:"Its facets that have met their cap in the project."`
}

// PluginList is the reply of GET /v1/api/plugins.
type PluginList struct {
	Plugins []PluginStatus `json:"plugins"`
}

func (s *Server) pluginRoutes() []Route {
	return append([]Route{{
		Method: http.MethodGet, Path: "/v1/api/plugins", ID: "listPlugins", Scope: ScopeRead, LatestPlugins: true,
		Summary: "Each plugin's state and figures",
		Doc:     "Files that failed to load are listed too, with the reason. The figures are this server's, for all projects.",
		Params:  []Parameter{paramProject},
		Handler: Replies(s.listPlugins),
	}}, s.dryRunRoutes()...)
}

// pluginSet returns the plugins in force.
func (s *Server) pluginSet() *plugins.Set {
	if s.Plugins == nil {
		return &plugins.Set{}
	}
	return s.Plugins.Snapshot()
}

func (s *Server) loadedPlugins() (loaded []Plugin) {
	for _, p := range s.pluginSet().Plugins {
		loaded = append(loaded, describePlugin(p))
	}
	return loaded
}

func describePlugin(p *plugins.Plugin) Plugin {
	described := Plugin{Name: p.Name, Version: p.Version, SHA256: p.SHA256}
	for _, ability := range p.Abilities {
		described.Abilities = append(described.Abilities, Capability(ability))
	}
	for _, rule := range p.Rules {
		if !slices.Contains(described.Rules, rule.Name) {
			described.Rules = append(described.Rules, rule.Name)
		}
	}
	for _, scorer := range p.Scorers {
		described.Scorers = append(described.Scorers, scorer.ID)
	}
	for _, facet := range p.Facets {
		described.Facets = append(described.Facets, facet.Name)
	}
	return described
}

func (s *Server) listPlugins(c *Call) (list PluginList, err error) {
	if s.Plugins == nil {
		return list, nil
	}
	for _, found := range s.Plugins.Statuses() {
		status := PluginStatus{Plugin: Plugin{Name: found.Name}, State: PluginFailed, Problem: found.Problem}
		if found.File != "" {
			status.File = filepath.Base(found.File)
		}
		if found.Plugin != nil {
			if err := s.describeServing(c, found.Plugin, &status); err != nil {
				return list, err
			}
		}
		list.Plugins = append(list.Plugins, status)
	}
	return list, nil
}

func (s *Server) describeServing(c *Call, p *plugins.Plugin, status *PluginStatus) error {
	status.Plugin, status.Description, status.Bundled, status.State = describePlugin(p), p.Description, p.Bundled, PluginServing
	if status.Problem != "" {
		status.State = PluginStale
	}
	stats := p.Stats()
	status.Calls, status.TimeMS, status.Hits = stats.Calls, inMilliseconds(stats.Time), stats.Hits
	if stats.Failures > 0 {
		status.Failures, status.LastFailure, status.LastFailureAt = stats.Failures, stats.LastFailure, core.TimeOf(stats.LastFailureAt)
	}
	status.Activity = s.Enrich.Activity(p.Name)
	for _, facet := range status.Facets {
		capped, err := s.Enrich.IsCapped(c, c.Project, facet)
		if err != nil {
			return err
		}
		if capped {
			status.CappedFacets = append(status.CappedFacets, facet)
		}
	}
	return nil
}

// warnIfCapped warns if a label key is that of a plugin's facet which has met its cap.
func (c *Call) warnIfCapped(key string) error {
	facet, ofPlugin := strings.CutPrefix(key, core.FacetPrefix)
	if !ofPlugin {
		return nil
	}
	capped, err := c.server.Enrich.IsCapped(c, c.Project, facet)
	if capped {
		c.warn(key + " has met its cap, so some runs have the value " + quote(enrich.OverCap) + " in place of their own")
	}
	return err
}

func inMilliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// pluginNamed finds a loaded plugin, and otherwise says why there is none.
func (s *Server) pluginNamed(name string) (*plugins.Plugin, error) {
	var loaded []string
	if s.Plugins != nil {
		for _, status := range s.Plugins.Statuses() {
			switch {
			case status.Name == name && status.Plugin == nil:
				return nil, core.Errorf(core.ErrNotFound, "the plugin %s is not loaded: %s", name, status.Problem)
			case status.Name == name:
				return status.Plugin, nil
			}
			loaded = append(loaded, status.Name)
		}
	}
	return nil, core.Errorf(core.ErrNotFound, "there is no plugin %s.%s GET /v1/api/plugins lists them.", quote(name), suggest(name, loaded))
}
