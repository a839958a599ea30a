package storetest

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mcpd/mcpd/core"
)

// Model is the plainest Store that keeps the contract: it holds records in memory, and works out
// every answer from all of them.
type Model struct {
	indexLimit int

	mu     sync.Mutex
	clock  core.Time
	traces map[traceKey]*trace
	audit  []core.AuditEntry
	keys   map[string]bool
	state  map[string][]byte
	purge  core.PurgeState
}

// traceKey with a zero id holds a project's records that name no trace.
type traceKey struct {
	project string
	id      core.TraceID
}

type trace struct {
	traceKey
	spans   map[core.SpanID]core.Span
	facets  map[string]core.FacetSet
	signals map[signalKey]signal
	// arrived is the last write of anything, changed of what the row shows, and spansAt of a span.
	arrived, changed, spansAt core.Time
}

type signalKey struct{ kind, id string }

// signal is a log, point, score or piece of feedback.
type signal struct {
	record interface {
		AppendLabels([]core.Label) []core.Label
	}
	span    core.SpanID
	arrived core.Time
}

// NewModel returns an empty Model.
func NewModel() *Model {
	return &Model{traces: map[traceKey]*trace{}, keys: map[string]bool{}, state: map[string][]byte{}}
}

// ModelBackend is the Backend of Models.
func ModelBackend(_ *testing.T, indexLimit int) func() core.Store {
	m := NewModel()
	m.indexLimit = indexLimit
	return func() core.Store { return m }
}

// clone copies a record, so that no caller shares memory with the Model.
func clone[T any](record T) (copied T) {
	doc, err := json.Marshal(record)
	if err == nil {
		err = json.Unmarshal(doc, &copied)
	}
	if err != nil {
		panic("storetest: a record does not survive JSON: " + err.Error())
	}
	return copied
}

func (m *Model) tick() core.Time {
	m.clock = max(m.clock+1, core.Now())
	return m.clock
}

// Write implements core.Store.
func (m *Model) Write(_ context.Context, batch *core.Batch) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if batch.IngestKey != "" && m.keys[batch.IngestKey] {
		return core.ErrReplayed
	}
	m.keys[batch.IngestKey] = true
	b, now := clone(*batch), m.tick()

	arrival := func(own core.Time) core.Time {
		if batch.Copied {
			return own
		}
		return now
	}
	for _, s := range b.Spans {
		m.trace(s.Correlation.Project, s.TraceID).putSpan(s, arrival(s.ReceivedAt))
	}
	// target returns nil for a derived record whose run is gone.
	target := func(project string, id core.TraceID) *trace {
		if t := m.trace(project, id); !batch.Derived || id.IsZero() || len(t.spans) > 0 {
			return t
		}
		return nil
	}
	for _, l := range b.Logs {
		l.ReceivedAt = arrival(l.ReceivedAt)
		target(l.Correlation.Project, l.TraceID).put(signalKey{"log", l.LogID}, signal{&l, l.SpanID, l.ReceivedAt})
	}
	for _, p := range b.Metrics {
		target(p.Correlation.Project, p.TraceID).put(signalKey{"point", p.MetricID}, signal{&p, p.SpanID, arrival(p.ReceivedAt)})
	}
	for i, s := range b.Scores {
		target(s.Correlation.Project, s.TraceID).put(signalKey{"score", s.ScoreID}, signal{&s, s.SpanID, arrival(batch.Scores[i].ReceivedAt)})
	}
	for i, f := range b.Feedback {
		target(f.Correlation.Project, f.TraceID).put(signalKey{"feedback", f.FeedbackID}, signal{&f, f.SpanID, arrival(batch.Feedback[i].ReceivedAt)})
	}
	for _, f := range clone(batch.Facets) {
		if t := target(f.Project, f.TraceID); t != nil {
			t.facets[f.Plugin], t.arrived, t.changed = f, max(t.arrived, arrival(0)), max(t.changed, arrival(0))
		}
	}
	for _, entry := range batch.Audit {
		m.audit = append(slices.DeleteFunc(m.audit, func(old core.AuditEntry) bool { return old.AuditID == entry.AuditID }), entry)
	}
	return nil
}

func (m *Model) trace(project string, id core.TraceID) *trace {
	key := traceKey{project, id}
	if m.traces[key] == nil {
		m.traces[key] = &trace{
			traceKey: key, spans: map[core.SpanID]core.Span{}, facets: map[string]core.FacetSet{}, signals: map[signalKey]signal{},
		}
	}
	return m.traces[key]
}

func (t *trace) putSpan(s core.Span, now core.Time) {
	old, known := t.spans[s.SpanID]
	s.ReceivedAt, s.IsBilled = old.ReceivedAt, false
	if !known || core.Supersedes(s.EndTime, old.EndTime) && !reflect.DeepEqual(s, old) {
		s.ReceivedAt = now
		t.spans[s.SpanID], t.arrived, t.changed, t.spansAt = s, max(t.arrived, now), max(t.changed, now), max(t.spansAt, now)
	}
}

func (t *trace) put(key signalKey, s signal) {
	if t == nil {
		return
	}
	t.signals[key], t.arrived = s, max(t.arrived, s.arrived)
	if key.inRow() {
		t.changed = max(t.changed, s.arrived)
	}
}

func (k signalKey) inRow() bool { return k.kind == "score" || k.kind == "feedback" }

// State implements core.Coordinator.
func (m *Model) State(_ context.Context, key string) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.state[key]), nil
}

// SetState implements core.Coordinator.
func (m *Model) SetState(_ context.Context, key string, value []byte) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.state[key] = slices.Clone(value)
	return nil
}

// InitState implements core.Coordinator.
func (m *Model) InitState(_ context.Context, key string, value []byte) ([]byte, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.state[key] == nil {
		m.state[key] = slices.Clone(value)
	}
	return slices.Clone(m.state[key]), nil
}

// Lease implements core.Coordinator. A Model has one server.
func (*Model) Lease(context.Context, string, time.Duration) (bool, error) { return true, nil }

// Traits implements core.Store.
func (m *Model) Traits() core.Traits {
	return core.Traits{
		Backend: "model", ImmediateDeletes: true, Purge: "Nothing is on disk.",
		Partitioning: "none", Writers: "one_server", IndexLimit: m.indexLimit,
	}
}

// Ready implements core.Store.
func (*Model) Ready(context.Context) error { return nil }

// Close implements core.Store. The Model keeps its records, so that it can be opened again.
func (*Model) Close() error { return nil }
