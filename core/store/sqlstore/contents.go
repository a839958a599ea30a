package sqlstore

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

const (
	// tracesRead bounds the traces whose text is in memory at once, and recordsRead the untraced records.
	tracesRead  = 100
	recordsRead = 2000
	// idsListed is large because a database that scans reads all of a project's ids to find the next ones.
	idsListed = 50_000
)

// portion is some whole traces of one project, or some untraced records of one table.
type portion struct {
	traces []string
	table  *Table
	ids    []string
}

// eachPortion goes through a project: its traces after one, in order, and then its untraced records.
// look runs a question on the tables that are meant, and noTrace is their key for no trace.
func eachPortion(
	ctx context.Context, look func(func(*view) error) error, noTrace, after string, visit func(portion) error,
) error {
	each := func(table *Table, name, after string, size int, among SQL, portionOf func([]string) portion) error {
		for {
			var ids []string
			err := look(func(v *view) (err error) {
				rows := v.selectFrom(table, name, among, Build(name+" > ?", after))
				ids, err = column[string](ctx, v, Build("? ORDER BY "+name+" LIMIT ?", rows, int64(idsListed)))
				return err
			})
			if err != nil || len(ids) == 0 {
				return err
			}
			for some := range slices.Chunk(ids, size) {
				if err := visit(portionOf(some)); err != nil {
					return err
				}
			}
			after = ids[len(ids)-1]
		}
	}
	err := each(Traces, "trace", max(after, noTrace), tracesRead, always, func(ids []string) portion {
		return portion{traces: ids}
	})
	for _, table := range recordTables {
		if err != nil {
			return err
		}
		err = each(table, "id", "", recordsRead, Build("trace = ?", noTrace), func(ids []string) portion {
			return portion{traces: []string{noTrace}, table: table, ids: ids}
		})
	}
	return err
}

// contents reads the records of a portion as they were written, each with its arrival, by trace.
func (v *view) contents(ctx context.Context, p portion) (map[string]*core.Batch, error) {
	batches := map[string]*core.Batch{}
	for _, trace := range p.traces {
		batches[trace] = &core.Batch{Copied: true}
	}
	add := func(record *storedRecord) { record.AddTo(batches[record.key.Trace]) }
	if p.table != nil {
		return batches, v.eachRecord(ctx, p.table, and(v.ofTraces(p.traces...), v.OneOf("id", p.ids)), add)
	}
	spans, err := v.storedSpans(ctx, v.selectFrom(Spans, v.spanColumns(core.Whole), v.ofTraces(p.traces...)))
	if err == nil {
		err = v.fill(ctx, spans)
	}
	for i := range spans {
		spans[i].AddTo(batches[v.traceKey(spans[i].TraceID)])
	}
	for _, table := range append(slices.Clip(recordTables), Facets) {
		if err == nil {
			err = v.eachRecord(ctx, table, v.ofTraces(p.traces...), add)
		}
	}
	return batches, err
}
