package storetest

import (
	"fmt"
	"math"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

var tallyCases = []func(*harness){
	runsAreTallied, onlyBilledSpansAreTallied, quantilesAreByNearestRank, cumulativePointsBecomeDifferences,
	metricsGroupByLabel, histogramsKeepTheirBuckets,
}

func (h *harness) tallyRuns(f core.RunFilter, by core.Grouping) []core.Tally {
	f.Project = h.project
	return plain(must(h.store.TallyRuns(h.Context(), f, by))(h))
}

func (h *harness) tallySpans(f core.SpanFilter, by core.Grouping) []core.Tally {
	f.Project = h.project
	return plain(must(h.store.TallySpans(h.Context(), f, by))(h))
}

func (h *harness) tallyScores(f core.ScoreFilter, by core.Grouping) []core.Tally {
	f.Project = h.project
	return plain(must(h.store.TallyScores(h.Context(), f, by))(h))
}

func (h *harness) tallyMetric(f core.MetricFilter, by core.Grouping) []core.Tally {
	f.Project, f.Name = h.project, "queue"
	return plain(must(h.store.TallyMetric(h.Context(), f, by))(h))
}

// plain spells everything empty as nil, and rounds off what the order of addition can change.
func plain(tallies []core.Tally) []core.Tally {
	return each(tallies, func(t *core.Tally) core.Tally {
		t.Keys = append([]string(nil), t.Keys...)
		if len(t.Buckets) == 0 {
			t.Buckets = nil
		}
		t.Cost, t.Values.Sum = math.Round(t.Cost*1e6)/1e6, math.Round(t.Values.Sum*1e6)/1e6
		return *t
	})
}

func distributions(tallies []core.Tally) []core.Distribution {
	return each(tallies, func(t *core.Tally) core.Distribution { return t.Values })
}

func sums(tallies []core.Tally) []float64 {
	return each(tallies, func(t *core.Tally) float64 { return t.Values.Sum })
}

func runsAreTallied(h *harness) {
	live := within(core.Correlation{Environment: "live"})
	h.write(
		root(1, live, during(0, 100), failed, says("refund")), span(1, 5, 1, uses(10, 1), costs(0.5)), span(1, 6,
			1, uses(20, 2)),
		root(2, live, during(999, 1299)), root(3, live, during(3000, 0), running), root(4, during(1000, 1050)),
	)
	require.Equal(h, []core.Tally{
		{
			Keys: []string{""}, Start: at(1000), Count: 1, Spans: 1,
			Values: core.Distribution{Count: 1, Sum: 50, Min: 50, Max: 50}, Exemplar: traceID(4),
		},
		{
			Keys: []string{"live"}, Start: at(0), Count: 2, Errors: 1, Spans: 4, InputTokens: 30, OutputTokens: 3, Cost: 0.5, Priced: 1, Unpriced: 1,
			Values: core.Distribution{Count: 2, Sum: 400, Min: 100, Max: 300}, Exemplar: traceID(2),
		},
		{Keys: []string{"live"}, Start: at(3000), Count: 1, Spans: 1},
	}, h.tallyRuns(core.RunFilter{}, core.Grouping{
		By: []string{"environment"}, Bucket: time.Second,
		Measure: core.MeasureDuration,
	}))

	require.Equal(h, []core.Tally{{
		Count: 1, Errors: 1, Spans: 3, InputTokens: 30, OutputTokens: 3, Cost: 0.5,
		Priced: 1, Unpriced: 1,
	}},
		h.tallyRuns(core.RunFilter{Query: h.query("refund")}, core.Grouping{}))
	require.Empty(h, h.tallyRuns(core.RunFilter{Query: h.query("absent")}, core.Grouping{}))
}

func onlyBilledSpansAreTallied(h *harness) {
	h.write(span(1, 1, 0, uses(30, 3), by("big")))
	h.write(span(1, 2, 1, uses(10, 1), costs(1), by("big"), failed), span(1, 3, 1, uses(20, 2), by("house")))
	require.Equal(h, []core.Tally{
		{
			Keys: []string{"big"}, Count: 1, Errors: 1, Runs: 1, InputTokens: 10, OutputTokens: 1, Cost: 1, Priced: 1,
			Values: core.Distribution{Count: 1, Sum: 10, Min: 10, Max: 10}, Exemplar: traceID(1),
		},
		{
			Keys: []string{"house"}, Count: 1, Runs: 1, InputTokens: 20, OutputTokens: 2, Unpriced: 1,
			Values: core.Distribution{Count: 1, Sum: 20, Min: 20, Max: 20}, Exemplar: traceID(1),
		},
	}, h.tallySpans(core.SpanFilter{}, core.Grouping{By: []string{"model"}, Measure: "input"}))
}

func quantilesAreByNearestRank(h *harness) {
	var records []any
	for n := 1; n <= 20; n++ {
		records = append(records, root(n, during(0, n)), score("s", n, "tone", float64(n)),
			point(fmt.Sprint(n), n, float64(n)))
	}
	h.write(records...)
	by := core.Grouping{Measure: core.MeasureDuration, Quantiles: true}
	for _, tallies := range [][]core.Tally{
		h.tallyRuns(core.RunFilter{}, by), h.tallySpans(core.SpanFilter{}, by),
		h.tallyScores(core.ScoreFilter{}, core.Grouping{By: []string{"scorer_id"}, Quantiles: true}),
		h.tallyMetric(core.MetricFilter{}, core.Grouping{Quantiles: true}),
	} {
		require.Equal(h, []core.Distribution{{
			Count: 20, Sum: 210, Min: 1, Max: 20,
			Quantiles: [...]float64{10, 18, 19, 20},
		}}, distributions(tallies))
	}
}

func counting(stream string) func(*core.MetricPoint) {
	return func(m *core.MetricPoint) { m.Kind, m.Stream = core.MetricCounter, stream }
}

func cumulativePointsBecomeDifferences(h *harness) {
	a, b := counting("a"), counting("b")
	h.write(point("3", 2000, 25, a), point("4", 3000, 4, a), point("5", 1000, 100, b),
		point("6", 3000, 1, counting("")))
	h.write(point("1", 0, 10, a), point("2", 1000, 15, a))
	bySecond := core.Grouping{Bucket: time.Second}
	require.Equal(h, []float64{10, 5 + 100, 10, 4 + 1}, sums(h.tallyMetric(core.MetricFilter{}, bySecond)))
	require.Equal(h, []float64{10},
		sums(h.tallyMetric(core.MetricFilter{Window: core.Window{From: at(2000), To: at(3000)}}, bySecond)),
		"the previous point lies before the window")
}

func metricsGroupByLabel(h *harness) {
	labelled := func(region, host string) func(*core.MetricPoint) {
		return func(m *core.MetricPoint) {
			m.Unit, m.Labels = "jobs", map[string]string{"region": region, "it's.host": host}
		}
	}
	h.write(point("1", 0, 1, labelled("eu", "a")), point("2", 0, 2, labelled("eu", "b")),
		point("3", 0, 4, labelled("us", "a")), point("4", 0, 8),
		point("5", 0, 16, func(m *core.MetricPoint) { m.Name = "queue2" }))

	tallies := h.tallyMetric(core.MetricFilter{}, core.Grouping{By: []string{"region"}})
	require.Equal(h, []string{"/", "eu/jobs", "us/jobs"},
		each(tallies, func(t *core.Tally) string { return t.Keys[0] + "/" + t.Unit }))
	require.Equal(h, []float64{8, 3, 4}, sums(tallies))
	require.Equal(h, []float64{5},
		sums(h.tallyMetric(core.MetricFilter{Labels: map[string]string{"it's.host": "a"}}, core.Grouping{})))
}

func observing(stream string, below, above int64) func(*core.MetricPoint) {
	return func(m *core.MetricPoint) {
		m.Kind, m.Stream = core.MetricHistogram, stream
		m.Buckets = &core.Buckets{Bounds: []float64{10}, Counts: []int64{below, above}, Count: below + above}
	}
}

func histogramsKeepTheirBuckets(h *harness) {
	h.write(point("1", 0, 8, observing("a", 2, 0)), point("2", 1, 48, observing("a", 3, 1)),
		point("3", 2, 48, observing("a", 3, 1)), point("4", 3, 30, observing("", 0, 1)))
	tallies := h.tallyMetric(core.MetricFilter{}, core.Grouping{Quantiles: true})
	require.Equal(h, []core.Distribution{{Count: 5, Sum: 78, Min: 4, Max: 30, Quantiles: [...]float64{20, 30, 30, 30}}},
		distributions(tallies))
	require.Equal(h, map[float64]int64{10: 3, math.Inf(1): 2}, tallies[0].Buckets)
}
