package api

import (
	"net/http"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/dataset"
	"github.com/mcpd/mcpd/core/limits"
)

var (
	paramDataset = route.Text("dataset", "The dataset's name.")
	paramCaseID  = route.Text("case_id", "The case's id.")
)

func (s *Server) datasetRoutes() []route.Route {
	const path = "/v1/api/datasets/{dataset}"
	named := []route.Parameter{paramDataset, route.ParamProject}
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/datasets", ID: "listDatasets", Scope: route.ScopeRead,
		Summary: "The project's datasets", Params: []route.Parameter{route.ParamProject},
		Handler: route.Replies(func(c *route.Call) (types.DatasetList, error) {
			all, err := s.datasets.List(c, c.Project)
			return types.DatasetList{Datasets: all}, err
		}),
	}, {
		Method: http.MethodGet, Path: path + "/cases", ID: "listCases", Scope: route.ScopeRead, Audit: "read_cases",
		Summary: "A dataset's cases", Doc: "They come in a fixed order that means nothing.",
		Params:  route.InProject(nil, paramDataset, route.Limit(100, 1000, 1), route.ParamCursor),
		Handler: route.Replies(s.listCases),
	}, {
		Method: http.MethodPost, Path: path + "/cases", ID: "saveCases", Scope: route.ScopeWrite,
		Summary: "Add cases to a dataset, or edit them",
		Doc:     "A case replaces the one with its id. It is redacted like all else. The dataset is made if need be.",
		Params:  named, Mandatory: []string{"cases"},
		Handler: route.Accepts(s.saveCases),
	}, {
		Method: http.MethodPost, Path: path + "/runs", ID: "addRuns", Scope: route.ScopeWrite,
		Summary: "Make a case of each run that the filters select",
		Doc: "The case's id is the run's, its input the run's question, and `expected` the latest correction. " +
			"Adding a run again changes nothing.",
		Params:  route.InProject(filters.RunParams, paramDataset),
		Handler: route.Accepts(s.addRuns),
	}, {
		Method: http.MethodDelete, Path: path + "/cases/{case_id}", ID: "deleteCase", Scope: route.ScopeWrite,
		Summary: "Remove a case", Params: route.InProject(nil, paramDataset, paramCaseID),
		Handler: route.Replies(func(c *route.Call) (types.CaseDeletion, error) {
			return types.CaseDeletion{Deleted: 1}, s.datasets.RemoveCase(c, datasetOf(c), paramCaseID.Of(c))
		}),
	}, {
		Method: http.MethodDelete, Path: path, ID: "deleteDataset", Scope: route.ScopeWrite,
		Summary: "Remove a dataset with its cases", Doc: "Its experiments' runs stay.", Params: named,
		Handler: route.Replies(func(c *route.Call) (types.CaseDeletion, error) {
			removed, err := s.datasets.Remove(c, datasetOf(c))
			return types.CaseDeletion{Deleted: removed}, err
		}),
	}}
}

func datasetOf(c *route.Call) dataset.Ref {
	return dataset.Ref{Project: c.Project, Name: paramDataset.Of(c)}
}

func (s *Server) listCases(c *route.Call) (types.CaseList, error) {
	if err := s.datasets.Require(c, datasetOf(c)); err != nil {
		return types.CaseList{}, err
	}
	cases, page, err := route.Paged(c, "", route.Ascending, func(page core.Page) ([]dataset.Case, error) {
		return s.datasets.Cases(c, datasetOf(c), page)
	})
	c.TouchedRows(len(cases))
	return types.CaseList{Cases: cases, Page: page}, err
}

func (s *Server) saveCases(c *route.Call, body *types.SaveCasesRequest) (dataset.Saving, error) {
	if err := s.checkName(c, paramDataset.Name, paramDataset.Of(c)); err != nil {
		return dataset.Saving{}, err
	}
	if len(body.Cases) == 0 || len(body.Cases) > limits.CasesAtOnce {
		return dataset.Saving{}, core.FieldErrorf("cases", "one request has 1 to %d cases", limits.CasesAtOnce)
	}
	return s.datasets.Save(c, datasetOf(c), body.Cases)
}

func (s *Server) addRuns(c *route.Call, body *types.AddRunsRequest) (saving dataset.Saving, err error) {
	if err := s.checkName(c, paramDataset.Name, paramDataset.Of(c)); err != nil {
		return saving, err
	}
	filter, err := s.filters.Runs(c)
	if err != nil {
		return saving, err
	}
	// The run of a case only repeats that case.
	filter.Conditions = append(filter.Conditions, core.Without(core.MetaPrefix+core.CaseVersionKey))
	if len(body.TraceIDs) > 0 {
		filter.TraceIDs = body.TraceIDs
	}
	runs, err := core.CountRuns(c, s.Store, filter)
	if body.Limit > 0 {
		runs = min(runs, int64(body.Limit))
	}
	switch {
	case err != nil:
		return saving, err
	case runs == 0:
		return saving, core.Errorf(core.ErrNotFound, "no run matches, so there is nothing to add")
	case runs > limits.CasesAtOnce:
		return saving, core.Errorf(core.ErrTooLarge,
			"%d runs match, and at most %d are added at once: narrow the filters, or give a limit",
			runs, limits.CasesAtOnce)
	}
	return s.datasets.AddRuns(c, datasetOf(c), filter, int(runs))
}
