package api

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
)

// paramBackfilled is not called name, which is one of the run filters.
var paramBackfilled = route.Text("plugin", paramPluginName.Doc)

func (s *Server) backfillRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodPost, Path: "/v1/api/backfills/{plugin}", ID: "startBackfill", Scope: route.ScopeWrite,
		LatestPlugins: true, OwnProject: true,
		Summary: "Apply a plugin's scorers and facets to stored runs",
		Doc: "The filters narrow the runs. The work goes on in the background, newest runs first, and resumes after a " +
			"restart. It takes the place of the plugin's previous backfill. If the plugin asks a model, `dry_run` " +
			"says what that would cost, and `confirm` accepts it.",
		Params:  route.InProject(filters.RunParams, paramBackfilled),
		Handler: route.Accepts(s.startBackfill),
	}, {
		Method: http.MethodGet, Path: "/v1/api/backfills/{plugin}", ID: "getBackfill", Scope: route.ScopeWrite,
		Summary: "The progress of a plugin's latest backfill",
		Params:  []route.Parameter{paramBackfilled},
		Handler: route.Replies(s.getBackfill),
	}, {
		Method: http.MethodDelete, Path: "/v1/api/backfills/{plugin}", ID: "stopBackfill", Scope: route.ScopeWrite,
		Summary: "End a plugin's backfill",
		Doc:     "The scores and facets that it has given stay.",
		Params:  []route.Parameter{paramBackfilled},
		Handler: route.Replies(s.stopBackfill),
	}}
}

// backfillOf returns the named plugin, and its latest backfill if it has had one.
func (s *Server) backfillOf(c *route.Call) (enrich.Plugin, *enrich.Backfill, error) {
	name := paramBackfilled.Of(c)
	if _, err := s.pluginNamed(name); err != nil {
		return nil, nil, err
	}
	plugin := s.Enrich.Plugin(name)
	if plugin == nil {
		return nil, nil, core.FieldErrorf("plugin",
			"%s neither scores nor gives facets, so it has nothing to backfill", name)
	}
	latest, err := s.Enrich.Backfill(c, name)
	return plugin, latest, err
}

func (s *Server) getBackfill(c *route.Call) (*enrich.Backfill, error) {
	_, latest, err := s.backfillOf(c)
	if err == nil && (latest == nil || !c.Caller.ReachesAll(latest.Projects)) {
		return nil, core.Errorf(core.ErrNotFound, "%s has no backfill within this key's reach", paramBackfilled.Of(c))
	}
	return latest, err
}

func (s *Server) stopBackfill(c *route.Call) (*enrich.Backfill, error) {
	latest, err := s.getBackfill(c)
	if err != nil {
		return nil, err
	}
	return s.Enrich.StopBackfill(c, latest.Plugin)
}

func (s *Server) startBackfill(c *route.Call, body *types.BackfillRequest) (*enrich.Backfill, error) {
	projects, err := s.projectsToBackfill(c, cmp.Or(body.Project, route.ParamProject.Of(c)))
	if err != nil {
		return nil, err
	}
	plugin, latest, err := s.backfillOf(c)
	if err != nil {
		return nil, err
	}
	for _, status := range s.Plugins.Statuses() {
		if status.Name == paramBackfilled.Of(c) && status.Problem != "" {
			return nil, core.FieldErrorf("plugin", "a backfill would apply an earlier version of %s than its file: %s",
				status.Name, status.Problem)
		}
	}
	if latest != nil && latest.FinishedAt == 0 && !c.Caller.ReachesAll(latest.Projects) {
		return nil, core.Errorf(core.ErrUnavailable,
			"%s is being backfilled in a project beyond this key's reach: try again when that is done", latest.Plugin)
	}
	plan, err := s.planBackfill(c, plugin, projects, body)
	switch {
	case err != nil:
		return nil, err
	case body.DryRun:
		return &plan.Backfill, nil
	case core.OrZero(plan.Estimate).Calls > 0 && !body.Confirm:
		return nil, core.FieldErrorf("confirm",
			`this backfill would make %s: send "confirm": true to start it`, plan.Estimate)
	}
	return s.Enrich.StartBackfill(c, plan)
}

func (s *Server) planBackfill(
	c *route.Call, plugin enrich.Plugin, projects []string, body *types.BackfillRequest,
) (_ *enrich.Plan, err error) {
	request := enrich.BackfillRequest{Projects: projects, Scorers: body.Scorers}
	request.Filter, err = s.filters.Storable(c, filters.RunParams)
	if err != nil {
		return nil, err
	}
	if p := s.pluginSet().Named(plugin.Offer().Name); p != nil && p.AsksModel() {
		if err := s.requireModel(p); err != nil {
			return nil, err
		}
	}
	if request.From, err = c.MomentInBody("from", body.From); err != nil {
		return nil, err
	}
	return s.Enrich.PlanBackfill(c, plugin, request)
}

func (s *Server) projectsToBackfill(c *route.Call, named string) ([]string, error) {
	if cmp.Or(named, c.Request.Header.Get(types.ProjectHeader)) != "" {
		project, err := c.ProjectFor(named)
		return []string{project}, err
	}
	projects, err := s.Store.Projects(c)
	return slices.DeleteFunc(projects, func(project string) bool { return !c.Caller.Reaches(project) }), err
}
