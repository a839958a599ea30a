package enrich

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/core"
)

// backfilling is a job at work in one of its projects.
type backfilling struct {
	startedAt core.Time
	filter    core.RunFilter
	lane      *lane
}

// advance does a round of the plugin's backfill, if it has one, and reports whether more runs are ready.
func (w *worker) advance(ctx context.Context) (running, more bool, err error) {
	j, err := w.loadJob(ctx, w.offer.Name)
	if err != nil {
		return false, false, err
	}
	// A worker that is about to be replaced leaves the job to the new version, for which it may be meant.
	if !j.running() || w.Plugin(w.offer.Name) != w.plugin {
		w.backfilling = nil
		return false, false, nil
	}
	project := j.Projects[j.Project]
	held, err := w.underLease(ctx, project, func() (err error) {
		if b := w.backfilling; b == nil || b.startedAt != j.StartedAt || b.lane.project != project {
			w.backfilling = nil
			filter, err := w.loadFilter(ctx, j)
			if err != nil {
				return err
			}
			w.backfilling = &backfilling{startedAt: j.StartedAt, filter: filter, lane: newLane(project, j.After)}
		}
		more, err = w.takeOld(ctx, j)
		return errors.Join(err, w.saveProgress(ctx, j, err == nil && !more))
	})
	if !held {
		w.backfilling = nil
	}
	return true, err == nil && (more || held && w.backfilling == nil), err
}

// takeOld fills the backfill's lane, and reports whether its list may have more runs.
func (w *worker) takeOld(ctx context.Context, j *job) (more bool, err error) {
	l := w.backfilling.lane
	if err := w.flush(ctx, l); err != nil || w.room(l) <= 0 {
		return false, err
	}
	page := core.Page{Sort: core.SortTime, After: l.taken, Limit: w.room(l)}
	runs, err := w.config.Store.Runs(ctx, w.backfilling.filter, page)
	if err != nil {
		return false, err
	}
	chosen, err := w.choose(ctx, l.project, runs, j.work(w.offer))
	for i, work := range chosen {
		at := runs[i].Position(core.SortTime)
		if work.isEmpty() {
			l.add(at, nil)
			l.last().skipped++
		} else {
			l.add(at, &task{run: runs[i].TraceID, work: work, source: core.SourceOffline, named: j.Named})
		}
	}
	return len(runs) == page.Limit, err
}

// saveProgress moves to the next project once the list is exhausted and its tasks are written.
func (w *worker) saveProgress(ctx context.Context, j *job, exhausted bool) error {
	l := w.backfilling.lane
	j.Done += l.done.runs
	j.Failed += l.done.failed
	j.Skipped += l.done.skipped
	j.After = l.done.through
	if exhausted && len(l.tasks) == 0 {
		j.Project++
		j.After = nil
		w.backfilling = nil
	} else if l.done.runs == 0 {
		return nil
	}
	w.jobs.Lock()
	defer w.jobs.Unlock()
	latest, err := w.loadJob(ctx, j.Plugin)
	if err != nil || latest.StartedAt != j.StartedAt || latest.Stopped {
		return err
	}
	if err := w.saveJob(ctx, j); err != nil {
		return err
	}
	l.done = progress{through: l.done.through}
	return nil
}
