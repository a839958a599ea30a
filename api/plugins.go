package api

import (
	"context"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/plugins"
)

func (s *Server) pluginRoutes() []route.Route {
	return append([]route.Route{{
		Method: http.MethodGet, Path: "/v1/api/plugins", ID: "listPlugins", Scope: route.ScopeRead, LatestPlugins: true,
		Summary: "Each plugin's state and figures",
		Doc: "Files that failed to load are listed too, with the reason. " +
			"The figures are for all projects. `backlog` and `model` hold for all servers, and the rest for this one.",
		Params:  []route.Parameter{route.ParamProject},
		Handler: route.Replies(s.listPlugins),
	}}, s.dryRunRoutes()...)
}

// pluginSet returns the plugins in force.
func (s *Server) pluginSet() *plugins.Set {
	if s.Plugins == nil {
		return &plugins.Set{}
	}
	return s.Plugins.Snapshot()
}

func (s *Server) loadedPlugins() (loaded []types.Plugin) {
	for _, p := range s.pluginSet().Plugins {
		loaded = append(loaded, describePlugin(p))
	}
	return loaded
}

func describePlugin(p *plugins.Plugin) types.Plugin {
	described := types.Plugin{Name: p.Name, Version: p.Version, SHA256: p.SHA256}
	for _, ability := range p.Abilities {
		described.Abilities = append(described.Abilities, types.Capability(ability))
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

func (s *Server) listPlugins(c *route.Call) (list types.PluginList, err error) {
	if s.Plugins == nil {
		return list, nil
	}
	list.ConfigProblem = s.Reload(c)
	for _, found := range s.Plugins.Statuses() {
		status := types.PluginStatus{
			Plugin: types.Plugin{Name: found.Name}, State: types.PluginFailed, Problem: found.Problem,
		}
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

func (s *Server) describeServing(c *route.Call, p *plugins.Plugin, status *types.PluginStatus) (err error) {
	status.Plugin = describePlugin(p)
	status.Description = p.Description
	status.Bundled = p.Bundled
	status.State = types.PluginServing
	if status.Problem != "" {
		status.State = types.PluginStale
	}
	stats := p.Stats()
	status.Calls = stats.Calls
	status.TimeMS = inMilliseconds(stats.Time)
	status.Hits = stats.Hits
	if stats.Failures > 0 {
		status.Failures = stats.Failures
		status.LastFailure = stats.LastFailure
		status.LastFailureAt = core.TimeOf(stats.LastFailureAt)
	}
	status.Activity = s.Enrich.Activity(p.Name)
	if p.AsksModel() {
		if status.Model, err = s.modelUse(c, p); err != nil {
			return err
		}
	}
	if enricher := s.Enrich.Plugin(p.Name); enricher != nil {
		backlog, err := s.Enrich.Backlog(c, enricher)
		status.Backlog = &backlog
		return err
	}
	return nil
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
	return nil, core.Errorf(core.ErrNotFound, "there is no plugin %s.%s GET /v1/api/plugins lists them.",
		route.Quote(name), route.Suggest(name, loaded))
}

// knowsFacet refuses a label key, such as facet.topic, that no loaded plugin gives.
func (s *Server) knowsFacet(field, key string) error {
	var known []string
	for _, plugin := range s.loadedPlugins() {
		for _, name := range plugin.Facets {
			known = append(known, core.FacetPrefix+name)
		}
	}
	if slices.Contains(known, key) {
		return nil
	}
	slices.Sort(known)
	return core.FieldErrorf(field, "no loaded plugin gives %s.%s The known ones are: %s.",
		route.Quote(key), route.Suggest(key, known), strings.Join(known, ", "))
}

func (s *Server) checkFacet(_ *route.Call, key string) error { return s.knowsFacet(key, key) }

func (s *Server) awaitPlugins(ctx context.Context) error {
	if s.Plugins == nil {
		return nil
	}
	s.Reload(ctx)
	return s.Plugins.CatchUp(ctx)
}
