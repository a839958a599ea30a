package sqlstore

import (
	"bytes"
	"context"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/transcript"
)

// addSpan reports whether the span is stored. Of two versions that end together the one sent later
// wins, in whichever order their entries are taken.
func (t *traceChange) addSpan(span *core.Span, sentAt, receivedAt core.Time) bool {
	if t.run.Note(span) {
		t.changeRow(0)
	}
	old := t.spans[span.SpanID]
	if !t.run.Accepts(span) || old != nil && old.end == span.EndTime && old.sentAt > sentAt {
		return false
	}
	stored := encodeSpan(span, &t.blocks)
	digest := int64(xxhash.Sum64String(stored.body + stored.details))
	known := &knownSpan{digest: digest, slot: t.nextSlot, end: span.EndTime, sentAt: sentAt}
	if old != nil {
		if old.digest == digest {
			t.repeatSpan(span.SpanID, sentAt)
			return false
		}
		known.slot = old.slot
	}
	stored.ReceivedAt = receivedAt
	t.newSpans[span.SpanID] = stored
	t.remember(span, known)
	t.changeSpans(receivedAt)
	return true
}

// repeatSpan notes when a stored version was last sent, so that another which was sent in between still loses.
func (t *traceChange) repeatSpan(id core.SpanID, sentAt core.Time) {
	if known := t.spans[id]; sentAt > known.sentAt {
		known.sentAt = sentAt
		t.repeatedSpans = append(t.repeatedSpans, id)
		t.touch()
	}
}

func (t *traceChange) changeSpans(at core.Time) {
	t.changeRow(at)
	t.spansAt = max(t.spansAt, int64(at))
}

// relog notes that a span's logged messages have changed.
func (t *traceChange) relog(span core.SpanID, at core.Time) {
	t.relogged[span] = max(t.relogged[span], at)
	t.changeSpans(at)
}

// putSpans writes the new spans, and the stored ones whose logs, share of the bill or time of sending have changed.
func (c *change) putSpans(ctx context.Context) error {
	reshared, err := c.reopenSpans(ctx)
	if err != nil {
		return err
	}
	if err := c.joinNewSpans(ctx); err != nil {
		return err
	}
	if err := c.putText(ctx); err != nil {
		return err
	}
	for i := range reshared {
		c.putSpan(c.traces[traceKey(reshared[i].TraceID)], &reshared[i])
	}
	for _, t := range c.traces {
		for _, span := range t.newSpans {
			c.putSpan(t, span)
		}
	}
	return nil
}

// smallRow keeps a span with much metadata out of the cache.
const smallRow = 512

func (c *change) putSpan(t *traceChange, span *storedSpan) {
	span.isLogged = t.logCounts[span.SpanID] > 0
	span.ReceivedAt = max(span.ReceivedAt, t.relogged[span.SpanID])
	known, share := t.spans[span.SpanID], t.run.Share(span.SpanID)
	known.share = shareDigest(share)
	known.row = nil
	if len(span.body)+len(span.details) <= smallRow {
		known.row = &spanRow{trace: t.ID, body: span.body, details: span.details, received: int64(span.ReceivedAt)}
	}
	c.put(Spans, t, spanKey(span.SpanID), spanValues(span, known, share)...)
}

