package badgerstore

import (
	"github.com/mcpd/mcpd/core"
)

// commit is what one write adds to the store.
type commit struct {
	*writer
	snapshot *snapshot
	now      core.Time

	partitions []*partition
	removed    []*head
	// born has the partitions of the traces that are new in this commit.
	born map[traceKey]uint32
	// project is the last one that a record named, whose id need not be worked out again.
	project   string
	projectID int64
	// steps write what lies outside partitions. No crash divides one.
	steps   []func(*transactions)
	lookups map[string]*lookup
}

func (c *commit) isEmpty() bool {
	for _, l := range c.lookups {
		if l.changed {
			return false
		}
	}
	return len(c.partitions)+len(c.removed)+len(c.steps) == 0
}

func (c *commit) step(write func(*transactions)) { c.steps = append(c.steps, write) }

// set writes a resident key, or deletes it if value is nil.
func (c *commit) set(key, value []byte) {
	c.step(func(out *transactions) { out.setResident(key, value) })
}

func (c *commit) addBatch(b *core.Batch) error {
	if b.IngestKey != "" {
		seen, err := c.lookup(hashedKey(ingestKeyPrefix, b.IngestKey))
		if err != nil {
			return err
		}
		if seen.value != nil {
			return core.ErrReplayed
		}
		seen.set(append(hashedKey(0, b.Project()), numberValue(c.now)...))
	}
	var f *partition
	for value := range b.Records() {
		r := recordOf(value)
		if f == nil || f.isUntraced() || f.trace != r.TraceID || f.project != r.Project {
			var err error
			if f, err = c.partitionFor(b, &r); err != nil {
				return err
			}
		}
		if f == nil {
			continue
		}
		if span, isSpan := value.(*core.Span); isSpan {
			f.incoming = append(f.incoming, incomingSpan{span, b.RenewsRetention()})
			c.list(f)
		} else if c.add(f, &r, c.now) && (b.RenewsRetention() || f.isUntraced()) {
			f.renewedAt = c.now
		}
	}
	return c.addAudit(b.Audit)
}

// add is partition.add, at once.
func (c *commit) add(f *partition, r *record, arrival core.Time) bool {
	isNews := f.add(r, arrival, &c.workers[0].scratch)
	if f.dirty {
		c.list(f)
	}
	return isNews
}

func (c *commit) list(f *partition) {
	if !f.isListed {
		f.isListed = true
		c.partitions = append(c.partitions, f)
	}
}

// partitionFor returns nil for a record that the batch may not add.
func (c *commit) partitionFor(b *core.Batch, r *record) (*partition, error) {
	if r.TraceID.IsZero() && r.Signal != core.SignalSpan {
		return c.untracedPartition(r)
	}
	f, err := c.tracePartition(r.Project, r.TraceID, b.Admits(r.Ref, false))
	if f == nil || !b.Admits(r.Ref, f.rollup.Len()+len(f.incoming) > 0) {
		return nil, err
	}
	return f, err
}

// numberOfTrace returns the partition that a trace had before this commit.
func (c *commit) numberOfTrace(project string, trace core.TraceID) (number uint32, known bool) {
	return c.snapshot.find(traceKey{projectID(project), trace})
}

// tracePartition returns nil for a trace that has no partition, unless it may make one.
func (c *commit) tracePartition(project string, trace core.TraceID, mayMake bool) (*partition, error) {
	if project != c.project || c.projectID == 0 {
		c.project, c.projectID = project, projectID(project)
	}
	key := traceKey{c.projectID, trace}
	number, known := c.born[key]
	if !known {
		number, known = c.snapshot.find(key)
	}
	if known {
		return c.partition(number)
	}
	if !mayMake {
		return nil, nil
	}
	if c.born == nil {
		c.born = map[traceKey]uint32{}
	}
	c.born[key] = c.nextPartition
	return c.newPartition(project, trace), nil
}

func (c *commit) newPartition(project string, trace core.TraceID) *partition {
	f := c.open.start(newHead(c.nextPartition, project, trace, c.now))
	c.nextPartition++
	return f
}

func (c *commit) partition(number uint32) (*partition, error) {
	if f := c.open.byNumber[number]; f != nil {
		return f, nil
	}
	f, err := loadPartition(c.snapshot, number, nil)
	if err == nil {
		c.open.byNumber[number] = f
		c.open.wrote(f)
	}
	return f, err
}

// remove deletes a partition. Its keys stay, out of every answer, until they are purged.
func (c *commit) remove(h *head) { c.removed = append(c.removed, h) }

// move removes a partition and writes some spans and records in its place. It returns nil if there are none.
func (c *commit) move(old *head, spans []core.Span, records []storedRecord) (*partition, error) {
	if len(spans)+len(records) == 0 {
		c.remove(old)
		return nil, nil
	}
	f := c.newPartition(old.project, old.trace)
	f.replaces = old
	return f, c.refill(f, old, spans, records)
}

// refill adds what another partition held to a new one, with the arrivals that it had.
func (c *commit) refill(f *partition, old *head, spans []core.Span, records []storedRecord) error {
	f.rowAt, f.renewedAt = old.rowAt, old.renewedAt
	for i := range spans {
		c.add(f, new(recordOf(&spans[i])), spans[i].ReceivedAt)
	}
	for i := range records {
		r := &records[i].record
		if f.isUntraced() {
			id, err := c.lookup(untracedKey(r.Ref))
			if err != nil {
				return err
			}
			f.hold(id)
		}
		c.add(f, r, r.ReceivedAt)
	}
	return nil
}
