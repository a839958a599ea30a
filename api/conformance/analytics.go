package conformance

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/analytics"
)

var analyticsClaims = []claim{
	{"a histogram counts any list over time, empty buckets included", func(h *harness) {
		h.write(run(1, says("parcel")), run(2, says("parcel"), failed), step(2, 3, 2),
			run(130, says("parcel")), run(140),
			logLine("a", 1, 1, "fatal", "x"), logLine("b", 1, 61, "warn", "x"))
		for query, want := range map[string][]string{
			"q=parcel": {"2/1", "0/0", "1/0"}, "signal=spans": {"3/1", "0/0", "2/0"}, "signal=logs": {
				"1/1",
				"1/0", "0/0",
			},
		} {
			histogram := get[analytics.Histogram](h, "histogram?bucket=1m&to="+at(180).String()+"&"+query)
			require.Equal(h, at(0), histogram.Buckets[0].Timestamp)
			require.Equal(h, want, each(histogram.Buckets,
				func(b analytics.HistogramBucket) string { return fmt.Sprint(b.Count, "/", b.ErrorCount) }))
		}
		open := get[analytics.Histogram](h, "histogram")
		require.EqualValues(h, 4, open.Total)
		require.LessOrEqual(h, len(open.Buckets), 121)
		require.Zero(h, get[analytics.Histogram](h, "histogram?q=zebra").Total)
		h.get("histogram?from=-7d&bucket=1s").BadParameter("bucket")
	}},
	{"an empty window has zeros and no latency", func(h *harness) {
		summary := get[map[string]any](h, "analytics/summary")
		require.Subset(h, summary, map[string]any{
			"trace_count": 0.0, "error_rate": 0.0, "total_cost": 0.0,
			"currency": "USD", "latency": map[string]any{},
		})
		require.Equal(h, []analytics.Group{}, get[analytics.Costs](h, "analytics/cost").Groups)
	}},
	{"a model without a price is never free", func(h *harness) {
		h.write(run(1), step(1, 2, 1, calls("gpt-4o", 10, 1), costs(0.25)), step(1, 3, 1, calls("house-model", 5, 1)))
		report := get[analytics.Costs](h, "analytics/cost")
		require.Equal(h, analytics.Spend{
			InputTokens: 15, OutputTokens: 2, TotalCost: new(0.25), IsPartial: true,
			UnpricedCount: 1,
		}, report.Spend)
		require.Equal(h, "house-model", report.Groups[1].Key)
		require.Nil(h, report.Groups[1].TotalCost)
		require.Equal(h, report.Spend, get[analytics.Costs](h, "analytics/cost?group_by=provider").Spend)
	}},
	{"steps without the value count only if they are billed", func(h *harness) {
		h.write(run(1, failed), step(1, 2, 1), step(1, 3, 1, calls("o3", 10, 1), costs(0.25)),
			step(1, 4, 1, calls("o3", 5, 1), costs(0.5), failed))
		require.Equal(h, []analytics.Group{{
			Key: analytics.None, Count: 2, ErrorCount: 1, Spend: analytics.Spend{
				InputTokens: 15, OutputTokens: 2,
				TotalCost: new(0.75),
			},
			Latency: analytics.Latency{Mean: new(1000.0), Max: new(1000.0)},
		}}, get[analytics.Costs](h, "analytics/cost?group_by=provider").Groups)
		require.Len(h, get[analytics.Costs](h, "analytics/cost").Groups, 1)
		unnamed := get[analytics.Costs](h, "analytics/cost?group_by=entity_name").Groups[0]
		require.Equal(h, []int64{2, 1}, []int64{unnamed.Count, unnamed.ErrorCount})
	}},
	{"a total that is filtered by model warns that it is of whole runs", func(h *harness) {
		h.write(run(1), step(1, 2, 1, calls("o3", 10, 1)), step(1, 3, 1, calls("gpt-4o", 5, 1)))
		summary := get[analytics.Summary](h, "analytics/summary?model=o3")
		require.EqualValues(h, 15, summary.InputTokens)
		require.Contains(h, summary.Warnings[0], "group_by=model")
		require.Empty(h, get[analytics.Summary](h, "analytics/summary?status=ok").Warnings)
	}},
	{"an agent's group has the calls beneath it", func(h *harness) {
		h.write(run(1, kind(core.KindAgentRun), named("support")), step(1, 2, 1, calls("o3", 10, 1), costs(0.25)))
		group := get[analytics.Costs](h, "analytics/cost?group_by=agent").Groups[0]
		require.Equal(h, []any{"support", 0.25}, []any{group.Key, *group.TotalCost})
	}},
	{"totals cover the groups that are not listed", func(h *harness) {
		var runs []any
		for n := 1; n <= 130; n++ {
			runs = append(runs, run(n, costs(float64(n)), within(core.Correlation{SessionID: fmt.Sprint("s", n)})))
		}
		h.write(runs...)
		report := get[analytics.Costs](h, "analytics/cost?group_by=session_id&bucket=1d")
		require.Len(h, report.Series, 100)
		require.Len(h, report.Groups, 100)
		require.Equal(h, "s130", report.Groups[0].Key)
		require.InDelta(h, 130*131/2, *report.TotalCost, 0)
		require.NotEmpty(h, report.Warnings)
	}},
	{"scores are summed up by scorer and over time", func(h *harness) {
		h.write(score("a", 1, "tone", 0.25), score("b", 2, "tone", 0.75), score("c", 70, "tone", 0.125),
			score("d", 1, "truth", 1))
		scorers := get[analytics.Scores](h, "analytics/scores?bucket=1m").Scorers
		require.Len(h, scorers, 2)
		require.Equal(h, analytics.ScoreStats{Count: 3, Mean: 0.375, Min: 0.125, Max: 0.75}, scorers[0].ScoreStats)
		require.Equal(h, []float64{0.5, 0.125},
			each(scorers[0].Series, func(p analytics.ScorePoint) float64 { return p.Mean }))
	}},
	{"analytics agree with a naive computation on random data", analyticsAreNaive},
}

