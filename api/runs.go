package api

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
	"github.com/mcpd/mcpd/core/query/search"
	"github.com/mcpd/mcpd/core/query/steps"
	"github.com/mcpd/mcpd/core/words"
)

var paramPreview = route.Flag("preview", "Adds `input_preview` and `output_preview` to each run.").Cosmetic()

func (s *Server) runRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/traces", ID: "listTraces", Scope: route.ScopeRead, Audit: "search_runs",
		Summary: "Find runs",
		Params: route.InProject(filters.RunParams,
			listParams(filters.ParamRunSort, route.ParamLimit, paramPreview)...),
		Elsewhere: map[string]string{
			"trace_id": "open that run with GET /v1/api/traces/{trace_id}",
			"offset":   "lists are paged by key, so send page.next_cursor as cursor",
		},
		Handler: route.Replies(s.listRuns),
	}}
}

func (s *Server) listRuns(c *route.Call) (list types.TraceList, err error) {
	runs := lister[types.Trace, *types.Trace]{
		server: s, call: c, of: core.SignalSpan, sort: filters.ParamRunSort.Of(c),
		open: func(c *route.Call) (rowSource[types.Trace], error) { return s.runSource(c) },
	}
	list.Traces, list.Listing, err = runs.list()
	return list, err
}

type (
	runCandidate = search.Candidate[types.Trace]
	openedRun    = search.Opened[types.Trace]
)

// runSource is a rowSource.
type runSource struct {
	store   core.Store
	filter  core.RunFilter
	words   *words.Query
	preview bool
}

func (s *Server) runSource(c *route.Call) (runSource, error) {
	filter, err := s.filters.Runs(c)
	query := ownWords(c, &filter.Query)
	return runSource{s.Store, filter, query, paramPreview.Of(c)}, err
}

func (r runSource) query() *words.Query { return r.words }
func (r runSource) showsText() bool     { return r.preview }

func listedRun(run core.Run) types.Trace { return types.Trace{Run: run} }

func (r runSource) List(ctx context.Context, query *words.Query, page core.Page) (_ []types.Trace, err error) {
	if r.filter.Query, err = r.filter.Query.And(query); err != nil {
		return nil, core.FieldErrorf(filters.ParamSearch.Name, "%v", err)
	}
	runs, err := r.store.Runs(ctx, r.filter, page)
	return listed(runs, listedRun), err
}

func (r runSource) Count(ctx context.Context, query *words.Query, limit int) (_ int, err error) {
	if r.filter.Query, err = r.filter.Query.And(query); err != nil {
		return 0, core.FieldErrorf(filters.ParamSearch.Name, "%v", err)
	}
	runs, err := r.store.Runs(ctx, r.filter, core.Page{Sort: core.SortTime, Limit: limit})
	return len(runs), err
}

func (r runSource) Candidates(ctx context.Context, cover *core.Cover, limit int) ([]runCandidate, error) {
	runs, err := r.store.RunsCovering(ctx, r.filter, cover, limit)
	return listed(runs, func(found core.Covering) runCandidate {
		return runCandidate{Score: found.Score, Held: found.Held, Read: func() ([]openedRun, error) {
			run, spans, err := r.store.Run(ctx, r.filter.Project, found.TraceID, core.Whole)
			return []openedRun{{Row: listedRun(run), Spans: spans, Time: run.StartTime}}, unlessDeleted(err)
		}}
	}), err
}

// unlessDeleted passes over a run that was deleted since it was listed.
func unlessDeleted(err error) error {
	if errors.Is(err, core.ErrNotFound) {
		return nil
	}
	return err
}

func (r runSource) Open(ctx context.Context, row *types.Trace) ([]core.Span, error) {
	_, spans, err := r.store.Run(ctx, r.filter.Project, row.TraceID, core.Whole)
	return spans, unlessDeleted(err)
}

func (r runSource) Finish(row *types.Trace, spans []core.Span, found search.Location) {
	row.Match = found.Match
	if r.preview {
		row.InputPreview = opening(conversation.Question(&row.Run, spans))
		row.OutputPreview = opening(conversation.Answer(&row.Run, spans))
	}
}

func (r runSource) finishPlain(ctx context.Context, row *types.Trace) error {
	if !r.preview {
		return nil
	}
	spans, err := steps.Ends(ctx, r.store, &row.Run, nil)
	r.Finish(row, spans, search.Location{})
	return unlessDeleted(err)
}

func (r runSource) Widened(reach search.Reach) (search.Source[types.Trace], bool) {
	asked := r.filter
	r.filter.Window = core.Window{}
	if reach == search.WholeProject {
		r.filter = core.RunFilter{Project: asked.Project}
	}
	return r, differs(r.filter, asked)
}

const previewBytes = 240

func opening(text string) string {
	text = strings.TrimSpace(text)
	start := core.Cut(text, previewBytes)
	// A copy, so that the page does not keep each run's text in memory.
	line := strings.Clone(strings.Join(strings.Fields(start), " "))
	if len(start) < len(text) {
		line += "…"
	}
	return line
}
