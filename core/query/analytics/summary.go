package analytics

import (
	"context"

	"github.com/mcpd/mcpd/core"
)

// Totals describes a set of runs.
type Totals struct {
	TraceCount int64   `json:"trace_count"`
	SpanCount  int64   `json:"span_count"`
	ErrorCount int64   `json:"error_count" doc:"How many runs failed."`
	ErrorRate  float64 `json:"error_rate" doc:"From 0 to 1."`
	Latency    Latency `json:"latency"`
	Spend
}

func totalsOf(t *core.Tally) Totals {
	return Totals{
		TraceCount: t.Count, SpanCount: t.Spans, ErrorCount: t.Errors,
		ErrorRate: float64(t.Errors) / float64(max(t.Count, 1)), Latency: fullLatency(&t.Values), Spend: spendOf(t),
	}
}

// Summary describes the runs that started in a window.
type Summary struct {
	Period
	Totals
	Currency string         `json:"currency"`
	Filter   string         `json:"filter" doc:"A query string that lists exactly these runs."`
	Groups   []Group        `json:"groups,omitzero" doc:"With group_by: the largest first. A run that has several values is in the group of each."`
	Series   []SummaryPoint `json:"series,omitzero" doc:"With bucket: oldest first, without the empty ones."`
	Warnings []string       `json:"warnings,omitempty"`
}

// SummaryPoint describes the runs that started in one bucket.
type SummaryPoint struct {
	Timestamp core.Time `json:"timestamp"`
	Totals
	Link
}

// Summarize totals the runs that a question selects.
func Summarize(ctx context.Context, store core.Store, q Question) (*Summary, error) {
	line, err := q.Buckets.over(q.Runs.Window)
	if err != nil {
		return nil, err
	}
	by := core.Grouping{Measure: core.MeasureDuration, Quantiles: true}
	whole, err := store.TallyRuns(ctx, q.Runs, by)
	if err != nil {
		return nil, err
	}
	whole = append(whole, core.Tally{}) // for a window without runs
	summary := &Summary{Period: line.period(), Totals: totalsOf(&whole[0]), Currency: core.USD, Filter: q.filter()}
	if q.GroupBy != "" {
		groups, hasMore, err := q.leading(ctx, store, false)
		if err != nil {
			return nil, err
		}
		summary.Groups, summary.Warnings = q.groupsOf(groups), moreGroups(hasMore)
	}
	if line.width == 0 {
		return summary, nil
	}
	buckets, err := store.TallyRuns(ctx, q.Runs, line.divide(by))
	if err != nil {
		return nil, err
	}
	summary.Series = make([]SummaryPoint, len(buckets))
	for i := range buckets {
		t := &buckets[i]
		summary.Series[i] = SummaryPoint{t.Start, totalsOf(t), narrowing{}.during(line.windowOf(t.Start)).link()}
	}
	return summary, checkPoints(int64(len(buckets)))
}
