package badgerstore

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// groupSignals is when the writer stops adding waiting requests to a commit.
const groupSignals = 4096

// task is a batch to write, or else a job to run with nothing else being written.
type task struct {
	batch *core.Batch
	job   func(*writer) error
	err   error
	done  chan struct{}
}

// writer is the one goroutine that changes the store. It joins the requests that are waiting into one
// synced commit, and stamps each commit with a time that only rises: the order that polls follow.
type writer struct {
	store *Store
	counters
	open    *openPartitions
	indexer indexer
	// scratch holds one record at a time, and values all that one commit hands to Badger.
	scratch, values codec.Codec
}

// Write implements core.Store.
func (s *Store) Write(ctx context.Context, batch *core.Batch) error {
	return s.submit(ctx, &task{batch: batch})
}

func (s *Store) exclusively(ctx context.Context, job func(*writer) error) error {
	return s.submit(ctx, &task{job: job})
}

// update makes one commit of what build puts together.
func (s *Store) update(ctx context.Context, build func(*commit) error) error {
	return s.exclusively(ctx, func(w *writer) error { return w.commit(build) })
}

// submit waits for a task that the writer has taken even if ctx ends, since the writer is reading it.
func (s *Store) submit(ctx context.Context, t *task) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	t.done = make(chan struct{})
	select {
	case s.tasks <- t:
		<-t.done
		return t.err
	case <-s.closing:
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *writer) run() {
	defer close(w.store.stopped)
	for {
		var next *task
		select {
		case next = <-w.store.tasks:
		case <-w.store.closing:
			return
		}
		var group []*task
		for signals := 0; next != nil && next.batch != nil; {
			group, signals = append(group, next), signals+next.batch.Len()
			if next = nil; signals < groupSignals {
				next = w.waiting()
			}
		}
		w.writeGroup(group)
		if next != nil {
			if next.err = w.store.Ready(context.Background()); next.err == nil {
				next.err = next.job(w)
			}
			close(next.done)
		}
	}
}

func (w *writer) waiting() *task {
	select {
	case t := <-w.store.tasks:
		return t
	default:
		return nil
	}
}

func (w *writer) writeGroup(group []*task) {
	if len(group) == 0 {
		return
	}
	err := w.commit(func(c *commit) error {
		for _, t := range group {
			if t.err = c.addBatch(t.batch); t.err != nil && !errors.Is(t.err, core.ErrReplayed) {
				return t.err
			}
		}
		return nil
	})
	if err != nil && len(group) > 1 {
		// One request may have met a damaged partition, which is no reason to fail the others.
		for i := range group {
			w.writeGroup(group[i : i+1])
		}
		return
	}
	for _, t := range group {
		if err != nil {
			t.err = err
		}
		close(t.done)
	}
}

// commit writes what build puts together, and makes it visible.
func (w *writer) commit(build func(*commit) error) error {
	if err := w.store.Ready(context.Background()); err != nil {
		return err
	}
	defer func() { w.open.trim() }() // a commit that changes nothing has recalled partitions too
	before := w.counters
	w.lastCommit = max(core.Now(), w.lastCommit+1)
	c := &commit{writer: w, snapshot: w.store.current, now: w.lastCommit, extras: map[string][]byte{}}
	if err := build(c); err != nil {
		w.counters, w.open = before, newOpenPartitions() // the open partitions have been changed
		return err
	}
	if len(c.partitions)+len(c.removed)+len(c.extras) == 0 {
		w.counters = before
		return nil
	}
	if err := c.finish(); err != nil {
		return w.store.stopWrites(err)
	}
	if err := w.store.index.Checkpoint(int64(c.now)); err != nil {
		_ = w.store.stopWrites(err) // this commit is safe, and searchable from the buffer
	}
	return nil
}

func (w *writer) countersValue() []byte {
	var c codec.Codec
	codeCounters(&c, &w.counters)
	return c.Out
}

func timeValue(t core.Time) []byte {
	var c codec.Codec
	codec.Integer(&c, &t)
	return c.Out
}

func timeOfValue(value []byte) (t core.Time) {
	codec.Integer(codec.Reader(string(value)), &t)
	return t
}
