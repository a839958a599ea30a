package storetest

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// The Model adds up without package tally, which it is there to check. It lists facts, sorts them
// into groups, and works each group out from all of its facts.

// fact is what one record adds to one group.
type fact struct {
	keys []string
	at   core.Time
	// run is the one to count in Tally.Runs, and trace the one that may be the exemplar.
	run, trace     core.TraceID
	isRow, isError bool
	spans          int64
	usage          *core.Usage
	cost           *core.Cost
	unpriced       int64
	// sum is that of the observations, if there are any.
	sum          float64
	observations int64
	unit         string
	buckets      *core.Buckets
}

// under returns the fact once for each combination of its values under some keys.
func (f fact) under(keys []string, valuesOf func(key string) []string) (facts []fact) {
	if len(keys) == 0 {
		return []fact{f}
	}
	values := valuesOf(keys[0])
	if len(values) == 0 {
		values = []string{""}
	}
	for _, value := range values {
		next := f
		next.keys = append(slices.Clone(f.keys), value)
		facts = append(facts, next.under(keys[1:], valuesOf)...)
	}
	return facts
}

func bucketOf(by core.Grouping, at core.Time) (start core.Time) {
	if by.Bucket > 0 {
		return at / core.Time(by.Bucket) * core.Time(by.Bucket)
	}
	for _, candidate := range by.Starts {
		if candidate <= at {
			start = candidate
		}
	}
	return start
}

func total(facts []fact, by core.Grouping) (tallies []core.Tally, _ error) {
	type group struct {
		keys  string
		start core.Time
	}
	groups := map[group][]fact{}
	for _, f := range facts {
		key := group{strings.Join(f.keys, "\x00"), bucketOf(by, f.at)}
		groups[key] = append(groups[key], f)
	}
	if by.Top == 0 && len(groups) > limits.Tallies {
		return nil, core.ErrTooLarge
	}
	for key, own := range groups {
		tally := totalOf(own, by)
		tally.Keys, tally.Start = own[0].keys, key.start
		tallies = append(tallies, tally)
	}
	inOrder := func(a, b core.Tally) int {
		return cmp.Or(slices.Compare(a.Keys, b.Keys), cmp.Compare(a.Start, b.Start))
	}
	if by.Top > 0 {
		slices.SortFunc(tallies, inOrder)
		slices.SortStableFunc(tallies, func(a, b core.Tally) int { return cmp.Compare(b.Count, a.Count) })
		if by.TopByCost {
			slices.SortStableFunc(tallies,
				func(a, b core.Tally) int { return cmp.Compare(rounded(b.Cost), rounded(a.Cost)) })
		}
		tallies = tallies[:min(by.Top, len(tallies))]
	}
	slices.SortFunc(tallies, inOrder)
	return tallies, nil
}

// rounded takes off what the order of addition can change.
func rounded(dollars float64) float64 { return math.Round(dollars*1e9) / 1e9 }

func oneIf(condition bool) int64 {
	if condition {
		return 1
	}
	return 0
}

func totalOf(facts []fact, by core.Grouping) (t core.Tally) {
	runs := map[core.TraceID]bool{}
	var values []float64
	for _, f := range facts {
		input, output := f.usage.Tokens()
		dollars, isPriced := f.cost.Dollars()
		t.Count += oneIf(f.isRow)
		t.Errors += oneIf(f.isRow && f.isError)
		t.Spans += f.spans
		t.InputTokens += input
		t.OutputTokens += output
		t.Cost += dollars
		t.Priced += oneIf(isPriced)
		t.Unpriced += f.unpriced
		t.Unit = max(t.Unit, f.unit)
		runs[f.run] = true
		if f.observations > 0 {
			values = append(values, f.sum/float64(f.observations))
			t.Values.Count += f.observations
			t.Values.Sum += f.sum
			if f.trace.String() > t.Exemplar.String() {
				t.Exemplar = f.trace
			}
		}
		if f.buckets != nil && by.Quantiles {
			t.Buckets = withBuckets(t.Buckets, f.buckets)
		}
	}
	delete(runs, core.TraceID{})
	t.Runs = int64(len(runs))
	if len(values) == 0 {
		return t
	}
	slices.Sort(values)
	t.Values.Min, t.Values.Max = values[0], values[len(values)-1]
	for i, percent := range core.Quantiles {
		if by.Quantiles {
			t.Values.Quantiles[i] = values[int(math.Ceil(float64(percent*len(values))/100))-1]
		}
	}
	return t
}

func withBuckets(counts map[float64]int64, buckets *core.Buckets) map[float64]int64 {
	sum := map[float64]int64{}
	maps.Copy(sum, counts)
	bounds := append(slices.Clone(buckets.Bounds), math.Inf(1))
	for i, count := range buckets.Counts {
		sum[bounds[i]] += count
	}
	return sum
}
