package tally

import (
	"cmp"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// AddPoints counts those of the points that the filter selects. points must also hold, for each
// cumulative stream, the last point before the window. It sorts them.
func (t *Table) AddPoints(filter *core.MetricFilter, points []core.MetricPoint) {
	slices.SortFunc(points, func(a, b core.MetricPoint) int {
		return cmp.Or(cmp.Compare(a.Stream, b.Stream), cmp.Compare(a.Timestamp, b.Timestamp),
			cmp.Compare(a.MetricID, b.MetricID))
	})
	for i, point := range points {
		if i > 0 && point.Stream != "" && point.Stream == points[i-1].Stream {
			point = since(point, &points[i-1])
		}
		if filter.Matches(&point) {
			t.AddPoint(&point)
		}
	}
}

// since returns what a cumulative point adds to the one before it. One that has fallen has started again.
func since(point core.MetricPoint, before *core.MetricPoint) core.MetricPoint {
	if point.Buckets == nil || before.Buckets == nil {
		if point.Value >= before.Value {
			point.Value -= before.Value
		}
		return point
	}
	if point.Buckets.Count < before.Buckets.Count {
		return point
	}
	added := core.Buckets{Count: point.Buckets.Count - before.Buckets.Count}
	if slices.Equal(point.Buckets.Bounds, before.Buckets.Bounds) &&
		len(point.Buckets.Counts) == len(before.Buckets.Counts) {
		added.Bounds, added.Counts = point.Buckets.Bounds, slices.Clone(point.Buckets.Counts)
		for i, count := range before.Buckets.Counts {
			added.Counts[i] -= count
		}
	}
	point.Value, point.Buckets = point.Value-before.Value, &added
	return point
}

// AddPoint counts a point that is not cumulative.
func (t *Table) AddPoint(point *core.MetricPoint) {
	observations := int64(1)
	if point.Buckets != nil {
		observations = point.Buckets.Count
	}
	if observations <= 0 {
		return
	}
	c := t.cellOf(point.Timestamp, func(key string) string { return point.Labels[key] })
	c.countRow("")
	c.Unit = max(c.Unit, point.Unit)
	t.measure(c, point.Value, observations, point.TraceID)
	if point.Buckets == nil || !t.by.Quantiles {
		return
	}
	for i, count := range point.Buckets.Counts {
		bound := math.Inf(1)
		if i < len(point.Buckets.Bounds) {
			bound = point.Buckets.Bounds[i]
		}
		if c.Buckets == nil {
			c.Buckets = map[float64]int64{}
		}
		c.Buckets[bound] += count
	}
}
