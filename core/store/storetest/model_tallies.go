package storetest

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

func labelValuesOf(run *core.Run, key string) (values []string) {
	for _, label := range core.OrZero(run).Labels {
		if label.Key == key {
			values = append(values, label.Value)
		}
	}
	return values
}

func (f fact) lasting(ns *int64, by core.Grouping) fact {
	if ns != nil && by.Measure == core.MeasureDuration {
		f.sum, f.observations = float64(*ns)/1e6, 1
	}
	return f
}

// TallyRuns implements core.Aggregator.
func (m *Model) TallyRuns(_ context.Context, filter core.RunFilter, by core.Grouping) ([]core.Tally, error) {
	var facts []fact
	for _, run := range m.runs(filter) {
		f := fact{
			at: run.StartTime, trace: run.TraceID, isRow: true, isError: run.Status == core.StatusError,
			spans: int64(run.SpanCount), usage: run.Usage, cost: run.Cost, unpriced: int64(run.Unpriced),
		}
		valuesOf := func(key string) []string { return labelValuesOf(&run, key) }
		facts = append(facts, f.lasting(run.DurationNS, by).under(by.By, valuesOf)...)
	}
	return total(facts, by)
}

// TallySpans implements core.Aggregator. Which span a call is billed to is rollup's to say.
func (m *Model) TallySpans(_ context.Context, filter core.SpanFilter, by core.Grouping) ([]core.Tally, error) {
	rows := m.rows(core.RunFilter{Project: filter.Project})
	rolled := map[core.TraceID]*rollup.Run{}
	for _, span := range m.spans(core.SpanFilter{Project: filter.Project}) {
		rolled[span.TraceID] = cmp.Or(rolled[span.TraceID], rollup.New(filter.Project, span.TraceID))
		rolled[span.TraceID].Put(&span)
	}
	var facts []fact
	for _, span := range m.spans(filter) {
		f := fact{at: span.StartTime, run: span.TraceID, trace: span.TraceID}
		if by.ByRunStart {
			f.at = rows[span.TraceID].StartTime
		}
		facts = append(facts, f.ofSpan(&span, rolled[span.TraceID].Share(span.SpanID), by)...)
	}
	return total(facts, by)
}

// ofSpan returns the span as a row, and what it spent, which may go to another group.
func (f fact) ofSpan(span *core.Span, share rollup.Share, by core.Grouping) (facts []fact) {
	fields := map[string][]string{
		"name": {span.Name}, "status": {string(span.Status)}, "kind": {string(span.Kind)}, "entity_name": {span.EntityName},
		"model": {share.Model}, "provider": {share.Provider}, "agent": {share.Agent},
	}
	valuesOf := func(key string) []string { return fields[key] }
	if share.IsCall || !by.CountsCalls() {
		row := f.lasting(span.DurationNS, by)
		row.isRow, row.isError = true, span.Status == core.StatusError
		facts = row.under(by.By, valuesOf)
	}
	if !share.Spends() {
		return facts
	}
	fields["entity_name"] = []string{cmp.Or(share.Agent, span.EntityName)}
	f.usage, f.cost, f.unpriced = share.Usage, share.Cost, oneIf(share.Unpriced())
	for i, key := range core.UsageKeys {
		if usage := core.OrZero(share.Usage); key == by.Measure && *usage.Counts()[i] != nil {
			f.sum, f.observations = float64(**usage.Counts()[i]), 1
		}
	}
	return append(facts, f.under(by.By, valuesOf)...)
}

// TallyScores implements core.Aggregator.
func (m *Model) TallyScores(_ context.Context, filter core.ScoreFilter, by core.Grouping) ([]core.Tally, error) {
	rows := m.rows(core.RunFilter{Project: filter.Project})
	var facts []fact
	for _, score := range m.scores(filter) {
		run := rows[score.TraceID]
		f := fact{at: score.Timestamp, trace: score.TraceID, isRow: true, sum: score.Value, observations: 1}
		if run != nil {
			f.run = run.TraceID
		}
		if run != nil && by.ByRunStart {
			f.at = run.StartTime
		}
		facts = append(facts, f.under(by.By, func(key string) []string {
			switch key {
			case core.LabelScorer:
				return []string{score.ScorerID}
			case core.LabelExperiment:
				return []string{score.Experiment(run)}
			}
			return labelValuesOf(run, key)
		})...)
	}
	return total(facts, by)
}

