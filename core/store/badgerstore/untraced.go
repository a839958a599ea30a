package badgerstore

import (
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

// holderOf returns the partition that an untraced record's key leads to.
func (c *commit) holderOf(id *lookup) (number uint32, known bool) {
	if id.value == nil {
		return 0, false
	}
	number = binary.BigEndian.Uint32(id.value)
	return number, id.changed || c.snapshot.isLive(number)
}

// untracedPartition returns the partition that has the record's id already, or else the open one for its sort.
func (c *commit) untracedPartition(r *record) (*partition, error) {
	id, err := c.lookup(untracedKey(r.Ref))
	if err != nil {
		return nil, err
	}
	if number, known := c.holderOf(id); known {
		return c.partition(number)
	}
	sort := untracedSort{project: r.Project, stream: r.stream()}
	if point, ok := r.value.(*core.MetricPoint); ok {
		sort.metric = point.Name
	}
	number, known := c.open.untraced[sort]
	f := c.open.byNumber[number]
	if !known || f == nil || len(f.records) >= untracedRecords || f.created.Add(untracedAge) < c.now {
		f = c.newPartition(r.Project, core.TraceID{})
		c.open.untraced[sort] = f.number
	}
	f.hold(id)
	return f, nil
}

// hold makes an untraced record's key lead to the partition.
func (f *partition) hold(id *lookup) {
	id.set(binary.BigEndian.AppendUint32(nil, f.number))
	f.untracedIDs = append(f.untracedIDs, id)
}
