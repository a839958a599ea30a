package storetest

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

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

	documents map[core.DocumentKey]core.Document
	deletions map[string][]core.Deletion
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
	// versions has every record that was sent and not removed, replaced and losing ones included.
	versions map[signalKey][]core.Record
	// renewed is the last write by a sender, changed of what the row shows, and spansAt of a span.
	renewed, changed, spansAt core.Time
}

type signalKey struct {
	kind core.Signal
	id   string
}

// signal is a log, point, score or piece of feedback.
type signal struct {
	record  core.Record
	arrived core.Time
}

// NewModel returns an empty Model.
func NewModel() *Model {
	return &Model{
		traces: map[traceKey]*trace{}, keys: map[string]bool{}, state: map[string][]byte{},
		documents: map[core.DocumentKey]core.Document{}, deletions: map[string][]core.Deletion{},
	}
}

// ModelBackend is the Backend of Models.
func ModelBackend(_ *testing.T, indexLimit int) func() core.Store {
	m := NewModel()
	m.indexLimit = indexLimit
	return func() core.Store { return m }
}

// clone copies a record, so that no caller shares memory with the Model.
func clone[T any](record T) (copied T) {
	if err := json.Unmarshal(marshal(record), &copied); err != nil {
		panic("storetest: a record does not survive JSON: " + err.Error())
	}
	return copied
}

func marshal(record any) []byte {
	doc, err := json.Marshal(record)
	if err != nil {
		panic("storetest: a record is not JSON: " + err.Error())
	}
	return doc
}

func (m *Model) tick() core.Time {
	m.clock = max(m.clock+1, core.Now())
	return m.clock
}

func (m *Model) trace(project string, id core.TraceID) *trace {
	key := traceKey{project, id}
	if m.traces[key] == nil {
		m.traces[key] = &trace{
			traceKey: key, spans: map[core.SpanID]core.Span{}, facets: map[string]core.FacetSet{},
			signals: map[signalKey]signal{}, versions: map[signalKey][]core.Record{},
		}
	}
	return m.traces[key]
}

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
