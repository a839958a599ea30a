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
	text    text
	// visited is the span that visit shows.
	visited [1]core.Span
	// logs has the logs that are part of each span. It is nil in a list of the spans as they were sent.
	logs map[core.SpanID][]core.LogRecord
}

const spanIDBytes = len(core.SpanID{})

func (v *snapshot) entries(h *head, s stream) (entries []streamEntry, err error) {
	stream, err := v.stream(h, s)
	if err != nil {
		return nil, err
	}
	c := codec.Reader(stream)
	for c.In != "" {
		entries = append(entries, streamEntry{})
		codeStreamEntry(c, h, &entries[len(entries)-1])
	}
	return entries, v.decoded(c, h.number)
}

// lastVersions keeps the last item with each id. A version that loses is never written.
func lastVersions[T any](items []T, id func(*T) string) []T {
	seen := make(map[string]struct{}, len(items))
	kept := len(items)
	for i := len(items) - 1; i >= 0; i-- {
		before := len(seen)
		seen[id(&items[i])] = struct{}{}
		if len(seen) > before {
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
	stream, err := v.stream(h, spanStream)
	if err != nil {
		return err
	}
	l.snapshot, l.head, l.entries, l.logs = v, h, l.entries[:0], nil
	l.text = text{snapshot: v, number: h.number, blocks: l.text.blocks[:0]}
	c := codec.Reader(stream)
	for c.In != "" {
		if kind := c.Number(0); kind != spanEntry {
			l.text.readEntry(c, kind)
			continue
		}
		l.entries = append(l.entries, streamEntry{})
		codeStreamEntry(c, h, &l.entries[len(l.entries)-1])
	}
	if h.flags&holdsReplaced != 0 {
		l.entries = lastVersions(l.entries, func(e *streamEntry) string { return e.body[:min(spanIDBytes, len(e.body))] })
	}
	n := len(l.entries)
	l.spans = slices.Grow(l.spans[:0], n)[:n]
	l.details = slices.Grow(l.details[:0], n)[:n]
	for i, e := range l.entries {
		s := &l.spans[i]
		*s = core.Span{}
		s.TraceID, s.Correlation.Project, s.ReceivedAt = h.trace, h.project, e.arrival
		c.In = e.body
		c.SpanOutline(s)
		s.Derive()
		l.details[i] = c.In
	}
	return v.decoded(c, h.number)
}

// fill turns one outline into the whole span. It reads only the text that the span has.
func (l *spanList) fill(i int) error { return l.complete(l.spans[i:i+1], l.details[i]) }

// visit shows one span whole and leaves its outline in the list, so that going through a run holds little
// of its text at a time.
func (l *spanList) visit(i int, see func(*core.Span)) error {
	span := l.spans[i]
	if span.Error != nil {
		span.Error = new(*span.Error)
	}
	l.visited[0] = span
	if err := l.complete(l.visited[:], l.details[i]); err != nil {
		return err
	}
	see(&l.visited[0])
	l.text.trim()
	return nil
}

// complete reads the details of the one span in a slice.
func (l *spanList) complete(one []core.Span, details string) error {
	c := codec.Reader(details)
	c.Parts = &l.text
	c.SpanDetails(&one[0])
	if l.text.err != nil {
		return l.text.err
	}
	if logs := l.logs[one[0].SpanID]; logs != nil {
		transcript.Join(one, logs)
	}
	return l.snapshot.decoded(c, l.head.number)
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
		entries, err := v.entries(h, s)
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
			return nil, v.unreadable(h.number)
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
	// parts are in the order of their numbers.
	parts   []core.Part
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
	parts, err := spans.text.all()
	if err != nil {
		return nil, err
	}
	return &contents{spans, parts, records}, spans.fillAll()
}

func (c *contents) batch() *core.Batch {
	batch := &core.Batch{Spans: c.spans}
	for i := range c.records {
		c.records[i].value.AddTo(batch)
	}
	return batch
}
