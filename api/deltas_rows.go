package api

import (
	"slices"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/search"
)

// advance cuts the changed rows to the poll's limit, and returns the last one's position.
func advance[T any, R core.Row[T]](changed []T, page core.Page, reply *types.Deltas) ([]T, *core.Position) {
	reply.HasMore = len(changed) == page.Limit
	if reply.HasMore {
		changed = changed[:page.Limit-1]
	}
	if len(changed) == 0 {
		return nil, nil
	}
	return changed, new(R(&changed[len(changed)-1]).Position(core.SortArrival))
}

// sift returns those of the matching rows that are among the changed ones, and calls remove
// with the other changed rows. A row that was written again between the two reads may be judged on
// either version: it lies past the cursor, so the next poll has the last word.
func sift[T any, R core.Row[T]](changed, matching []T, remove func(*T)) (kept []T) {
	found := make(map[string]int, len(matching))
	for i := range matching {
		found[R(&matching[i]).Position(core.SortArrival).ID] = i
	}
	for i := range changed {
		if at, matches := found[R(&changed[i]).Position(core.SortArrival).ID]; matches {
			kept = append(kept, matching[at])
		} else {
			remove(&changed[i])
		}
	}
	return kept
}

// finishPolled is finish for a poll.
func finishPolled[T any](s *Server, c *route.Call, of core.Signal, source rowSource[T], rows []T) error {
	var question *search.Question
	if source.query() != nil && wantsMatch(c) {
		question = s.projectOf(c, of).Exactly(source.query())
	}
	if question != nil || source.showsText() {
		c.TouchedRows(len(rows))
	}
	return finish(c, source, question, rows)
}

func (s *Server) lookAtRuns(c *route.Call) (look, error) {
	source, err := s.runSource(c)
	source.filter.Query = source.words
	_, narrows := source.Widened(search.WholeProject)
	return func(c *route.Call, page core.Page, reply *types.Deltas) (*core.Position, error) {
		runs, err := s.Store.Runs(c, core.RunFilter{Project: c.Project}, page)
		if err != nil {
			return nil, err
		}
		runs, last := advance(runs, page, reply)
		if narrowed := source.filter; last != nil && narrows {
			narrowed.TraceIDs = core.IDsOf(runs)
			matching, err := s.Store.Runs(c, narrowed, page)
			if err != nil {
				return nil, err
			}
			runs = sift(runs, matching, func(r *core.Run) { reply.Removed = append(reply.Removed, r.TraceID.String()) })
		}
		reply.Traces = listed(runs, listedRun)
		return last, finishPolled(s, c, core.SignalSpan, source, reply.Traces)
	}, err
}

func (s *Server) lookAtSpans(c *route.Call) (look, error) {
	source, err := s.spanSource(c)
	filter := source.filter
	filter.Query = source.words
	narrows := filter.Query != nil || len(filter.Conditions)+len(filter.Ranges) > 0 || filter.Window != core.Window{}
	return func(c *route.Call, page core.Page, reply *types.Deltas) (*core.Position, error) {
		detail := source.detail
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
			matching, err := s.Store.Spans(c, narrowed, page, source.detail)
			if err != nil {
				return nil, err
			}
			spans = sift(spans, matching, func(span *core.Span) {
				reply.Removed = append(reply.Removed, span.SpanID.String())
				step := types.StepID{TraceID: span.TraceID, SpanID: span.SpanID}
				reply.RemovedSpans = append(reply.RemovedSpans, step)
			})
		}
		reply.Spans = listed(spans, listedSpan)
		return last, finishPolled(s, c, core.SignalSpan, source, reply.Spans)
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
	source, err := s.logSource(c)
	filter := source.filter
	filter.Query = source.words
	var searcher *core.Searcher
	if filter.Query != nil {
		searcher = core.NewSearcher(filter.Query, 0)
	}
	return func(c *route.Call, page core.Page, reply *types.Deltas) (*core.Position, error) {
		all := core.LogFilter{Target: core.Target{Project: c.Project, TraceID: filter.TraceID}}
		logs, err := s.Store.Logs(c, all, page)
		if err != nil {
			return nil, err
		}
		logs, last := advance(logs, page, reply)
		reply.Logs = []types.ListedLog{}
		for i := range logs {
			if log := &logs[i]; filter.Matches(log) && (searcher == nil || searcher.MatchesLog(log)) {
				reply.Logs = append(reply.Logs, listedLog(*log))
			} else {
				reply.Removed = append(reply.Removed, log.LogID)
			}
		}
		return last, finishPolled(s, c, core.SignalLog, source, reply.Logs)
	}, err
}
