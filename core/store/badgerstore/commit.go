package badgerstore

import (
	"cmp"
	"encoding/binary"
	"time"

	"github.com/mcpd/mcpd/core"
)

// A loose folder is closed at this many records or this age, so that a page reads little and
// retention rarely has to divide one.
const (
	looseRecords = 512
	looseAge     = time.Hour
)

// commit is what one write adds to the store.
type commit struct {
	*writer
	view *view
	now  core.Time

	folders []*folder
	// heads has the stored value of each folder's head, once it has been written.
	heads  [][]byte
	buried []*head
	work   []indexWork
	// born has the folders of the traces that are new in this commit.
	born map[traceKey]uint32
	// looseIDs has the folders of the loose records that are new in this commit.
	looseIDs map[string]uint32
	// extras has the keys outside folders. A nil value deletes.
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
	var f *folder
	for i := range b.Spans {
		s := &b.Spans[i]
		if f == nil || f.trace != s.TraceID || f.project != s.Correlation.Project {
			var err error
			if f, err = c.traceFolder(s.Correlation.Project, s.TraceID, !b.Derived); err != nil {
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
		f, err := c.folderFor(r, b.Derived)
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
	return c.view.value(key)
}

func (c *commit) addSpan(f *folder, s *core.Span, arrival core.Time) {
	if f.addSpan(s, arrival, &c.scratch) {
		c.touch(f)
		c.work = append(c.work, indexWork{f, s})
	}
}

func (c *commit) addRecord(f *folder, r *record, arrival core.Time) {
	if !f.addRecord(r, arrival, &c.scratch) {
		return
	}
	if c.touch(f); f.isLoose() {
		f.looseKeys = append(f.looseKeys, looseKey(r))
	}
	c.work = append(c.work, indexWork{f, r.value})
}

func (c *commit) touch(f *folder) {
	if !f.dirty {
		f.dirty, c.folders = true, append(c.folders, f)
	}
}

func (c *commit) folderFor(r *record, derived bool) (*folder, error) {
	if r.trace.IsZero() {
		return c.looseFolder(r)
	}
	f, err := c.traceFolder(r.project, r.trace, !derived)
	if f != nil && derived && f.rollup.Len() == 0 {
		return nil, nil
	}
	return f, err
}

// traceFolder returns nil for a trace that has no folder, unless it may make one.
func (c *commit) traceFolder(project string, trace core.TraceID, mayMake bool) (*folder, error) {
	key := traceKey{hashName(project), trace}
	number, known := c.store.registry.traces[key] // only the writer changes the registry
	if !known {
		number, known = c.born[key]
	}
	if known {
		return c.folder(number)
	}
	if !mayMake {
		return nil, nil
	}
	if c.born == nil {
		c.born = map[traceKey]uint32{}
	}
	c.born[key] = c.nextFolder
	return c.newFolder(project, trace), nil
}

// looseFolder returns the folder that has the record's id already, or else the open one for its sort.
func (c *commit) looseFolder(r *record) (*folder, error) {
	key := looseKey(r)
	number, known := c.looseIDs[string(key)]
	if !known {
		value, err := c.view.value(key)
		if err != nil {
			return nil, err
		}
		if value != nil {
			number = binary.BigEndian.Uint32(value)
			known = c.view.entry(number) != nil
		}
	}
	if known {
		return c.folder(number)
	}
	sort := looseSort{project: r.project, stream: r.stream}
	if point, ok := r.value.(*core.MetricPoint); ok {
		sort.metric = point.Name
	}
	number, known = c.open.loose[sort]
	f := c.open.byNumber[number]
	if !known || f == nil || len(f.records) >= looseRecords || f.created.Add(looseAge) < c.now {
		f = c.newFolder(r.project, core.TraceID{})
		c.open.loose[sort] = f.number
	}
	if c.looseIDs == nil {
		c.looseIDs = map[string]uint32{}
	}
	c.looseIDs[string(key)] = f.number
	return f, nil
}

func (c *commit) newFolder(project string, trace core.TraceID) *folder {
	f := newFolder(newHead(c.nextFolder, project, trace, c.now))
	c.nextFolder++
	c.open.byNumber[f.number] = f
	return f
}

func (c *commit) folder(number uint32) (*folder, error) {
	if f := c.open.byNumber[number]; f != nil {
		return f, nil
	}
	f, err := loadFolder(c.view, number)
	if err == nil {
		c.open.byNumber[number] = f
		c.open.wrote(f)
	}
	return f, err
}

// bury deletes a folder. Its keys stay, out of every answer, until they are purged.
func (c *commit) bury(h *head) { c.buried = append(c.buried, h) }

// move buries a folder and writes some spans and records in its place, with the arrivals that they had.
func (c *commit) move(old *head, spans []core.Span, records []storedRecord) *folder {
	if len(spans)+len(records) == 0 {
		c.bury(old)
		return nil
	}
	f := c.newFolder(old.project, old.trace)
	f.replaces = old
	for i := range spans {
		c.addSpan(f, &spans[i], spans[i].ReceivedAt)
	}
	for i := range records {
		c.addRecord(f, &records[i].record, records[i].arrival)
	}
	return f
}
