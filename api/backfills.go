package api

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
)

// BackfillRequest says which runs a plugin is to be applied to.
type BackfillRequest struct {
	Project string   `json:"project,omitzero" doc:"Without it or the X-Mcpd-Project header: every project that the key reaches."`
	From    string   `json:"from,omitzero" doc:"The earliest start, as RFC 3339 or like -7d. Without it: all runs."`
	Scorers []string `json:"scorers,omitempty" doc:"Without any: the plugin's scorers that are live or need no config."`
}

var paramPluginName = Text("name", "The plugin's name, which is its file's without `.wasm`.")

func (s *Server) backfillRoutes() []Route {
	return []Route{{
		Method: http.MethodPost, Path: "/v1/api/backfills/{name}", ID: "startBackfill", Scope: ScopeWrite, LatestPlugins: true,
		Summary: "Apply a plugin's scorers and facets to stored runs",
		Doc:     "The work goes on in the background, newest runs first, and resumes after a restart. It takes the place of the plugin's previous backfill.",
		Params:  []Parameter{paramPluginName},
		Handler: Accepts(s.startBackfill),
	}, {
		Method: http.MethodGet, Path: "/v1/api/backfills/{name}", ID: "getBackfill", Scope: ScopeWrite,
		Summary: "The progress of a plugin's latest backfill",
		Params:  []Parameter{paramPluginName},
		Handler: Replies(s.getBackfill),
	}}
}

// backfillOf returns the named plugin, and its latest backfill if it has had one.
func (s *Server) backfillOf(c *Call) (enrich.Plugin, *enrich.Backfill, error) {
	name := paramPluginName.Of(c)
	if _, err := s.pluginNamed(name); err != nil {
		return nil, nil, err
	}
	plugin := s.Enrich.Plugin(name)
	if plugin == nil {
		return nil, nil, core.FieldErrorf("name", "%s neither scores nor gives facets, so it has nothing to backfill", name)
	}
	latest, err := s.Enrich.Backfill(c, name)
	return plugin, latest, err
}

func (c Caller) reachesAll(projects []string) bool {
	return !slices.ContainsFunc(projects, func(project string) bool { return !c.Reaches(project) })
}

func (s *Server) getBackfill(c *Call) (*enrich.Backfill, error) {
	_, latest, err := s.backfillOf(c)
	if err == nil && (latest == nil || !c.Caller.reachesAll(latest.Projects)) {
		return nil, core.Errorf(core.ErrNotFound, "%s has no backfill within this key's reach", paramPluginName.Of(c))
	}
	return latest, err
}

func (s *Server) startBackfill(c *Call, body *BackfillRequest) (*enrich.Backfill, error) {
	plugin, latest, err := s.backfillOf(c)
	if err != nil {
		return nil, err
	}
	for _, status := range s.Plugins.Statuses() {
		if status.Name == paramPluginName.Of(c) && status.Problem != "" {
			return nil, core.FieldErrorf("name", "a backfill would apply an earlier version of %s than its file: %s", status.Name, status.Problem)
		}
	}
	if latest != nil && latest.FinishedAt == 0 && !c.Caller.reachesAll(latest.Projects) {
		return nil, core.Errorf(core.ErrUnavailable, "%s is being backfilled in a project beyond this key's reach: try again when that is done", latest.Plugin)
	}
	from, err := c.momentInBody("from", body.From)
	if err != nil {
		return nil, err
	}
	projects, err := s.projectsToBackfill(c, body.Project)
	if err != nil {
		return nil, err
	}
	return s.Enrich.StartBackfill(c, plugin, projects, from, body.Scorers)
}

func (s *Server) projectsToBackfill(c *Call, named string) ([]string, error) {
	if cmp.Or(named, c.Request.Header.Get(ProjectHeader)) != "" {
		project, err := c.ProjectFor(named)
		return []string{project}, err
	}
	projects, err := s.Store.Projects(c)
	return slices.DeleteFunc(projects, func(project string) bool { return !c.Caller.Reaches(project) }), err
}
