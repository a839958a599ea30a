package storetest

import (
	"context"
	"reflect"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/transcript"
)

// The Model spells the rules of a write out for itself, so that a mistake in core's shows.

// Write implements core.Store.
func (m *Model) Write(_ context.Context, batch *core.Batch) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if batch.IngestKey != "" && m.keys[batch.IngestKey] {
		return core.ErrReplayed
	}
	m.keys[batch.IngestKey] = true
	now := m.tick()
	for sent := range batch.Records() {
		ref := sent.Ref()
		t := m.trace(ref.Project, ref.TraceID)
		if batch.Derived && !ref.TraceID.IsZero() && len(t.spans) == 0 {
			continue
		}
		arrival := now
		if batch.Copied {
			arrival = ref.ReceivedAt
		}
		if t.put(cloneRecord(sent, arrival), arrival) && !batch.Derived {
			t.renewed = max(t.renewed, arrival)
		}
	}
	for _, entry := range batch.Audit {
		m.audit = slices.DeleteFunc(m.audit, func(old core.AuditEntry) bool { return old.AuditID == entry.AuditID })
		m.audit = append(m.audit, entry)
	}
	return nil
}

// cloneRecord copies a record, with what JSON leaves out, and gives it its arrival.
func cloneRecord(record core.Record, arrival core.Time) core.Record {
	switch r := record.(type) {
	case *core.Span:
		span := cloneSpan(r)
		span.ReceivedAt, span.IsBilled = arrival, false
		return &span
	case *core.LogRecord:
		log := clone(*r)
		log.ReceivedAt, log.Mentions = arrival, slices.Clone(r.Mentions)
		return &log
	case *core.MetricPoint:
		return clone(r)
	case *core.Score:
		return clone(r)
	case *core.Feedback:
		return clone(r)
	}
	return clone(record.(*core.FacetSet))
}

func cloneSpan(s *core.Span) core.Span {
	span := clone(*s)
	span.Mentions = slices.Clone(s.Mentions)
	return span
}

// put reports whether the record changed anything.
func (t *trace) put(record core.Record, arrival core.Time) bool {
	ref := record.Ref()
	key := signalKey{ref.Signal, ref.ID}
	t.versions[key] = append(t.versions[key], record)
	switch r := record.(type) {
	case *core.Span:
		return t.putSpan(*r)
	case *core.FacetSet:
		t.facets[r.Plugin] = *r
	case *core.LogRecord:
		t.signals[key] = signal{record, arrival}
		if transcript.IsPartOfSpan(r) {
			t.changed, t.spansAt = max(t.changed, arrival), max(t.spansAt, arrival)
		}
	default:
		t.signals[key] = signal{record, arrival}
	}
	if key.inRow() {
		t.changed = max(t.changed, arrival)
	}
	return true
}

func (t *trace) putSpan(span core.Span) bool {
	old, known := t.spans[span.SpanID]
	old.ReceivedAt = span.ReceivedAt
	if known && (span.EndTime < old.EndTime || reflect.DeepEqual(span, old)) {
		return false
	}
	t.spans[span.SpanID] = span
	t.changed, t.spansAt = max(t.changed, span.ReceivedAt), max(t.spansAt, span.ReceivedAt)
	return true
}

func (k signalKey) inRow() bool { return k.kind != core.SignalLog && k.kind != core.SignalMetric }
