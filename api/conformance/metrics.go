package conformance

import (
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/analytics"
)

func (h *harness) metric(query string) analytics.Metric {
	h.Helper()
	return get[analytics.Metric](h, "metrics?"+firstHour+"&"+query)
}

// charts requires the values of each series, in order.
func (h *harness) charts(query string, want ...[]float64) {
	h.Helper()
	require.Equal(h, want, each(h.metric(query).Series, func(s analytics.Series) []float64 {
		return each(s.Points, func(p analytics.Point) float64 { return p.Value })
	}), query)
}

var metricClaims = []claim{
	{"a metric is aggregated in buckets that are aligned, and absent when empty", func(h *harness) {
		h.write(point("queue", 1, 4), point("queue", 2, 1), point("queue", 59, 10), point("queue", 130, 7),
			point("other", 1, 99))
		for agg, want := range map[string][]float64{
			"": {5, 7}, "sum": {15, 7}, "count": {3, 1}, "min": {1, 7}, "max": {10, 7}, "p50": {4, 7}, "p90": {
				10,
				7,
			}, "P99": {10, 7},
		} {
			h.charts("name=queue&bucket=1m&agg="+agg, want)
		}
		metric := h.metric("name=queue&bucket=1m")
		require.Equal(h, "60s", metric.Bucket)
		require.Equal(h, analytics.Point{Timestamp: at(120), Value: 7, Count: 1}, metric.Series[0].Points[1])
		require.Equal(h, "30s", h.metric("name=queue").Bucket)
		h.charts("name=unknown")
	}},
	{"points are grouped and filtered by label", func(h *harness) {
		h.write(point("hits", 1, 1, "region", "eu", "tier", "a:b"), point("hits", 2, 2, "region", "us"),
			point("hits", 3, 4))
		labels := each(h.metric("name=hits&group_by=region").Series,
			func(s analytics.Series) string { return s.Labels["region"] })
		require.Equal(h, []string{"(none)", "eu", "us"}, labels)
		h.charts("name=hits&filter=region:eu,tier:a:b", []float64{1})
		h.charts("name=hits&filter=region:us,tier:a:b")
	}},
	{"delta and cumulative counters give the same sums", func(h *harness) {
		var points []any
		for i, added := range []float64{5, 3, 0, 4} {
			delta, total := point("delta", float64(60*i), added), point("total", float64(60*i),
				[]float64{5, 8, 8, 12}[i])
			delta.Kind, total.Kind, total.Stream = core.MetricCounter, core.MetricCounter, "stream"
			points = append(points, delta, total)
		}
		h.write(points...)
		h.charts("name=delta&agg=sum&bucket=1m", []float64{5, 3, 0, 4})
		h.charts("name=total&agg=sum&bucket=1m", []float64{5, 3, 0, 4})
		later := get[analytics.Metric](h, "metrics?name=total&agg=sum&bucket=1h&from="+at(60).String())
		require.InDelta(h, 7, later.Series[0].Points[0].Value, 0)
	}},
	{"a histogram's mean is exact, and its quantiles are marked as estimates", func(h *harness) {
		latency := point("latency", 1, 1200)
		latency.Kind, latency.Buckets = core.MetricHistogram, &core.Buckets{
			Bounds: []float64{100, 200},
			Counts: []int64{4, 4, 2}, Count: 10,
		}
		h.write(latency)
		h.charts("name=latency", []float64{120})
		h.charts("name=latency&agg=count", []float64{10})
		h.charts("name=latency&agg=p50", []float64{125})
		h.charts("name=latency&agg=p99", []float64{200})
		require.Empty(h, h.metric("name=latency").Warnings)
		require.NotEmpty(h, h.metric("name=latency&agg=p50").Warnings)
	}},
	{"duration and token series come from steps, and count billed ones once", func(h *harness) {
		h.write(run(1, calls("", 30, 3), kind(core.KindAgentRun), during(0, 9)),
			step(1, 2, 1, calls("o3", 10, 1), during(1, 3)),
			step(1, 3, 1, calls("gpt-4o", 20, 2), failed,
				func(s *core.Span) { s.Usage.InputDetails.CacheRead = new(int64(15)) }),
			step(1, 4, 1, kind(core.KindMCPToolCall), during(4, 4.5)), step(1, 5, 1, kind(core.KindToolCall), running))
		h.charts("name=mcpd.agent.duration", []float64{9000})
		h.charts("name=mcpd.tool.duration", []float64{500})
		h.charts("name=mcpd.model.duration&group_by=status", []float64{1000}, []float64{2000})
		h.charts("name=mcpd.model.total_input_tokens&agg=sum", []float64{30})
		h.charts("name=mcpd.model.total_output_tokens&agg=sum&filter=model:o3", []float64{1})
		h.charts("name=mcpd.model.input_cache_read_tokens&agg=sum&group_by=model", []float64{15})
		metric := h.metric("name=mcpd.agent.duration")
		require.Equal(h, "ms", metric.Unit)
		require.Equal(h, runID(1), metric.Series[0].Points[0].Exemplar)
	}},
	{"a metric question that cannot be answered is refused by name", func(h *harness) {
		for query, field := range map[string]string{
			"": "name", "name=m&agg=median": "agg", "name=m&bucket=5": "bucket", "name=m&filter=region": "filter",
			"name=m&filter=a:1,a:2": "filter", "name=m&from=-1h&to=-1h": "to", "name=mcpd.tool.duration&group_by=region": "group_by",
		} {
			h.get("metrics?" + query).BadParameter(field)
		}
	}},
}
