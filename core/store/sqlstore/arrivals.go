package sqlstore

import (
	"context"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core"
)

// add applies arrivals by the rules of core.Batch.
func (c *change) add(ctx context.Context, arrivals []*arrival) error {
	traces, err := c.loadFor(ctx, arrivals)
	if err != nil {
		return err
	}
	audit := map[string]core.AuditEntry{}
	for _, a := range arrivals {
		c.hasCopies = c.hasCopies || a.rules.Copied
		for _, record := range a.records {
			ref := record.Ref()
			t := traces[ref.TraceID]
			if !a.rules.Admits(ref, t.run.Len() > 0) {
				continue
			}
			receivedAt := a.rules.ArrivalOf(ref, a.stamp)
			var isNews bool
			if span, isSpan := record.(*core.Span); isSpan {
				isNews = t.addSpan(span, a.sentAt, receivedAt)
			} else {
				isNews = c.addRecord(t, newStoredRecord(record, a.sentAt, receivedAt))
			}
			if isNews && a.rules.RenewsRetention() {
				t.renewed = max(t.renewed, int64(receivedAt))
			}
		}
		for _, entry := range a.rules.Audit {
			audit[entry.AuditID] = entry
		}
	}
	for id, entry := range audit {
		body, err := json.Marshal(entry, lenient)
		if err != nil {
			return err
		}
		c.putOutside(Audit, Key{ID: id}, int64(entry.Timestamp), string(body))
	}
	return nil
}

// loadFor reads the traces that arrivals add to, and the stored records that they may replace.
func (c *change) loadFor(ctx context.Context, arrivals []*arrival) (map[core.TraceID]*traceChange, error) {
	traces := map[core.TraceID]*traceChange{}
	var ids []string
	var others []core.Ref
	for _, a := range arrivals {
		for _, record := range a.records {
			ref := record.Ref()
			if _, met := traces[ref.TraceID]; !met {
				traces[ref.TraceID] = nil
				ids = append(ids, traceKey(ref.TraceID))
			}
			if ref.Signal != core.SignalSpan {
				others = append(others, ref)
			}
		}
	}
	if err := c.load(ctx, ids); err != nil {
		return nil, err
	}
	for id := range traces {
		traces[id] = c.traces[traceKey(id)]
	}
	wanted := map[*Table][]Key{}
	for _, ref := range others {
		if t := traces[ref.TraceID]; t.created != 0 {
			table := signalTables[ref.Signal]
			wanted[table] = append(wanted[table], Key{t.ID, ref.ID})
		}
	}
	for table, keys := range wanted {
		err := c.eachRecord(ctx, table, c.withKeys(keys), func(r *storedRecord) { c.stored[r.key] = r })
		if err != nil {
			return nil, err
		}
	}
	return traces, nil
}
