package sqlstore

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// Write implements core.Store.
func (s *Store) Write(ctx context.Context, batch *core.Batch) error {
	r := &request{batch: batch, entries: entriesOf(batch)}
	type named struct {
		project string
		id      core.TraceID
	}
	traces := map[named]bool{}
	for i := range batch.Spans {
		traces[named{batch.Spans[i].Correlation.Project, batch.Spans[i].TraceID}] = true
	}
	for _, e := range r.entries {
		traces[named{e.owner.Project, e.trace}] = true
	}
	for _, f := range batch.Facets {
		traces[named{f.Project, f.TraceID}] = true
	}
	for trace := range traces {
		if err := s.db.Claim(ctx, trace.project); err != nil {
			return err
		}
		r.traces = append(r.traces, Trace{trace.project, trace.id.String()})
	}
	if batch.IngestKey != "" {
		r.traces = append(r.traces, Trace{ID: batch.IngestKey})
	}
	return s.queue.submit(ctx, r)
}

// change is one write in the making.
type change struct {
	tx        Tx
	stamp     core.Time
	rows      map[*Table][]Row
	tokenizer words.Tokenizer
}

// change locks traces, lets apply gather rows, and writes them.
func (s *Store) change(ctx context.Context, traces []Trace, apply func(*change) error) error {
	// One order of locking rules out deadlocks.
	slices.SortFunc(traces, func(a, b Trace) int { return cmp.Or(cmp.Compare(a.Project, b.Project), cmp.Compare(a.ID, b.ID)) })
	return s.db.Write(ctx, func(tx Tx) (err error) {
		c := &change{tx: tx, rows: map[*Table][]Row{}}
		if c.stamp, err = tx.Lock(ctx, slices.Compact(slices.Clone(traces))); err != nil {
			return err
		}
		if err := apply(c); err != nil {
			return err
		}
		for _, table := range Tables {
			if rows := c.rows[table]; len(rows) > 0 {
				if err := tx.Put(ctx, table, rows); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

func (c *change) put(table *Table, trace *traceState, id string, values ...any) {
	c.rows[table] = append(c.rows[table], Row{trace.Project, Key{trace.ID, id}, core.Time(trace.created), values})
}

// commit writes a group of requests as one.
func (s *Store) commit(ctx context.Context, group []*request) error {
	var traces []Trace
	for _, r := range group {
		traces = append(traces, r.traces...)
	}
	projects := map[string]*projectChange{}
	err := s.change(ctx, traces, func(c *change) error {
		ids := map[string][]string{}
		for _, trace := range slices.Compact(traces) {
			ids[trace.Project] = append(ids[trace.Project], trace.ID)
		}
		for project := range ids {
			v := s.view(c.tx, project)
			states, err := v.loadTraces(ctx, &s.cache, ids[project])
			if err != nil {
				return err
			}
			projects[project] = newProjectChange(c, v, states)
		}
		audit := map[[2]string]core.AuditEntry{}
		for _, r := range group {
			if r.err = r.addTo(projects, c.stamp); r.err == nil {
				for _, entry := range r.batch.Audit {
					audit[[2]string{entry.Project, entry.AuditID}] = entry
				}
			}
		}
		for _, p := range projects {
			if err := p.finish(ctx); err != nil {
				return err
			}
		}
		return c.putAudit(slices.Collect(maps.Values(audit)))
	})
	if err != nil {
		return err
	}
	for _, p := range projects {
		for _, t := range p.traces {
			if t.run.Len() > 0 {
				s.cache.put(t.traceState)
			}
		}
	}
	return nil
}

// addTo applies the request to its traces' state. Its only error is core.ErrReplayed.
func (r *request) addTo(projects map[string]*projectChange, stamp core.Time) error {
	b := r.batch
	if b.IngestKey != "" {
		key := projects[""].traces[b.IngestKey]
		if key.created != 0 {
			return core.ErrReplayed
		}
		key.touch(stamp)
	}
	arrival := func(own core.Time) core.Time {
		if b.Copied {
			return own
		}
		return stamp
	}
	var t *traceChange
	for i := range b.Spans {
		span := &b.Spans[i]
		if i == 0 || span.TraceID != b.Spans[i-1].TraceID || span.Correlation.Project != t.Project {
			t = projects[span.Correlation.Project].traces[span.TraceID.String()]
		}
		t.addSpan(span, arrival(span.ReceivedAt))
	}
	isOrphan := func(t *traceChange) bool { return b.Derived && t.ID != noTrace && t.run.Len() == 0 }
	for _, e := range r.entries {
		if t := projects[e.owner.Project].traces[e.trace.String()]; !isOrphan(t) {
			e.received = arrival(e.received)
			t.addEntry(e)
		}
	}
	for i, f := range b.Facets {
		if t := projects[f.Project].traces[f.TraceID.String()]; !isOrphan(t) {
			t.addFacets(&b.Facets[i], arrival(0))
		}
	}
	return nil
}

func (c *change) putAudit(entries []core.AuditEntry) error {
	for _, entry := range entries {
		body, err := json.Marshal(entry)
		if err != nil {
			return err
		}
		c.rows[Audit] = append(c.rows[Audit], Row{Project: entry.Project, Key: Key{ID: entry.AuditID}, Values: []any{int64(entry.Timestamp), string(body)}})
	}
	return nil
}
