package sqlstore

import (
	"context"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/transcript"
)

// recordKey names a record that is not a span.
type recordKey struct {
	table *Table
	Key
}

// storedRecord is a record that is not a span, with what its row says of it.
type storedRecord struct {
	core.Record
	key                recordKey
	body               string
	sentAt, receivedAt core.Time
	// isRepeated says that it was sent again unchanged, so its row needs the new sentAt.
	isRepeated bool
}

func newStoredRecord(record core.Record, sentAt, receivedAt core.Time) *storedRecord {
	ref := record.Ref()
	key := recordKey{signalTables[ref.Signal], Key{traceKey(ref.TraceID), ref.ID}}
	return &storedRecord{record, key, encodeRecord(record), sentAt, receivedAt, false}
}

// spanOfLog returns the span whose messages the record carries, if it is such a log.
func spanOfLog(record core.Record) (core.SpanID, bool) {
	log, isLog := record.(*core.LogRecord)
	if !isLog || !transcript.IsPartOfSpan(log) {
		return core.SpanID{}, false
	}
	return log.SpanID, true
}

// The values of a log's column bearing, which says what else the log bears on.
const (
	logAlone int64 = iota
	logInSpan
	// logInRow is not part of a span, but gives its run's row a mention.
	logInRow
)

func bearingOf(record core.Record) int64 {
	if _, isLogged := spanOfLog(record); isLogged {
		return logInSpan
	}
	if log, isLog := record.(*core.LogRecord); isLog && len(log.Mentions) > 0 {
		return logInRow
	}
	return logAlone
}

// follow notes what a record changes in its trace by coming or going.
func (t *traceChange) follow(record core.Record, at core.Time) {
	switch span, isLogged := spanOfLog(record); {
	case isLogged:
		t.relog(span, at)
	case record.Ref().Signal.ShowsInRow():
		t.changeRow(at)
	case bearingOf(record) == logInRow:
		t.changeRow(0)
	}
}

func (v *view) recordColumns(table *Table) string {
	switch {
	case v.isFormer && table == Facets:
		return "trace, 0 * version, version, body"
	case v.isFormer:
		return "trace, received_at, version, body"
	}
	return "trace, received_at, sent_at, body"
}

func (v *view) eachRecord(ctx context.Context, table *Table, condition SQL, visit func(*storedRecord)) error {
	return v.scanRecords(ctx, table, v.selectFrom(table, v.recordColumns(table), condition), visit)
}

// scanRecords reads the rows of a query for recordColumns.
func (v *view) scanRecords(ctx context.Context, table *Table, query SQL, visit func(*storedRecord)) error {
	var trace, body string
	var receivedAt, sentAt int64
	return v.querier.Query(ctx, query, []any{&trace, &receivedAt, &sentAt, &body}, func() error {
		record, err := v.decodeRecord(table, trace, core.Time(receivedAt), body)
		if err != nil {
			return err
		}
		key := recordKey{table, Key{trace, record.Ref().ID}}
		visit(&storedRecord{record, key, body, core.Time(sentAt), core.Time(receivedAt), false})
		return nil
	})
}

// addRecord reports whether the record is stored. Of two versions the one sent later wins, in
// whichever order their entries are taken.
func (c *change) addRecord(t *traceChange, record *storedRecord) bool {
	old := t.records[record.key]
	if old == nil {
		old = c.stored[record.key]
	}
	if old != nil && old.body == record.body && old.sentAt < record.sentAt {
		old.sentAt, old.isRepeated = record.sentAt, true
		t.touch()
	}
	if old != nil && (old.body == record.body || old.sentAt > record.sentAt) {
		return false
	}
	if stored := c.stored[record.key]; stored != nil {
		c.going[record.key] = stored
	}
	t.records[record.key] = record
	t.touch()
	if t.ID == noTrace {
		return true
	}
	t.note(record.Record)
	if old != nil {
		t.follow(old.Record, record.receivedAt)
		if bearingOf(old.Record) != logAlone && bearingOf(record.Record) == logAlone {
			t.epoch = int64(c.stamp) // other servers do not catch up with such a log
		}
	}
	t.follow(record.Record, record.receivedAt)
	return true
}

func (c *change) putRecords(ctx context.Context) error {
	seen := sightings{}
	for _, t := range c.traces {
		for key, record := range t.records {
			c.put(key.table, t, key.ID, record.values(&c.tokenizer)...)
			seen.add(record)
		}
	}
	for key, record := range c.stored {
		if record.isRepeated && c.going[key] == nil {
			c.put(key.table, c.traces[key.Trace], key.ID, record.values(&c.tokenizer)...)
		}
	}
	return c.putRecordSightings(ctx, seen)
}

// removeRecords removes records from traces that stay, and rolls those up again without them.
func (c *change) removeRecords(ctx context.Context, condition SQL, tables ...*Table) error {
	var traces []string
	for _, table := range tables {
		var keys []Key
		err := c.eachRecord(ctx, table, condition, func(record *storedRecord) {
			c.going[record.key] = record
			keys = append(keys, record.key.Key)
			traces = append(traces, record.key.Trace)
		})
		if err != nil {
			return err
		}
		if _, err := c.removeKeys(ctx, table, keys); err != nil {
			return err
		}
		c.countRemoved(table, len(keys))
	}
	if err := c.loadAfresh(ctx, traces); err != nil {
		return err
	}
	for key, record := range c.going {
		t := c.traces[key.Trace]
		t.touch()
		t.epoch = int64(c.stamp)
		t.follow(record.Record, c.stamp)
	}
	return nil
}

func (c *change) countRemoved(table *Table, count int) {
	if signal, holdsRecords := table.signal(); holdsRecords {
		c.deleted.Count(signal, count)
	}
	if table == Runs {
		c.deleted.Traces += count
	}
}
