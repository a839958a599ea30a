package sqlstore

import (
	"context"
	"math"
	"sync"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// traceHead is a row of Traces.
type traceHead struct {
	// created, epoch and version are the stamps of the trace's first write, of the last that removed
	// part of it, and of the last of any kind. Between two epochs a trace only grows.
	created, epoch, version int64
	// arrived is the last arrival of anything, changed of what the run's row shows, spansAt of a span.
	arrived, changed, spansAt int64
}

func (h *traceHead) values() []any { return []any{h.arrived, h.created, h.epoch, h.changed, h.spansAt} }

// traceState is what a writer must know of a trace to add to it.
type traceState struct {
	Trace
	traceHead
	run   *rollup.Run
	spans map[core.SpanID]*knownSpan
	// charged lists the spans that may be billed.
	charged   map[core.SpanID]*knownSpan
	nextSlot  slot
	parts     map[partDigest]uint64
	nextBlock serial
}

type knownSpan struct {
	digest int64
	slot   slot
	billed bool
}

func newTraceState(trace Trace) *traceState {
	return &traceState{
		Trace: trace, run: rollup.New(trace.Project, traceID(trace.ID)),
		spans: map[core.SpanID]*knownSpan{}, charged: map[core.SpanID]*knownSpan{}, parts: map[partDigest]uint64{},
	}
}

func (t *traceState) remember(span *core.Span, known *knownSpan) {
	t.run.Put(span)
	t.spans[span.SpanID], t.nextSlot = known, max(t.nextSlot, known.slot+1)
	if delete(t.charged, span.SpanID); span.Usage != nil || span.Cost != nil {
		t.charged[span.SpanID] = known
	}
}

func (t *traceState) note(record any) {
	switch r := record.(type) {
	case *core.Score:
		t.run.Note(r)
	case *core.Feedback:
		t.run.Note(r)
	case *core.FacetSet:
		t.run.Note(r)
	}
}

// heads reads the rows of those of the traces that exist.
func (v *view) heads(ctx context.Context, ids []string) (map[string]traceHead, error) {
	heads := map[string]traceHead{}
	var id string
	var h traceHead
	query := v.selectFrom(Traces, "trace, created, epoch, version, received_at, changed, spans_at", v.ofTraces(ids...), Build("created > 0"))
	return heads, v.querier.Query(ctx, query, []any{&id, &h.created, &h.epoch, &h.version, &h.arrived, &h.changed, &h.spansAt}, func() error {
		heads[id] = h
		return nil
	})
}

// loadTraces returns the state of locked traces. It reads only what others wrote since it was cached.
func (v *view) loadTraces(ctx context.Context, cache *traceCache, ids []string) (map[string]*traceState, error) {
	heads, err := v.heads(ctx, ids)
	if err != nil {
		return nil, err
	}
	states := make(map[string]*traceState, len(ids))
	var unread, behind []string
	since := int64(math.MaxInt64)
	for _, id := range ids {
		head, trace := heads[id], Trace{v.project, id}
		state := cache.take(trace)
		if state == nil || state.epoch != head.epoch || state.version > head.version {
			state = newTraceState(trace)
		}
		switch {
		case state.version == head.version || id == noTrace || v.project == "":
		case state.version == 0:
			unread = append(unread, id)
		default:
			behind, since = append(behind, id), min(since, state.version)
		}
		state.traceHead, states[id] = head, state
	}
	if err := v.catchUp(ctx, states, unread, 0, nil); err != nil {
		return nil, err
	}
	return states, v.catchUp(ctx, states, behind, since, nil)
}

// catchUp adds the rows written after a stamp to the states of some traces, except the gone records.
func (v *view) catchUp(ctx context.Context, states map[string]*traceState, ids []string, since int64, gone map[*Table]map[Key]bool) error {
	if len(ids) == 0 {
		return nil
	}
	tables := []*Table{Spans, Blocks, Scores, Feedback, Facets}
	selects := make([]SQL, len(tables))
	for i, table := range tables {
		columns := Build("body, ?, ?, ?, ?", "", int64(0), int64(0), int64(0))
		switch table {
		case Spans:
			columns = Build("body, passage, span_bit, digest, billed")
		case Blocks:
			columns = Build("digests, ?, ?, ?, ?", "", int64(0), int64(0), int64(0))
		}
		selects[i] = Build("SELECT ?, trace, id, ? FROM ?", int64(i), columns, v.From(table, v.where(v.ofTraces(ids...), Build("version > ?", since))))
	}
	var key Key
	var body, passage string
	var place, spanBit, digest, billed int64
	into := []any{&place, &key.Trace, &key.ID, &body, &passage, &spanBit, &digest, &billed}
	return v.querier.Query(ctx, join(" UNION ALL ", selects), into, func() error {
		state, table := states[key.Trace], tables[place]
		switch {
		case table == Blocks:
			state.learnBlock(serialOf(key.ID), body)
		case table == Spans:
			span, err := v.decodeSpan(key.Trace, body)
			state.remember(&span, &knownSpan{digest, slotOf(serialOf(passage), spanBit), billed == 1})
			return err
		case !gone[table][key]:
			record, err := v.decodeRecord(table, key.Trace, body)
			state.note(record)
			return err
		}
		return nil
	})
}

// cachedItems bounds the spans and parts in each generation of a traceCache, at some 200 bytes each.
const cachedItems = 100_000

// traceCache keeps the state of recent traces, so that a long run is not read again for each write.
type traceCache struct {
	mu         sync.Mutex
	young, old map[Trace]*traceState
	items      int
}

// take removes a state, which its writer gives back only if the write succeeds.
func (c *traceCache) take(trace Trace) *traceState {
	c.mu.Lock()
	defer c.mu.Unlock()
	state := c.young[trace]
	if state != nil {
		c.items -= state.items()
	} else {
		state = c.old[trace]
	}
	delete(c.young, trace)
	delete(c.old, trace)
	return state
}

func (c *traceCache) put(state *traceState) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.young == nil || c.items > cachedItems {
		c.young, c.old, c.items = map[Trace]*traceState{}, c.young, 0
	}
	c.young[state.Trace] = state
	c.items += state.items()
}

func (t *traceState) items() int {
	const overhead = 10
	return overhead + len(t.spans) + len(t.parts)
}
