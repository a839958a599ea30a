package sqlstore

import (
	"context"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// alter may change the values of a batch's records, but not their number, order, project or trace.
type alter = func(context.Context, *core.Batch) error

// Rewrite passes every stored record through alter, and returns how many traces and groups of
// untraced records changed. Their old bytes go with the next Purge.
func (s *Store) Rewrite(ctx context.Context, alter alter) (changed int, err error) {
	projects, err := s.Projects(ctx)
	if err == nil {
		err = s.discard(ctx, always)
	}
	for _, project := range projects {
		if err != nil {
			break
		}
		look := func(ask func(*view) error) error {
			return s.db.Read(ctx, func(querier Querier) error { return ask(s.view(querier, project)) })
		}
		err = eachPortion(ctx, look, noTrace, "", func(p portion) error {
			for lane, traces := range s.byLane(project, p.traces) {
				var count int
				err := s.change(ctx, lane, func(c *change) (err error) {
					count, err = c.rewrite(ctx, portion{traces, p.table, p.ids}, alter)
					return err
				})
				if err != nil {
					return err
				}
				changed += count
			}
			return nil
		})
	}
	return changed, err
}

func (c *change) rewrite(ctx context.Context, p portion, alter alter) (int, error) {
	batches, err := c.contents(ctx, p)
	if err != nil {
		return 0, err
	}
	if p.table != nil {
		return c.rewriteUntraced(ctx, p, batches[noTrace], alter)
	}
	if err := c.load(ctx, p.traces); err != nil {
		return 0, err
	}
	before := maps.Clone(c.traces)
	var changed []string
	var arrivals []*arrival
	for trace, batch := range batches {
		// Versions that were replaced cannot be altered, so their parts must go too.
		holdsReplaced := countParts(batch.Spans) < len(before[trace].parts)
		subjects, differs, err := codec.Alter(ctx, c.project, batch, before[trace].oldLabels, alter)
		if err != nil {
			return 0, err
		}
		if differs || holdsReplaced {
			changed = append(changed, trace)
			arrivals = append(arrivals,
				&arrival{rules: core.Batch{Copied: true}, records: slices.Collect(batch.Records())})
			before[trace].oldLabels = subjects
		}
	}
	if err := c.removeTraces(ctx, changed); err != nil {
		return 0, err
	}
	if err := c.add(ctx, arrivals); err != nil {
		return 0, err
	}
	for _, trace := range changed {
		t, old := c.traces[trace], before[trace]
		t.run.Keep(old.oldLabels...)
		t.renewed, t.changed, t.spansAt = old.renewed, old.changed, old.spansAt
	}
	c.owesPurge = len(changed) > 0
	return len(changed), nil
}

// countParts counts the different parts that spans keep in blocks.
func countParts(spans []core.Span) int {
	blocks := blockWriter{trace: newTraceState("", "")}
	for i := range spans {
		encodeSpan(&spans[i], &blocks)
	}
	return len(blocks.trace.parts)
}

// rewriteUntraced replaces records where they are, and removes those whose ids change. If a new id is
// taken, the record was sent again under today's rules, and that version stands.
func (c *change) rewriteUntraced(ctx context.Context, p portion, batch *core.Batch, alter alter) (int, error) {
	var before []*storedRecord
	for record := range batch.Records() {
		before = append(before, newStoredRecord(record, 0, 0))
	}
	if err := alter(ctx, batch); err != nil {
		return 0, err
	}
	altered := &arrival{rules: core.Batch{Copied: true}, sentAt: c.stamp}
	renamed := map[Key]core.Record{}
	var oldKeys []Key
	for i, record := range slices.Collect(batch.Records()) {
		if id := record.Ref().ID; id != before[i].key.ID {
			renamed[Key{noTrace, id}] = record
			oldKeys = append(oldKeys, before[i].key.Key)
		} else if encodeRecord(record) != before[i].body {
			altered.records = append(altered.records, record)
		}
	}
	if len(altered.records)+len(renamed) == 0 {
		return 0, nil
	}
	if len(renamed) > 0 {
		newKeys := c.withKeys(slices.Collect(maps.Keys(renamed)))
		err := c.eachRecord(ctx, p.table, newKeys, func(taken *storedRecord) { delete(renamed, taken.key.Key) })
		if err == nil {
			err = c.removeRecords(ctx, c.withKeys(oldKeys), p.table)
		}
		if err != nil {
			return 0, err
		}
		altered.records = slices.AppendSeq(altered.records, maps.Values(renamed))
	}
	c.owesPurge = true
	return 1, c.add(ctx, []*arrival{altered})
}
