package enrich

import (
	"context"
	"time"

	"github.com/mcpd/mcpd/core"
)

// cursors is how far a plugin has followed the runs, in the order in which their spans last changed.
// A run that changes moves to the end of that order, so two cursors are all the memory needed: one
// close behind, for complete runs, and one a quiet period behind, for the others.
type cursors struct {
	// Since is where the cursors of a project start. Earlier runs are left to a backfill.
	Since    core.Time
	Projects map[string]projectCursors
}

type projectCursors struct{ Complete, Quiet core.Position }

// follow takes one page of each kind of run in each project.
func (w *worker) follow(ctx context.Context) (outlook, error) {
	key, saved := "enrich/live/"+w.offer.Name, cursors{Projects: map[string]projectCursors{}}
	if err := w.loadState(ctx, key, &saved); err != nil {
		return lookAgainSoon, err
	}
	if saved.Since == 0 {
		saved.Since = w.offer.Arrived
		return moreNow, w.saveState(ctx, key, saved)
	}
	projects, err := w.config.Store.Projects(ctx)
	if err != nil {
		return lookAgainSoon, err
	}
	next := lookAgainSoon
	for _, project := range projects {
		before, known := saved.Projects[project]
		if !known {
			start := core.Position{Key: int64(saved.Since)}
			before = projectCursors{start, start}
		}
		after := before
		// Waiting one poll lets the last requests of an exporter's flush land first.
		moreComplete, err := w.followLane(ctx, project, &after.Complete, true, w.config.Poll)
		if err != nil {
			return next, err
		}
		moreQuiet, err := w.followLane(ctx, project, &after.Quiet, false, w.config.Quiet)
		if err != nil {
			return next, err
		}
		if moreComplete || moreQuiet {
			next = moreNow
		}
		if after == before {
			continue
		}
		saved.Projects[project] = after
		if held, err := w.lease(ctx); !held {
			return lookAgainSoon, err
		}
		if err := w.saveState(ctx, key, saved); err != nil {
			return next, err
		}
	}
	return next, nil
}

// followLane applies the plugin to the runs past a cursor that are complete, or that are not, and
// have been still for a while. It moves the cursor, and reports whether more runs are ready.
func (w *worker) followLane(ctx context.Context, project string, cursor *core.Position, complete bool, still time.Duration) (bool, error) {
	rows, err := w.config.Store.Runs(ctx, core.RunFilter{Project: project},
		core.Page{Sort: core.SortSpanArrival, Ascending: true, After: new(*cursor), Limit: pageRuns})
	if err != nil {
		return false, err
	}
	p, more, ready := newPage(), len(rows) == pageRuns, core.Now().Add(-still)
	for i := range rows {
		row := &rows[i]
		if row.SpansAt > ready || p.overdue() {
			more = row.SpansAt <= ready
			break
		}
		if row.IsComplete == complete {
			if err := w.apply(ctx, p, row, w.live, core.SourceLive); err != nil {
				return false, err
			}
		}
		*cursor = row.Position(core.SortSpanArrival)
	}
	return more, w.write(ctx, &p.batch)
}
