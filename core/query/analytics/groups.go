package analytics

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// StepGroupings count steps. Every other grouping counts runs.
var StepGroupings = []string{core.LabelModel, core.LabelProvider, core.LabelAgent, core.LabelEntityName}

// Groupings are the values that Question.GroupBy takes, besides the keys of metadata and of facets.
var Groupings = slices.Concat(StepGroupings, []string{
	core.LabelName, core.LabelKind, core.LabelStatus, core.LabelTag, core.LabelFeedback, core.LabelFeedbackTag,
}, core.CorrelationKeys[:])

// Question is what a summary, a cost report or a report on scores is asked.
type Question struct {
	// Runs has both ends of its window set.
	Runs core.RunFilter
	// Asked is the same filter as its caller wrote it, for the answer's links.
	Asked   url.Values
	GroupBy string
	// Buckets with a width ask for a series.
	Buckets Buckets
	// ByRun counts steps and scores at their run's start, in place of their own time.
	ByRun bool
}

// Group is the totals of the runs or steps that share a value.
type Group struct {
	Key        string `json:"key"`
	Count      int64  `json:"count" doc:"Calls when grouped by model, provider or agent, steps by entity_name, and otherwise runs. By entity_name, (none) has the billed calls alone, and no latency."`
	TraceCount int64  `json:"trace_count,omitzero" doc:"How many runs those belong to. Absent where steps count by their own start."`
	ErrorCount int64  `json:"error_count"`
	Spend
	Latency Latency `json:"latency"`
	Link
}

func (q *Question) countsSteps() bool { return slices.Contains(StepGroupings, q.GroupBy) }

// label returns the key under which a run has the values of its groups.
func (q *Question) label() string {
	switch q.GroupBy {
	case core.LabelModel:
		return core.LabelBilledModel
	case core.LabelService:
		return core.LabelRootService
	}
	return q.GroupBy
}

// narrowTo returns the parameters that list the runs of one group.
func (q *Question) narrowTo(value string) narrowing {
	if q.countsSteps() && (!q.ByRun || value == "") {
		return nil
	}
	return narrowing{}.labelled(q.Asked, q.label(), value)
}

// steps selects the steps that the question counts.
func (q *Question) steps() core.SpanFilter {
	steps, runs := core.SpanFilter{Project: q.Runs.Project}, q.Runs
	if !q.ByRun { // their run may have started before the window
		steps.Window, runs.Window.From = runs.Window, 0
	}
	if q.ByRun || q.Runs.Narrows() {
		steps.Runs = &runs
	}
	return steps
}

// tallyGroups adds the question's key to a grouping, and tallies its runs or their steps.
func (q *Question) tallyGroups(ctx context.Context, store core.Store, by core.Grouping) ([]core.Tally, error) {
	by.Measure, by.ByRunStart = core.MeasureDuration, q.ByRun
	if !q.countsSteps() {
		by.By = []string{q.label()}
		return store.TallyRuns(ctx, q.Runs, by)
	}
	by.By = []string{q.GroupBy}
	tallies, err := store.TallySpans(ctx, q.steps(), by)
	if err == nil && q.GroupBy == core.LabelEntityName {
		return q.keepBilledUnnamed(ctx, store, by, tallies)
	}
	return tallies, err
}

// keepBilledUnnamed reduces the steps that name no entity, which most do not, to the billed calls
// that the total needs.
func (q *Question) keepBilledUnnamed(
	ctx context.Context, store core.Store, by core.Grouping, tallies []core.Tally,
) ([]core.Tally, error) {
	billed := func(t core.Tally) int64 { return t.Priced + t.Unpriced }
	isUnnamed := func(t core.Tally) bool { return t.Keys[0] == "" }
	tallies = slices.DeleteFunc(tallies, func(t core.Tally) bool { return isUnnamed(t) && billed(t) == 0 })
	failures := map[core.Time]int64{}
	if slices.ContainsFunc(tallies, func(t core.Tally) bool { return isUnnamed(t) && t.Errors > 0 }) {
		steps := q.steps()
		steps.Conditions, by.Top = []core.Condition{core.Where(core.LabelStatus, string(core.StatusError))}, 0
		failed, err := store.TallySpans(ctx, steps, by)
		if err != nil {
			return nil, err
		}
		for _, t := range failed {
			if isUnnamed(t) {
				failures[t.Start] = billed(t)
			}
		}
	}
	for i, t := range tallies {
		if isUnnamed(t) {
			t.Count, t.Errors, t.Runs, t.Values = billed(t), failures[t.Start], 0, core.Distribution{}
			tallies[i] = t
		}
	}
	return tallies, nil
}

// topGroups is how many groups to ask for: one that may be dropped as empty, and one that shows there are more.
const topGroups = limits.Groups + 2

// leading returns the largest groups or the most costly, in that order, and whether there are more.
func (q *Question) leading(ctx context.Context, store core.Store, byCost bool) ([]core.Tally, bool, error) {
	tallies, err := q.tallyGroups(ctx, store, core.Grouping{Top: topGroups, TopByCost: byCost})
	tallies, hasMore := firstGroups(tallies, byCost)
	return tallies, hasMore, err
}

func firstGroups(tallies []core.Tally, byCost bool) (first []core.Tally, hasMore bool) {
	slices.SortFunc(tallies, (&core.Grouping{TopByCost: byCost}).CompareRank)
	return tallies[:min(len(tallies), limits.Groups)], len(tallies) > limits.Groups
}

func moreGroups(hasMore bool) []string {
	if !hasMore {
		return nil
	}
	return []string{fmt.Sprintf("only the first %d groups are listed; the totals cover them all", limits.Groups)}
}

func (q *Question) groupsOf(tallies []core.Tally) []Group {
	groups := make([]Group, len(tallies))
	for i := range tallies {
		t := &tallies[i]
		groups[i] = Group{
			Key: cmp.Or(t.Keys[0], None), Count: t.Count, TraceCount: t.Count, ErrorCount: t.Errors,
			Spend: spendOf(t), Latency: briefLatency(&t.Values), Link: q.narrowTo(t.Keys[0]).link(),
		}
		if q.countsSteps() && q.ByRun {
			groups[i].TraceCount = t.Runs
		} else if q.countsSteps() {
			groups[i].TraceCount = 0
		}
	}
	return groups
}

// IsOpenGrouping reports whether a key is one of metadata or of a facet, which no list can name.
func IsOpenGrouping(key string) bool {
	return strings.HasPrefix(key, core.MetaPrefix) || strings.HasPrefix(key, core.FacetPrefix)
}
