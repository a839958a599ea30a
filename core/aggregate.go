package core

import "time"

// Grouping divides rows into groups, and each group into stretches of time.
type Grouping struct {
	// By names the fields whose values make a group. An absent value groups as "".
	//   - runs: name, status, kind, or any of CorrelationKeys
	//   - spans: name, status, kind, model, provider, entity_name
	//   - scores: scorer_id
	//   - metric points: any label keys
	By []string
	// Bucket is the width of a stretch, aligned to 1970. Zero is the whole window.
	Bucket time.Duration
	// Measure is what Tally.Values describes, for runs and spans: "" for nothing, MeasureDuration,
	// or for spans one of UsageKeys, which counts on billed spans that report it.
	// Scores and metric points always describe their value.
	Measure string
	// Quantiles asks for Values.Quantiles, which cost more than the rest.
	Quantiles bool
}

// MeasureDuration measures the rows that have a duration, in milliseconds.
const MeasureDuration = "duration"

// Quantiles are the ranks that Distribution.Quantiles holds, in percent.
var Quantiles = [...]int{50, 90, 95, 99}

// Tally is the totals of one group in one stretch of time. Empty ones are never returned.
type Tally struct {
	Keys []string
	// Start is the beginning of the stretch, or zero without a Bucket.
	Start Time
	// Count is the number of rows, and Errors of those whose status is error.
	Count, Errors int64
	// Spans is the sum of the runs' span counts.
	Spans int64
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

// Distribution describes measured values. A histogram point adds its count to Count and its sum to
// Sum; in Min, Max and Quantiles it stands as its mean, once. One with no observations is left out.
type Distribution struct {
	Count         int64
	Sum, Min, Max float64
	// Quantiles are by nearest rank.
	Quantiles [len(Quantiles)]float64
}
