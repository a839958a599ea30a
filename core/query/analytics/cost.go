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
	tally := q.costsOfRuns
	if q.countsSteps() {
		tally = q.costsOfSteps
	}
	spent, err := tally(ctx, store, line)
	if err != nil {
		return nil, err
	}
	costs := &Costs{
		Period: line.period(), Currency: core.USD, Spend: spendOf(&spent.whole),
		Groups: q.groupsOf(spent.groups), Warnings: moreGroups(spent.hasMore),
	}
	if q.ByRun || !q.countsSteps() {
		costs.Filter = q.filter()
	}
	if line.width == 0 {
		return costs, nil
	}
	slices.SortFunc(spent.series, func(a, b core.Tally) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), byKeys(a, b))
	})
	costs.Series = make([]CostPoint, len(spent.series))
	for i := range spent.series {
		t := &spent.series[i]
		link := q.narrowTo(t.Keys[0]).during(line.windowOf(t.Start)).link()
		costs.Series[i] = CostPoint{t.Start, cmp.Or(t.Keys[0], None), spendOf(t), link}
	}
	return costs, checkPoints(int64(len(costs.Series)))
}

// spending is the tallies behind a cost report.
type spending struct {
	whole core.Tally
	// groups are the most costly, in that order, and series has their buckets.
	groups, series []core.Tally
	hasMore        bool
}

// values returns those of the listed groups.
func (s *spending) values() (values []string) {
	for i := range s.groups {
		values = append(values, s.groups[i].Keys[0])
	}
	return values
}

func (s *spending) addSeries(tallies []core.Tally, values []string) {
	for _, t := range tallies {
		if slices.Contains(values, t.Keys[0]) {
			s.series = append(s.series, t)
		}
	}
}

// costsOfSteps asks the store once, since models, agents and the like are few, and a step is in one group.
func (q *Question) costsOfSteps(ctx context.Context, store core.Store, line *timeline) (s spending, err error) {
	buckets, err := q.tallyGroups(ctx, store, line.divide(core.Grouping{}))
	for own := range runsOf(buckets, byKeys) {
		s.groups = append(s.groups, sum(own))
	}
	s.whole = sum(s.groups)
	s.groups, s.hasMore = firstGroups(s.groups, true)
	s.addSeries(buckets, s.values())
	return s, err
}

// costsOfRuns is ready for a million groups, which may overlap.
func (q *Question) costsOfRuns(ctx context.Context, store core.Store, line *timeline) (s spending, err error) {
	if s.groups, s.hasMore, err = q.leading(ctx, store, true); err != nil {
		return s, err
	}
	whole, err := store.TallyRuns(ctx, q.Runs, core.Grouping{})
	s.whole = sum(whole)
	if err != nil || line.width == 0 {
		return s, err
	}
	addSeries := func(values []string, conditions ...core.Condition) error {
		narrowed := *q
		narrowed.Runs.Conditions = slices.Concat(q.Runs.Conditions, conditions)
		buckets, err := narrowed.tallyGroups(ctx, store, line.divide(core.Grouping{}))
		s.addSeries(buckets, values)
		return err
	}
	if !s.hasMore {
		err = addSeries(s.values())
		return s, err
	}
	// Only the listed groups' runs are read: those with a value, and then those with none.
	named := slices.DeleteFunc(s.values(), func(value string) bool { return value == "" })
	err = addSeries(named, core.Where(q.label(), named...))
	if err == nil && len(named) < len(s.groups) {
		err = addSeries([]string{""}, core.Without(q.label()))
	}
	return s, err
}
