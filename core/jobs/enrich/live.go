package enrich

import (
	"context"
	"errors"
	"time"

	"github.com/mcpd/mcpd/core"
)

// cursors is how far a plugin has followed a project's runs, in the order in which their spans last
// changed. A run that changes moves to the end of that order, so two cursors are all the memory
// needed: one close behind, for complete runs, and one a quiet period behind, for the others.
type cursors struct{ Complete, Quiet core.Position }

// follow takes a page of each kind of run in each project, and reports whether more runs are ready.
// Trouble in one project does not keep it from the others.
func (w *worker) follow(ctx context.Context) (more bool, err error) {
	key := "enrich/live/" + w.offer.Name
	if w.since == 0 {
		if err := w.loadSince(ctx, key); err != nil {
			return false, err
		}
	}
	projects, err := w.config.Store.Projects(ctx)
	for _, project := range projects {
		moreHere, trouble := w.followProject(ctx, project, key+"/"+project)
		more, err = more || moreHere, errors.Join(err, trouble)
	}
	return more, err
}

// loadSince reads when a plugin of this name first came to the store. Earlier runs are left to a backfill.
func (w *worker) loadSince(ctx context.Context, key string) error {
	saved, err := w.config.Store.InitState(ctx, key, []byte(w.offer.Arrived.String()))
	if err != nil {
		return err
	}
	return w.since.UnmarshalText(saved)
}

func (w *worker) followProject(ctx context.Context, project, key string) (more bool, err error) {
	start := core.Position{Key: int64(w.since)}
	at := cursors{start, start}
	if err := w.loadState(ctx, key, &at); err != nil {
		return false, err
	}
	// Waiting one poll lets the last requests of an exporter's flush land first.
	complete, err := w.stillRuns(ctx, project, at.Complete, w.config.Poll)
	if err != nil {
		return false, err
	}
	quiet, err := w.stillRuns(ctx, project, at.Quiet, w.config.Quiet)
	if err != nil || len(complete)+len(quiet) == 0 {
		return false, err
	}
	done, err := w.underLease(ctx, project, func() error {
		if err := w.pass(ctx, complete, true, &at.Complete); err != nil {
			return err
		}
		if err := w.pass(ctx, quiet, false, &at.Quiet); err != nil {
			return err
		}
		return w.saveState(ctx, key, at)
	})
	// Less than a page waits for the next poll, so that steady ingest is scored in few writes.
	return done && max(len(complete), len(quiet)) == pageRuns, err
}

// stillRuns returns the next runs past a cursor whose spans have not changed for a while.
func (w *worker) stillRuns(ctx context.Context, project string, after core.Position, still time.Duration) ([]core.Run, error) {
	rows, err := w.config.Store.Runs(ctx, core.RunFilter{Project: project},
		core.Page{Sort: core.SortSpanArrival, Ascending: true, After: &after, Limit: pageRuns})
	for latest := core.Now().Add(-still); len(rows) > 0 && rows[len(rows)-1].SpansAt > latest; {
		rows = rows[:len(rows)-1]
	}
	return rows, err
}

// pass applies the plugin to the runs that are complete, or to those that are not, and moves the cursor.
func (w *worker) pass(ctx context.Context, rows []core.Run, complete bool, cursor *core.Position) error {
	p := newPage()
	for i := 0; i < len(rows) && !p.overdue(); i++ {
		if rows[i].IsComplete == complete {
			if err := w.apply(ctx, p, &rows[i], w.live, core.SourceLive); err != nil {
				return err
			}
		}
		*cursor = rows[i].Position(core.SortSpanArrival)
	}
	return w.write(ctx, &p.batch)
}
