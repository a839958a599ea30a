package sqlstore

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mcpd/mcpd/core"
)

const (
	// groupSignals stops a group from growing, so that a backlog does not become one huge write.
	groupSignals = 10_000
	// groupTimeout bounds a group's write, which no single sender may cancel.
	groupTimeout = 2 * time.Minute
)

// request is a batch on its way into the database.
type request struct {
	batch   *core.Batch
	entries []entry
	// traces lists what must be locked, with repeats.
	traces []Trace
	err    error
	// turn gives the request a group to write, or is closed once err is final.
	turn chan []*request
}

// queue joins waiting batches into one write. A batch waits while the writers are busy, and while
// one of its traces is being written: it would only wait for the lock, and then write the rows of
// the same runs once more.
type queue struct {
	commit func(context.Context, []*request) error

	mu          sync.Mutex
	idleWriters int
	waiting     []*request
	writing     map[Trace]bool
}

func newQueue(writers int, commit func(context.Context, []*request) error) *queue {
	return &queue{commit: commit, idleWriters: writers, writing: map[Trace]bool{}}
}

// submit returns once nothing uses the request any more. The first of a group writes for the others.
func (q *queue) submit(ctx context.Context, r *request) error {
	r.turn = make(chan []*request, 1)
	q.update(func() { q.waiting = append(q.waiting, r) })
	defer context.AfterFunc(ctx, func() { q.withdraw(r, ctx.Err()) })()
	if group := <-r.turn; group != nil {
		q.write(ctx, group)
	}
	return r.err
}

// withdraw leaves a request alone if its write has begun.
func (q *queue) withdraw(r *request, reason error) {
	q.update(func() {
		if at := slices.Index(q.waiting, r); at >= 0 {
			q.waiting, r.err = slices.Delete(q.waiting, at, at+1), reason
			close(r.turn)
		}
	})
}

// update changes the queue, and starts the writes that can then start.
func (q *queue) update(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for change(); q.idleWriters > 0; q.idleWriters-- {
		group := q.takeGroup()
		if len(group) == 0 {
			return
		}
		for _, r := range group {
			for _, trace := range r.traces {
				q.writing[trace] = true
			}
		}
		group[0].turn <- group
	}
}

// takeGroup lets no request overtake an earlier one with which it shares a trace, so none starves.
func (q *queue) takeGroup() (group []*request) {
	reserved := map[Trace]bool{}
	isTaken := func(trace Trace) bool { return q.writing[trace] || reserved[trace] }
	signals := 0
	q.waiting = slices.DeleteFunc(q.waiting, func(r *request) bool {
		if signals >= groupSignals {
			return false
		}
		if slices.ContainsFunc(r.traces, isTaken) {
			for _, trace := range r.traces {
				reserved[trace] = true
			}
			return false
		}
		group, signals = append(group, r), signals+r.batch.Len()
		return true
	})
	return group
}

func (q *queue) write(ctx context.Context, group []*request) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), groupTimeout)
	defer cancel()
	// This error stands only if commit panics, so that no sender takes that for success.
	err := core.Errorf(core.ErrUnavailable, "the write was abandoned")
	defer q.update(func() {
		q.idleWriters++
		for _, r := range group {
			for _, trace := range r.traces {
				delete(q.writing, trace)
			}
			if err != nil {
				r.err = err
			}
			close(r.turn)
		}
	})
	err = q.commit(ctx, group)
}
