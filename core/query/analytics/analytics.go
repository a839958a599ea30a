// Package analytics turns a store's tallies into summaries, costs, histograms and metric series.
package analytics

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// None is the key of the rows that lack the value they are grouped by.
const None = "(none)"

// Period is the window that an answer covers, and the width of its buckets.
type Period struct {
	From   core.Time `json:"from"`
	To     core.Time `json:"to"`
	Bucket string    `json:"bucket,omitzero" doc:"The buckets' width in seconds, as in 60s. They are aligned to 1970."`
}

func periodOf(window core.Window, bucket time.Duration) Period {
	period := Period{From: window.From, To: window.To}
	if bucket > 0 {
		period.Bucket = strconv.FormatInt(int64(bucket/time.Second), 10) + "s"
	}
	return period
}

const day = 24 * time.Hour

var bucketWidths = []time.Duration{
	time.Second, 5 * time.Second, 15 * time.Second, 30 * time.Second, time.Minute, 5 * time.Minute,
	15 * time.Minute, time.Hour, 6 * time.Hour, day,
}

// BucketFor picks a round width that cuts a window into 120 buckets at most. A day serves for
// years, and only a window longer still gets more.
func BucketFor(window core.Window) time.Duration {
	length := time.Duration(window.To - window.From)
	for _, width := range bucketWidths {
		if width*120 >= length {
			return width
		}
	}
	return (length / 1000).Truncate(day) + day
}

func checkPoints(points int64) error {
	if points > limits.SeriesPoints {
		return core.FieldErrorf("bucket", "the answer would have %d points, over the limit of %d: widen the bucket, narrow the window or group by less",
			points, limits.SeriesPoints)
	}
	return nil
}

// Spend is what billed calls used and cost.
type Spend struct {
	InputTokens   int64    `json:"input_tokens"`
	OutputTokens  int64    `json:"output_tokens"`
	TotalCost     *float64 `json:"total_cost,omitzero" doc:"In USD. Absent when there were calls and none of them has a price."`
	IsPartial     bool     `json:"is_partial,omitzero" doc:"Some calls have no price, and are not in total_cost."`
	UnpricedCount int64    `json:"unpriced_count,omitzero" doc:"How many calls have no price."`
}

func spendOf(t *core.Tally) Spend {
	spend := Spend{InputTokens: t.InputTokens, OutputTokens: t.OutputTokens, IsPartial: t.Unpriced > 0, UnpricedCount: t.Unpriced}
	if t.Priced > 0 || t.Unpriced == 0 {
		spend.TotalCost = &t.Cost
	}
	return spend
}

// Latency describes durations in milliseconds. Quantiles are by nearest rank. It is empty if nothing has ended.
type Latency struct {
	P50  *float64 `json:"p50,omitzero"`
	P90  *float64 `json:"p90,omitzero"`
	P95  *float64 `json:"p95,omitzero"`
	P99  *float64 `json:"p99,omitzero"`
	Mean *float64 `json:"mean,omitzero"`
	Max  *float64 `json:"max,omitzero"`
}

func mean(d *core.Distribution) float64 { return d.Sum / float64(d.Count) }

func briefLatency(d *core.Distribution) Latency {
	if d.Count == 0 {
		return Latency{}
	}
	return Latency{Mean: new(mean(d)), Max: &d.Max}
}

func fullLatency(d *core.Distribution) Latency {
	latency := briefLatency(d)
	if q := &d.Quantiles; d.Count > 0 {
		latency.P50, latency.P90, latency.P95, latency.P99 = &q[0], &q[1], &q[2], &q[3]
	}
	return latency
}

// sum adds tallies up under the first one's keys and start. Quantiles do not add up, and are left out.
func sum(tallies []core.Tally) (total core.Tally) {
	var cost rollup.Money
	for i := range tallies {
		t, values := &tallies[i], &total.Values
		if i == 0 {
			total.Keys, total.Start = t.Keys, t.Start
		}
		total.Count += t.Count
		total.Errors += t.Errors
		total.InputTokens += t.InputTokens
		total.OutputTokens += t.OutputTokens
		total.Priced += t.Priced
		total.Unpriced += t.Unpriced
		cost.Add(t.Cost)
		if values.Count == 0 {
			values.Min, values.Max = t.Values.Min, t.Values.Max
		} else if t.Values.Count > 0 {
			values.Min, values.Max = min(values.Min, t.Values.Min), max(values.Max, t.Values.Max)
		}
		values.Count += t.Values.Count
		values.Sum = min(max(values.Sum+t.Values.Sum, -math.MaxFloat64), math.MaxFloat64) // as within one tally
	}
	total.Cost = cost.Dollars()
	return total
}

func byKeys(a, b core.Tally) int { return slices.Compare(a.Keys, b.Keys) }

func byKeysAndStart(a, b core.Tally) int { return cmp.Or(byKeys(a, b), cmp.Compare(a.Start, b.Start)) }

// merge sums the tallies that compare as equal. It sorts its argument.
func merge(tallies []core.Tally, compare func(a, b core.Tally) int) (merged []core.Tally) {
	slices.SortStableFunc(tallies, compare)
	for equal := range runsOf(tallies, compare) {
		merged = append(merged, sum(equal))
	}
	return merged
}

// runsOf cuts sorted tallies into the stretches that compare as equal.
func runsOf(tallies []core.Tally, compare func(a, b core.Tally) int) iter.Seq[[]core.Tally] {
	return func(yield func([]core.Tally) bool) {
		for start, end := 0, 0; start < len(tallies); start = end {
			for end < len(tallies) && compare(tallies[start], tallies[end]) == 0 {
				end++
			}
			if !yield(tallies[start:end]) {
				return
			}
		}
	}
}
