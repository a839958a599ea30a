package badgerstore

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
)

const (
	// groupSignals is when the writer stops adding waiting requests to a commit.
	groupSignals = 4096
	// mostPatience bounds the wait for more of them.
	mostPatience = 15 * time.Millisecond
)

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
	ledger
	resident resident
	witness  witness
	open     *openPartitions
	workers  []*worker
	expected expectation
}

// Write implements core.Store.
func (s *Store) Write(ctx context.Context, batch *core.Batch) error {
	s.writing.Add(1)
	defer s.writing.Add(-1)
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
	case <-s.lifetime.Done():
		return errClosed
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (w *writer) run() {
	defer close(w.store.stopped)
	for {
		select {
		case next := <-w.store.tasks:
			group, job := w.gather(next)
			w.writeGroup(group)
			if job != nil {
				w.runJob(job)
			}
		case <-w.store.lifetime.Done():
			return
		}
	}
}

// Much of a commit's cost is for each run that it touches, however many spans it adds there. Busy senders
// tend to fall into two groups that take turns, and so touch each run twice as often as they need to.
// The writer therefore waits a moment for as many requests as there were when the last commit ended.
// A lone sender is never kept waiting.
type expectation struct {
	requests int
	until    time.Time
}

// expect is called when a commit has ended, before its requests are answered.
func (w *writer) expect(began time.Time) {
	patience := min(2*time.Since(began), mostPatience)
	w.expected = expectation{int(w.store.writing.Load()), time.Now().Add(patience)}
}

// gather returns the batches for the next commit, and the job that came after them, if one did.
func (w *writer) gather(next *task) (group []*task, job *task) {
	for signals := 0; next != nil && next.batch != nil; {
		group = append(group, next)
		signals += next.batch.Len()
		if signals >= groupSignals {
			return group, nil
		}
		next = w.waiting()
		if next == nil && len(group) < w.expected.requests {
			select {
			case next = <-w.store.tasks:
			case <-time.After(time.Until(w.expected.until)):
			}
		}
	}
	return group, next
}

func (w *writer) runJob(t *task) {
	defer close(t.done)
	t.err = w.store.writable()
	if t.err == nil {
		t.err = t.job(w)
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
	began := time.Now()
	err := w.commit(func(c *commit) error {
		for _, t := range group {
			t.err = c.addBatch(t.batch)
			if t.err != nil && !errors.Is(t.err, core.ErrReplayed) {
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
	w.expect(began)
	for _, t := range group {
		if err != nil {
			t.err = err
		}
		close(t.done)
	}
}

// commit writes what build puts together, and makes it visible.
func (w *writer) commit(build func(*commit) error) error {
	if err := w.store.writable(); err != nil {
		return err
	}
	before := w.ledger
	w.lastCommit = max(core.Now(), w.lastCommit+1)
	c := &commit{writer: w, snapshot: w.store.current, now: w.lastCommit}
	defer func() { // a commit that changes nothing has recalled partitions too
		w.open.trim(c.now, w.store.options.WriterBytes)
		for _, z := range w.workers {
			z.endCommit()
		}
	}()
	if err := build(c); err != nil {
		w.ledger = before
		w.open = newOpenPartitions() // the open ones have been changed
		return err
	}
	slices.SortFunc(c.partitions, func(a, b *partition) int { return cmp.Compare(a.number, b.number) })
	c.seal()
	if c.isEmpty() {
		w.ledger = before
		return nil
	}
	if err := c.finish(); err != nil {
		return w.store.stopWrites(err)
	}
	if err := w.store.index.Checkpoint(int64(c.now)); err != nil {
		_ = w.store.stopWrites(err) // this commit is safe, and searchable from the buffer
	}
	w.store.tidier.poke()
	return nil
}
