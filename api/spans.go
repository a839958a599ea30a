package api

import (
	"net/http"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/words"
)

// ListedSpan is a step in a list.
type ListedSpan struct {
	core.Span
	Match *match.Match `json:"match,omitzero"`
}

// SpanList is a page of steps.
type SpanList struct {
	Spans    []ListedSpan `json:"spans"`
	Page     Page         `json:"page"`
	NoMatch  *match.Miss  `json:"no_match,omitzero"`
	Warnings []string     `json:"warnings,omitempty"`
}

var (
	paramSpanSort = Choice("sort", "What to order by. Rows without the value come last in both orders.",
		core.SortTime, core.SortDuration, core.SortCost).Default(string(core.SortTime))
	paramPayloads = Flag("payloads", "`false` sends steps as an outline does, without what was said in them.").Cosmetic()
)

// belongsToRuns explains every filter and sort that only the run list has.
func belongsToRuns() map[string]string {
	const reason = "it belongs to a run, not to a step. GET /v1/api/traces takes it"
	reasons := map[string]string{}
	for _, filter := range runFilters {
		reasons[filter.declared().name] = reason
	}
	for _, sort := range paramRunSort.schema.Enum {
		reasons["sort="+sort] = reason
	}
	return reasons
}

func (s *Server) spanRoutes() []Route {
	return []Route{{
		Method: http.MethodGet, Path: "/v1/api/spans", ID: "listSpans", Scope: ScopeRead, Audit: "search_steps",
		Summary:   "Find steps, across runs",
		Params:    inProject(spanFilters, paramSpanSort, paramOrder, paramLimit, paramCursor, paramIncludeMatch, paramPayloads),
		Elsewhere: belongsToRuns(),
		Handler:   Replies(s.listSpans),
	}}
}

func (s *Server) listSpans(c *Call) (list SpanList, err error) {
	var filter core.SpanFilter
	spans, page, err := paged(c, paramSpanSort.Of(c), paramOrder.Of(c), func(page core.Page) (_ []core.Span, err error) {
		if filter, err = c.spanFilter(); err != nil {
			return nil, err
		}
		return s.Store.Spans(c, filter, page, c.spanDetail(filter.Query))
	})
	if err != nil {
		return list, err
	}
	if len(spans) == 0 && c.explains(filter.Query) {
		list.NoMatch, err = match.Explain(filter.Query, s.probeSpans(c, filter))
	}
	list.Spans, list.Page, list.Warnings = c.listedSpans(spans, filter.Query), page, c.warnings
	return list, err
}

func (c *Call) wantsPayloads() bool {
	wanted, given := paramPayloads.Lookup(c)
	return wanted || !given
}

// spanDetail is how much of each span listedSpans needs.
func (c *Call) spanDetail(query *words.Query) core.Detail {
	if c.wantsPayloads() || c.finder(query) != nil {
		return core.Whole
	}
	return core.Outline
}

func (c *Call) listedSpans(spans []core.Span, query *words.Query) []ListedSpan {
	rows, finder := make([]ListedSpan, len(spans)), c.finder(query)
	for i := range spans {
		if rows[i].Span = spans[i]; finder != nil {
			rows[i].Match, _ = finder.First(spans[i : i+1])
		}
		if !c.wantsPayloads() {
			rows[i].Strip()
		}
	}
	if c.spanDetail(query) == core.Whole {
		c.touchedRows(len(rows))
	}
	return rows
}

func (s *Server) probeSpans(c *Call, asked core.SpanFilter) match.Probe {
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
