package api

import (
	"net/http"
	"slices"
	"time"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

var (
	deltaSignals = route.SignalParams{
		{Signal: route.SignalTraces, Params: slices.Concat(filters.RunParams, []route.Parameter{paramIncludeMatch, paramPreview})},
		{Signal: route.SignalSpans, Params: slices.Concat(filters.SpanParams, []route.Parameter{paramIncludeMatch, paramPayloads})},
		{Signal: route.SignalLogs, Params: filters.LogParams},
	}
	paramPollCursor = route.Text(route.ParamCursor.Name, "`cursor` of the poll before. A list's cursor is refused.")
	paramSince      = route.Moment("since", "Without a cursor: the arrival time to start at, inclusive. Without either, the poll starts at the oldest row.")
	paramWait       = route.Duration("wait", "How long to hold the request while nothing has arrived, such as `25s`.", 0, limits.WaitSeconds*time.Second)
)

// lookAgainEvery is how soon a waiting poll sees what another server wrote to the same store.
const lookAgainEvery = time.Second

func (s *Server) deltaRoutes() []route.Route {
	const noArrival = "it carries its sender's timestamp and no arrival time, so a cursor would skip a late row. Read its own list"
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/deltas", ID: "pollDeltas", Scope: route.ScopeRead,
		Audit: "poll", Unhurried: true,
		Summary: "What has arrived since a cursor",
		Doc: "A row comes again whenever it changes, and none is missed. `limit` counts the changed rows, " +
			"whether or not the filters keep them. Deletions are not reported.",
		Params:    deltaSignals.Vocabulary(paramPollCursor, paramSince, route.Limit(100, 1000, 100), paramWait),
		Elsewhere: map[string]string{"signal=scores": noArrival, "signal=feedback": noArrival},
		Handler:   route.Replies(s.poll),
	}}
}

// look reads what has changed after the page's start, and fills the reply with the first limit rows
// of it. It returns the last of those rows' position, or nil if there is none.
type look func(c *route.Call, page core.Page, reply *types.Deltas) (*core.Position, error)

func (s *Server) poll(c *route.Call) (*types.Deltas, error) {
	chosen, err := deltaSignals.Check(c)
	if err != nil {
		return nil, err
	}
	var since core.Time
	if at, given := c.TimeOf(paramSince); given {
		since = at
	}
	place, err := c.StartPoll(chosen, since)
	if err != nil {
		return nil, err
	}
	look, err := map[route.Signal]func(*route.Call) (look, error){route.SignalTraces: s.lookAtRuns, route.SignalSpans: s.lookAtSpans, route.SignalLogs: s.lookAtLogs}[chosen](c)
	if err != nil {
		return nil, err
	}
	reply := &types.Deltas{Signal: string(chosen), Warnings: c.Warnings()}
	page := core.Page{Sort: core.SortArrival, Ascending: true, After: place.After(), Limit: route.ParamLimit.Of(c) + 1}
	for deadline := c.Started.Add(paramWait.Of(c)); ; {
		// Asked for before looking, so that a write in between is not slept through.
		written := s.Pipeline.Changed()
		bounded, cancel := c.Bounded()
		last, err := look(bounded, page, reply)
		cancel()
		if err != nil {
			return nil, err
		}
		if last != nil {
			place.Advance(*last)
		}
		if last != nil || !s.await(c, written, deadline) {
			reply.Cursor = place.Cursor()
			return reply, nil
		}
	}
}

// await waits until something may have arrived, and reports whether to look again.
func (s *Server) await(c *route.Call, written <-chan struct{}, deadline time.Time) bool {
	left := time.Until(deadline)
	if left <= 0 {
		return false
	}
	select {
	case <-written:
	case <-time.After(min(left, lookAgainEvery)):
	case <-s.draining.Done():
		return false
	case <-c.Done():
		return false
	}
	return true
}

// advance cuts the changed rows to the poll's limit, and returns the last one's position.
func advance[T any, R core.Row[T]](changed []T, page core.Page, reply *types.Deltas) ([]T, *core.Position) {
	if reply.HasMore = len(changed) == page.Limit; reply.HasMore {
		changed = changed[:page.Limit-1]
	}
	if len(changed) == 0 {
		return nil, nil
	}
	return changed, new(R(&changed[len(changed)-1]).Position(core.SortArrival))
}

