package sqlstore

import (
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// traceID reads the trace column. It is zero if that is no trace id.
func traceID(hex string) (id core.TraceID) {
	if id.UnmarshalText([]byte(hex)) != nil {
		return core.TraceID{}
	}
	return id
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

// storedSpan is a span with its two columns of bytes: the outline, and all else. The details begin
// with the blocks that they refer to.
type storedSpan struct {
	core.Span
	body, details string
}

func encodeSpan(span *core.Span, blocks *blockWriter) *storedSpan {
	blocks.used = blocks.used[:0]
	c := codec.Codec{Out: make([]byte, 0, 256), Parts: blocks}
	c.SpanOutline(span)
	outline := len(c.Out)
	c.SpanDetails(span)

	slices.Sort(blocks.used)
	used := slices.Compact(blocks.used)
	var list codec.Codec
	list.Number(uint64(len(used)))
	previous := serial(0)
	for _, number := range used {
		list.Number(uint64(number - previous))
		previous = number
	}
	return &storedSpan{*span, string(c.Out[:outline]), string(list.Out) + string(c.Out[outline:])}
}

func (v *view) decodeSpan(trace, body string) (core.Span, error) {
	span := core.Span{TraceID: traceID(trace), Correlation: core.Correlation{Project: v.project}}
	c := codec.Reader(body)
	c.SpanOutline(&span)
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

func (s *storedSpan) decodeDetails(blocks readBlocks) error {
	_, c := s.blocks()
	c.Parts = blocks
	c.SpanDetails(&s.Span)
	return c.Err()
}

func encodeRecord(record any) string {
	var c codec.Codec
	c.Record(record)
	return string(c.Out)
}

func (v *view) decodeRecord(table *Table, trace, body string) (record any, err error) {
	id, owner := traceID(trace), core.Correlation{Project: v.project}
	switch table {
	case Logs:
		record = &core.LogRecord{TraceID: id, Correlation: owner}
	case Points:
		record = &core.MetricPoint{TraceID: id, Correlation: owner}
	case Scores:
		record = &core.Score{TraceID: id, Correlation: owner}
	case Feedback:
		record = &core.Feedback{TraceID: id, Correlation: owner}
	default:
		record = &core.FacetSet{TraceID: id, Project: v.project}
	}
	c := codec.Reader(body)
	c.Record(record)
	return record, c.Err()
}