// naive adds up runs or steps one at a time. Costs are whole 1024ths, so that sums are exact.
type naive struct {
	count, spans, errors, input, output, priced, unpriced int64
	cost                                                  float64
	durations                                             []float64
}

// add takes a run's steps, root first, or one step alone.
func (n *naive) add(spans ...core.Span) {
	n.count, n.spans = n.count+1, n.spans+int64(len(spans))
	n.durations = append(n.durations, float64(spans[0].EndTime-spans[0].StartTime)/1e6)
	if slices.ContainsFunc(spans, func(s core.Span) bool { return s.Status == core.StatusError }) {
		n.errors++
	}
	for _, span := range spans {
		input, output := span.Usage.Tokens()
		n.input, n.output = n.input+input, n.output+output
		if span.Cost != nil {
			n.cost, n.priced = n.cost+span.Cost.TotalCost, n.priced+1
		} else if span.Usage != nil {
			n.unpriced++
		}
	}
}

func (n *naive) spend() analytics.Spend {
	spend := analytics.Spend{
		InputTokens: n.input, OutputTokens: n.output, IsPartial: n.unpriced > 0,
		UnpricedCount: n.unpriced,
	}
	if n.priced > 0 || n.unpriced == 0 {
		spend.TotalCost = &n.cost
	}
	return spend
}

func (n *naive) totals() analytics.Totals {
	slices.Sort(n.durations)
	rank := func(percent float64) *float64 { return &n.durations[int(math.Ceil(percent*float64(n.count)/100))-1] }
	var sum float64
	for _, duration := range n.durations {
		sum += duration
	}
	return analytics.Totals{
		TraceCount: n.count, SpanCount: n.spans, ErrorCount: n.errors, ErrorRate: float64(n.errors) / float64(n.count), Spend: n.spend(),
		Latency: analytics.Latency{
			P50: rank(50), P90: rank(90), P95: rank(95), P99: rank(99),
			Mean: new(sum / float64(n.count)), Max: rank(100),
		},
	}
}

// group takes from got what linksAreExact checks.
func (n *naive) group(got analytics.Group) analytics.Group {
	latency := n.totals().Latency
	return analytics.Group{
		Key: got.Key, Count: n.count, ErrorCount: n.errors, Spend: n.spend(),
		Latency: analytics.Latency{Mean: latency.Mean, Max: latency.Max}, TraceCount: got.TraceCount, Link: got.Link,
	}
}

