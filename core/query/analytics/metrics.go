package analytics

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Aggregate says how the values in a bucket become one.
type Aggregate string

// Values implements core.Enum. The quantiles come last, in the order of core.Quantiles.
func (Aggregate) Values() []string {
	return []string{"mean", "sum", "count", "min", "max", "p50", "p90", "p95", "p99"}
}

// quantile returns the aggregate's place in core.Quantiles, or a negative number.
func (a Aggregate) quantile() int {
	return slices.Index(a.Values(), string(a)) - slices.Index(a.Values(), "p50")
}

// isAdditive says that a histogram point's count and sum give the aggregate exactly.
func (a Aggregate) isAdditive() bool { return a == "mean" || a == "sum" || a == "count" }

func (a Aggregate) of(t *core.Tally) float64 {
	switch values := &t.Values; a {
	case "mean":
		return mean(values)
	case "sum":
		return values.Sum
	case "count":
		return float64(values.Count)
	case "min":
		return values.Min
	case "max":
		return values.Max
	}
	if estimate, ok := interpolate(t.Buckets, core.Quantiles[a.quantile()]); ok {
		return estimate
	}
	return t.Values.Quantiles[a.quantile()]
}

// interpolate estimates a quantile from counts by upper bound, as Prometheus does: evenly within a
// bucket, from zero in the first, and at the last finite bound beyond it.
func interpolate(buckets map[float64]int64, percent int) (float64, bool) {
	var total float64
	for _, count := range buckets {
		total += float64(count)
	}
	bounds := slices.Sorted(maps.Keys(buckets))
	if total <= 0 || math.IsInf(bounds[0], 1) {
		return 0, false
	}
	rank, lower := total*float64(percent)/100, min(0, bounds[0])
	for _, upper := range bounds {
		count := float64(buckets[upper])
		if math.IsInf(upper, 1) {
			break
		}
		if rank <= count {
			return lower + (upper-lower)*rank/count, true
		}
		rank, lower = rank-count, upper
	}
	return lower, true
}

// MetricQuestion asks for one metric over time.
type MetricQuestion struct {
	// MetricFilter has both ends of its window set.
	core.MetricFilter
	// Buckets without a width get one that suits the window.
	Buckets   Buckets
	Aggregate Aggregate
	GroupBy   []string
}

// Metric is one metric over time.
type Metric struct {
	Name string `json:"name"`
	Unit string `json:"unit,omitzero"`
	Period
	Series   []Series `json:"series" doc:"One for each combination of the group_by labels."`
	Warnings []string `json:"warnings,omitempty"`
}

// Series is the points that share their group_by labels.
type Series struct {
	Labels map[string]string `json:"labels,omitempty"`
	Points []Point           `json:"points" doc:"Oldest first, without the empty buckets."`
}

// Point is one bucket of a series.
type Point struct {
	Timestamp core.Time    `json:"timestamp"`
	Value     float64      `json:"value"`
	Count     int64        `json:"count" doc:"How many measurements it stands for."`
	Exemplar  core.TraceID `json:"exemplar_trace_id,omitzero" doc:"One of the runs behind it."`
}

// MetricOf answers from stored points, or from spans if the metric is a derived one.
func MetricOf(ctx context.Context, store core.Store, q MetricQuestion) (*Metric, error) {
	line, err := q.Buckets.orSuiting(q.Window).over(q.Window)
	if err != nil {
		return nil, err
	}
	by := line.divide(core.Grouping{By: q.GroupBy, Quantiles: !q.Aggregate.isAdditive()})
	tally := store.TallyMetric
	if derived, ok := derivedMetrics[q.Name]; ok {
		tally = derived.from(store)
	}
	tallies, err := tally(ctx, q.MetricFilter, by)
	if err != nil {
		return nil, err
	}
	tallies = slices.DeleteFunc(tallies, func(t core.Tally) bool { return t.Values.Count == 0 })
	metric := &Metric{Name: q.Name, Period: line.period()}
	for buckets := range runsOf(tallies, byKeys) {
		series := Series{Labels: map[string]string{}}
		for i, key := range q.GroupBy {
			series.Labels[key] = cmp.Or(buckets[0].Keys[i], None)
		}
		for i := range buckets {
			t := &buckets[i]
			series.Points = append(series.Points, Point{t.Start, q.Aggregate.of(t), t.Values.Count, t.Exemplar})
			metric.Unit = max(metric.Unit, t.Unit)
		}
		metric.Series = append(metric.Series, series)
	}
	if slices.ContainsFunc(tallies, func(t core.Tally) bool { return t.Buckets != nil }) {
		metric.Warnings = []string{"this metric arrives as histograms: " +
			"quantiles are estimated from their buckets, and min and max are those of their means"}
	}
	return metric, checkPoints(int64(len(tallies)))
}
