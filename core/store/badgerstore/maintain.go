package badgerstore

import (
	"cmp"
	"context"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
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

// Dump visits what is stored past a position, zero being the start, a trace or some untraced records at a
// time. It gives the position from which to resume after each. Records have their ReceivedAt.
// A trace's records that did not renew its retention follow the rest, in a batch that is Derived.
func (s *Store) Dump(ctx context.Context, after uint32, visit func(batch *core.Batch, position uint32) error) error {
	return s.read(func(v *snapshot) error {
		for number := range v.numbers(after) {
			all, err := v.contents(number)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return err
			}
			sent, derived := &core.Batch{}, &core.Batch{Derived: true}
			for record := range all.batch().Records() {
				if !all.head.isUntraced() && record.Ref().ReceivedAt > all.head.renewedAt {
					record.AddTo(derived)
				} else {
					record.AddTo(sent)
				}
			}
			if err := visit(sent, number); err != nil {
				return err
			}
			if err := visit(derived, number+1); err != nil {
				return err
			}
		}
		return nil
	})
}

// rewriteStep is how many partitions one commit of a rewrite takes.
const rewriteStep = 64

// Rewrite passes every signal through change, which may alter records' values but not their number, order,
// project or trace. It returns how many traces and untraced partitions changed. Their old bytes go with
// the next Purge.
func (s *Store) Rewrite(ctx context.Context, change func(context.Context, *core.Batch) error) (changed int, err error) {
	began, err := s.Revision()
	r := &rewriting{change: change, began: began, written: map[uint32]bool{}}
	for err == nil && !r.isDone {
		changed = len(r.written)
		err = s.update(ctx, func(c *commit) error { return r.advance(ctx, c) })
	}
	return changed, err
}

// rewriting is how far a Rewrite has come.
type rewriting struct {
	change func(context.Context, *core.Batch) error
	began  core.Time
	next   uint32
	// written has the partitions that it has made itself.
	written map[uint32]bool
	isDone  bool
}

// advance rewrites the next few partitions. An erasure may move old records to a new partition between
// two commits, so each looks for them afresh.
func (r *rewriting) advance(ctx context.Context, c *commit) error {
	taken := 0
	for number := range c.snapshot.numbers(r.next) {
		if taken == rewriteStep {
			break
		}
		r.next = number + 1
		if r.written[number] || core.Time(c.snapshot.entry(number).key(colFirstArrival)) > r.began {
			continue
		}
		if err := c.rewrite(ctx, number, r.change); err != nil {
			return err
		}
		taken++
	}
	for _, f := range c.partitions {
		r.written[f.number] = true
	}
	r.isDone = taken == 0
	return nil
}

func (c *commit) rewrite(ctx context.Context, number uint32, change func(context.Context, *core.Batch) error) error {
	all, err := c.snapshot.contents(number)
	if err != nil {
		return err
	}
	batch := all.batch()
	subjects, differs, err := codec.Alter(ctx, all.head.project, batch, all.head.runLabels(), change)
	// Versions that were replaced cannot be passed through change, so they must go.
	if err != nil || !differs && all.head.flags&holdsReplaced == 0 {
		return err
	}
	var kept []storedRecord
	records := all.records
	for value := range batch.Records() { // in the order of recordStreams, as all.records is
		r := recordOf(value)
		if r.Signal == core.SignalSpan {
			continue
		}
		old := records[0]
		records, r.ReceivedAt = records[1:], old.ReceivedAt
		isTaken := false
		if all.head.isUntraced() && r.ID != old.ID {
			if isTaken, err = c.rename(number, old.Ref, r.Ref); err != nil {
				return err
			}
		}
		if !isTaken {
			kept = append(kept, storedRecord{record: r})
		}
	}
	f, err := c.move(all.head, batch.Spans, kept)
	if f != nil {
		f.rollup.Keep(subjects...)
	}
	return err
}

// rename drops the key of an untraced record's old id. isTaken says that another partition has the new one:
// the record was sent again under today's rules, and that version stands.
func (c *commit) rename(number uint32, old, next core.Ref) (isTaken bool, err error) {
	id, err := c.lookup(untracedKey(next))
	if err != nil {
		return false, err
	}
	holder, isKnown := c.holderOf(id)
	return isKnown && holder != number, c.deleteLookup(untracedKey(old))
}
