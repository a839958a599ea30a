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
	done   chan struct{}
}

// queue joins the batches that wait while the writers are busy into one write.
type queue struct {
	commit  func(context.Context, []*request) error
	writers chan struct{}

	mu      sync.Mutex
	waiting []*request
}

func newQueue(writers int, commit func(context.Context, []*request) error) *queue {
	return &queue{commit: commit, writers: make(chan struct{}, writers)}
}

// submit returns once nothing uses the request any more. Whoever waits may write for the others.
func (q *queue) submit(ctx context.Context, r *request) error {
	r.done = make(chan struct{})
	q.mu.Lock()
	q.waiting = append(q.waiting, r)
	q.mu.Unlock()
	for q.isWaiting(r) {
		select {
		case <-r.done:
		case q.writers <- struct{}{}:
			q.write(ctx, q.takeGroup())
		case <-ctx.Done():
			if q.withdraw(r) {
				return ctx.Err()
			}
		}
	}
	<-r.done
	return r.err
}

func (q *queue) isWaiting(r *request) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return slices.Contains(q.waiting, r)
}

func (q *queue) withdraw(r *request) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	at := slices.Index(q.waiting, r)
	if at >= 0 {
		q.waiting = slices.Delete(q.waiting, at, at+1)
	}
	return at >= 0
}

func (q *queue) takeGroup() []*request {
	q.mu.Lock()
	defer q.mu.Unlock()
	n := 0
	for signals := 0; n < len(q.waiting) && signals < groupSignals; n++ {
		signals += q.waiting[n].batch.Len()
	}
	group := slices.Clone(q.waiting[:n])
	q.waiting = slices.Delete(q.waiting, 0, n)
	return group
}

func (q *queue) write(ctx context.Context, group []*request) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), groupTimeout)
	// This error stands only if commit panics, so that no sender takes that for success.
	err := core.Errorf(core.ErrUnavailable, "the write was abandoned")
	defer func() {
		cancel()
		<-q.writers
		for _, r := range group {
			if err != nil {
				r.err = err
			}
			close(r.done)
		}
	}()
	if len(group) > 0 {
		err = q.commit(ctx, group)
	}
}
