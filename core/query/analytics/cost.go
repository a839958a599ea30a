package analytics

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Costs says where the money went.
type Costs struct {
	Period
	Currency string `json:"currency"`
	Spend
	Filter   string      `json:"filter,omitzero" doc:"A query string that lists exactly the runs that spent this. Absent where steps count by their own start."`
	Groups   []Group     `json:"groups" doc:"The most costly first. A run that has several values is in the group of each."`
	Series   []CostPoint `json:"series,omitzero" doc:"With bucket: the listed groups over time, oldest first."`
	Warnings []string    `json:"warnings,omitempty"`
}

// CostPoint is what one group spent in one bucket.
type CostPoint struct {
	Timestamp core.Time `json:"timestamp"`
	Key       string    `json:"key"`
	Spend
	Link
}

// CostsOf groups what the selected runs spent. q.GroupBy must be set.
func CostsOf(ctx context.Context, store core.Store, q Question) (*Costs, error) {
	line, err := q.Buckets.over(q.Runs.Window)
	if err != nil {
		return nil, err
	}
	groups, hasMore, err := q.leading(ctx, store, true)
	if err != nil {
		return nil, err
	}
	whole, err := q.tallyWhole(ctx, store, groups, hasMore)
	if err != nil {
		return nil, err
	}
	costs := &Costs{
		Period: line.period(), Currency: core.USD, Spend: spendOf(new(sum(whole))),
		Groups: q.groupsOf(groups), Warnings: moreGroups(hasMore),
	}
	if q.ByRun || !q.countsSteps() {
		costs.Filter = q.filter()
	}
	if line.width == 0 {
		return costs, nil
	}
	buckets, err := q.tallySeries(ctx, store, line, groups, hasMore)
	if err != nil {
		return nil, err
	}
	costs.Series = make([]CostPoint, len(buckets))
	for i := range buckets {
		t := &buckets[i]
		link := q.narrowTo(t.Keys[0]).during(line.windowOf(t.Start)).link()
		costs.Series[i] = CostPoint{t.Start, cmp.Or(t.Keys[0], None), spendOf(t), link}
	}
	return costs, checkPoints(int64(len(buckets)))
}

// tallyWhole returns tallies that add up to all that was spent. Groups of runs do not, since they may overlap.
func (q *Question) tallyWhole(ctx context.Context, store core.Store, groups []core.Tally, hasMore bool) ([]core.Tally, error) {
	switch {
	case !q.countsSteps():
		return store.TallyRuns(ctx, q.Runs, core.Grouping{})
	case hasMore:
		return store.TallySpans(ctx, q.steps(), core.Grouping{})
	}
	return groups, nil
}

// tallySeries returns the buckets of some groups, oldest first.
func (q *Question) tallySeries(
	ctx context.Context, store core.Store, line *timeline, groups []core.Tally, hasMore bool,
) (series []core.Tally, err error) {
	var values []string
	for i := range groups {
		values = append(values, groups[i].Keys[0])
	}
	// Of very many groups, only the listed ones' runs are read: those with a value, and those with none.
	type part struct {
		conditions []core.Condition
		values     []string
	}
	parts := []part{{nil, values}}
	if hasMore && !q.countsSteps() {
		named := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" })
		parts = []part{{[]core.Condition{core.Where(q.label(), named...)}, named}}
		if len(named) < len(values) {
			parts = append(parts, part{[]core.Condition{core.Without(q.label())}, []string{""}})
		}
	}
	for _, part := range parts {
		narrowed := *q
		narrowed.Runs.Conditions = slices.Concat(q.Runs.Conditions, part.conditions)
		tallies, err := narrowed.tallyGroups(ctx, store, line.divide(core.Grouping{}))
		if err != nil {
			return nil, err
		}
		isUnlisted := func(t core.Tally) bool { return !slices.Contains(part.values, t.Keys[0]) }
		series = append(series, slices.DeleteFunc(tallies, isUnlisted)...)
	}
	slices.SortFunc(series, func(a, b core.Tally) int { return cmp.Or(cmp.Compare(a.Start, b.Start), byKeys(a, b)) })
	return series, nil
}
