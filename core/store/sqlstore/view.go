package sqlstore

import (
	"context"
	"errors"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// view asks about one project, within one read or transaction.
type view struct {
	Dialect
	querier    Querier
	untaken    func(context.Context, []Entry) ([]Entry, error)
	project    string
	indexLimit int
	// isFormer says that the tables are those of schema 1.
	isFormer bool
}

func (s *Store) view(querier Querier, project string) *view {
	return &view{
		Dialect: s.db, querier: querier, untaken: s.db.Untaken, project: project,
		indexLimit: s.options.IndexLimit,
	}
}

// errTorn is met on a database without snapshots, when a run is deleted between two queries.
var errTorn = core.Errorf(core.ErrUnavailable, "a run was deleted while it was being read; try again")

// read asks about a project with everything in it that has been written.
func read[T any](ctx context.Context, s *Store, project string, ask func(*view) (T, error)) (T, error) {
	// Mostly nothing waits, and then one read is enough.
	var waiting []Entry
	answer, err := peek(ctx, s, project, func(v *view) (answer T, err error) {
		waiting, err = v.waiting(ctx, v.where())
		if err != nil || len(waiting) > 0 {
			return answer, err
		}
		return ask(v)
	})
	if err != nil || len(waiting) == 0 {
		return answer, err
	}
	if err := s.apply(ctx, waiting); err != nil {
		return answer, err
	}
	return peek(ctx, s, project, ask)
}

// peek is read without what waits in the inbox.
func peek[T any](ctx context.Context, s *Store, project string, ask func(*view) (T, error)) (answer T, err error) {
	const attempts = 3
	for range attempts {
		err = s.db.Read(ctx, func(querier Querier) (err error) {
			answer, err = ask(s.view(querier, project))
			return err
		})
		if !errors.Is(err, errTorn) {
			break
		}
	}
	if err != nil {
		var none T
		return none, err
	}
	return answer, nil
}

// where selects the project's rows that meet the conditions.
func (v *view) where(conditions ...SQL) SQL {
	return and(append([]SQL{v.InProject(v.project)}, conditions...)...)
}

func (v *view) selectFrom(table *Table, columns string, conditions ...SQL) SQL {
	return Build("SELECT "+columns+" FROM ?", v.From(table, v.where(conditions...)))
}

func (v *view) ofTraces(ids ...string) SQL { return v.OneOf("trace", ids) }

func (v *view) withKeys(keys []Key) SQL {
	traces := make([]string, len(keys))
	ids := make([]string, len(keys))
	for i, key := range keys {
		traces[i] = key.Trace
		ids[i] = key.ID
	}
	return v.OneOfKeys(traces, ids)
}

// column returns the only column of a query's rows.
func column[T any](ctx context.Context, v *view, query SQL) (values []T, err error) {
	var value T
	err = v.querier.Query(ctx, query, []any{&value}, func() error {
		values = append(values, value)
		return nil
	})
	return values, err
}

// count counts a query's rows.
func (v *view) count(ctx context.Context, query SQL) (count int64, err error) {
	counting := Build("SELECT count(*) FROM (?) AS counted", query)
	err = v.querier.Query(ctx, counting, []any{&count}, func() error { return nil })
	return count, err
}

// keys returns the rows of a query for trace and id.
func (v *view) keys(ctx context.Context, query SQL) (keys []Key, err error) {
	var key Key
	err = v.querier.Query(ctx, query, []any{&key.Trace, &key.ID}, func() error {
		keys = append(keys, key)
		return nil
	})
	return keys, err
}

// projectsIn returns, sorted, at least the projects that have a row in a table.
func (v *view) projectsIn(ctx context.Context, table *Table) ([]string, error) {
	projects, err := column[string](ctx, v, v.Projects(table))
	slices.Sort(projects)
	return projects, err
}
