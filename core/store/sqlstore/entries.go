package sqlstore

import (
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// An entry's body is compressed. It holds each different part once, as a block does, and then the
// batch's flags and its records. A record begins with its core.Signal, or with auditMark.
const auditMark = 255

// content is an entry's body before it is compressed.
type content struct {
	parts   partList
	records string
}

func (c *content) body() string {
	texts := make([]string, 0, len(c.parts)+1)
	for _, part := range c.parts {
		texts = append(texts, part.JSON)
	}
	return quick.compress(append(texts, c.records))
}

func contentOf(body string) (*content, error) {
	parts, err := quick.decompress(body)
	if err != nil || len(parts) == 0 {
		return nil, errDamagedBlock
	}
	last := len(parts) - 1
	// A copy, so that a cached run's names do not keep all the text in memory.
	return &content{parts[:last], strings.Clone(parts[last].JSON)}, nil
}

type entryWriter struct {
	partList
	records codec.Codec
	numbers map[core.Digest]uint64
	weight  int64
}

// entryWriters keeps the room for a request's records, which would otherwise be grown anew each time.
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
		number = uint64(len(w.partList))
		w.numbers[part.Digest] = number
		w.partList = append(w.partList, part)
		w.weight += int64(len(part.JSON))
	}
	return number
}

func (w *entryWriter) add(record core.Record, ref core.Ref) {
	const recordBytes = 2 << 10
	w.weight += recordBytes
	w.records.Number(uint64(ref.Signal))
	w.records.Fixed(ref.TraceID[:])
	w.records.Number(uint64(ref.ReceivedAt))
	codeWhole(&w.records, record)
}

func (w *entryWriter) addAudit(doc string) {
	w.records.Number(auditMark)
	codec.Text(&w.records, &doc)
}

// finish returns what was written, and its weight. The writer must not be used again.
func (w *entryWriter) finish() (*content, int64) {
	written := &content{slices.Clone(w.partList), string(w.records.Out)}
	weight := w.weight + int64(len(written.records))
	if weight <= mostRoomKept {
		clear(w.numbers)
		clear(w.partList)
		*w = entryWriter{partList: w.partList[:0], records: codec.Codec{Out: w.records.Out[:0]}, numbers: w.numbers}
		entryWriters.Put(w)
	}
	return written, weight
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

// readEntry decodes the entry's body, unless it is given its content.
func readEntry(entry *Entry, from *content) (_ *arrival, err error) {
	if from == nil {
		if from, err = contentOf(entry.Body); err != nil {
			return nil, err
		}
	}
	c := codec.Reader(from.records)
	c.Parts = from.parts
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
		return nil, codec.ErrDamaged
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
