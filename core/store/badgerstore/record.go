package badgerstore

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/codec"
	"github.com/mcpd/mcpd/core/transcript"
)

// record is any signal but a span.
type record struct {
	core.Ref
	value core.Record
}

func recordOf(value core.Record) record { return record{value.Ref(), value} }

func (r *record) stream() stream { return stream(r.Signal) }

func (r *record) labels() []core.Label { return r.value.AppendLabels(nil) }

// streamEntry is one record of any stream but that of the spans.
type streamEntry struct {
	arrival core.Time
	body    string
}

func codeStreamEntry(c *codec.Codec, h *head, e *streamEntry) {
	c.After(h.created, &e.arrival)
	codec.Text(c, &e.body)
}

func (r *record) isPartOfSpan() bool {
	log, isLog := r.value.(*core.LogRecord)
	return isLog && transcript.IsPartOfSpan(log)
}

// storedRecord is a record with its bytes.
type storedRecord struct {
	record
	body string
}

// records returns the current version of each record in some of a partition's streams.
func (v *snapshot) records(h *head, streams ...stream) (all []storedRecord, err error) {
	for _, s := range streams {
		records, err := v.recordsIn(h, s, h.streams[s])
		if err != nil {
			return nil, err
		}
		all = append(all, records...)
	}
	return all, nil
}

// recordsIn returns the last version of each record in the chunks that some commits wrote.
func (v *snapshot) recordsIn(h *head, s stream, chunks chunkRange) (records []storedRecord, err error) {
	stream, err := v.appendChunks(nil, h.number, s, chunks)
	if err != nil || len(stream) == 0 {
		return nil, err
	}
	c := codec.Reader(reuse.String(stream))
	for c.In != "" {
		var entry streamEntry
		codeStreamEntry(c, h, &entry)
		value := core.Signal(s).Blank(h.project, h.trace, entry.arrival)
		rest := c.In
		c.In = entry.body
		c.Record(value)
		c.In = rest
		r := storedRecord{recordOf(value), entry.body}
		r.ReceivedAt = entry.arrival
		records = append(records, r)
	}
	if h.flags&holdsReplaced != 0 {
		records = lastVersions(records, func(r *storedRecord) string { return r.ID })
	}
	return records, v.decoded(c, h.number)
}
