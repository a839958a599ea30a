package clickhouse

import (
	"context"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/clickhouse/chtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/core/words"
)

// estimating asks, before each query, how many rows the indexes leave it to read.
type estimating struct {
	*database
	mostRows int64
}

func (e *estimating) Read(_ context.Context, read func(sqlstore.Querier) error) error { return read(e) }

func (e *estimating) Query(ctx context.Context, query sql, into []any, visit func() error) error {
	var name string
	var parts, rows, marks int64
	err := e.client.Query(ctx, build("EXPLAIN ESTIMATE ?", query), []any{&name, &name, &parts, &rows, &marks}, func() error {
		e.mostRows = max(e.mostRows, rows)
		return nil
	})
	if err != nil {
		return err
	}
	return e.client.Query(ctx, query, into, visit)
}

// With MCPD_TEST_THOROUGH it checks 100,000 runs.
func TestIndexesNarrowALookup(t *testing.T) {
	t.Parallel()
	const mostRows = 10_000
	runs := 20_000
	if os.Getenv("MCPD_TEST_THOROUGH") != "" {
		runs = 100_000
	}
	ctx := t.Context()
	db, err := connect(ctx, Options{URL: chtest.Start(t).NewDatabase(t)})
	require.NoError(t, err)
	plans := &estimating{database: db}
	store, err := sqlstore.Open(ctx, plans, 0)
	require.NoError(t, err)
	defer store.Close()

	var batch core.Batch
	for run := 1; run <= runs; run++ {
		span := batchOf("shop", run, fmt.Sprintf("refund for order%d", run)).Spans[0]
		span.Correlation.SessionID = fmt.Sprint("s", run)
		if batch.Spans = append(batch.Spans, span); run%5000 == 0 {
			require.NoError(t, store.Write(ctx, &batch))
			batch.Spans = nil
		}
	}
	require.NoError(t, db.client.exec(ctx, build("OPTIMIZE TABLE "+db.table()+" FINAL")))

	quote, err := words.Parse("refund order7777")
	require.NoError(t, err)
	check := func(name string, found int, err error) {
		require.NoError(t, err)
		t.Logf("%s: %d rows", name, plans.mostRows)
		assert.Equal(t, 1, found, name)
		assert.Positive(t, plans.mostRows, name)
		assert.Less(t, plans.mostRows, int64(mostRows), name)
		plans.mostRows = 0
	}
	page := core.Page{Sort: core.SortTime, Limit: 50}
	rows, err := store.Runs(ctx, core.RunFilter{Project: "shop", Conditions: []core.Condition{core.Where("session_id", "s7777")}}, page)
	check("a session", len(rows), err)
	rows, err = store.Runs(ctx, core.RunFilter{Project: "shop", Query: quote}, page)
	check("a quote's run", len(rows), err)
	spans, err := store.Spans(ctx, core.SpanFilter{Project: "shop", Query: quote}, page, core.Whole)
	check("a quote's step", len(spans), err)
	_, spans, err = store.Run(ctx, "shop", rows[0].TraceID, core.Whole)
	check("one run", len(spans), err)
}
