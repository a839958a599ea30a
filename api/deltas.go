package api

import (
	"fmt"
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
		{Signal: route.SignalTraces, Params: slices.Concat(filters.RunParams,
			[]route.Parameter{paramIncludeMatch, paramPreview})},
		{Signal: route.SignalSpans, Params: slices.Concat(filters.SpanParams,
			[]route.Parameter{paramIncludeMatch, paramPayloads})},
		{Signal: route.SignalLogs, Params: slices.Concat(filters.LogParams, []route.Parameter{paramIncludeMatch})},
	}
	paramPollCursor = route.Text(route.ParamCursor.Name, "`cursor` of the poll before. A list's cursor is refused.")
	paramSince      = route.Moment("since",
		"Without a cursor: the arrival time to start at, inclusive. Without either, the poll starts at the oldest row.")
	paramWait = route.Duration("wait",
		"How long to hold the request while nothing has arrived, such as `25s`.", 0, limits.WaitSeconds*time.Second)
)

// lookAgainEvery is how soon a waiting poll sees what another server wrote to the same store.
const lookAgainEvery = time.Second

func (s *Server) deltaRoutes() []route.Route {
	const noArrival = "it carries its sender's timestamp and no arrival time, so a cursor would skip a late row. " +
		"Read its own list"
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/deltas", ID: "pollDeltas", Scope: route.ScopeRead,
		Audit: "poll", Unhurried: true,
		Summary: "What has arrived since a cursor",
		Doc: "A row comes again whenever it changes, and none is missed. `limit` counts the changed rows, " +
			fmt.Sprintf("whether or not the filters keep them. A deleted run is reported for %d hours; one that "+
				"expires is not.", limits.DeletionHours),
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
	looks := map[route.Signal]func(*route.Call) (look, error){
		route.SignalTraces: s.lookAtRuns, route.SignalSpans: s.lookAtSpans, route.SignalLogs: s.lookAtLogs,
	}
	look, err := looks[chosen](c)
	if err != nil {
		return nil, err
	}
	reply := &types.Deltas{Signal: string(chosen), Warnings: c.Warnings()}
	page := core.Page{Sort: core.SortArrival, Ascending: true, After: place.After(), Limit: route.ParamLimit.Of(c) + 1}
	for deadline := c.Started.Add(paramWait.Of(c)); ; {
		// Asked for before looking, so that a write in between is not slept through.
		written := s.Pipeline.Changed()
		bounded, cancel := c.Bounded()
		var last *core.Position
		moved, err := s.lookAtDeletions(bounded, place, reply)
		// Rows wait for all the deletions before them, or a later poll could drop a row that came again.
		if err == nil && !reply.HasMore {
			last, err = look(bounded, page, reply)
		}
		cancel()
		if err != nil {
			return nil, err
		}
		if last != nil {
			place.Advance(*last)
		}
		if last != nil || moved || !s.await(c, written, deadline) {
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

// lookAtDeletions reports the runs that were deleted since the poll last looked, and whether it has moved on.
func (s *Server) lookAtDeletions(c *route.Call, place *route.Poll, reply *types.Deltas) (bool, error) {
	page := core.Page{Sort: core.SortArrival, Ascending: true, After: place.AfterDeletion(), Limit: deletionsAtOnce + 1}
	deletions, err := s.Store.Deletions(c, c.Project, page)
	if err != nil || len(deletions) == 0 {
		return false, err
	}
	deletions, _ = advance(deletions, page, reply)
	place.AdvanceDeletions(deletions[len(deletions)-1])
	only := route.ParamTraceID.Of(c)
	for _, deletion := range deletions {
		if only.IsZero() || only == deletion.TraceID {
			reply.Deleted = append(reply.Deleted, deletion.TraceID)
		}
	}
	if reply.Signal != string(route.SignalTraces) {
		return true, nil
	}
	// A run that has been sent again may have come with the poll before.
	deleted := core.RunFilter{Project: c.Project, TraceIDs: reply.Deleted}
	again, err := s.Store.Runs(c, deleted, core.Page{Sort: core.SortTime, Limit: deletionsAtOnce})
	sentAgain := core.IDsOf(again)
	isBack := func(id core.TraceID) bool { return slices.Contains(sentAgain, id) }
	reply.Deleted = slices.DeleteFunc(reply.Deleted, isBack)
	return true, err
}

const deletionsAtOnce = 1000
