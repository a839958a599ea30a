package core

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// Grouping divides rows into groups, and each group into buckets of time.
type Grouping struct {
	// By names the fields whose values make a group. An absent value groups as "".
	//   - runs: any label keys. A run with several values of a key counts once under each.
	//   - spans: name, status, kind, entity_name, and the model, provider and agent of their rollup.Share.
	//     Under entity_name, what a call spent goes to its agent if it has one.
	//   - scores: scorer_id, experiment_id as Score.Experiment gives it, or any label key of their run
	//   - metric points: any label keys
	By []string
	// Bucket is the width of a bucket, aligned to 1970. Zero is the whole window.
	Bucket time.Duration
	// Starts takes the place of Bucket where buckets are uneven, as a time zone's days are. It rises.
	// A row before the first start has the start zero.
	Starts []Time
	// ByRunStart puts a span or a score in the bucket in which its run started. A score without a
	// run keeps its own time.
	ByRunStart bool
	// Top keeps only that many tallies, however many there are: those with the most rows, and among
	// equals the first by keys and start. With TopByCost, the greatest cost comes before the most rows.
	Top       int
	TopByCost bool
	// Measure is what Tally.Values describes, for runs and spans: "" for nothing, MeasureDuration,
	// or for spans one of UsageKeys, which counts on billed spans that report it.
	// Scores and metric points always describe their value.
	Measure string
	// Calls counts only the spans that stand for a call: see CountsCalls.
	Calls bool
	// Quantiles asks for Values.Quantiles, which cost more than the rest.
	Quantiles bool
}

// CountsCalls reports whether a span that is no call adds only what it spent, and is not a row.
func (g *Grouping) CountsCalls() bool {
	return g.Calls || slices.ContainsFunc(g.By, func(key string) bool {
		return key == LabelModel || key == LabelProvider || key == LabelAgent
	})
}

// BucketOf returns the bucket that holds a time. Without buckets, that is all time.
func (g *Grouping) BucketOf(at Time) (bucket Window) {
	if width := Time(g.Bucket); width > 0 {
		start := at - at%width
		return Window{From: start, To: max(start+width, 0)} // past the last time there is no bound
	}
	next, isStart := slices.BinarySearch(g.Starts, at)
	if isStart {
		next++
	}
	if next > 0 {
		bucket.From = g.Starts[next-1]
	}
	if next < len(g.Starts) {
		bucket.To = g.Starts[next]
	}
	return bucket
}

// StartOf returns the start of the bucket that holds a time, or zero without buckets.
func (g *Grouping) StartOf(at Time) Time { return g.BucketOf(at).From }

// CompareRank is negative when Top keeps tally a before tally b.
func (g *Grouping) CompareRank(a, b Tally) int {
	if g.TopByCost && a.Cost != b.Cost {
		return cmp.Compare(b.Cost, a.Cost)
	}
	return cmp.Or(cmp.Compare(b.Count, a.Count), slices.Compare(a.Keys, b.Keys), cmp.Compare(a.Start, b.Start))
}

// MeasureDuration measures the rows that have a duration, in milliseconds.
const MeasureDuration = "duration"

// Quantiles are the ranks that Distribution.Quantiles holds, in percent.
var Quantiles = [...]int{50, 90, 95, 99}

// Tally is the totals of one group in one bucket. Empty ones are never returned.
type Tally struct {
	Keys []string
	// Start is the beginning of the bucket, or zero without buckets.
	Start Time
	// Count is the number of rows, and Errors of those whose status is error.
	Count, Errors int64
	// Spans is the sum of the runs' span counts.
	Spans int64
	// Runs is how many different runs the spans or scores belong to.
	Runs int64
	// Tokens, cost and calls cover billed spans only.
	InputTokens, OutputTokens int64
	Cost                      float64
	// Priced counts the rows that have a cost, and Unpriced the billed calls that have none.
	Priced, Unpriced int64
	Values           Distribution
	// Exemplar is the greatest trace id among the rows that were measured, if any has one.
	Exemplar TraceID
	// Unit is the greatest unit among metric points.
	Unit string
	// Buckets holds histogram points' observations by the upper bound of their bucket, the last
	// being +Inf. It is set for points that have buckets, with Grouping.Quantiles.
	Buckets map[float64]int64
}

// AddCounts adds the other's counts. Cost and Values are left to the caller: they take more than a plain sum.
func (t *Tally) AddCounts(other *Tally) {
	t.Count += other.Count
	t.Errors += other.Errors
	t.Spans += other.Spans
	t.Runs += other.Runs
	t.InputTokens += other.InputTokens
	t.OutputTokens += other.OutputTokens
	t.Priced += other.Priced
	t.Unpriced += other.Unpriced
}

// Distribution describes measured values. A histogram point adds its count to Count and its sum to
// Sum; in Min, Max and Quantiles it stands as its mean, once. One with no observations is left out.
type Distribution struct {
	Count         int64
	Sum, Min, Max float64
	// Quantiles are by nearest rank.
	Quantiles [len(Quantiles)]float64
}

// CountRuns counts the runs that a filter selects.
func CountRuns(ctx context.Context, store Aggregator, filter RunFilter) (count int64, err error) {
	tallies, err := store.TallyRuns(ctx, filter, Grouping{})
	for _, tally := range tallies {
		count += tally.Count
	}
	return count, err
}
