package analytics

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// SpanGroupings count steps. Every other grouping counts runs.
var SpanGroupings = []string{core.LabelModel, core.LabelProvider, core.LabelEntityName}

// Groupings are the values that Question.GroupBy takes.
var Groupings = slices.Concat(SpanGroupings, []string{core.LabelName, core.LabelKind, core.LabelStatus}, core.CorrelationKeys[:])

// Question is what a summary or a cost report is asked.
type Question struct {
	// Runs has both ends of its window set.
	Runs    core.RunFilter
	GroupBy string
	// Bucket asks for a series.
	Bucket time.Duration
}

// Group is the totals of the runs or steps that share a value.
type Group struct {
	Key        string `json:"key"`
	Count      int64  `json:"count" doc:"Steps when grouped by model, provider or entity_name, and otherwise runs. Of the steps without the value, (none) has the billed calls alone, and no latency."`
	ErrorCount int64  `json:"error_count"`
	Spend
	Latency Latency `json:"latency"`
}

// tallyGroups returns a tally for each value of q.GroupBy in each bucket.
func tallyGroups(ctx context.Context, store core.Store, q Question, bucket time.Duration) ([]core.Tally, error) {
	by := core.Grouping{By: []string{q.GroupBy}, Bucket: bucket, Measure: core.MeasureDuration}
	if !slices.Contains(SpanGroupings, q.GroupBy) {
		return store.TallyRuns(ctx, q.Runs, by)
	}
	by.By = append(by.By, core.LabelStatus)
	tallies, err := tallySteps(ctx, store, q.Runs, by)
	for i := range tallies {
		t := &tallies[i]
		// Most steps have no model. Of those, only billed calls count, since the total needs them.
		if t.Keys[0] == "" {
			t.Count, t.Values = t.Priced+t.Unpriced, core.Distribution{}
			t.Errors = min(t.Errors, t.Count) // with status in the grouping, all failed or none did
		}
		t.Keys = t.Keys[:1]
	}
	return merge(slices.DeleteFunc(tallies, func(t core.Tally) bool { return t.Count == 0 }), byKeysAndStart), err
}

// tallySteps tallies the steps that started in the window, of the runs that the filter selects.
func tallySteps(ctx context.Context, store core.Store, runs core.RunFilter, by core.Grouping) (tallies []core.Tally, err error) {
	steps := core.SpanFilter{Project: runs.Project, Window: runs.Window}
	if !runs.Narrows() {
		return store.TallySpans(ctx, steps, by)
	}
	read := func(page core.Page) ([]core.Run, error) { return store.Runs(ctx, runs, page) }
	for rows, err := range core.Walk(core.Page{Sort: core.SortTime, Limit: 500}, read) {
		if err != nil {
			return nil, err
		}
		steps.TraceIDs = core.IDsOf(rows)
		more, err := store.TallySpans(ctx, steps, by)
		if err != nil {
			return nil, err
		}
		tallies = merge(append(tallies, more...), byKeysAndStart)
	}
	return tallies, nil
}

// leading returns the groups that come first in an order, and a warning if there are more.
func leading(tallies []core.Tally, first func(a, b core.Tally) int) (groups []Group, warnings []string) {
	slices.SortFunc(tallies, func(a, b core.Tally) int { return cmp.Or(first(a, b), byKeys(a, b)) })
	if len(tallies) > limits.Groups {
		warnings = []string{fmt.Sprintf("only the first %d of %d groups are listed; the totals cover them all", limits.Groups, len(tallies))}
	}
	groups = []Group{}
	for i := range min(len(tallies), limits.Groups) {
		t := &tallies[i]
		groups = append(groups, Group{cmp.Or(t.Keys[0], None), t.Count, t.Errors, spendOf(t), briefLatency(&t.Values)})
	}
	return groups, warnings
}

func mostRows(a, b core.Tally) int { return cmp.Compare(b.Count, a.Count) }

func mostCostly(a, b core.Tally) int { return cmp.Or(cmp.Compare(b.Cost, a.Cost), mostRows(a, b)) }
