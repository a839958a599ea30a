package api

import (
	"errors"
	"net/http"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/alerts"
	"github.com/mcpd/mcpd/core/limits"
)

var (
	paramViewName = route.Text("name", "The view's name.")
	paramCounts   = route.Flag("counts", "Adds `run_count` to each view.")
)

func (s *Server) viewRoutes() []route.Route {
	const path = "/v1/api/views/{name}"
	named := []route.Parameter{paramViewName, route.ParamProject}
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/views", ID: "listViews", Scope: route.ScopeRead,
		Summary: "The project's saved views, with their alerts' states",
		Doc:     "They come without `history`. Any route that takes run filters takes `view=NAME`.",
		Params:  []route.Parameter{route.ParamProject, paramCounts},
		Handler: route.Replies(s.listViews),
	}, {
		Method: http.MethodGet, Path: path, ID: "getView", Scope: route.ScopeRead,
		Summary: "One view, with its alert's state and history", Params: named,
		Handler: route.Replies(func(c *route.Call) (core.View, error) {
			view, err := alerts.Read(c, s.Store, c.Project, paramViewName.Of(c))
			return view, explainMissingView(c, err)
		}),
	}, {
		Method: http.MethodPut, Path: path, ID: "saveView", Scope: route.ScopeWrite,
		Summary: "Save a filter as a view, with or without an alert",
		Doc:     "It replaces the view of that name, and keeps its history. An `alert` needs the capability `alerts`.",
		Params:  named, Mandatory: []string{"filter"},
		Handler: route.Accepts(s.saveView),
	}, {
		Method: http.MethodDelete, Path: path, ID: "deleteView", Scope: route.ScopeWrite,
		Summary: "Delete a view, with its alert and any message that it has yet to deliver", Params: named,
		Handler: route.Replies(func(c *route.Call) (types.ViewDeletion, error) {
			name := paramViewName.Of(c)
			return types.ViewDeletion{Name: name}, explainMissingView(c,
				core.DeleteDocument(c, s.Store, core.ViewKey(c.Project, name)))
		}),
	}}
}

func explainMissingView(c *route.Call, err error) error {
	if !errors.Is(err, core.ErrNotFound) {
		return err
	}
	return core.Errorf(core.ErrNotFound, "the project %s has no view %s", route.Quote(c.Project),
		route.Quote(paramViewName.Of(c)))
}

func (s *Server) listViews(c *route.Call) (list types.ViewList, err error) {
	views, err := alerts.List(c, s.Store, c.Project)
	if err != nil {
		return list, err
	}
	for _, view := range views {
		view.History = nil
		listed := types.ListedView{View: view}
		if paramCounts.Of(c) {
			if err := s.count(c, &listed); err != nil {
				return list, err
			}
		}
		list.Views = append(list.Views, listed)
	}
	return list, nil
}

// count lets a view whose filter no longer applies say so, without hiding the others.
func (s *Server) count(c *route.Call, view *types.ListedView) error {
	filter, err := s.RunFilter(c, c.Project, view.Filter, c.Now())
	if err != nil {
		view.Problem = route.ProblemOf(err).Message
		return c.Err()
	}
	count, err := core.CountRuns(c, s.Store, filter)
	view.RunCount = &count
	return err
}

func (s *Server) saveView(c *route.Call, body *types.SaveViewRequest) (core.View, error) {
	view := core.View{Name: paramViewName.Of(c), Alert: body.Alert}
	if err := s.checkName(c, paramViewName.Name, view.Name); err != nil {
		return view, err
	}
	if view.Alert != nil {
		if err := s.checkAlert(view.Alert); err != nil {
			return view, err
		}
	}
	if len(body.Filter) > limits.ViewFilterBytes {
		return view, core.FieldErrorf("filter", "a view's filter is at most %d bytes", limits.ViewFilterBytes)
	}
	filter, subjects, err := s.filters.Saved(c, body.Filter)
	if err != nil {
		return view, err
	}
	view.Filter = filter
	return s.Alerts.Save(c, c.Project, view, subjects)
}
