package sqlstore

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

const runColumns = "trace, received_at, spans_at, body"

// runs reads the rows of a query for runColumns.
func (v *view) runs(ctx context.Context, query SQL) (runs []core.Run, err error) {
	var trace, body string
	var received, spansAt int64
	err = v.querier.Query(ctx, query, []any{&trace, &received, &spansAt, &body}, func() error {
		run, err := v.decodeRun(trace, received, spansAt, body)
		runs = append(runs, run)
		return err
	})
	return runs, err
}

func (v *view) spanColumns(detail core.Detail) string {
	switch {
	case v.isFormer:
		return "trace, version, received_at, billed, body, details"
	case detail == core.Outline:
		return "trace, version, received_at, flags, body, substr(trace, 1, 0)"
	}
	return "trace, version, received_at, flags, body, details"
}

// spanRow receives spanColumns.
type spanRow struct {
	trace, body, details     string
	version, received, flags int64
}

func (r *spanRow) fields() []any {
	return []any{&r.trace, &r.version, &r.received, &r.flags, &r.body, &r.details}
}

// storedSpan has no payloads until it is filled.
func (v *view) storedSpan(r *spanRow) (storedSpan, error) {
	span, err := v.decodeSpan(r.trace, r.body)
	span.ReceivedAt = core.Time(r.received)
	span.IsBilled = r.flags&flagBilled != 0
	return storedSpan{&span, r.body, r.details, r.version, r.flags&flagLogged != 0}, err
}

// storedSpans reads the rows of a query for spanColumns.
func (v *view) storedSpans(ctx context.Context, query SQL) (spans []storedSpan, err error) {
	var row spanRow
	err = v.querier.Query(ctx, query, row.fields(), func() error {
		span, err := v.storedSpan(&row)
		spans = append(spans, span)
		return err
	})
	return spans, err
}

func unwrap(stored []storedSpan, detail core.Detail) []core.Span {
	spans := make([]core.Span, len(stored))
	for i := range stored {
		spans[i] = *stored[i].Span
		if detail == core.Outline {
			spans[i].Strip()
		}
	}
	return spans
}

// Runs implements core.Reader.
func (s *Store) Runs(ctx context.Context, filter core.RunFilter, page core.Page) ([]core.Run, error) {
	return list(ctx, s, filter.Project, page, func(v *view, settled core.Time) ([]core.Run, error) {
		selected, err := v.selectRuns(ctx, &filter)
		if err != nil {
			return nil, err
		}
		l := lister[core.Run]{selection: selected, columns: runColumns, scan: v.runs, position: (*core.Run).Position}
		if hasPhrase(filter.Query) {
			l.check = func(ctx context.Context, runs []core.Run) ([]core.Run, error) {
				return v.keepMatchingRuns(ctx, filter.Query, runs)
			}
		}
		return l.page(ctx, v, page, settled)
	})
}

// Run implements core.Reader.
func (s *Store) Run(
	ctx context.Context, project string, id core.TraceID, detail core.Detail,
) (core.Run, []core.Span, error) {
	var run core.Run
	stored, err := read(ctx, s, project, func(v *view) (spans []storedSpan, err error) {
		run, spans, err = v.run(ctx, traceKey(id), detail)
		return spans, err
	})
	if err == nil && len(stored) == 0 {
		err = core.ErrNotFound
	}
	if err != nil {
		return core.Run{}, nil, err
	}
	spans := unwrap(stored, detail)
	slices.SortFunc(spans, func(a, b core.Span) int {
		return cmp.Or(cmp.Compare(a.StartTime, b.StartTime), slices.Compare(a.SpanID[:], b.SpanID[:]))
	})
	return run, spans, nil
}

