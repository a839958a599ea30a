package sqlstore

import (
	"context"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/mcpd/mcpd/core"
)

// projectChange is what one write does to the traces of one project.
type projectChange struct {
	*change
	*view
	traces map[string]*traceChange
}

// traceChange is what one write does to one trace.
type traceChange struct {
	*traceState
	stamp   core.Time
	touched bool
	// rowChanged says that the run's row must be written again, and oldLabels is what it had.
	rowChanged bool
	oldLabels  []core.Label

	newSpans map[core.SpanID]*storedSpan
	// firstNewSlot tells new spans from rewritten ones.
	firstNewSlot slot
	blocks       blockWriter
	entries      map[entryKey]entry
	facets       map[string]*core.FacetSet
}

type entryKey struct {
	table *Table
	id    string
}

func newProjectChange(c *change, v *view, states map[string]*traceState) *projectChange {
	p := &projectChange{change: c, view: v, traces: make(map[string]*traceChange, len(states))}
	for id, state := range states {
		row, _ := state.run.Row()
		p.traces[id] = &traceChange{
			traceState: state, stamp: c.stamp, oldLabels: row.Labels, firstNewSlot: state.nextSlot, blocks: blockWriter{trace: state},
			newSpans: map[core.SpanID]*storedSpan{}, entries: map[entryKey]entry{}, facets: map[string]*core.FacetSet{},
		}
	}
	return p
}

func (t *traceChange) touch(arrival core.Time) {
	if t.created == 0 {
		t.created, t.epoch = int64(t.stamp), int64(t.stamp)
	}
	t.touched, t.version, t.arrived = true, int64(t.stamp), max(t.arrived, int64(arrival))
}

func (t *traceChange) changeRow(arrival core.Time) {
	t.rowChanged, t.changed = true, max(t.changed, int64(arrival))
}

func (t *traceChange) addSpan(span *core.Span, arrival core.Time) {
	if !t.run.Accepts(span) {
		return
	}
	stored := encodeSpan(span, &t.blocks)
	known := &knownSpan{digest: int64(xxhash.Sum64String(stored.body + stored.details)), slot: t.nextSlot}
	if old := t.spans[span.SpanID]; old != nil {
		if old.digest == known.digest {
			return
		}
		known.slot = old.slot
	}
	stored.ReceivedAt, t.newSpans[span.SpanID] = arrival, stored
	t.remember(span, known)
	t.touch(arrival)
	t.changeRow(arrival)
	t.spansAt = max(t.spansAt, int64(arrival))
}

func (t *traceChange) addEntry(e entry) {
	t.entries[entryKey{e.table, e.id}] = e
	t.touch(e.received)
	if e.table == Scores || e.table == Feedback {
		t.note(e.record)
		t.changeRow(e.received)
	}
}

func (t *traceChange) addFacets(f *core.FacetSet, arrival core.Time) {
	t.facets[f.Plugin] = f
	t.note(f)
	t.touch(arrival)
	t.changeRow(arrival)
}

// finish turns the changes into rows.
func (p *projectChange) finish(ctx context.Context) error {
	for _, step := range []func(context.Context) error{p.putPassages, p.putSpans, p.putEntries, p.putRuns, p.putHeads} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

// putSpans also writes again the stored spans whose billing the new ones have changed.
func (p *projectChange) putSpans(ctx context.Context) error {
	var rebilled []Key
	for _, t := range p.traces {
		if len(t.newSpans) == 0 {
			continue
		}
		for id, known := range t.charged {
			if billed := t.run.Billed(id); billed != known.billed {
				if known.billed = billed; t.newSpans[id] == nil {
					rebilled = append(rebilled, Key{t.ID, id.String()})
				}
			}
		}
		for _, span := range t.newSpans {
			p.putSpan(t, span)
		}
		for _, block := range t.blocks.written {
			p.put(Blocks, t.traceState, block.number.id(), string(block.digests), block.compressed())
		}
	}
	if len(rebilled) == 0 {
		return nil
	}
	spans, err := p.storedSpans(ctx, p.selectFrom(Spans, spanColumns(core.Whole), p.withKeys(rebilled)), core.Whole)
	for i := range spans {
		p.putSpan(p.traces[spans[i].TraceID.String()], &spans[i])
	}
	return err
}

func (p *projectChange) putSpan(t *traceChange, span *storedSpan) {
	known := t.spans[span.SpanID]
	span.IsBilled = known.billed
	p.put(Spans, t.traceState, span.SpanID.String(), spanValues(span, known)...)
}

func (p *projectChange) putEntries(ctx context.Context) error {
	seen := sightings{}
	replaced := map[*Table][]Key{}
	for _, t := range p.traces {
		for _, e := range t.entries {
			p.put(e.table, t.traceState, e.id, e.values(&p.tokenizer)...)
			seen.add(t.ID, e.AppendLabels(nil), e.received)
			if t.created != int64(p.stamp) {
				replaced[e.table] = append(replaced[e.table], Key{t.ID, e.id})
			}
		}
		for plugin, f := range t.facets {
			p.put(Facets, t.traceState, plugin, encodeRecord(f))
		}
	}
	return p.putRecordSightings(ctx, seen, replaced)
}

func (p *projectChange) putRuns(ctx context.Context) error {
	var lost []Key
	for _, t := range p.traces {
		if !t.rowChanged {
			continue
		}
		row, ok := t.run.Row()
		if !ok {
			continue
		}
		row.ReceivedAt, row.SpansAt = core.Time(t.changed), core.Time(t.spansAt)
		p.put(Runs, t.traceState, "", runValues(&row)...)
		for _, label := range row.Labels {
			if label.Discoverable() {
				p.put(Sightings, t.traceState, p.sightingID(byRun, label), label.Key, label.Value, t.changed)
			}
		}
		for _, label := range t.oldLabels {
			if _, kept := slices.BinarySearchFunc(row.Labels, label, core.Label.Compare); !kept && label.Discoverable() {
				lost = append(lost, Key{t.ID, p.sightingID(byRun, label)})
			}
		}
	}
	_, err := p.removeKeys(ctx, Sightings, lost)
	return err
}

// putHeads also clears away the empty rows that locking may have left.
func (p *projectChange) putHeads(ctx context.Context) error {
	var unused []Key
	for _, t := range p.traces {
		if t.touched {
			p.put(Traces, t.traceState, "", t.values()...)
		} else if t.created == 0 {
			unused = append(unused, Key{Trace: t.ID})
		}
	}
	_, err := p.removeKeys(ctx, Traces, unused)
	return err
}

func (p *projectChange) removeKeys(ctx context.Context, table *Table, keys []Key) (int, error) {
	if len(keys) == 0 {
		return 0, nil
	}
	return p.tx.Remove(ctx, table, p.where(p.withKeys(keys)))
}
