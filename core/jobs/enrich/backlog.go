package enrich

import (
	"context"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// Backlog is the runs that wait for a plugin, on any server.
type Backlog struct {
	Runs       int64 `json:"runs" doc:"The new runs that wait for it, and what is left of its backfill."`
	InBackfill int64 `json:"in_backfill,omitzero" doc:"How many of them are the backfill's."`
	IsPartial  bool  `json:"is_partial,omitzero" doc:"There may be more: the count was cut short."`
}

// Backlog covers all projects.
func (s *Service) Backlog(ctx context.Context, plugin Plugin) (backlog Backlog, err error) {
	offer := plugin.Offer()
	j, err := s.loadJob(ctx, offer.Name)
	if err != nil {
		return backlog, err
	}
	if j.running() {
		backlog.InBackfill = j.Total - j.Done
		backlog.Runs = backlog.InBackfill
	}
	live := offer.liveWork()
	if live.isEmpty() {
		return backlog, nil
	}
	projects, err := s.config.Store.Projects(ctx)
	if err != nil {
		return backlog, err
	}
	for _, project := range projects {
		waits, err := s.waitingFor(ctx, offer, live, project)
		if err != nil {
			return backlog, err
		}
		backlog.Runs += int64(len(waits.arrivals))
		backlog.IsPartial = backlog.IsPartial || waits.cutAt != 0
	}
	return backlog, nil
}

// Behind returns the arrival of a project's oldest run that waits for a live scorer, or for a facet
// named as facet.NAME. It is zero if there is none. A run starts to wait one poll after it is complete.
func (s *Service) Behind(ctx context.Context, project, name string) (since core.Time, err error) {
	plugins, _ := s.config.Plugins()
	for _, plugin := range plugins {
		offer := plugin.Offer()
		named := Work{
			where(offer.Scorers, func(s Scorer) bool { return s.Live && s.ID == name }),
			where(offer.Facets, func(f Facet) bool { return core.FacetPrefix+f.Name == name }),
		}
		if named.isEmpty() {
			continue
		}
		waits, err := s.waitingFor(ctx, offer, named, project)
		since = waits.cutAt
		for _, arrival := range waits.arrivals {
			if since == 0 || arrival < since {
				since = arrival
			}
		}
		return since, err
	}
	return 0, nil
}

// waitingRuns holds when the spans of each run that waits arrived.
type waitingRuns struct {
	arrivals map[core.TraceID]core.Time
	// cutAt is the arrival past which limits.BacklogRuns left runs unseen, or zero.
	cutAt core.Time
}

// waitingFor fills lanes from the saved cursors as a worker would, so it holds on any server.
func (s *Service) waitingFor(ctx context.Context, offer *Offer, work Work, project string) (waitingRuns, error) {
	waits := waitingRuns{arrivals: map[core.TraceID]core.Time{}}
	since, err := s.loadSince(ctx, offer)
	if err != nil {
		return waits, err
	}
	f, err := s.loadFollowing(ctx, offer.Name, project, since)
	if err != nil {
		return waits, err
	}
	for kind, l := range f.lanes {
		runs, err := s.liveRuns(ctx, work, kind, l, limits.BacklogRuns)
		if err != nil {
			return waits, err
		}
		if len(runs) == limits.BacklogRuns && waits.cutAt == 0 {
			waits.cutAt = runs[len(runs)-1].SpansAt
		}
		tasks, err := s.liveTasks(ctx, work, since, kind, project, runs)
		if err != nil {
			return waits, err
		}
		for i := range runs {
			// A run may have been done ahead of the cursor. It then has its results, which came after its spans.
			run, t := &runs[i], tasks[runs[i].TraceID]
			if t != nil && (run.ReceivedAt == run.SpansAt || !t.work.missingFrom(run).isEmpty()) {
				waits.arrivals[run.TraceID] = run.SpansAt
			}
		}
	}
	return waits, nil
}
