//go:build unix

package postgres

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/store/postgres/pgtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/core/store/sqlstore/sqltest"
)

// explaining runs each query under EXPLAIN ANALYZE first, and keeps what the plans did.
type explaining struct {
	*database
	scans []string
	// rows counts the table rows that were visited.
	rows float64
}

type planNode struct {
	Type      string  `json:"Node Type"`
	Table     string  `json:"Relation Name"`
	Index     string  `json:"Index Name"`
	Rows      float64 `json:"Actual Rows"`
	Loops     float64 `json:"Actual Loops"`
	Filtered  float64 `json:"Rows Removed by Filter"`
	Rechecked float64 `json:"Rows Removed by Index Recheck"`
	Plans     []planNode
}

func (e *explaining) note(node planNode) {
	if node.Table != "" {
		e.rows += (node.Rows + node.Filtered + node.Rechecked) * node.Loops
	}
	if node.Index != "" || node.Type == "Seq Scan" {
		e.scans = append(e.scans, node.Type+" "+node.Index)
	}
	for _, child := range node.Plans {
		e.note(child)
	}
}

type explainingTx struct {
	*querier
	into *explaining
}

func (e *explaining) Read(ctx context.Context, read func(sqlstore.Querier) error) error {
	return e.database.Read(ctx, func(tx sqlstore.Querier) error { return read(explainingTx{tx.(*querier), e}) })
}

func (tx explainingTx) Query(ctx context.Context, query sql, into []any, visit func() error) error {
	if strings.Contains(query.Text, "FROM inbox") {
		return tx.querier.Query(ctx, query, into, visit) // the store looks there in the background too
	}
	var plans []struct{ Plan planNode }
	explain := build("EXPLAIN (ANALYZE, TIMING false, FORMAT json) ?", query)
	if err := tx.querier.Query(ctx, explain, []any{&plans}, func() error { return nil }); err != nil {
		return err
	}
	tx.into.note(plans[0].Plan)
	return tx.querier.Query(ctx, query, into, visit)
}

// With MCPD_TEST_THOROUGH it checks 100,000 runs, and with -v it prints each plan's scans.
func TestAPageVisitsFewRows(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	db, err := connect(ctx, pgtest.Any(t).NewDatabase(t))
	require.NoError(t, err)
	plans := &explaining{database: db}
	store, err := sqlstore.Open(ctx, plans, sqlstore.Options{})
	require.NoError(t, err)
	defer store.Close()
	runs := 10_000
	if os.Getenv("MCPD_TEST_THOROUGH") != "" {
		runs = 100_000
	}
	sqltest.Fill(t, store, runs)
	// At worst a page walks its sort's index for a while, and then gathers the one row in 100 that matches.
	mostRows := 5000 + 2*runs/100
	questions := append(sqltest.Questions(t, store, runs),
		sqltest.Question{Name: "discovery", Rows: 1, Ask: func() int {
			values, err := store.Discover(ctx, sqltest.Project, "environment", "", 100)
			require.NoError(t, err)
			return len(values)
		}})

	// The plans must hold whether or not the planner has statistics yet.
	for _, state := range []string{"SELECT", "ANALYZE"} {
		_, err := db.pool.Exec(ctx, state)
		require.NoError(t, err)
		for _, q := range questions {
			plans.scans, plans.rows = nil, 0
			assert.Equal(t, q.Rows, q.Ask(), q.Name)
			t.Logf("%s: %.0f rows by %q", q.Name, plans.rows, plans.scans)
			assert.NotContains(t, plans.scans, "Seq Scan ", q.Name)
			assert.Less(t, plans.rows, float64(mostRows), q.Name)
		}
	}
}
