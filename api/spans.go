package api

import (
	"context"
	"net/http"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/search"
	"github.com/mcpd/mcpd/core/words"
)

var paramPayloads = route.Flag("payloads",
	"`false` sends steps as an outline does, without what was said in them.").Cosmetic()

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
		Summary: "Find steps, across runs",
		Params: route.InProject(filters.SpanParams,
			listParams(filters.ParamSpanSort, route.ParamLimit, paramPayloads)...),
		Elsewhere: belongsToRuns(),
		Handler:   route.Replies(s.listSpans),
	}}
}

func (s *Server) listSpans(c *route.Call) (list types.SpanList, err error) {
	spans := lister[types.ListedSpan, *types.ListedSpan]{
		server: s, call: c, of: core.SignalSpan, sort: filters.ParamSpanSort.Of(c),
		open: func(c *route.Call) (rowSource[types.ListedSpan], error) { return s.spanSource(c) },
	}
	list.Spans, list.Listing, err = spans.list()
	return list, err
}

type (
	spanCandidate = search.Candidate[types.ListedSpan]
	openedSpan    = search.Opened[types.ListedSpan]
)

// spanSource is a rowSource.
type spanSource struct {
	store  core.Store
	filter core.SpanFilter
	words  *words.Query
	// payloads says whether rows keep theirs, and detail how much of each is read.
	payloads bool
	detail   core.Detail
}

func (s *Server) spanSource(c *route.Call) (spanSource, error) {
	filter, err := s.filters.Spans(c)
	wanted, given := paramPayloads.Lookup(c)
	query := ownWords(c, &filter.Query)
	source := spanSource{store: s.Store, filter: filter, words: query, payloads: wanted || !given, detail: core.Outline}
	if source.payloads || asksLoosely(c) || query != nil && wantsMatch(c) {
		source.detail = core.Whole
	}
	return source, err
}

func (s spanSource) query() *words.Query { return s.words }
func (s spanSource) showsText() bool     { return s.payloads }

func listedSpan(span core.Span) types.ListedSpan { return types.ListedSpan{Span: span} }

func (s spanSource) List(ctx context.Context, query *words.Query, page core.Page) (_ []types.ListedSpan, err error) {
	if s.filter.Query, err = s.filter.Query.And(query); err != nil {
		return nil, core.FieldErrorf(filters.ParamSearch.Name, "%v", err)
	}
	spans, err := s.store.Spans(ctx, s.filter, page, s.detail)
	return listed(spans, listedSpan), err
}

func (s spanSource) Count(ctx context.Context, query *words.Query, limit int) (_ int, err error) {
	if s.filter.Query, err = s.filter.Query.And(query); err != nil {
		return 0, core.FieldErrorf(filters.ParamSearch.Name, "%v", err)
	}
	spans, err := s.store.Spans(ctx, s.filter, core.Page{Sort: core.SortTime, Limit: limit}, core.Outline)
	return len(spans), err
}

func (s spanSource) Candidates(ctx context.Context, cover *core.Cover, limit int) ([]spanCandidate, error) {
	runs, err := s.store.StepsCovering(ctx, s.filter, cover, limit)
	return listed(runs, func(found core.Covering) spanCandidate {
		return spanCandidate{Score: found.Score, Held: found.Held, Read: func() ([]openedSpan, error) {
			return s.stepsOf(ctx, found.TraceID)
		}}
	}), err
}

func (s spanSource) stepsOf(ctx context.Context, run core.TraceID) (steps []openedSpan, err error) {
	_, spans, err := s.store.Run(ctx, s.filter.Project, run, core.Whole)
	var searcher *core.Searcher
	if s.filter.Query != nil {
		searcher = core.NewSearcher(s.filter.Query, s.store.Traits().IndexLimit)
	}
	for i := range spans {
		if span := &spans[i]; s.filter.Matches(span) && (searcher == nil || searcher.MatchesSpan(span)) {
			steps = append(steps, openedSpan{Row: listedSpan(*span), Spans: spans[i : i+1], Time: span.StartTime})
		}
	}
	return steps, unlessDeleted(err)
}

func (spanSource) Open(_ context.Context, row *types.ListedSpan) ([]core.Span, error) {
	return []core.Span{row.Span}, nil
}

func (s spanSource) Finish(row *types.ListedSpan, _ []core.Span, found search.Location) {
	row.Match = found.Match
	if !s.payloads {
		row.Strip()
	}
}

func (spanSource) finishPlain(context.Context, *types.ListedSpan) error { return nil }

func (s spanSource) Widened(reach search.Reach) (search.Source[types.ListedSpan], bool) {
	asked := s.filter
	s.filter.Window = core.Window{}
	if reach == search.WholeProject {
		s.filter = core.SpanFilter{Project: asked.Project}
	}
	return s, differs(s.filter, asked)
}
