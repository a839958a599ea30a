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
	for i := range b.Spans {
		s := &b.Spans[i]
		if f == nil || f.trace != s.TraceID || f.project != s.Correlation.Project {
			var err error
			if f, err = c.tracePartition(s.Correlation.Project, s.TraceID, !b.Derived); err != nil {
				return err
			}
		}
		if f != nil {
			c.addSpan(f, s, c.now)
		}
	}
	records := recordsOf(b)
	for i := range records {
		r := &records[i]
		f, err := c.partitionFor(r, b.Derived)
		if err != nil {
			return err
		}
		if f != nil {
			c.addRecord(f, r, c.now)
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

func (c *commit) addSpan(f *partition, s *core.Span, arrival core.Time) {
	if f.addSpan(s, arrival, &c.scratch) {
		c.touch(f)
		c.work = append(c.work, indexWork{f, s})
	}
}

func (c *commit) addRecord(f *partition, r *record, arrival core.Time) {
	if !f.addRecord(r, arrival, &c.scratch) {
		return
	}
	if c.touch(f); f.isUntraced() {
		f.untracedKeys = append(f.untracedKeys, untracedKey(r))
	}
	c.work = append(c.work, indexWork{f, r.value})
}

func (c *commit) touch(f *partition) {
	if !f.dirty {
		f.dirty, c.partitions = true, append(c.partitions, f)
	}
}

func (c *commit) partitionFor(r *record, derived bool) (*partition, error) {
	if r.trace.IsZero() {
		return c.untracedPartition(r)
	}
	f, err := c.tracePartition(r.project, r.trace, !derived)
	if f != nil && derived && f.rollup.Len() == 0 {
		return nil, nil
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
	number, known := c.untracedIDs[string(key)]
	if !known {
		value, err := c.snapshot.value(key)
		if err != nil {
			return nil, err
		}
		if value != nil {
			number = binary.BigEndian.Uint32(value)
			known = c.snapshot.entry(number) != nil
		}
	}
	if known {
		return c.partition(number)
	}
	sort := untracedSort{project: r.project, stream: r.stream}
	if point, ok := r.value.(*core.MetricPoint); ok {
		sort.metric = point.Name
	}
	number, known = c.open.untraced[sort]
	f := c.open.byNumber[number]
	if !known || f == nil || len(f.records) >= untracedRecords || f.created.Add(untracedAge) < c.now {
		f = c.newPartition(r.project, core.TraceID{})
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
	f.replaces = old
	for i := range spans {
		c.addSpan(f, &spans[i], spans[i].ReceivedAt)
	}
	for i := range records {
		c.addRecord(f, &records[i].record, records[i].arrival)
	}
	return f
}
