package sqlstore

import (
	"cmp"
	"context"
	"encoding/json"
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

func spanColumns(detail core.Detail) string {
	if detail == core.Outline {
		return "trace, received_at, billed, body"
	}
	return "trace, received_at, billed, body, details"
}

// storedSpans reads the rows of a query for spanColumns. They have no payloads until they are filled.
func (v *view) storedSpans(ctx context.Context, query SQL, detail core.Detail) (spans []storedSpan, err error) {
	var trace, body, details string
	var received, billed int64
	into := []any{&trace, &received, &billed, &body}
	if detail == core.Whole {
		into = append(into, &details)
	}
	err = v.querier.Query(ctx, query, into, func() error {
		span, err := v.decodeSpan(trace, body)
		span.ReceivedAt, span.IsBilled = core.Time(received), billed == 1
		spans = append(spans, storedSpan{span, body, details})
		return err
	})
	return spans, err
}

func unwrap(stored []storedSpan, detail core.Detail) []core.Span {
	spans := make([]core.Span, len(stored))
	for i := range stored {
		if spans[i] = stored[i].Span; detail == core.Outline {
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

// Run implements core.Reader. It takes one query, so that it sees one state on any database.
func (s *Store) Run(ctx context.Context, project string, id core.TraceID, detail core.Detail) (core.Run, []core.Span, error) {
	var run core.Run
	spans, err := read(ctx, s, project, func(v *view) (spans []storedSpan, err error) {
		trace := id.String()
		tables := []*Table{Runs, Spans}
		columns := []SQL{Build("received_at, spans_at, body, ?", ""), Build("received_at, billed, body, ?", "")}
		if detail == core.Whole {
			tables = append(tables, Blocks)
			columns = append(columns[:1], Build("received_at, billed, body, details"), Build("version, version, id, details"))
		}
		for i, table := range tables {
			columns[i] = Build("SELECT ?, ? FROM ?", int64(i), columns[i], v.From(table, v.where(Build("trace = ?", trace))))
		}
		var place, received, number int64
		var body, details string
		blocks := readBlocks{}
		err = v.querier.Query(ctx, join(" UNION ALL ", columns), []any{&place, &received, &number, &body, &details}, func() (err error) {
			switch tables[place] {
			case Runs:
				run, err = v.decodeRun(trace, received, number, body)
			case Spans:
				span := storedSpan{details: details}
				span.Span, err = v.decodeSpan(trace, body)
				span.ReceivedAt, span.IsBilled = core.Time(received), number == 1
				spans = append(spans, span)
			default:
				err = blocks.add(body, details)
			}
			return err
		})
		for i := 0; i < len(spans) && err == nil && detail == core.Whole; i++ {
			err = spans[i].decodeDetails(blocks)
		}
		return spans, err
	})
	if err == nil && len(spans) == 0 {
		err = core.ErrNotFound
	}
	if err != nil {
		return core.Run{}, nil, err
	}
	steps := unwrap(spans, detail)
	slices.SortFunc(steps, func(a, b core.Span) int {
		return cmp.Or(cmp.Compare(a.StartTime, b.StartTime), slices.Compare(a.SpanID[:], b.SpanID[:]))
	})
	return run, steps, nil
}

// Spans implements core.Reader.
func (s *Store) Spans(ctx context.Context, filter core.SpanFilter, page core.Page, detail core.Detail) ([]core.Span, error) {
	return list(ctx, s, filter.Project, page, func(v *view, settled core.Time) ([]core.Span, error) {
		selected, err := v.selectSpans(ctx, &filter)
		if err != nil {
			return nil, err
		}
		l := lister[storedSpan]{selection: selected, position: (*storedSpan).Position}
		needed := detail
		if hasPhrase(filter.Query) {
			searcher := core.NewSearcher(filter.Query, v.indexLimit)
			needed, l.check = core.Whole, func(ctx context.Context, spans []storedSpan) ([]storedSpan, error) {
				return v.keepMatching(ctx, searcher, spans)
			}
		}
		l.columns = spanColumns(needed)
		l.scan = func(ctx context.Context, query SQL) ([]storedSpan, error) { return v.storedSpans(ctx, query, needed) }
		spans, err := l.page(ctx, v, page, settled)
		if err == nil && detail == core.Whole && l.check == nil {
			err = v.fill(ctx, spans)
		}
		return unwrap(spans, detail), err
	})
}

// recordLister lists logs, scores or feedback.
func recordLister[T any](v *view, selected *selection, position func(*T, core.Sort) core.Position) *lister[T] {
	scan := func(ctx context.Context, query SQL) (records []T, err error) {
		var trace, body string
		var received int64
		err = v.querier.Query(ctx, query, []any{&trace, &received, &body}, func() error {
			record, err := v.decodeRecord(selected.table, trace, body)
			if log, isLog := record.(*core.LogRecord); isLog {
				log.ReceivedAt = core.Time(received)
			}
			records = append(records, *record.(*T))
			return err
		})
		return records, err
	}
	return &lister[T]{selection: selected, columns: "trace, received_at, body", scan: scan, position: position}
}

// Logs implements core.Reader.
func (s *Store) Logs(ctx context.Context, filter core.LogFilter, page core.Page) ([]core.LogRecord, error) {
	return list(ctx, s, filter.Project, page, func(v *view, settled core.Time) ([]core.LogRecord, error) {
		l := recordLister(v, v.selectLogs(&filter), (*core.LogRecord).Position)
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
		return recordLister(v, v.selectScores(&filter), (*core.Score).Position).page(ctx, v, page, settled)
	})
}

// Feedback implements core.Reader.
func (s *Store) Feedback(ctx context.Context, filter core.FeedbackFilter, page core.Page) ([]core.Feedback, error) {
	return list(ctx, s, filter.Project, page, func(v *view, settled core.Time) ([]core.Feedback, error) {
		return recordLister(v, selectFeedback(&filter), (*core.Feedback).Position).page(ctx, v, page, settled)
	})
}

// Audit implements core.Reader.
func (s *Store) Audit(ctx context.Context, project string, window core.Window, page core.Page) ([]core.AuditEntry, error) {
	return list(ctx, s, project, page, func(v *view, settled core.Time) ([]core.AuditEntry, error) {
		l := lister[core.AuditEntry]{selection: newSelection(Audit, window, nil), columns: "body"}
		l.scan = func(ctx context.Context, query SQL) (entries []core.AuditEntry, err error) {
			var body string
			err = v.querier.Query(ctx, query, []any{&body}, func() error {
				entries = append(entries, core.AuditEntry{})
				return json.Unmarshal([]byte(body), &entries[len(entries)-1])
			})
			return entries, err
		}
		return l.page(ctx, v, page, settled)
	})
}

// Projects implements core.Reader.
func (s *Store) Projects(ctx context.Context) ([]string, error) {
	return read(ctx, s, "", func(v *view) ([]string, error) {
		candidates, err := column[string](ctx, v, v.Projects())
		if err != nil {
			return nil, err
		}
		candidates = slices.DeleteFunc(candidates, func(project string) bool { return project == "" })
		var projects []string
		// Nearly every project has runs, so the later tables are seldom asked.
		for _, project := range candidates {
			v.project = project
			for _, table := range append([]*Table{Runs}, recordTables...) {
				found, err := column[string](ctx, v, Build("? LIMIT 1", v.selectFrom(table, "project")))
				if err != nil {
					return nil, err
				}
				if projects = append(projects, found...); len(found) > 0 {
					break
				}
			}
		}
		slices.Sort(projects)
		return projects, nil
	})
}
