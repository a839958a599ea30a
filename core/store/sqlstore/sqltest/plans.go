package sqltest

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

// Question is one whose plan should rest on indexes.
type Question struct {
	Name string
	// Rows is how many it finds. IsLookup says that it names few rows, whatever their order.
	Rows     int
	IsLookup bool
	Ask      func() int
}

// Fill writes runs, which must be a multiple of 2,000, and 10,000 documents.
func Fill(t *testing.T, store core.Store, runs int) {
	var spans []core.Span
	for run := 1; run <= runs; run++ {
		for step := range 2 {
			span := Span(run, step, fmt.Sprintf("your refund for order%d is at depot%d ref-%d", run, run%500, run+step))
			span.Model = "gpt-4o"
			span.Correlation.Environment = "production"
			span.Correlation.SessionID = fmt.Sprint("s", run/4)
			span.Metadata = core.SentPayload(fmt.Sprintf(`{"tenant":"t%d"}`, run/2))
			span.Cost = &core.Cost{Currency: core.USD, TotalCost: float64(run%977) / 100}
			if run%100 == 0 {
				span.Status = core.StatusError
			}
			spans = append(spans, span)
		}
		if run%2000 == 0 {
			Write(t, store, spans...)
			spans = nil
		}
	}
	documents := make([]core.Document, 10_000)
	for i := range documents {
		key := core.DocumentKey{Project: Project, Kind: "case", ID: fmt.Sprint(i, "/")}
		documents[i] = core.Document{DocumentKey: key, Body: []byte("{}")}
	}
	_, err := store.SwapDocuments(t.Context(), documents)
	require.NoError(t, err)
	require.Equal(t, []int{runs}, Find(t, store, fmt.Sprint("order", runs)))
}

// Questions are asked of what Fill wrote.
func Questions(t *testing.T, store core.Store, runs int) (questions []Question) {
	ctx, middle := t.Context(), Span(runs/2, 0, "")
	newest := core.Page{Sort: core.SortTime, Limit: 50}
	count := func(rows any, err error) int {
		require.NoError(t, err)
		return reflect.ValueOf(rows).Len()
	}
	add := func(name string, rows int, ask func() int) {
		questions = append(questions, Question{name, rows, rows < newest.Limit, ask})
	}
	ofBoth := func(name string, runRows, spanRows int, f core.SpanFilter, page core.Page) {
		f.Project = Project
		ofRuns := core.RunFilter{Project: Project, Query: f.Query, Conditions: f.Conditions, Window: f.Window}
		add("runs: "+name, runRows, func() int { return count(store.Runs(ctx, ofRuns, page)) })
		add("spans: "+name, spanRows, func() int { return count(store.Spans(ctx, f, page, core.Whole)) })
	}
	where := func(key, value string) []core.Condition { return []core.Condition{core.Where(key, value)} }
	deep := core.Page{Sort: core.SortTime, Limit: 50, After: new(middle.Position(core.SortTime))}
	ofBoth("newest", 50, 50, core.SpanFilter{}, newest)
	ofBoth("a deep page", 50, 50, core.SpanFilter{}, deep)
	ofBoth("a window", 50, 50, core.SpanFilter{Window: core.Window{To: middle.StartTime}}, newest)
	ofBoth("cheapest", 50, 50, core.SpanFilter{}, core.Page{Sort: core.SortCost, Ascending: true, Limit: 50})
	ofBoth("the poll", 50, 50, core.SpanFilter{}, core.Page{Sort: core.SortArrival, Ascending: true, Limit: 50})
	ofBoth("a common label", 50, 50, core.SpanFilter{Conditions: where(core.LabelModel, "gpt-4o")}, newest)
	ofBoth("one label in 100", 50, 50, core.SpanFilter{Conditions: where(core.LabelStatus, "error")}, newest)
	ofBoth("an absent label", 0, 0, core.SpanFilter{Conditions: where(core.LabelModel, "none")}, newest)
	ofBoth("common words", 50, 50, core.SpanFilter{Query: Query(t, "your refund")}, newest)
	ofBoth("a quote", 1, 2, core.SpanFilter{Query: Query(t, "your refund for order77")}, newest)
	ofBoth("a phrase", 2, 2, core.SpanFilter{Query: Query(t, "ref-78")}, newest)
	ofBoth("an absent word", 0, 0, core.SpanFilter{Query: Query(t, "refund zebra")}, newest)

	tenant := core.RunFilter{Project: Project, Conditions: where(core.MetaPrefix+"tenant", "t7")}
	session := core.RunFilter{Project: Project, Conditions: where(core.LabelSession, "s7")}
	cover := &core.Cover{Stretch: 9, Clues: []core.Clue{
		{Terms: []string{"refund"}, Place: 0, Weight: 1, Holders: runs},
		{Terms: []string{"order77", "order78"}, Place: 1, Weight: 9, Holders: 2},
	}}
	add("meta.KEY", 2, func() int { return count(store.Runs(ctx, tenant, newest)) })
	add("a session's runs", 4, func() int { return count(store.Runs(ctx, session, newest)) })
	add("a tenant's sessions", 1, func() int { return count(store.Sessions(ctx, tenant, newest)) })
	add("like", 2, func() int { return count(store.RunsCovering(ctx, core.RunFilter{Project: Project}, cover, 10)) })
	add("documents", 1, func() int {
		return count(store.Documents(ctx, core.DocumentFilter{Project: Project, Kind: "case", IDPrefix: "70/"}, 10))
	})
	add("one run", 2, func() int {
		_, spans, err := store.Run(ctx, Project, middle.TraceID, core.Whole)
		return count(spans, err)
	})
	return questions
}
