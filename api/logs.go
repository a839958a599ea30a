package api

import (
	"context"
	"math"
	"net/http"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/query/search"
	"github.com/mcpd/mcpd/core/words"
)

func (s *Server) logRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/logs", ID: "listLogs", Scope: route.ScopeRead, Audit: "search_logs",
		Summary: "Find logs", Doc: "They are ordered by timestamp. `q` covers the message and the values of the " +
			"fields.",
		Params:  route.InProject(filters.LogParams, listParams(route.Limit(100, 1000, 1))...),
		Handler: route.Replies(s.listLogs),
	}}
}

func (s *Server) listLogs(c *route.Call) (list types.LogList, err error) {
	logs := lister[types.ListedLog, *types.ListedLog]{
		server: s, call: c, of: core.SignalLog, sort: core.SortTime,
		open: func(c *route.Call) (rowSource[types.ListedLog], error) { return s.logSource(c) },
	}
	list.Logs, list.Listing, err = logs.list()
	return list, err
}

type (
	logCandidate = search.Candidate[types.ListedLog]
	openedLog    = search.Opened[types.ListedLog]
)

// logSource is a rowSource.
type logSource struct {
	store  core.Store
	filter core.LogFilter
	words  *words.Query
}

func (s *Server) logSource(c *route.Call) (logSource, error) {
	filter, err := s.filters.Logs(c)
	query := ownWords(c, &filter.Query)
	return logSource{s.Store, filter, query}, err
}

func (l logSource) query() *words.Query { return l.words }
func (logSource) showsText() bool       { return true }

func listedLog(log core.LogRecord) types.ListedLog { return types.ListedLog{LogRecord: log} }

func (l logSource) List(ctx context.Context, query *words.Query, page core.Page) (_ []types.ListedLog, err error) {
	if l.filter.Query, err = l.filter.Query.And(query); err != nil {
		return nil, core.FieldErrorf(filters.ParamSearch.Name, "%v", err)
	}
	logs, err := l.store.Logs(ctx, l.filter, page)
	return listed(logs, listedLog), err
}

func (l logSource) Count(ctx context.Context, query *words.Query, limit int) (int, error) {
	logs, err := l.List(ctx, query, core.Page{Sort: core.SortTime, Limit: limit})
	return len(logs), err
}

// Candidates have all been read by the store, so none is worth passing over.
func (l logSource) Candidates(ctx context.Context, cover *core.Cover, limit int) ([]logCandidate, error) {
	logs, err := l.store.LogsCovering(ctx, l.filter, cover, limit)
	return listed(logs, func(log core.LogRecord) logCandidate {
		opened := openedLog{Row: listedLog(log), Spans: []core.Span{match.AsSpan(&log)}, Time: log.Timestamp}
		return logCandidate{Score: math.MaxInt32, Read: func() ([]openedLog, error) {
			return []openedLog{opened}, nil
		}}
	}), err
}

func (logSource) Open(_ context.Context, row *types.ListedLog) ([]core.Span, error) {
	return []core.Span{match.AsSpan(&row.LogRecord)}, nil
}

func (logSource) Finish(row *types.ListedLog, spans []core.Span, found search.Location) {
	if found.Match != nil {
		row.Match, row.Marks = &found.Match.Excerpt, match.MarksIn(found.Locator, &spans[0])
	}
}

func (logSource) finishPlain(context.Context, *types.ListedLog) error { return nil }

func (l logSource) Widened(reach search.Reach) (search.Source[types.ListedLog], bool) {
	asked := l.filter
	l.filter.Window = core.Window{}
	if reach == search.WholeProject {
		l.filter = core.LogFilter{Target: core.Target{Project: asked.Project}}
	}
	return l, l.filter != asked
}
