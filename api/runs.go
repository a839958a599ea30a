package api

import (
	"errors"
	"net/http"
	"strings"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/words"
)

var (
	paramIncludeMatch = route.List(route.Choice("include", "`match` adds to each row where the words of `q` were first said, or `no_match` to an empty list.",
		"match")).Cosmetic()
	paramPreview = route.Flag("preview", "Adds `input_preview` and `output_preview` to each run.").Cosmetic()
)

func (s *Server) runRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/traces", ID: "listTraces", Scope: route.ScopeRead, Audit: "search_runs",
		Summary: "Find runs",
		Params:  route.InProject(filters.RunParams, filters.ParamRunSort, route.ParamOrder, route.ParamLimit, route.ParamCursor, paramIncludeMatch, paramPreview),
		Elsewhere: map[string]string{
			"trace_id": "open that run with GET /v1/api/traces/{trace_id}",
			"offset":   "lists are paged by key, so send page.next_cursor as cursor",
		},
		Handler: route.Replies(s.listRuns),
	}}
}

func (s *Server) listRuns(c *route.Call) (list types.TraceList, err error) {
	var filter core.RunFilter
	runs, page, err := route.Paged(c, filters.ParamRunSort.Of(c), route.ParamOrder.Of(c), func(page core.Page) (_ []core.Run, err error) {
		if filter, err = s.filters.Runs(c); err != nil {
			return nil, err
		}
		return s.Store.Runs(c, filter, page)
	})
	if err != nil {
		return list, err
	}
	if list.Traces, err = s.traces(c, runs, filter.Query); err != nil {
		return list, err
	}
	if len(runs) == 0 && explains(c, filter.Query) {
		list.NoMatch, err = match.Explain(filter.Query, s.probeRuns(c, filter))
	}
	list.Page, list.Warnings = page, c.Warnings()
	return list, err
}

// finder is nil unless the call has words and asks where they are.
func (s *Server) finder(c *route.Call, query *words.Query) *match.Finder {
	if query == nil || len(paramIncludeMatch.Of(c)) == 0 {
		return nil
	}
	return match.NewFinder(query, s.Store.Traits().IndexLimit)
}

// explains reports whether an empty list should say why it is empty.
func explains(c *route.Call, query *words.Query) bool {
	return query != nil && len(paramIncludeMatch.Of(c)) > 0 && route.ParamCursor.Of(c) == ""
}

// traces makes list rows, and opens their runs if the call asks for what was said in them.
func (s *Server) traces(c *route.Call, runs []core.Run, query *words.Query) ([]types.Trace, error) {
	rows, finder, preview := make([]types.Trace, len(runs)), s.finder(c, query), paramPreview.Of(c)
	for i := range runs {
		row := &rows[i]
		if row.Run = runs[i]; finder == nil && !preview {
			continue
		}
		run, spans, err := s.Store.Run(c, c.Project, row.TraceID, core.Whole)
		if errors.Is(err, core.ErrNotFound) {
			continue // deleted since it was listed
		} else if err != nil {
			return nil, err
		}
		if finder != nil {
			row.Match, _ = finder.First(spans)
		}
		if preview {
			row.InputPreview, row.OutputPreview = opening(conversation.Question(&run, spans)), opening(conversation.Answer(&run, spans))
		}
	}
	if finder != nil || preview {
		c.TouchedRows(len(rows))
	}
	return rows, nil
}

const previewBytes = 240

func opening(text string) string {
	text = strings.TrimSpace(text)
	start := core.Cut(text, previewBytes)
	line := strings.Join(strings.Fields(start), " ")
	if len(start) < len(text) {
		line += "…"
	}
	return line
}

var oneRow = core.Page{Sort: core.SortTime, Limit: 1}

func (s *Server) probeRuns(c *route.Call, asked core.RunFilter) match.Probe {
	return func(query *words.Query, reach match.Reach) (bool, error) {
		filter := asked
		switch reach {
		case match.AnyTime:
			filter.Window = core.Window{}
		case match.WholeProject:
			filter = core.RunFilter{Project: asked.Project}
		}
		filter.Query = query
		runs, err := s.Store.Runs(c, filter, oneRow)
		return len(runs) > 0, err
	}
}
