package api

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/models"
)

// requireModel refuses with a 501 that names the plugin unless a model is granted to it.
func (s *Server) requireModel(p *plugins.Plugin) error {
	lack := s.require(types.CapModelCalls)
	if lack == nil {
		_, err := s.Plugins.Grants().Model(p)
		if err == nil {
			return nil
		}
		lack = notImplemented(types.CapModelCalls, err.Error())
	}
	problem := route.ProblemOf(lack)
	problem.Plugin = p.Name
	return problem
}

// modelUse describes a plugin that asks a model.
func (s *Server) modelUse(ctx context.Context, p *plugins.Plugin) (*types.ModelUse, error) {
	model, lack := s.Plugins.Models().For(p.Name, p.Model)
	if lack != nil {
		return &types.ModelUse{Name: p.Model, Waiting: lack.Error()}, nil //nolint:nilerr // the lack is its state
	}
	status, err := model.Status(ctx, p.Name)
	use := &types.ModelUse{
		Name: model.Name, Model: status.Model, CallsPerDay: status.CallsPerDay, DollarsPerDay: status.DollarsPerDay,
		Waiting: status.Waiting, LastError: status.LastError,
	}
	spend := func(usage models.Usage) types.ModelSpend {
		spent := types.ModelSpend{Calls: usage.Calls, InputTokens: usage.InputTokens, OutputTokens: usage.OutputTokens}
		if status.DollarsPerDay != nil || usage.Nanodollars > 0 {
			spent.Dollars = new(usage.Dollars())
		}
		return spent
	}
	use.Today, use.Total, use.AllToday = spend(status.Today), spend(status.Total), spend(status.AllToday)
	if status.LastError != "" {
		use.LastErrorAt = core.TimeOf(status.LastErrorAt)
	}
	return use, err
}

// PluginFilter is RunFilter for the filter of a scorer or a facet, which may also name its project.
func (s *Server) PluginFilter(ctx context.Context, project, query string, now core.Time) (core.RunFilter, error) {
	c, err := s.router.ParseQuery(ctx, route.InProject(filters.RunParams), project, query, now)
	if err != nil {
		return core.RunFilter{}, err
	}
	if named := route.ParamProject.Of(c); named != "" {
		c.Project = named
	}
	return s.filters.Runs(c)
}

// CheckFilters says which filter of some plugins cannot be read. They need not be in force yet, so
// their own facets count as known. So does any view, since each project has its own.
func (s *Server) CheckFilters(ctx context.Context, loaded []*plugins.Plugin) error {
	known := []string{"view"}
	for _, p := range loaded {
		for _, facet := range p.Facets {
			known = append(known, core.FacetPrefix+facet.Name)
		}
	}
	for _, p := range loaded {
		for _, filter := range p.Enricher(nil).Offer().Filters() {
			rest := slices.DeleteFunc(strings.Split(filter, "&"), func(pair string) bool {
				name, _, _ := strings.Cut(pair, "=")
				return slices.Contains(known, name)
			})
			if _, err := s.PluginFilter(ctx, s.Project, strings.Join(rest, "&"), core.Now()); err != nil {
				return fmt.Errorf("a filter of the plugin %s cannot be read: %w", p.Name, err)
			}
		}
	}
	return nil
}
