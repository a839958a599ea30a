// Package analytics turns a store's tallies into summaries, costs, histograms and metric series.
package analytics

import (
	"iter"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// None is the key of the rows that lack the value they are grouped by.
const None = "(none)"

// Spend is what billed calls used and cost.
type Spend struct {
	InputTokens   int64    `json:"input_tokens"`
	OutputTokens  int64    `json:"output_tokens"`
	TotalCost     *float64 `json:"total_cost,omitzero" doc:"In USD. Absent when there were calls and none of them has a price."`
	IsPartial     bool     `json:"is_partial,omitzero" doc:"Some calls have no price, and are not in total_cost."`
	UnpricedCount int64    `json:"unpriced_count,omitzero" doc:"How many calls have no price."`
}

func spendOf(t *core.Tally) Spend {
	spend := Spend{
		InputTokens: t.InputTokens, OutputTokens: t.OutputTokens, IsPartial: t.Unpriced > 0,
		UnpricedCount: t.Unpriced,
	}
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

// sum adds tallies up under the first one's keys. Of their durations it keeps what briefLatency needs.
func sum(tallies []core.Tally) (total core.Tally) {
	var cost rollup.Money
	for i := range tallies {
		t, values := &tallies[i], &total.Values
		total.Keys = tallies[0].Keys
		total.AddCounts(t)
		cost.Add(t.Cost)
		values.Count += t.Values.Count
		values.Sum += t.Values.Sum
		values.Max = max(values.Max, t.Values.Max)
	}
	total.Cost = cost.Dollars()
	return total
}

func byKeys(a, b core.Tally) int { return slices.Compare(a.Keys, b.Keys) }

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
