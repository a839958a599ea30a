package api

import (
	"net/http"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/words"
)

var (
	paramPayloads = route.Flag("payloads", "`false` sends steps as an outline does, without what was said in them.").Cosmetic()
)

// belongsToRuns explains every filter and sort that only the run list has.
func belongsToRuns() map[string]string {
	const reason = "it belongs to a run, not to a step. GET /v1/api/traces takes it"
	reasons := map[string]string{}
	for _, param := range filters.RunParams {
		reasons[param.Declared().Name] = reason
	}
	for _, sort := range filters.ParamRunSort.Schema.Enum {
		reasons["sort="+sort] = reason
	}
	return reasons
}

func (s *Server) spanRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/spans", ID: "listSpans", Scope: route.ScopeRead, Audit: "search_steps",
		Summary:   "Find steps, across runs",
		Params:    route.InProject(filters.SpanParams, filters.ParamSpanSort, route.ParamOrder, route.ParamLimit, route.ParamCursor, paramIncludeMatch, paramPayloads),
		Elsewhere: belongsToRuns(),
		Handler:   route.Replies(s.listSpans),
	}}
}

func (s *Server) listSpans(c *route.Call) (list types.SpanList, err error) {
	var filter core.SpanFilter
	spans, page, err := route.Paged(c, filters.ParamSpanSort.Of(c), route.ParamOrder.Of(c), func(page core.Page) (_ []core.Span, err error) {
		if filter, err = s.filters.Spans(c); err != nil {
			return nil, err
		}
		return s.Store.Spans(c, filter, page, s.spanDetail(c, filter.Query))
	})
	if err != nil {
		return list, err
	}
	if len(spans) == 0 && explains(c, filter.Query) {
		list.NoMatch, err = match.Explain(filter.Query, s.probeSpans(c, filter))
	}
	list.Spans, list.Page, list.Warnings = s.listedSpans(c, spans, filter.Query), page, c.Warnings()
	return list, err
}

func wantsPayloads(c *route.Call) bool {
	wanted, given := paramPayloads.Lookup(c)
	return wanted || !given
}

// spanDetail is how much of each span listedSpans needs.
func (s *Server) spanDetail(c *route.Call, query *words.Query) core.Detail {
	if wantsPayloads(c) || s.finder(c, query) != nil {
		return core.Whole
	}
	return core.Outline
}

func (s *Server) listedSpans(c *route.Call, spans []core.Span, query *words.Query) []types.ListedSpan {
	rows, finder := make([]types.ListedSpan, len(spans)), s.finder(c, query)
	for i := range spans {
		if rows[i].Span = spans[i]; finder != nil {
			rows[i].Match, _ = finder.First(spans[i : i+1])
		}
		if !wantsPayloads(c) {
			rows[i].Strip()
		}
	}
	if s.spanDetail(c, query) == core.Whole {
		c.TouchedRows(len(rows))
	}
	return rows
}

func (s *Server) probeSpans(c *route.Call, asked core.SpanFilter) match.Probe {
	return func(query *words.Query, reach match.Reach) (bool, error) {
		filter := asked
		switch reach {
		case match.AnyTime:
			filter.Window = core.Window{}
		case match.WholeProject:
			filter = core.SpanFilter{Project: asked.Project}
		}
		filter.Query = query
		spans, err := s.Store.Spans(c, filter, oneRow, core.Outline)
		return len(spans) > 0, err
	}
}
