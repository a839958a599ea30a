package sqlstore

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core"
)

// Audit implements core.Reader.
func (s *Store) Audit(
	ctx context.Context, project string, window core.Window, page core.Page,
) ([]core.AuditEntry, error) {
	return list(ctx, s, project, page, func(v *view, settled core.Time) ([]core.AuditEntry, error) {
		return v.audit(ctx, window, page, settled)
	})
}

func (v *view) audit(
	ctx context.Context, window core.Window, page core.Page, settled core.Time,
) ([]core.AuditEntry, error) {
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
}

// Deletions implements core.Reader.
func (s *Store) Deletions(ctx context.Context, project string, page core.Page) ([]core.Deletion, error) {
	page.Sort = core.SortArrival
	if after := page.After; after != nil && page.Ascending {
		// A row has an id besides its trace, and a position does not.
		page.After = &core.Position{Key: after.Key, ID: pastPrefix(after.ID)}
	}
	recent := core.Range{Sort: core.SortArrival, Low: int64(core.Now().Add(-deletionLife))}
	return list(ctx, s, project, page, func(v *view, settled core.Time) ([]core.Deletion, error) {
		recent.High = int64(settled)
		selected := newSelection(Deletions, core.Window{}, []core.Range{recent})
		l := lister[core.Deletion]{selection: selected, columns: "trace, received_at"}
		l.scan = func(ctx context.Context, query SQL) (deletions []core.Deletion, err error) {
			var trace string
			var at int64
			err = v.querier.Query(ctx, query, []any{&trace, &at}, func() error {
				deletions = append(deletions, core.Deletion{TraceID: traceID(trace), At: core.Time(at)})
				return nil
			})
			return deletions, err
		}
		return l.page(ctx, v, page, settled)
	})
}

// Projects implements core.Reader.
func (s *Store) Projects(ctx context.Context) ([]string, error) {
	if err := s.applyAll(ctx); err != nil {
		return nil, err
	}
	return peek(ctx, s, "", func(v *view) (projects []string, err error) {
		candidates, err := v.projectsIn(ctx, Traces)
		if err != nil {
			return nil, err
		}
		// Nearly every project has runs, so the later tables are seldom asked.
		for _, v.project = range candidates {
			for _, table := range slices.Concat([]*Table{Runs}, recordTables) {
				found, err := column[string](ctx, v, Build("? LIMIT 1", v.selectFrom(table, "trace")))
				if err != nil {
					return nil, err
				}
				if len(found) > 0 {
					projects = append(projects, v.project)
					break
				}
			}
		}
		return projects, nil
	})
}
