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
	entries []storedSpan
	details []string
	text    text
	// visited is the span that visit shows.
	visited [1]core.Span
	logged  logged
}

// lastVersions keeps the last item with each id. A version that loses is never written.
func lastVersions[T any, ID comparable](items []T, id func(*T) ID) []T {
	seen := make(map[ID]struct{}, len(items))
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
	if err := v.readOutlines(l, h); err != nil || l.logged.bySpan == nil {
		return err
	}
	if h.flags&replacedLogs != 0 {
		if err := l.readAllLogged(); err != nil {
			return err
		}
	}
	for i := range l.spans {
		span := &l.spans[i]
		span.ReceivedAt = max(span.ReceivedAt, l.logged.bySpan[span.SpanID].arrival)
	}
	return nil
}

// readSentSpans is readSpans without the messages that came as logs.
func (v *snapshot) readSentSpans(l *spanList, h *head) error {
	err := v.readOutlines(l, h)
	l.logged = logged{}
	return err
}

func (v *snapshot) readOutlines(l *spanList, h *head) error {
	stream, err := v.stream(h, spanStream)
	if err != nil {
		return err
	}
	l.snapshot, l.head, l.entries, l.logged = v, h, l.entries[:0], logged{}
	l.text = text{snapshot: v, number: h.number, blocks: l.text.blocks[:0]}
	c := codec.Reader(stream)
	for last := (storedSpan{}); c.In != ""; {
		switch kind := c.Number(0); kind {
		case spanEntry:
			var next storedSpan
			codeStoredSpan(c, h, &next, &last)
			l.entries, last = append(l.entries, next), next
		case loggedEntry:
			l.logged.readEntry(c, h)
		default:
			l.text.readEntry(c, kind)
		}
	}
	if h.flags&holdsReplaced != 0 {
		l.entries = lastVersions(l.entries, func(e *storedSpan) core.SpanID { return e.header.ID })
	}
	n := len(l.entries)
	l.spans = slices.Grow(l.spans[:0], n)[:n]
	l.details = slices.Grow(l.details[:0], n)[:n]
	for i, e := range l.entries {
		s := &l.spans[i]
		*s = core.Span{}
		s.TraceID, s.Correlation.Project, s.ReceivedAt = h.trace, h.project, e.arrival
		e.header.Fill(s)
		c.In = e.body
		c.SpanTraits(s)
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
	logs, err := l.logsOf(one[0].SpanID)
	if err != nil {
		return err
	}
	if logs != nil {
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