type naiveBy[K comparable] map[K]*naive

func (by naiveBy[K]) add(key K, spans ...core.Span) {
	if by[key] == nil {
		by[key] = &naive{}
	}
	by[key].add(spans...)
}

// randomRun starts on a whole ten seconds, and lasts less than that, so that no run straddles a bucket.
func randomRun(random *rand.Rand, n int) []core.Span {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	start, length := float64(10*random.IntN(400)), float64(2+random.IntN(7))
	spans := []core.Span{step(n, 10*n, 0, during(start, start+length), says(pick("parcel", "invoice")),
		environment(pick("prod", "test", "")))}
	for i := range random.IntN(4) {
		call := step(n, 10*n+1+i, 10*n, during(start, start+float64(1+random.IntN(2))),
			calls(pick("o3", "gpt-4o", "house"), 1+random.Int64N(900), random.Int64N(90)))
		if call.Model != "house" {
			costs(float64(1+random.IntN(500)) / 1024)(&call)
		}
		if random.IntN(8) == 0 {
			failed(&call)
		}
		spans = append(spans, call)
	}
	return spans
}

func analyticsAreNaive(h *harness) {
	random := rand.New(rand.NewPCG(5, 5))
	var runs [][]core.Span
	var records []any
	for n := 1; n <= 1300; n++ { // enough for a filter to select more than one page of runs
		runs = append(runs, randomRun(random, n))
		records = append(records, each(runs[n-1], func(s core.Span) any { return s })...)
	}
	random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	for chunk := range slices.Chunk(records, 900) {
		h.write(chunk...)
	}
	for filter, selects := range map[string]func(root core.Span) bool{
		"":                 func(core.Span) bool { return true },
		"q=parcel":         func(root core.Span) bool { return root.Output.JSON() == `"parcel"` },
		"environment=prod": func(root core.Span) bool { return root.Correlation.Environment == "prod" },
	} {
		selected := slices.DeleteFunc(slices.Clone(runs),
			func(spans []core.Span) bool { return !selects(spans[0]) || spans[0].StartTime >= at(3600) })
		h.checkAnalytics(firstHour+"&bucket=5m&"+filter, selected)
	}
}

func (h *harness) checkAnalytics(query string, runs [][]core.Span) {
	type cell struct {
		start core.Time
		model string
	}
	var whole naive
	buckets, environments, models, cells := naiveBy[core.Time]{}, naiveBy[string]{}, naiveBy[string]{}, naiveBy[cell]{}
	for _, spans := range runs {
		start := spans[0].StartTime - spans[0].StartTime%300e9
		whole.add(spans...)
		buckets.add(start, spans...)
		environments.add(cmp.Or(spans[0].Correlation.Environment, "(none)"), spans...)
		for _, call := range spans[1:] {
			models.add(call.Model, call)
			cells.add(cell{start, call.Model}, call)
		}
	}
	summary := get[analytics.Summary](h, "analytics/summary?group_by=environment&"+query)
	require.Equal(h, whole.totals(), summary.Totals, query)
	require.Len(h, summary.Series, len(buckets))
	for _, point := range summary.Series {
		require.Equal(h, buckets[point.Timestamp].totals(), point.Totals, query)
	}
	require.Len(h, summary.Groups, len(environments))
	for _, group := range summary.Groups {
		require.Equal(h, environments[group.Key].group(group), group, query)
	}
	report := get[analytics.Costs](h, "analytics/cost?"+query)
	require.Equal(h, whole.spend(), report.Spend, query)
	require.Len(h, report.Groups, len(models))
	for _, group := range report.Groups {
		require.Equal(h, models[group.Key].group(group), group, query)
	}
	require.Len(h, report.Series, len(cells))
	for _, point := range report.Series {
		require.Equal(h, cells[cell{point.Timestamp, point.Key}].spend(), point.Spend, query)
	}
	for _, bucket := range get[analytics.Histogram](h, "histogram?"+query).Buckets {
		want := core.OrZero(buckets[bucket.Timestamp])
		require.Equal(h, []int64{want.count, want.errors}, []int64{bucket.Count, bucket.ErrorCount}, query)
	}
}