// run reads a row, its spans and their blocks in one query, so that they agree on any database.
func (v *view) run(
	ctx context.Context, trace string, detail core.Detail,
) (run core.Run, spans []storedSpan, err error) {
	sources := []Source{{Runs, always}, {Spans, always}}
	columns := slices.Concat(Columns(Bytes, "id", "body"), Columns(Integer, "received_at", "spans_at", "flags"))
	var place, spansAt int64
	var id string
	row := spanRow{trace: trace}
	into := []any{&place, &id, &row.body, &row.received, &spansAt, &row.flags}
	if detail == core.Whole {
		sources = append(sources, Source{Blocks, always})
		columns = append(columns, Column{"details", Bytes})
		into = append(into, &row.details)
	}
	blocks := readBlocks{}
	query := v.Gather(sources, columns, v.where(Build("trace = ?", trace)))
	query.IsSteady = true
	err = v.querier.Query(ctx, query, into, func() (err error) {
		switch sources[place].Table {
		case Runs:
			run, err = v.decodeRun(trace, row.received, spansAt, row.body)
			return err
		case Spans:
			span, err := v.storedSpan(&row)
			spans = append(spans, span)
			return err
		}
		return blocks.add(id, row.body+row.details)
	})
	if err != nil || detail == core.Outline {
		return run, spans, err
	}
	for i := range spans {
		if err := v.decodeDetails(&spans[i], blocks); err != nil {
			return run, nil, err
		}
	}
	return run, spans, v.joinStoredLogs(ctx, spans)
}

// Spans implements core.Reader.
func (s *Store) Spans(
	ctx context.Context, filter core.SpanFilter, page core.Page, detail core.Detail,
) ([]core.Span, error) {
	return list(ctx, s, filter.Project, page, func(v *view, settled core.Time) ([]core.Span, error) {
		selected, err := v.selectSpans(ctx, &filter)
		if err != nil {
			return nil, err
		}
		l := lister[storedSpan]{
			selection: selected, columns: v.spanColumns(detail), scan: v.storedSpans, position: (*storedSpan).Position,
		}
		if hasPhrase(filter.Query) {
			searcher := core.NewSearcher(filter.Query, v.indexLimit)
			l.columns = v.spanColumns(core.Whole)
			l.check = func(ctx context.Context, spans []storedSpan) ([]storedSpan, error) {
				return v.keepMatching(ctx, searcher, spans)
			}
		}
		spans, err := l.page(ctx, v, page, settled)
		if err == nil && detail == core.Whole && l.check == nil {
			err = v.complete(ctx, spans)
		}
		return unwrap(spans, detail), err
	})
}

// recordLister lists logs, scores or feedback.
func recordLister[T any, P core.Row[T]](v *view, selected *selection) *lister[T] {
	scan := func(ctx context.Context, query SQL) (records []T, err error) {
		err = v.scanRecords(ctx, selected.table, query, func(stored *storedRecord) {
			records = append(records, *stored.Record.(P))
		})
		return records, err
	}
	position := func(record *T, sort core.Sort) core.Position { return P(record).Position(sort) }
	return &lister[T]{selection: selected, columns: v.recordColumns(selected.table), scan: scan, position: position}
}

// Logs implements core.Reader.
func (s *Store) Logs(ctx context.Context, filter core.LogFilter, page core.Page) ([]core.LogRecord, error) {
	return list(ctx, s, filter.Project, page, func(v *view, settled core.Time) ([]core.LogRecord, error) {
		selected, err := v.selectLogs(ctx, &filter)
		if err != nil {
			return nil, err
		}
		l := recordLister[core.LogRecord](v, selected)
		if hasPhrase(filter.Query) {
			searcher := core.NewSearcher(filter.Query, v.indexLimit)
			l.check = func(_ context.Context, logs []core.LogRecord) ([]core.LogRecord, error) {
				return slices.DeleteFunc(logs, func(log core.LogRecord) bool { return !searcher.MatchesLog(&log) }), nil
			}
		}
		return l.page(ctx, v, page, settled)
	})
}

// Scores implements core.Reader.
func (s *Store) Scores(ctx context.Context, filter core.ScoreFilter, page core.Page) ([]core.Score, error) {
	return list(ctx, s, filter.Project, page, func(v *view, settled core.Time) ([]core.Score, error) {
		selected, err := v.selectScores(ctx, &filter)
		if err != nil {
			return nil, err
		}
		return recordLister[core.Score](v, selected).page(ctx, v, page, settled)
	})
}

// Feedback implements core.Reader.
func (s *Store) Feedback(ctx context.Context, filter core.FeedbackFilter, page core.Page) ([]core.Feedback, error) {
	return list(ctx, s, filter.Project, page, func(v *view, settled core.Time) ([]core.Feedback, error) {
		return recordLister[core.Feedback](v, selectFeedback(&filter)).page(ctx, v, page, settled)
	})
}
