package sqlstore

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// lenient lets an audit entry be written whatever a caller put in it.
var lenient = jsontext.AllowInvalidUTF8(true)

// layout reads records in one format.
type layout interface {
	SpanOutline(*core.Span)
	SpanDetails(*core.Span)
	Record(any)
}

func (v *view) layout(c *codec.Codec) layout {
	if v.isFormer {
		return codec.Format1{Codec: c}
	}
	return c
}

// codeWhole writes or reads a record of any kind.
func codeWhole(c *codec.Codec, record core.Record) {
	span, isSpan := record.(*core.Span)
	if !isSpan {
		c.Record(record)
		return
	}
	c.SpanOutline(span)
	c.SpanDetails(span)
	if c.Reading {
		span.Derive()
	}
}

func encodeRun(r *core.Run) string {
	var c codec.Codec
	c.Row(r)
	return string(c.Out)
}

func (v *view) decodeRun(trace string, received, spansAt int64, body string) (core.Run, error) {
	r := core.Run{
		TraceID: traceID(trace), Correlation: core.Correlation{Project: v.project},
		ReceivedAt: core.Time(received), SpansAt: core.Time(spansAt),
	}
	c := codec.Reader(body)
	c.Row(&r)
	return r, c.Err()
}

// storedSpan is a span with its two columns of bytes. The body has what a run's row is made from:
// the outline and the metadata. The details have all else, after the blocks that they refer to.
type storedSpan struct {
	*core.Span
	body, details string
	version       int64
	// isLogged says that logs carry some of its messages.
	isLogged bool
}

// The bits of a span's flags. Schema 1 had only the first, under another name.
const (
	flagBilled = 1 << iota
	flagLogged
	flagCall
	flagSpends
)

// hasFlag tests a bit by arithmetic, which the databases spell alike.
func hasFlag(flag int64) SQL { return Build("flags % ? >= ?", 2*flag, flag) }

func encodeSpan(span *core.Span, blocks *blockWriter) *storedSpan {
	blocks.used = blocks.used[:0]
	c := codec.Codec{Out: make([]byte, 0, 256), Parts: blocks}
	c.SpanOutline(span)
	if !span.Metadata.IsZero() {
		c.Out = span.Metadata.AppendJSON(c.Out)
	}
	stored := &storedSpan{Span: span, body: string(c.Out)}

	c.Out = c.Out[:0]
	metadata := span.Metadata
	span.Metadata = core.Payload{}
	c.SpanDetails(span)
	span.Metadata = metadata

	slices.Sort(blocks.used)
	used := slices.Compact(blocks.used)
	var list codec.Codec
	list.Number(uint64(len(used)))
	previous := serial(0)
	for _, number := range used {
		list.Number(uint64(number - previous))
		previous = number
	}
	stored.details = string(list.Out) + string(c.Out)
	return stored
}

func (v *view) decodeSpan(trace, body string) (core.Span, error) {
	span := core.Span{TraceID: traceID(trace), Correlation: core.Correlation{Project: v.project}}
	c := codec.Reader(body)
	v.layout(c).SpanOutline(&span)
	if c.In != "" {
		span.Metadata = core.PayloadOf(core.NewPart(c.In))
	}
	span.Derive()
	return span, c.Err()
}

// blocks returns the blocks that the span refers to, and a reader of the rest of its details.
func (s *storedSpan) blocks() (used []serial, rest *codec.Codec) {
	rest = codec.Reader(s.details)
	number := serial(0)
	for n := rest.Number(0); n > 0 && !rest.Failed; n-- {
		number += serial(rest.Number(0))
		used = append(used, number)
	}
	return used, rest
}

func (v *view) decodeDetails(s *storedSpan, blocks readBlocks) error {
	metadata := s.Metadata
	_, c := s.blocks()
	c.Parts = blocks
	v.layout(c).SpanDetails(s.Span)
	if !v.isFormer {
		s.Metadata = metadata
	}
	return c.Err()
}

func encodeRecord(record core.Record) string {
	var c codec.Codec
	c.Record(record)
	return string(c.Out)
}

func (v *view) decodeRecord(table *Table, trace string, receivedAt core.Time, body string) (core.Record, error) {
	signal, _ := table.signal()
	record := signal.Blank(v.project, traceID(trace), receivedAt)
	c := codec.Reader(body)
	v.layout(c).Record(record)
	return record, c.Err()
}
