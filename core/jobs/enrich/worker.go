package enrich

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/mcpd/mcpd/core"
)

const (
	// pageRuns is how many runs a lane holds, unless its plugin can work on more than a quarter of that at once.
	pageRuns = 200
	// leaseTerm outlasts a round many times over. If it does run out, some runs are done twice, to the same effect.
	leaseTerm = 20 * time.Second
	// longestRetry bounds the wait of a task whose trouble may pass.
	longestRetry = 10 * time.Second
)

// worker applies one plugin to new runs and in its backfill. One goroutine owns the lanes. In each
// round it writes what has finished and takes more runs, and between rounds it starts as many tasks
// as the plugin has capacity for. With nothing to do, it sleeps and asks the store nothing.
type worker struct {
	*Service
	plugin Plugin
	offer  *Offer
	live   Work
	wake   chan struct{}
	stop   func()

	// since is where the cursors of a project start.
	since core.Time
	// following holds the projects that have live tasks, and backfilling is nil unless this server is at it.
	following   map[string]*following
	backfilling *backfilling

	// lanes are those of the last round, and turn is the one that starts the next task.
	lanes []*lane
	turn  int
	// latest is the task that was started last for each run, until its outcome is written.
	latest   map[runKey]*task
	underWay int
	ended    chan *task

	mu       sync.Mutex
	activity Activity
}

type runKey struct {
	project string
	id      core.TraceID
}

func newWorker(s *Service, plugin Plugin) *worker {
	offer := plugin.Offer()
	return &worker{
		Service: s, plugin: plugin, offer: offer, live: offer.liveWork(),
		wake: make(chan struct{}, 1), ended: make(chan *task),
		following: map[string]*following{}, latest: map[runKey]*task{},
	}
}

func (w *worker) start(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { w.run(ctx) })
	w.stop = func() {
		cancel()
		running.Wait()
	}
}

func (w *worker) run(ctx context.Context) {
	for ctx.Err() == nil {
		backfilling, moreOld, backfillTrouble := w.advance(ctx)
		moreNew, liveTrouble := w.follow(ctx)
		trouble := errors.Join(backfillTrouble, liveTrouble)
		if ctx.Err() == nil {
			w.noteTrouble(trouble)
		}
		w.gatherLanes()
		var nextRound <-chan time.Time
		if !w.live.isEmpty() || backfilling || trouble != nil {
			nextRound = time.After(w.config.Poll)
		}
		w.work(ctx, nextRound, moreOld || moreNew)
	}
	for w.underWay > 0 {
		w.receive(<-w.ended)
	}
}

// gatherLanes also forgets the tasks that have been written, or whose lane was given up.
func (w *worker) gatherLanes() {
	w.lanes = nil
	for _, f := range w.following {
		w.lanes = append(w.lanes, f.lanes[:]...)
	}
	if w.backfilling != nil {
		w.lanes = append(w.lanes, w.backfilling.lane)
	}
	for key, t := range w.latest {
		if t.state != running && (!slices.Contains(w.lanes, t.lane) || !slices.Contains(t.lane.tasks, t)) {
			delete(w.latest, key)
		}
	}
}

// work runs tasks until the next round is due. With more runs to take, that is as soon as none waits.
func (w *worker) work(ctx context.Context, nextRound <-chan time.Time, more bool) {
	for {
		w.startTasks(ctx)
		if more && !slices.ContainsFunc(w.lanes, (*lane).hasUntried) {
			return
		}
		select {
		case t := <-w.ended:
			w.receive(t)
			if !more && w.underWay == 0 {
				w.flushDrained(ctx)
			}
		case <-nextRound:
			return
		case <-w.wake:
			return
		case <-ctx.Done():
			return
		}
	}
}

// flushDrained writes results without waiting for the round, once there is nothing more to wait for.
func (w *worker) flushDrained(ctx context.Context) {
	if !slices.ContainsFunc(w.lanes, (*lane).hasUntried) {
		for _, l := range w.lanes {
			_ = w.flush(ctx, l) // the next round tries again, and reports the trouble
		}
	}
}

// startTasks gives the lanes turns, so that neither a backfill nor a busy project starves the others.
func (w *worker) startTasks(ctx context.Context) {
	for idle := 0; idle < len(w.lanes) && w.underWay < w.plugin.Capacity(); idle++ {
		w.turn = (w.turn + 1) % len(w.lanes)
		t := w.lanes[w.turn].next(w.isReady)
		if t == nil {
			continue
		}
		idle = -1
		t.state = running
		if t.unwritten {
			t.scored = 0 // so that this try brings them again
			t.unwritten = false
		}
		w.latest[runKey{t.lane.project, t.run}] = t
		w.underWay++
		go func() {
			t.outcome = w.apply(ctx, t)
			w.ended <- t
		}()
	}
}

// isReady keeps two tasks on one run apart, or the older result could be written over the newer.
func (w *worker) isReady(t *task) bool {
	other := w.latest[runKey{t.lane.project, t.run}]
	return (other == nil || other.state == waiting) && (t.attempts == 0 || time.Now().After(t.retryAt))
}

// receive takes a task back from its goroutine. A failure is recorded and passed over, so that one
// run cannot hold up all the others.
func (w *worker) receive(t *task) {
	w.underWay--
	t.unwritten = !t.outcome.passing || len(t.outcome.scores) > t.scored || len(t.outcome.facets) > 0
	t.scored = len(t.outcome.scores)
	if t.outcome.passing {
		t.state = waiting
		t.retryAt = time.Now().Add(min(w.config.Poll<<min(t.attempts, 10), longestRetry))
		t.attempts++
		return
	}
	t.state = finished
	if t.outcome.failure != nil {
		t.progress.failed++
	} else if t.outcome.skipped {
		t.progress.skipped++
	}
	w.record(t.run, t.outcome.failure)
}

// room is how many more runs a lane may take, once its finished tasks are written.
func (w *worker) room(l *lane) int {
	return max(pageRuns, 4*w.plugin.Capacity()) - l.unfinished()
}

// underLease does a round of a project's work unless another server on the same store is doing it,
// and reports whether this one has the lease.
func (w *worker) underLease(ctx context.Context, project string, round func() error) (bool, error) {
	held, err := w.config.Store.Lease(ctx, "enrich/"+w.offer.Name+"/"+project, leaseTerm)
	if !held {
		return false, err
	}
	return true, round()
}
