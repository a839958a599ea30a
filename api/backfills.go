package api

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
)

var paramPluginName = route.Text("name", "The plugin's name, which is its file's without `.wasm`.")

func (s *Server) backfillRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodPost, Path: "/v1/api/backfills/{name}", ID: "startBackfill", Scope: route.ScopeWrite, LatestPlugins: true,
		Summary: "Apply a plugin's scorers and facets to stored runs",
		Doc:     "The work goes on in the background, newest runs first, and resumes after a restart. It takes the place of the plugin's previous backfill.",
		Params:  []route.Parameter{paramPluginName},
		Handler: route.Accepts(s.startBackfill),
	}, {
		Method: http.MethodGet, Path: "/v1/api/backfills/{name}", ID: "getBackfill", Scope: route.ScopeWrite,
		Summary: "The progress of a plugin's latest backfill",
		Params:  []route.Parameter{paramPluginName},
		Handler: route.Replies(s.getBackfill),
	}}
}

// backfillOf returns the named plugin, and its latest backfill if it has had one.
func (s *Server) backfillOf(c *route.Call) (enrich.Plugin, *enrich.Backfill, error) {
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

func (s *Server) getBackfill(c *route.Call) (*enrich.Backfill, error) {
	_, latest, err := s.backfillOf(c)
	if err == nil && (latest == nil || !c.Caller.ReachesAll(latest.Projects)) {
		return nil, core.Errorf(core.ErrNotFound, "%s has no backfill within this key's reach", paramPluginName.Of(c))
	}
	return latest, err
}

func (s *Server) startBackfill(c *route.Call, body *types.BackfillRequest) (*enrich.Backfill, error) {
	plugin, latest, err := s.backfillOf(c)
	if err != nil {
		return nil, err
	}
	for _, status := range s.Plugins.Statuses() {
		if status.Name == paramPluginName.Of(c) && status.Problem != "" {
			return nil, core.FieldErrorf("name", "a backfill would apply an earlier version of %s than its file: %s", status.Name, status.Problem)
		}
	}
	if latest != nil && latest.FinishedAt == 0 && !c.Caller.ReachesAll(latest.Projects) {
		return nil, core.Errorf(core.ErrUnavailable, "%s is being backfilled in a project beyond this key's reach: try again when that is done", latest.Plugin)
	}
	from, err := c.MomentInBody("from", body.From)
	if err != nil {
		return nil, err
	}
	projects, err := s.projectsToBackfill(c, body.Project)
	if err != nil {
		return nil, err
	}
	return s.Enrich.StartBackfill(c, plugin, projects, from, body.Scorers)
}

func (s *Server) projectsToBackfill(c *route.Call, Named string) ([]string, error) {
	if cmp.Or(Named, c.Request.Header.Get(types.ProjectHeader)) != "" {
		project, err := c.ProjectFor(Named)
		return []string{project}, err
	}
	projects, err := s.Store.Projects(c)
	return slices.DeleteFunc(projects, func(project string) bool { return !c.Caller.Reaches(project) }), err
}