// reopenSpans puts the stored spans whose logs have changed among the new ones, and returns those of
// which only the share or the time of sending has.
func (c *change) reopenSpans(ctx context.Context) ([]storedSpan, error) {
	var relogged, unread []Key
	var reshared []storedSpan
	for _, t := range c.traces {
		for id := range t.relogged {
			if t.spans[id] != nil && t.newSpans[id] == nil {
				relogged = append(relogged, Key{t.ID, spanKey(id)})
			}
		}
		changed := append(t.reshare(), t.repeatedSpans...)
		slices.SortFunc(changed, func(a, b core.SpanID) int { return bytes.Compare(a[:], b[:]) })
		for _, id := range slices.Compact(changed) {
			if _, isRelogged := t.relogged[id]; t.newSpans[id] != nil || isRelogged {
				continue
			}
			if t.spans[id].row == nil {
				unread = append(unread, Key{t.ID, spanKey(id)})
				continue
			}
			span, err := c.storedSpan(t.spans[id].row)
			if err != nil {
				return nil, err
			}
			reshared = append(reshared, span)
		}
	}
	spans, err := c.spansByKey(ctx, relogged)
	if err == nil {
		err = c.fill(ctx, spans)
	}
	if err != nil {
		return nil, err
	}
	for i := range spans {
		c.traces[traceKey(spans[i].TraceID)].newSpans[spans[i].SpanID] = &spans[i]
	}
	read, err := c.spansByKey(ctx, unread)
	return append(reshared, read...), err
}

func (v *view) spansByKey(ctx context.Context, keys []Key) ([]storedSpan, error) {
	if len(keys) == 0 {
		return nil, nil
	}
	return v.storedSpans(ctx, v.selectFrom(Spans, v.spanColumns(core.Whole), v.withKeys(keys)))
}

// joinNewSpans gives the new spans their logged messages, for the index. Their bodies stay as they came.
func (c *change) joinNewSpans(ctx context.Context) error {
	var logged, mayHaveStored []*storedSpan
	var logs []*storedRecord
	for _, t := range c.traces {
		for id, span := range t.newSpans {
			if t.logCounts[id] > 0 {
				logged = append(logged, span)
			}
			if t.logCounts[id] > 0 && t.created != int64(c.stamp) {
				mayHaveStored = append(mayHaveStored, span)
			}
		}
		logs = slices.AppendSeq(logs, maps.Values(t.records))
	}
	stored, err := c.logsOf(ctx, mayHaveStored)
	stored = slices.DeleteFunc(stored, func(log *storedRecord) bool { return c.going[log.key] != nil })
	joinLogs(logged, append(logs, stored...))
	return err
}

// logsOf reads at least the logs that carry the spans' messages.
func (v *view) logsOf(ctx context.Context, spans []*storedSpan) (logs []*storedRecord, err error) {
	if len(spans) == 0 {
		return nil, nil
	}
	var traces, ids []string
	for _, span := range spans {
		traces = append(traces, traceKey(span.TraceID))
		ids = append(ids, spanKey(span.SpanID))
	}
	slices.Sort(traces)
	wanted := and(v.ofTraces(slices.Compact(traces)...), v.OneOf("span", ids), Build("bearing = ?", logInSpan))
	err = v.eachRecord(ctx, Logs, wanted, func(log *storedRecord) { logs = append(logs, log) })
	return logs, err
}

// joinLogs passes over the records that are no logs of the spans.
func joinLogs(spans []*storedSpan, records []*storedRecord) {
	type owner struct {
		trace core.TraceID
		span  core.SpanID
	}
	logs := map[owner][]core.LogRecord{}
	for _, record := range records {
		if log, isLog := record.Record.(*core.LogRecord); isLog && len(spans) > 0 {
			of := owner{log.TraceID, log.SpanID}
			logs[of] = append(logs[of], *log)
			logs[of][len(logs[of])-1].ReceivedAt = record.receivedAt
		}
	}
	for _, span := range spans {
		joined := []core.Span{*span.Span}
		transcript.Join(joined, logs[owner{span.TraceID, span.SpanID}])
		span.Span = &joined[0]
	}
}

// complete gives spans that were read whole their payloads and their logged messages.
func (v *view) complete(ctx context.Context, spans []storedSpan) error {
	if err := v.fill(ctx, spans); err != nil {
		return err
	}
	return v.joinStoredLogs(ctx, spans)
}

func (v *view) joinStoredLogs(ctx context.Context, spans []storedSpan) error {
	var logged []*storedSpan
	for i := range spans {
		if spans[i].isLogged {
			logged = append(logged, &spans[i])
		}
	}
	logs, err := v.logsOf(ctx, logged)
	joinLogs(logged, logs)
	return err
}
