package clickhouse

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/store/clickhouse/chtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/core/store/sqlstore/sqltest"
)

// estimating asks, before each query, how many rows the indexes leave it to read in each relation.
type estimating struct {
	*database
	mostRows int64
}

func (e *estimating) Read(_ context.Context, read func(sqlstore.Querier) error) error { return read(e) }

func (e *estimating) Query(ctx context.Context, query sql, into []any, visit func() error) error {
	if strings.Contains(query.Text, e.Inbox()) {
		return e.client.Query(ctx, query, into, visit) // the store looks there in the background too
	}
	var name string
	var parts, rows, marks int64
	err := e.client.Query(ctx, build("EXPLAIN ESTIMATE ?", query), []any{&name, &name, &parts, &rows, &marks},
		func() error {
			e.mostRows = max(e.mostRows, rows/int64(strings.Count(query.Text, "relation = ")))
			return nil
		})
	if err != nil {
		return err
	}
	return e.client.Query(ctx, query, into, visit)
}

func TestIndexesNarrowALookup(t *testing.T) {
	t.Parallel()
	const mostRows = 7000
	ctx := t.Context()
	db, err := connect(ctx, Options{URL: chtest.Start(t).NewDatabase(t)})
	require.NoError(t, err)
	plans := &estimating{database: db}
	store, err := sqlstore.Open(ctx, plans, sqlstore.Options{})
	require.NoError(t, err)
	defer store.Close()
	// It takes this many runs for ClickHouse to consider dropping columns from its primary index.
	const runs = 100_000
	sqltest.Fill(t, store, runs)
	require.NoError(t, db.exec(ctx, build("OPTIMIZE TABLE "+db.name(rowsTable)+" FINAL")))

	for _, q := range sqltest.Questions(t, store, runs) {
		if q.IsLookup {
			plans.mostRows = 0
			assert.Equal(t, q.Rows, q.Ask(), q.Name)
			t.Logf("%s: %d rows", q.Name, plans.mostRows)
			assert.Less(t, plans.mostRows, int64(mostRows), q.Name)
			assert.True(t, q.Rows == 0 || plans.mostRows > 0, q.Name)
		}
	}
}
