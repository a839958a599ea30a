//go:build unix

package postgres

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/postgres/pgtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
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
	*transaction
	into *explaining
}

func (e *explaining) Read(ctx context.Context, read func(sqlstore.Querier) error) error {
	return e.database.Read(ctx, func(tx sqlstore.Querier) error { return read(explainingTx{tx.(*transaction), e}) })
}

func (tx explainingTx) Query(ctx context.Context, query sql, into []any, visit func() error) error {
	var plans []struct{ Plan planNode }
	text, args := bind(query)
	if err := tx.QueryRow(ctx, "EXPLAIN (ANALYZE, TIMING false, FORMAT json) "+text, args...).Scan(&plans); err != nil {
		return err
	}
	tx.into.note(plans[0].Plan)
	return tx.transaction.Query(ctx, query, into, visit)
}

func fill(t *testing.T, store core.Store, runs int) {
	var batch core.Batch
	for run := 1; run <= runs; run++ {
		for step := range 2 {
			span := spanOf(run, step, fmt.Sprintf("your refund for order%d is at depot%d ref-%d", run, run%500, run+step))
			span.Model, span.Correlation.Environment, span.Correlation.SessionID = "gpt-4o", "production", fmt.Sprint("s", run/4)
			span.Cost = &core.Cost{Currency: core.USD, TotalCost: float64(run%977) / 100}
			if run%100 == 0 {
				span.Status = core.StatusError
			}
			batch.Spans = append(batch.Spans, span)
		}
		if run%2000 == 0 {
			require.NoError(t, store.Write(t.Context(), &batch))
			batch.Spans = nil
		}
	}
}

// With MCPD_TEST_THOROUGH it checks 100,000 runs, and with -v it prints each plan's scans.
func TestAPageVisitsFewRows(t *testing.T) {
	t.Parallel()
	runs := 10_000
	if os.Getenv("MCPD_TEST_THOROUGH") != "" {
		runs = 100_000
	}
	// At worst a page walks its sort's index for a while, and then gathers the one row in 100 that matches.
	mostRows := 5000 + 2*runs/100
	db, err := connect(t.Context(), pgtest.Any(t).NewDatabase(t))
	require.NoError(t, err)
	plans := &explaining{database: db}
	store, err := sqlstore.Open(t.Context(), plans, 0)
	require.NoError(t, err)
	defer store.Close()
	fill(t, store, runs)

	ctx, middle := t.Context(), spanOf(runs/2, 0, "")
	newest := core.Page{Sort: core.SortTime, Limit: 50}
	count := func(rows any, err error) int {
		require.NoError(t, err)
		return reflect.ValueOf(rows).Len()
	}
	type question struct {
		name string
		rows int
		ask  func() int
	}
	var questions []question
	ofBoth := func(name string, runRows, spanRows int, f core.SpanFilter, page core.Page) {
		f.Project = project
		questions = append(questions, question{"runs: " + name, runRows, func() int {
			return count(store.Runs(ctx, core.RunFilter{Project: project, Query: f.Query, Conditions: f.Conditions, Window: f.Window}, page))
		}}, question{"spans: " + name, spanRows, func() int { return count(store.Spans(ctx, f, page, core.Whole)) }})
	}
	where := func(key, value string) core.SpanFilter {
		return core.SpanFilter{Conditions: []core.Condition{core.Where(key, value)}}
	}
	ofBoth("newest", 50, 50, core.SpanFilter{}, newest)
	ofBoth("a deep page", 50, 50, core.SpanFilter{}, core.Page{Sort: core.SortTime, Limit: 50, After: new(middle.Position(core.SortTime))})
	ofBoth("a window", 50, 50, core.SpanFilter{Window: core.Window{To: middle.StartTime}}, newest)
	ofBoth("cheapest", 50, 50, core.SpanFilter{}, core.Page{Sort: core.SortCost, Ascending: true, Limit: 50})
	ofBoth("the poll", 50, 50, core.SpanFilter{}, core.Page{Sort: core.SortArrival, Ascending: true, Limit: 50})
	ofBoth("a common label", 50, 50, where(core.LabelModel, "gpt-4o"), newest)
	ofBoth("one label in 100", 50, 50, where(core.LabelStatus, "error"), newest)
	ofBoth("an absent label", 0, 0, where(core.LabelModel, "none"), newest)
	ofBoth("a session", 4, 0, where("session_id", "s7"), newest)
	ofBoth("common words", 50, 50, core.SpanFilter{Query: query(t, "your refund")}, newest)
	ofBoth("a quote", 1, 2, core.SpanFilter{Query: query(t, "your refund for order77")}, newest)
	ofBoth("a phrase", 2, 2, core.SpanFilter{Query: query(t, "ref-78")}, newest)
	ofBoth("an absent word", 0, 0, core.SpanFilter{Query: query(t, "refund zebra")}, newest)
	questions = append(questions, question{"one run", 2, func() int {
		_, spans, err := store.Run(ctx, project, middle.TraceID, core.Whole)
		return count(spans, err)
	}}, question{"a quote's histogram", 1, func() int {
		return count(store.TallyRuns(ctx, core.RunFilter{Project: project, Query: query(t, "refund depot7")}, core.Grouping{}))
	}}, question{"discovery", 1, func() int { return count(store.Discover(ctx, project, "environment", "", 100)) }},
		question{"projects", 1, func() int { return count(store.Projects(ctx)) }})

	// The plans must hold whether or not the planner has statistics yet.
	for _, state := range []string{"SELECT", "ANALYZE"} {
		_, err := db.pool.Exec(ctx, state)
		require.NoError(t, err)
		for _, q := range questions {
			plans.scans, plans.rows = nil, 0
			assert.Equal(t, q.rows, q.ask(), q.name)
			t.Logf("%s: %.0f rows by %q", q.name, plans.rows, plans.scans)
			assert.NotContains(t, plans.scans, "Seq Scan ", q.name)
			assert.Less(t, plans.rows, float64(mostRows), q.name)
		}
	}
}
