package api

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/analytics"
)

var (
	paramBucket  = Duration("bucket", "The width of a series' buckets, such as `5m`.", time.Second, longestDuration)
	paramGroupBy = Choice("group_by", "What to total by. `model`, `provider` and `entity_name` count steps, and the others runs.",
		analytics.Groupings...)

	paramMetric      = Text("name", "The metric: one that was sent, or one that is computed from steps.").Required()
	paramAggregate   = Enum[analytics.Aggregate]("agg", "How the values in a bucket become one.").Default("mean")
	paramSeriesBy    = List(Text("group_by", "Label keys, each combination of whose values makes a series."))
	paramLabelFilter = List(Text("filter", "Labels that the points must all have, each as `key:value`."))

	histogramSignals = signalParams{{signalTraces, runFilters}, {signalSpans, spanFilters}, {signalLogs, logFilters}}
)

const week = 7 * day

func (s *Server) analyticsRoutes() []Route {
	return []Route{{
		Method: http.MethodGet, Path: "/v1/api/histogram", ID: "getHistogram", Scope: ScopeRead,
		Summary: "Count a list's rows over time",
		Doc:     "Without `from` it starts at the first row, and without `bucket` it has 120 buckets at most.",
		Params:  histogramSignals.vocabulary(paramBucket),
		Handler: Replies(s.histogram),
	}, {
		Method: http.MethodGet, Path: "/v1/api/analytics/summary", ID: "getSummary", Scope: ScopeRead,
		Summary: "Volume, errors, latency, tokens and cost",
		Doc:     "It covers the runs that the filters select. By default the window is the day before `to`, which is now.",
		Params:  inProject(runFilters, paramGroupBy, paramBucket),
		Handler: Replies(func(c *Call) (*analytics.Summary, error) {
			return analyse(c, day, analytics.Summarize, func(s *analytics.Summary) *[]string { return &s.Warnings })
		}),
	}, {
		Method: http.MethodGet, Path: "/v1/api/analytics/cost", ID: "getCost", Scope: ScopeRead,
		Summary: "Where the money went",
		Doc:     "By default the window is the week before `to`, which is now. Steps count by their own start.",
		Params:  inProject(runFilters, paramGroupBy.Default(core.LabelModel), paramBucket),
		Handler: Replies(func(c *Call) (*analytics.Costs, error) {
			return analyse(c, week, analytics.CostsOf, func(s *analytics.Costs) *[]string { return &s.Warnings })
		}),
	}, {
		Method: http.MethodGet, Path: "/v1/api/analytics/scores", ID: "getScoreSummary", Scope: ScopeRead,
		Summary: "What each scorer gave",
		Doc:     "By default the window is the day before `to`, which is now.",
		Params:  inProject(scoreFilters, paramBucket),
		Handler: Replies(s.summarizeScores),
	}, {
		Method: http.MethodGet, Path: "/v1/api/metrics", ID: "queryMetrics", Scope: ScopeRead,
		Summary: "One metric over time",
		Doc: fmt.Sprintf("By default the window is the hour before `to`, which is now. A cumulative point counts for what it adds to "+
			"the one before it.\n\nThese are computed from steps, with the labels `%s`: `%s`.",
			strings.Join(analytics.DerivedLabels, "`, `"), strings.Join(analytics.DerivedMetrics(), "`, `")),
		Params:  []Parameter{paramProject, paramMetric, paramFrom, paramTo, paramBucket, paramAggregate, paramSeriesBy, paramLabelFilter},
		Handler: Replies(s.queryMetric),
	}}
}

// closedWindow reads from and to, which default to the stretch of the usual length that ends now.
func (c *Call) closedWindow(usual time.Duration) (core.Window, error) {
	w, err := c.window()
	if w.To == 0 {
		w.To = c.now
	}
	if w.From == 0 {
		w.From = max(1, w.To.Add(-usual))
	}
	if err == nil && w.To <= w.From {
		err = core.FieldErrorf(paramTo.name, "to (%s) must be after from (%s)", w.To, w.From)
	}
	return w, err
}

func analyse[R any](
	c *Call, usual time.Duration,
	answer func(context.Context, core.Store, analytics.Question) (*R, error), warningsOf func(*R) *[]string,
) (*R, error) {
	filter, err := c.runFilter()
	if err != nil {
		return nil, err
	}
	if filter.Window, err = c.closedWindow(usual); err != nil {
		return nil, err
	}
	for _, condition := range filter.Conditions {
		if slices.Contains(analytics.SpanGroupings, condition.Key) {
			c.warn(fmt.Sprintf("%s selects whole runs, so the totals include their other steps: group_by=%[1]s gives its own share", condition.Key))
		}
	}
	if paramGroupBy.Of(c) == core.LabelEntityName {
		c.warn("an entity's tokens and cost are those of its own steps, without the calls beneath them: group_by=name totals whole runs")
	}
	reply, err := answer(c, c.server.Store, analytics.Question{Runs: filter, GroupBy: paramGroupBy.Of(c), Bucket: paramBucket.Of(c)})
	if err != nil {
		return nil, err
	}
	*warningsOf(reply) = slices.Concat(c.warnings, *warningsOf(reply))
	return reply, nil
}

func (s *Server) summarizeScores(c *Call) (*analytics.Scores, error) {
	filter, err := c.scoreFilter()
	if err != nil {
		return nil, err
	}
	if filter.Window, err = c.closedWindow(day); err != nil {
		return nil, err
	}
	return analytics.ScoresOf(c, s.Store, filter, paramBucket.Of(c))
}

func (s *Server) histogram(c *Call) (*analytics.Histogram, error) {
	counter, err := s.counter(c)
	if err != nil {
		return nil, err
	}
	histogram, err := counter.Histogram(paramBucket.Of(c), c.now)
	if err != nil {
		return nil, err
	}
	histogram.Warnings = c.warnings
	return histogram, nil
}

func (s *Server) counter(c *Call) (analytics.Counter, error) {
	chosen, err := histogramSignals.check(c)
	switch chosen {
	case signalTraces:
		filter, err := c.runFilter()
		return analytics.CountRuns(c, s.Store, filter), err
	case signalSpans:
		filter, err := c.spanFilter()
		return analytics.CountSpans(c, s.Store, filter), err
	case signalLogs:
		filter, err := c.logFilter()
		return analytics.CountLogs(c, s.Store, filter), err
	}
	return analytics.Counter{}, err
}

func (s *Server) queryMetric(c *Call) (*analytics.Metric, error) {
	window, err := c.closedWindow(time.Hour)
	if err != nil {
		return nil, err
	}
	labels := map[string]string{}
	for _, item := range paramLabelFilter.Of(c) {
		key, value, _ := strings.Cut(item, ":")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if key == "" || value == "" {
			return nil, core.FieldErrorf(paramLabelFilter.name, "%s is not key:value", quote(item))
		}
		if earlier, repeated := labels[key]; repeated && earlier != value {
			return nil, core.FieldErrorf(paramLabelFilter.name, "no point has two values of %s: use group_by to compare them", quote(key))
		}
		labels[key] = value
	}
	return analytics.MetricOf(c, s.Store, analytics.MetricQuestion{
		MetricFilter: core.MetricFilter{Project: c.Project, Name: paramMetric.Of(c), Window: window, Labels: labels},
		Bucket:       paramBucket.Of(c), Aggregate: paramAggregate.Of(c), GroupBy: paramSeriesBy.Of(c),
	})
}