// TallyMetric implements core.Aggregator.
func (m *Model) TallyMetric(_ context.Context, filter core.MetricFilter, by core.Grouping) ([]core.Tally, error) {
	points := signals(m, filter.Project, func(p *core.MetricPoint) bool { return p.Name == filter.Name })
	slices.SortFunc(points, func(a, b core.MetricPoint) int {
		return cmp.Or(cmp.Compare(a.Timestamp, b.Timestamp), cmp.Compare(a.MetricID, b.MetricID))
	})
	var facts []fact
	latest := map[string]*core.MetricPoint{}
	for _, point := range points {
		f := factOfPoint(&point, latest[point.Stream])
		if point.Stream != "" {
			latest[point.Stream] = &point
		}
		if filter.Matches(&point) && f.observations > 0 {
			facts = append(facts, f.under(by.By, func(key string) []string { return []string{point.Labels[key]} })...)
		}
	}
	return total(facts, by)
}

// factOfPoint takes off the stream's point before, if there is one and the count has not started again.
func factOfPoint(point, before *core.MetricPoint) fact {
	f := fact{
		at: point.Timestamp, trace: point.TraceID, isRow: true, sum: point.Value, observations: 1,
		unit: point.Unit,
	}
	if point.Buckets != nil {
		f.buckets, f.observations = clone(point.Buckets), point.Buckets.Count
	}
	switch {
	case before == nil:
	case point.Buckets == nil || before.Buckets == nil:
		if before.Value <= point.Value {
			f.sum -= before.Value
		}
	case before.Buckets.Count <= point.Buckets.Count:
		f.sum -= before.Value
		f.observations -= before.Buckets.Count
		if !slices.Equal(before.Buckets.Bounds, f.buckets.Bounds) ||
			len(before.Buckets.Counts) != len(f.buckets.Counts) {
			f.buckets = nil
			break
		}
		for i, count := range before.Buckets.Counts {
			f.buckets.Counts[i] -= count
		}
	}
	return f
}

// Sessions implements core.Reader.
func (m *Model) Sessions(_ context.Context, filter core.RunFilter, page core.Page) ([]core.Session, error) {
	selected, runsOf := m.rows(filter), map[string][]core.Run{}
	for _, run := range m.runs(core.RunFilter{Project: filter.Project}) {
		runsOf[run.Correlation.SessionID] = append(runsOf[run.Correlation.SessionID], run)
	}
	var rows []core.Session
	for id, runs := range runsOf {
		row := sessionOf(id, runs)
		for _, run := range runs {
			row.MatchingRuns += oneIf(selected[run.TraceID] != nil)
		}
		if id != "" && row.MatchingRuns > 0 {
			rows = append(rows, row)
		}
	}
	return paged(rows, page), nil
}

func sessionOf(id string, runs []core.Run) core.Session {
	slices.SortFunc(runs, func(a, b core.Run) int {
		return cmp.Or(cmp.Compare(a.StartTime, b.StartTime), cmp.Compare(a.Correlation.UserID, b.Correlation.UserID))
	})
	row := core.Session{SessionID: id, RunCount: int64(len(runs)), StartTime: runs[0].StartTime}
	cost := core.Cost{Currency: core.USD}
	var scores []float64
	for _, run := range runs {
		row.LastTime, row.UserID = run.StartTime, cmp.Or(run.Correlation.UserID, row.UserID)
		row.ErrorCount += oneIf(run.Status == core.StatusError)
		cost.IsPartial = cost.IsPartial || run.Unpriced > 0
		if run.Cost != nil {
			cost.TotalCost += run.Cost.TotalCost
			cost.IsEstimated = cost.IsEstimated || run.Cost.IsEstimated
			row.Cost = &cost
		}
		for _, scored := range run.ScoreRanges {
			scores = append(scores, scored.Low)
		}
	}
	cost.TotalCost = rounded(cost.TotalCost)
	if len(scores) > 0 {
		row.LowestScore = new(slices.Min(scores))
	}
	return row
}
