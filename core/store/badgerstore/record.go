package badgerstore

import (
	"github.com/mcpd/mcpd/core"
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

// streamEntry is one record of a stream that is not the text stream.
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
