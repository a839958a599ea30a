package badgerstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
	"github.com/mcpd/mcpd/index"
)

// Extent returns the position after which Dump finds nothing.
func (s *Store) Extent() (uint32, error) {
	return reading(s, func(v *snapshot) (end uint32, err error) {
		for number := range v.numbers(0) {
			end = number + 1
		}
		return end, nil
	})
}

// Revision returns the time of the last commit. While it stays the same, so does what Dump finds.
func (s *Store) Revision() (core.Time, error) {
	return reading(s, func(v *snapshot) (core.Time, error) { return v.at, nil })
}

// numbers yields the live partitions from one on.
func (c *catalog) numbers(from uint32) func(yield func(uint32) bool) {
	return func(yield func(uint32) bool) {
		for number := from; number < index.Folder(len(c.slices), 0, 0); number++ {
			if c.entry(number) != nil && !yield(number) {
				return
			}
		}
	}
}

// Dump visits what is stored past a position, zero being the start, a trace or some untraced records at a
// time. It gives the position from which to resume after each. Records have their ReceivedAt.
func (s *Store) Dump(ctx context.Context, after uint32, visit func(batch *core.Batch, position uint32) error) error {
	v, err := s.snapshot()
	if err != nil {
		return err
	}
	defer v.release()
	for number := range v.numbers(after) {
		all, err := v.contents(number)
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = visit(all.batch(), number+1)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// rewriteStep is how many partitions one commit of a rewrite takes.
const rewriteStep = 64

// Rewrite passes everything stored through change, which may alter records' values but not their
// number, order, project or trace. It returns how many traces and untraced partitions changed. Their old
// bytes go with the next Purge.
func (s *Store) Rewrite(ctx context.Context, change func(context.Context, *core.Batch) error) (changed int, err error) {
	began, err := s.Revision()
	// An erasure may move old records to a new partition meanwhile, so each step looks for them afresh.
	written := map[uint32]bool{}
	for next, more := uint32(0), true; more && err == nil; {
		moved := 0
		err = s.exclusively(ctx, func(w *writer) error {
			return w.commit(func(c *commit) error {
				taken := 0
				for number := range c.snapshot.numbers(next) {
					if next = number + 1; written[number] || core.Time(c.snapshot.entry(number).keys[colFirstArrival]) > began {
						continue
					}
					if err := c.rewrite(ctx, number, change); err != nil {
						return err
					}
					if taken++; taken == rewriteStep {
						break
					}
				}
				for _, f := range c.partitions {
					written[f.number] = true
				}
				moved, more = len(c.partitions), taken > 0
				return nil
			})
		})
		if err == nil {
			changed += moved
		}
	}
	return changed, err
}

func (c *commit) rewrite(ctx context.Context, number uint32, change func(context.Context, *core.Batch) error) error {
	all, err := c.snapshot.contents(number)
	if err != nil {
		return err
	}
	batch := all.batch()
	before := digestsOf(batch)
	if err := change(ctx, batch); err != nil {
		return err
	}
	// Versions that were replaced cannot be passed through change, so they must go.
	if slices.Equal(before, digestsOf(batch)) && all.head.flags&holdsReplaced == 0 {
		return nil
	}
	records := all.records
	for value := range batch.Records() { // in the order of recordStreams, as all.records is
		r := recordOf(value)
		if r.Signal == core.SignalSpan {
			continue
		}
		old := &records[0]
		if all.head.isUntraced() && r.ID != old.ID {
			c.extras[string(untracedKey(&old.record))] = nil
		}
		r.ReceivedAt = old.ReceivedAt
		old.record, records = r, records[1:]
	}
	c.move(all.head, batch.Spans, all.records)
	return nil
}

// digestsOf hashes a batch a record at a time: written out, a run's replayed history may not fit in memory.
func digestsOf(batch *core.Batch) (digests []core.Digest) {
	var c codec.Codec
	for record := range batch.Records() {
		c.Record(record)
		digests = append(digests, core.DigestOf(frozen(c.Out)))
		c.Out = c.Out[:0]
	}
	return digests
}

// Check reads everything that is stored, and returns the first thing that it finds wrong.
func (s *Store) Check(ctx context.Context) error {
	v, err := s.snapshot()
	if err != nil {
		return err
	}
	defer v.release()
	for number := range v.numbers(0) {
		f, err := loadPartition(v, number)
		if err == nil && f.run != nil {
			stored := f.run
			f.rowChanged = true
			if f.settle(f.changed); !reflect.DeepEqual(stored, f.run) {
				err = errors.New("its row does not follow from its records")
			}
		}
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return fmt.Errorf("partition %d: %w", number, err)
		}
	}
	return nil
}
