package badgerstore

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
	"github.com/mcpd/mcpd/core/transcript"
)

// spanList is the current version of each of a partition's spans, as outlines until fill is called.
type spanList struct {
	snapshot *snapshot
	head     *head
	spans    []core.Span
	// entries has each span's record, and details the end of it that has not been read.
	entries []streamEntry
	details []string
	parts   storedParts
	// logs has the logs that are part of each span. It is nil in a list of the spans as they were sent.
	logs map[core.SpanID][]core.LogRecord
}

const spanIDBytes = len(core.SpanID{})

func (v *snapshot) appendEntries(entries []streamEntry, h *head, s stream) ([]streamEntry, error) {
	stream, err := v.stream(h, s)
	if err != nil {
		return nil, err
	}
	c := codec.Reader(stream)
	for c.In != "" {
		entries = append(entries, streamEntry{})
		codeStreamEntry(c, h, &entries[len(entries)-1])
	}
	return entries, c.Err()
}

// lastVersions keeps the last item with each id. A version that loses is never written.
func lastVersions[T any](items []T, id func(*T) string) []T {
	seen := make(map[string]struct{}, len(items))
	kept := len(items)
	for i := len(items) - 1; i >= 0; i-- {
		before := len(seen)
		if seen[id(&items[i])] = struct{}{}; len(seen) > before {
			kept--
			items[kept] = items[i]
		}
	}
	return items[kept:]
}

func (v *snapshot) spans(h *head) (*spanList, error) {
	list := new(spanList)
	return list, v.readSpans(list, h)
}

// readSpans reuses the memory of what the list held before.
func (v *snapshot) readSpans(l *spanList, h *head) error {
	if err := v.readSentSpans(l, h); err != nil || h.flags&joinsLogs == 0 {
		return err
	}
	logs, err := v.records(h, logStream)
	l.logs = map[core.SpanID][]core.LogRecord{}
	for i := range logs {
		if log := &logs[i]; log.isPartOfSpan() {
			l.logs[log.SpanID] = append(l.logs[log.SpanID], *log.value.(*core.LogRecord))
		}
	}
	for i := range l.spans {
		span := &l.spans[i]
		for _, log := range l.logs[span.SpanID] {
			span.ReceivedAt = max(span.ReceivedAt, log.ReceivedAt)
		}
	}
	return err
}

// readSentSpans is readSpans without the messages that came as logs.
func (v *snapshot) readSentSpans(l *spanList, h *head) error {
	entries, err := v.appendEntries(l.entries[:0], h, spanStream)
	if err != nil {
		return err
	}
	if h.flags&holdsReplaced != 0 {
		entries = lastVersions(entries, func(e *streamEntry) string { return e.body[:min(spanIDBytes, len(e.body))] })
	}
	n := len(entries)
	*l = spanList{snapshot: v, head: h, entries: entries, spans: slices.Grow(l.spans[:0], n)[:n], details: slices.Grow(l.details[:0], n)[:n]}
	c := codec.Reader("")
	for i, e := range entries {
		s := &l.spans[i]
		*s = core.Span{}
		s.TraceID, s.Correlation.Project, s.ReceivedAt = h.trace, h.project, e.arrival
		c.In = e.body
		c.SpanOutline(s)
		s.Derive()
		l.details[i] = c.In
	}
	return c.Err()
}

// fill turns one outline into the whole span.
func (l *spanList) fill(i int) error {
	if l.parts == nil {
		stream, err := l.snapshot.stream(l.head, textStream)
		if err != nil {
			return err
		}
		if l.parts, err = decodeParts(stream); err != nil {
			return err
		}
	}
	c := codec.Reader(l.details[i])
	c.Parts = l.parts
	c.SpanDetails(&l.spans[i])
	if logs := l.logs[l.spans[i].SpanID]; logs != nil {
		transcript.Join(l.spans[i:i+1], logs)
	}
	return c.Err()
}

func (l *spanList) fillAll() error {
	for i := range l.spans {
		if err := l.fill(i); err != nil {
			return err
		}
	}
	return nil
}

// waterfall sorts the spans by start, then id. The list cannot be filled afterwards.
func (l *spanList) waterfall() []core.Span {
	order := make([]*core.Span, len(l.spans))
	for i := range order {
		order[i] = &l.spans[i]
	}
	slices.SortFunc(order, func(a, b *core.Span) int {
		return cmp.Or(cmp.Compare(a.StartTime, b.StartTime), bytes.Compare(a.SpanID[:], b.SpanID[:]))
	})
	sorted := make([]core.Span, len(order))
	for i, span := range order {
		sorted[i] = *span
	}
	return sorted
}

// storedRecord is a record with its bytes.
type storedRecord struct {
	record
	body string
}

// records returns the current version of each record in some of a partition's streams.
func (v *snapshot) records(h *head, streams ...stream) ([]storedRecord, error) {
	var all []storedRecord
	for _, s := range streams {
		entries, err := v.appendEntries(nil, h, s)
		if err != nil {
			return nil, err
		}
		records := make([]storedRecord, len(entries))
		c := codec.Reader("")
		for i, e := range entries {
			value := core.Signal(s).Blank(h.project, h.trace, e.arrival)
			c.In = e.body
			c.Record(value)
			records[i] = storedRecord{recordOf(value), e.body}
			records[i].ReceivedAt = e.arrival
		}
		if c.Failed {
			return nil, codec.ErrDamaged
		}
		if h.flags&holdsReplaced != 0 {
			records = lastVersions(records, func(r *storedRecord) string { return r.ID })
		}
		all = append(all, records...)
	}
	return all, nil
}

// contents is everything in a partition, as it was sent: no log is joined to its span.
type contents struct {
	*spanList
	records []storedRecord
}

func (v *snapshot) contents(number uint32) (*contents, error) {
	h, err := v.head(number)
	if err != nil {
		return nil, err
	}
	spans := new(spanList)
	if err := v.readSentSpans(spans, h); err != nil {
		return nil, err
	}
	records, err := v.records(h, recordStreams[:]...)
	if err != nil {
		return nil, err
	}
	return &contents{spans, records}, spans.fillAll()
}

func (c *contents) batch() *core.Batch {
	batch := &core.Batch{Spans: c.spans}
	for i := range c.records {
		c.records[i].value.AddTo(batch)
	}
	return batch
}
