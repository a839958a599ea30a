package enrich

import (
	"context"
	"errors"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// A plugin follows a project's runs in the order in which they last changed. A run that changes
// moves to the end of that order, so a few cursors are all the memory needed. Each has a lane.
const (
	// completeRuns is close behind the newest spans.
	completeRuns = iota
	// quietRuns is a quiet period behind, for the runs that are not complete.
	quietRuns
	// notedRuns follows every change of a row. Feedback, a score or a facet comes after the spans, and
	// may bring a run into a filter. A plugin without filters does not use it.
	notedRuns
	liveLanes
)

// cursors is how far a plugin has come in a project, as it is saved.
type cursors struct{ Complete, Quiet, Noted core.Position }

// following is a project's lanes.
type following struct {
	lanes [liveLanes]*lane
	saved cursors
}

func (o *Offer) liveWork() Work {
	return Work{where(o.Scorers, func(s Scorer) bool { return s.Live }), o.Facets}
}

func liveKey(plugin string) string { return "enrich/live/" + plugin }

// follow does a round in each project, and reports whether more runs are ready. Trouble in one
// project does not keep it from the others.
func (w *worker) follow(ctx context.Context) (more bool, err error) {
	if w.live.isEmpty() {
		return false, nil
	}
	if w.since == 0 {
		if w.since, err = w.loadSince(ctx, w.offer); err != nil {
			return false, err
		}
	}
	projects, err := w.config.Store.Projects(ctx)
	if err != nil {
		return false, err
	}
	for project := range w.following {
		if !slices.Contains(projects, project) {
			delete(w.following, project)
		}
	}
	for _, project := range projects {
		moreHere, trouble := w.followProject(ctx, project)
		more = more || moreHere
		err = errors.Join(err, trouble)
	}
	return more, err
}

// loadSince reads when a plugin of this name first came to the store. Earlier runs are left to a backfill.
func (s *Service) loadSince(ctx context.Context, offer *Offer) (since core.Time, err error) {
	saved, err := s.config.Store.InitState(ctx, liveKey(offer.Name), []byte(offer.Arrived.String()))
	if err == nil {
		err = since.UnmarshalText(saved)
	}
	return since, err
}

func (s *Service) loadFollowing(ctx context.Context, plugin, project string, since core.Time) (*following, error) {
	start := core.Position{Key: int64(since)}
	at := cursors{Complete: start, Quiet: start}
	if err := s.loadState(ctx, liveKey(plugin)+"/"+project, &at); err != nil {
		return nil, err
	}
	f := &following{saved: at}
	if at.Noted.Key == 0 {
		at.Noted = at.Complete
	}
	f.lanes = [...]*lane{newLane(project, &at.Complete), newLane(project, &at.Quiet), newLane(project, &at.Noted)}
	return f, nil
}

// followProject keeps a project's lanes only while they have tasks. Otherwise it starts from the
// saved cursors, which another server may have moved.
func (w *worker) followProject(ctx context.Context, project string) (more bool, err error) {
	f, busy := w.following[project]
	if !busy {
		if f, err = w.loadFollowing(ctx, w.offer.Name, project, w.since); err != nil {
			return false, err
		}
	}
	var fresh [liveLanes][]core.Run
	for kind, l := range f.lanes {
		room := w.room(l)
		if room <= 0 {
			continue
		}
		if fresh[kind], err = w.liveRuns(ctx, w.live, kind, l, room); err != nil {
			return false, err
		}
		// Fewer wait for the next poll, so that steady ingest is scored in few writes.
		more = more || len(fresh[kind]) == room
	}
	if !busy && len(slices.Concat(fresh[:]...)) == 0 {
		return false, nil
	}
	held, err := w.underLease(ctx, project, func() error {
		w.following[project] = f
		for kind, l := range f.lanes {
			if err := w.flush(ctx, l); err != nil {
				return err
			}
			tasks, err := w.liveTasks(ctx, w.live, w.since, kind, project, fresh[kind])
			if err != nil {
				return err
			}
			for _, run := range fresh[kind] {
				l.add(run.Position(sortOf(kind)), tasks[run.TraceID])
			}
		}
		return w.saveCursors(ctx, project, f)
	})
	idle := !slices.ContainsFunc(f.lanes[:], func(l *lane) bool { return len(l.tasks) > 0 })
	if !held || idle {
		delete(w.following, project)
	}
	return more && held && err == nil, err
}

func sortOf(kind int) core.Sort {
	if kind == notedRuns {
		return core.SortArrival
	}
	return core.SortSpanArrival
}

// liveRuns returns a lane's next runs, as far as their spans have been still for long enough.
func (s *Service) liveRuns(ctx context.Context, live Work, kind int, l *lane, limit int) ([]core.Run, error) {
	if kind == notedRuns && len(live.Filters()) == 0 {
		return nil, nil
	}
	page := core.Page{Sort: sortOf(kind), Ascending: true, After: l.taken, Limit: limit}
	runs, err := s.config.Store.Runs(ctx, core.RunFilter{Project: l.project}, page)
	// Waiting one poll lets the last requests of an exporter's flush land first.
	latest := core.Now().Add(-s.config.Poll)
	if kind == quietRuns {
		latest = core.Now().Add(-s.config.Quiet)
	}
	for len(runs) > 0 && runs[len(runs)-1].Key(page.Sort) > int64(latest) {
		runs = runs[:len(runs)-1]
	}
	return runs, err
}

// liveTasks returns a task for each of a lane's runs that is of its kind, and has work to be done.
func (s *Service) liveTasks(
	ctx context.Context, live Work, since core.Time, kind int, project string, runs []core.Run,
) (map[core.TraceID]*task, error) {
	quietSince := core.Now().Add(-s.config.Quiet)
	own := where(runs, func(run core.Run) bool {
		if kind == notedRuns {
			return run.ReceivedAt > run.SpansAt && run.SpansAt >= since && (run.IsComplete || run.SpansAt < quietSince)
		}
		return run.IsComplete == (kind == completeRuns)
	})
	if kind == notedRuns {
		live = live.within(func(scope Scope) bool { return scope.Filter != "" })
	}
	chosen, err := s.choose(ctx, project, own, live)
	if err != nil {
		return nil, err
	}
	tasks := map[core.TraceID]*task{}
	for i := range own {
		run := &own[i]
		t := &task{run: run.TraceID, work: chosen[i], source: core.SourceLive, replaces: kind != notedRuns}
		if kind == notedRuns {
			t.work = t.work.missingFrom(run) // or its own results would bring the run back for ever
		}
		if !t.work.isEmpty() || t.replaces && live.missingFrom(run).size() < live.size() {
			tasks[run.TraceID] = t
		}
	}
	return tasks, nil
}

func (w *worker) saveCursors(ctx context.Context, project string, f *following) error {
	at := cursors{Complete: *f.lanes[completeRuns].done.through, Quiet: *f.lanes[quietRuns].done.through}
	if len(w.live.Filters()) > 0 {
		at.Noted = *f.lanes[notedRuns].done.through
	}
	if at == f.saved {
		return nil
	}
	if err := w.saveState(ctx, liveKey(w.offer.Name)+"/"+project, at); err != nil {
		return err
	}
	f.saved = at
	return nil
}
