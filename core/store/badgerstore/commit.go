package badgerstore

import (
	"cmp"
	"encoding/binary"
	"time"

	"github.com/mcpd/mcpd/core"
)

// An untraced partition is closed at this many records or this age, so that a page reads little and
// retention rarely has to divide one.
const (
	untracedRecords = 512
	untracedAge     = time.Hour
)

// commit is what one write adds to the store.
type commit struct {
	*writer
	snapshot *snapshot
	now      core.Time

	partitions []*partition
	// heads has the stored value of each partition's head, once it has been written.
	heads   [][]byte
	removed []*head
	work    []indexWork
	// born has the partitions of the traces that are new in this commit.
	born map[traceKey]uint32
	// untracedIDs has the partitions of the untraced records that are new in this commit.
	untracedIDs map[string]uint32
	// extras has the keys outside partitions. A nil value deletes.
	extras map[string][]byte
}

func (c *commit) addBatch(b *core.Batch) error {
	if b.IngestKey != "" {
		key := hashedKey(ingestKeyPrefix, b.IngestKey)
		if seen, err := c.extra(key); err != nil || seen != nil {
			return cmp.Or(err, core.ErrReplayed)
		}
		c.extras[string(key)] = append(hashedKey(0, b.Project()), timeValue(c.now)...)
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
		if f != nil && c.add(f, &r, c.now) && (b.RenewsRetention() || f.isUntraced()) {
			f.renewedAt = c.now
		}
	}
	return c.addAudit(b.Audit)
}

func (c *commit) extra(key []byte) ([]byte, error) {
	if value, set := c.extras[string(key)]; set {
		return value, nil
	}
	return c.snapshot.value(key)
}

// add reports whether the record, which may be a span, was new or changed.
func (c *commit) add(f *partition, r *record, arrival core.Time) (added bool) {
	if span, isSpan := r.value.(*core.Span); !isSpan {
		added = f.addRecord(r, arrival, &c.scratch)
	} else if added = f.addSpan(span, arrival, &c.scratch); !added && f.rollup.Note(span) {
		// A version that loses still makes the run its user's.
		f.rowChanged = true
		c.touch(f)
	}
	if !added {
		return false
	}
	c.touch(f)
	if f.isUntraced() {
		f.untracedKeys = append(f.untracedKeys, untracedKey(r))
	}
	c.work = append(c.work, indexWork{f, r.value})
	return true
}

func (c *commit) touch(f *partition) {
	if !f.dirty {
		f.dirty, c.partitions = true, append(c.partitions, f)
	}
}

// partitionFor returns nil for a record that the batch may not add.
func (c *commit) partitionFor(b *core.Batch, r *record) (*partition, error) {
	if r.TraceID.IsZero() && r.Signal != core.SignalSpan {
		return c.untracedPartition(r)
	}
	f, err := c.tracePartition(r.Project, r.TraceID, b.Admits(r.Ref, false))
	if f == nil || !b.Admits(r.Ref, f.rollup.Len() > 0) {
		return nil, err
	}
	return f, err
}

// tracePartition returns nil for a trace that has no partition, unless it may make one.
func (c *commit) tracePartition(project string, trace core.TraceID, mayMake bool) (*partition, error) {
	key := traceKey{hashName(project), trace}
	number, known := c.store.registry.traces[key] // only the writer changes the registry
	if !known {
		number, known = c.born[key]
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

// untracedPartition returns the partition that has the record's id already, or else the open one for its sort.
func (c *commit) untracedPartition(r *record) (*partition, error) {
	key := untracedKey(r)
	number, known, err := c.holderOf(key)
	if err != nil {
		return nil, err
	}
	if known {
		return c.partition(number)
	}
	sort := untracedSort{project: r.Project, stream: r.stream()}
	if point, ok := r.value.(*core.MetricPoint); ok {
		sort.metric = point.Name
	}
	number, known = c.open.untraced[sort]
	f := c.open.byNumber[number]
	if !known || f == nil || len(f.records) >= untracedRecords || f.created.Add(untracedAge) < c.now {
		f = c.newPartition(r.Project, core.TraceID{})
		c.open.untraced[sort] = f.number
	}
	if c.untracedIDs == nil {
		c.untracedIDs = map[string]uint32{}
	}
	c.untracedIDs[string(key)] = f.number
	return f, nil
}

func (c *commit) newPartition(project string, trace core.TraceID) *partition {
	f := newPartition(newHead(c.nextPartition, project, trace, c.now))
	c.nextPartition++
	c.open.byNumber[f.number] = f
	return f
}

func (c *commit) partition(number uint32) (*partition, error) {
	if f := c.open.byNumber[number]; f != nil {
		return f, nil
	}
	f, err := loadPartition(c.snapshot, number)
	if err == nil {
		c.open.byNumber[number] = f
		c.open.wrote(f)
	}
	return f, err
}

// remove deletes a partition. Its keys stay, out of every answer, until they are purged.
func (c *commit) remove(h *head) { c.removed = append(c.removed, h) }

// move removes a partition and writes some spans and records in its place, with the arrivals that they had.
func (c *commit) move(old *head, spans []core.Span, records []storedRecord) *partition {
	if len(spans)+len(records) == 0 {
		c.remove(old)
		return nil
	}
	f := c.newPartition(old.project, old.trace)
	f.replaces, f.renewedAt = old, old.renewedAt
	for i := range spans {
		c.add(f, new(recordOf(&spans[i])), spans[i].ReceivedAt)
	}
	for i := range records {
		c.add(f, &records[i].record, records[i].ReceivedAt)
	}
	return f
}

// discard leaves the keys with a prefix to the next purge. Nothing may refer to them any more.
func (c *commit) discard(prefix []byte) {
	c.extras[string(garbagePrefix)+string(prefix)] = timeValue(c.now)
}

// holderOf returns the partition that has the untraced record with a key.
func (c *commit) holderOf(key []byte) (number uint32, known bool, err error) {
	if number, known = c.untracedIDs[string(key)]; known {
		return number, true, nil
	}
	value, err := c.snapshot.value(key)
	if value == nil {
		return 0, false, err
	}
	number = binary.BigEndian.Uint32(value)
	return number, c.snapshot.entry(number) != nil, nil
}
