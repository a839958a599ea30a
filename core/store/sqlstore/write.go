package sqlstore

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// mostAppended is how far a server's writes may run ahead of their applying, by weight.
const mostAppended = 192 << 20

// Write implements core.Store.
func (s *Store) Write(ctx context.Context, batch *core.Batch) error {
	if s.appended.Load() > mostAppended {
		if err := s.applyAll(ctx); err != nil {
			return err
		}
	}
	writers, err := s.divide(batch)
	if err != nil {
		return err
	}
	sentAt := s.clock()
	id := fmt.Sprintf("%016x%s", int64(sentAt), s.server)
	if batch.IngestKey != "" {
		// Two servers that get the same batch at once thus append the same entries.
		id = fmt.Sprintf("%016x%s", int64(sentAt-sentAt%core.Time(time.Hour)), batch.IngestKey)
	}
	var entries []Entry
	for lane, writer := range writers {
		entry := Entry{Lane: lane, ID: id, Server: s.server, SentAt: sentAt, Weight: writer.weight()}
		entry.Body = writer.finish()
		entries = append(entries, entry)
		s.appended.Add(entry.Weight)
	}
	return s.db.Append(ctx, entries, batch.IngestKey)
}

func (s *Store) divide(batch *core.Batch) (map[Lane]*entryWriter, error) {
	writers := map[Lane]*entryWriter{}
	writerOf := func(project string, trace core.TraceID) *entryWriter {
		lane := s.laneOf(project, trace)
		if writers[lane] == nil {
			writers[lane] = newEntryWriter(batch)
		}
		return writers[lane]
	}
	for record := range batch.Records() {
		ref := record.Ref()
		writerOf(ref.Project, ref.TraceID).add(record, ref)
	}
	for _, entry := range batch.Audit {
		doc, err := json.Marshal(entry, lenient)
		if err != nil {
			return nil, err
		}
		writerOf(entry.Project, core.TraceID{}).addAudit(string(doc))
	}
	return writers, nil
}

// An entry's body is compressed. It holds each different part once, as a block does, and then the
// batch's flags and its records. A record begins with its core.Signal, or with auditMark.
const auditMark = 255

type entryWriter struct {
	records codec.Codec
	count   int64
	parts   []byte
	numbers map[core.Digest]uint64
}

// entryWriters keeps the room for a request's text, which would otherwise be grown anew each time.
var entryWriters = sync.Pool{New: func() any { return &entryWriter{numbers: map[core.Digest]uint64{}} }}

func newEntryWriter(batch *core.Batch) *entryWriter {
	w := entryWriters.Get().(*entryWriter)
	w.records.Parts = w
	w.records.Flag(batch.Derived)
	w.records.Flag(batch.Copied)
	return w
}

// NumberOf implements codec.PartTable.
func (w *entryWriter) NumberOf(part *core.Part) uint64 {
	number, met := w.numbers[part.Digest]
	if !met {
		number = uint64(len(w.numbers))
		w.numbers[part.Digest] = number
		w.parts = appendPart(w.parts, part.JSON)
	}
	return number
}

// Part implements codec.PartTable.
func (*entryWriter) Part(uint64) *core.Part { return nil }

func (w *entryWriter) add(record core.Record, ref core.Ref) {
	w.count++
	w.records.Number(uint64(ref.Signal))
	w.records.Fixed(ref.TraceID[:])
	w.records.Number(uint64(ref.ReceivedAt))
	codeWhole(&w.records, record)
}

func (w *entryWriter) addAudit(doc string) {
	w.records.Number(auditMark)
	codec.Text(&w.records, &doc)
}

func (w *entryWriter) weight() int64 {
	const recordBytes = 2 << 10
	return int64(len(w.parts)+len(w.records.Out)) + w.count*recordBytes
}

// finish returns the entry's body. The writer must not be used again.
func (w *entryWriter) finish() string {
	text := appendPart(w.parts, w.records.Out)
	body := compress(text)
	const mostKept = 4 << 20
	if cap(text) <= mostKept {
		clear(w.numbers)
		*w = entryWriter{records: codec.Codec{Out: w.records.Out[:0]}, parts: text[:0], numbers: w.numbers}
		entryWriters.Put(w)
	}
	return body
}

// entryParts is the parts of an entry that has been read.
type entryParts []core.Part

// NumberOf implements codec.PartTable.
func (entryParts) NumberOf(*core.Part) uint64 { panic("sqlstore: writing to an entry that was read") }

// Part implements codec.PartTable.
func (p entryParts) Part(number uint64) *core.Part {
	if number >= uint64(len(p)) {
		return nil
	}
	return &p[number]
}

// arrival is an entry that has been read.
type arrival struct {
	// rules has the flags and the audit entries of the batch.
	rules   core.Batch
	records []core.Record
	sentAt  core.Time
	// stamp is its place in the order of its lane.
	stamp core.Time
}

func readEntry(entry *Entry) (*arrival, error) {
	parts, err := decompress(entry.Body)
	if err != nil || len(parts) == 0 {
		return nil, errDamagedBlock
	}
	last := len(parts) - 1
	// A copy, so that a cached run's names do not keep all the text in memory.
	c := codec.Reader(string([]byte(parts[last].JSON)))
	c.Parts = entryParts(parts[:last])
	a := &arrival{sentAt: entry.SentAt}
	a.rules.Derived = c.Flag(false)
	a.rules.Copied = c.Flag(false)
	for c.In != "" && err == nil {
		mark := c.Number(0)
		if mark == auditMark {
			err = a.readAudit(c)
			continue
		}
		var trace core.TraceID
		c.Fixed(trace[:])
		record := core.Signal(mark).Blank(entry.Project, trace, core.Time(c.Number(0)))
		codeWhole(c, record)
		a.records = append(a.records, record)
	}
	if err != nil {
		return nil, err
	}
	return a, c.Err()
}

func (a *arrival) readAudit(c *codec.Codec) error {
	var doc string
	var entry core.AuditEntry
	codec.Text(c, &doc)
	err := json.Unmarshal([]byte(doc), &entry)
	a.rules.Audit = append(a.rules.Audit, entry)
	return err
}