// sift returns those of the matching rows that are among the changed ones, and notes the other
// changed rows as removed. A row that was written again between the two reads may be judged on
// either version: it lies past the cursor, so the next poll has the last word.
func sift[T any, R core.Row[T]](changed, matching []T, reply *types.Deltas, id func(*T) string) (kept []T) {
	found := make(map[string]int, len(matching))
	for i := range matching {
		found[R(&matching[i]).Position(core.SortArrival).ID] = i
	}
	for i := range changed {
		if at, matches := found[R(&changed[i]).Position(core.SortArrival).ID]; matches {
			kept = append(kept, matching[at])
		} else {
			reply.Removed = append(reply.Removed, id(&changed[i]))
		}
	}
	return kept
}

func (s *Server) lookAtRuns(c *route.Call) (look, error) {
	filter, err := s.filters.Runs(c)
	return func(c *route.Call, page core.Page, reply *types.Deltas) (*core.Position, error) {
		runs, err := s.Store.Runs(c, core.RunFilter{Project: c.Project}, page)
		if err != nil {
			return nil, err
		}
		runs, last := advance(runs, page, reply)
		if narrowed := filter; last != nil && (filter.Narrows() || filter.Window != core.Window{}) {
			narrowed.TraceIDs = core.IDsOf(runs)
			matching, err := s.Store.Runs(c, narrowed, page)
			if err != nil {
				return nil, err
			}
			runs = sift(runs, matching, reply, func(r *core.Run) string { return r.TraceID.String() })
		}
		reply.Traces, err = s.traces(c, runs, filter.Query)
		return last, err
	}, err
}

func (s *Server) lookAtSpans(c *route.Call) (look, error) {
	filter, err := s.filters.Spans(c)
	narrows := filter.Query != nil || len(filter.Conditions)+len(filter.Ranges) > 0 || filter.Window != core.Window{}
	return func(c *route.Call, page core.Page, reply *types.Deltas) (*core.Position, error) {
		detail := s.spanDetail(c, filter.Query)
		if narrows {
			detail = core.Outline
		}
		// A step never leaves its run, so other runs' steps need not be named as removed.
		spans, err := s.Store.Spans(c, core.SpanFilter{Project: c.Project, TraceIDs: filter.TraceIDs}, page, detail)
		if err != nil {
			return nil, err
		}
		spans, last := advance(spans, page, reply)
		if narrowed := filter; last != nil && narrows {
			narrowed.TraceIDs = runsOf(spans)
			matching, err := s.Store.Spans(c, narrowed, page, s.spanDetail(c, filter.Query))
			if err != nil {
				return nil, err
			}
			spans = sift(spans, matching, reply, func(s *core.Span) string { return s.SpanID.String() })
		}
		reply.Spans = s.listedSpans(c, spans, filter.Query)
		return last, nil
	}, err
}

func runsOf(spans []core.Span) (ids []core.TraceID) {
	for i := range spans {
		if !slices.Contains(ids, spans[i].TraceID) {
			ids = append(ids, spans[i].TraceID)
		}
	}
	return ids
}

func (s *Server) lookAtLogs(c *route.Call) (look, error) {
	filter, err := s.filters.Logs(c)
	var searcher *core.Searcher
	if filter.Query != nil {
		searcher = core.NewSearcher(filter.Query, 0)
	}
	return func(c *route.Call, page core.Page, reply *types.Deltas) (*core.Position, error) {
		logs, err := s.Store.Logs(c, core.LogFilter{Target: core.Target{Project: c.Project, TraceID: filter.TraceID}}, page)
		if err != nil {
			return nil, err
		}
		logs, last := advance(logs, page, reply)
		reply.Logs = []core.LogRecord{}
		for i := range logs {
			if log := &logs[i]; filter.Matches(log) && (searcher == nil || searcher.MatchesLog(log)) {
				reply.Logs = append(reply.Logs, *log)
			} else {
				reply.Removed = append(reply.Removed, log.LogID)
			}
		}
		c.TouchedRows(len(reply.Logs))
		return last, nil
	}, err
}
