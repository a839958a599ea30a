package api

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/analytics"
)

var (
	paramBucket  = route.Duration("bucket", "The width of a series' buckets, such as `5m`.", time.Second, route.LongestDuration)
	paramGroupBy = route.Choice("group_by", "What to total by. `model`, `provider` and `entity_name` count steps, and the others runs.",
		analytics.Groupings...)

	paramMetric      = route.Text("name", "The metric: one that was sent, or one that is computed from steps.").Required()
	paramAggregate   = route.Enum[analytics.Aggregate]("agg", "How the values in a bucket become one.").Default("mean")
	paramSeriesBy    = route.List(route.Text("group_by", "Label keys, each combination of whose values makes a series."))
	paramLabelFilter = route.List(route.Text("filter", "Labels that the points must all have, each as `key:value`."))

	histogramSignals = route.SignalParams{{Signal: route.SignalTraces, Params: filters.RunParams}, {Signal: route.SignalSpans, Params: filters.SpanParams}, {Signal: route.SignalLogs, Params: filters.LogParams}}
)

const week = 7 * route.Day

func (s *Server) analyticsRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/histogram", ID: "getHistogram", Scope: route.ScopeRead,
		Summary: "Count a list's rows over time",
		Doc:     "Without `from` it starts at the first row, and without `bucket` it has 120 buckets at most.",
		Params:  histogramSignals.Vocabulary(paramBucket),
		Handler: route.Replies(s.histogram),
	}, {
		Method: http.MethodGet, Path: "/v1/api/analytics/summary", ID: "getSummary", Scope: route.ScopeRead,
		Summary: "Volume, errors, latency, tokens and cost",
		Doc:     "It covers the runs that the filters select. By default the window is the day before `to`, which is now.",
		Params:  route.InProject(filters.RunParams, paramGroupBy, paramBucket),
		Handler: route.Replies(func(c *route.Call) (*analytics.Summary, error) {
			return analyse(s, c, route.Day, analytics.Summarize, func(s *analytics.Summary) *[]string { return &s.Warnings })
		}),
	}, {
		Method: http.MethodGet, Path: "/v1/api/analytics/cost", ID: "getCost", Scope: route.ScopeRead,
		Summary: "Where the money went",
		Doc:     "By default the window is the week before `to`, which is now. Steps count by their own start.",
		Params:  route.InProject(filters.RunParams, paramGroupBy.Default(core.LabelModel), paramBucket),
		Handler: route.Replies(func(c *route.Call) (*analytics.Costs, error) {
			return analyse(s, c, week, analytics.CostsOf, func(s *analytics.Costs) *[]string { return &s.Warnings })
		}),
	}, {
		Method: http.MethodGet, Path: "/v1/api/analytics/scores", ID: "getScoreSummary", Scope: route.ScopeRead,
		Summary: "What each scorer gave",
		Doc:     "By default the window is the day before `to`, which is now.",
		Params:  route.InProject(filters.ScoreParams, paramBucket),
		Handler: route.Replies(s.summarizeScores),
	}, {
		Method: http.MethodGet, Path: "/v1/api/metrics", ID: "queryMetrics", Scope: route.ScopeRead,
		Summary: "One metric over time",
		Doc: fmt.Sprintf("By default the window is the hour before `to`, which is now. A cumulative point counts for what it adds to "+
			"the one before it.\n\nThese are computed from steps, with the labels `%s`: `%s`.",
			strings.Join(analytics.DerivedLabels, "`, `"), strings.Join(analytics.DerivedMetrics(), "`, `")),
		Params:  []route.Parameter{route.ParamProject, paramMetric, route.ParamFrom, route.ParamTo, paramBucket, paramAggregate, paramSeriesBy, paramLabelFilter},
		Handler: route.Replies(s.queryMetric),
	}}
}

func analyse[R any](
	s *Server, c *route.Call, usual time.Duration,
	answer func(context.Context, core.Store, analytics.Question) (*R, error), warningsOf func(*R) *[]string,
) (*R, error) {
	filter, err := s.filters.Runs(c)
	if err != nil {
		return nil, err
	}
	if filter.Window, err = c.ClosedWindow(usual); err != nil {
		return nil, err
	}
	for _, condition := range filter.Conditions {
		if slices.Contains(analytics.SpanGroupings, condition.Key) {
			c.Warn(fmt.Sprintf("%s selects whole runs, so the totals include their other steps: group_by=%[1]s gives its own share", condition.Key))
		}
	}
	if paramGroupBy.Of(c) == core.LabelEntityName {
		c.Warn("an entity's tokens and cost are those of its own steps, without the calls beneath them: group_by=name totals whole runs")
	}
	reply, err := answer(c, s.Store, analytics.Question{Runs: filter, GroupBy: paramGroupBy.Of(c), Bucket: paramBucket.Of(c)})
	if err != nil {
		return nil, err
	}
	*warningsOf(reply) = slices.Concat(c.Warnings(), *warningsOf(reply))
	return reply, nil
}

func (s *Server) summarizeScores(c *route.Call) (*analytics.Scores, error) {
	filter, err := s.filters.Scores(c)
	if err != nil {
		return nil, err
	}
	if filter.Window, err = c.ClosedWindow(route.Day); err != nil {
		return nil, err
	}
	return analytics.ScoresOf(c, s.Store, filter, paramBucket.Of(c))
}

func (s *Server) histogram(c *route.Call) (*analytics.Histogram, error) {
	counter, err := s.counter(c)
	if err != nil {
		return nil, err
	}
	histogram, err := counter.Histogram(paramBucket.Of(c), c.Now())
	if err != nil {
		return nil, err
	}
	histogram.Warnings = c.Warnings()
	return histogram, nil
}

func (s *Server) counter(c *route.Call) (analytics.Counter, error) {
	chosen, err := histogramSignals.Check(c)
	switch chosen {
	case route.SignalTraces:
		filter, err := s.filters.Runs(c)
		return analytics.CountRuns(c, s.Store, filter), err
	case route.SignalSpans:
		filter, err := s.filters.Spans(c)
		return analytics.CountSpans(c, s.Store, filter), err
	case route.SignalLogs:
		filter, err := s.filters.Logs(c)
		return analytics.CountLogs(c, s.Store, filter), err
	}
	return analytics.Counter{}, err
}

func (s *Server) queryMetric(c *route.Call) (*analytics.Metric, error) {
	window, err := c.ClosedWindow(time.Hour)
	if err != nil {
		return nil, err
	}
	labels := map[string]string{}
	for _, item := range paramLabelFilter.Of(c) {
		key, value, _ := strings.Cut(item, ":")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		if key == "" || value == "" {
			return nil, core.FieldErrorf(paramLabelFilter.Name, "%s is not key:value", route.Quote(item))
		}
		if earlier, repeated := labels[key]; repeated && earlier != value {
			return nil, core.FieldErrorf(paramLabelFilter.Name, "no point has two values of %s: use group_by to compare them", route.Quote(key))
		}
		labels[key] = value
	}
	return analytics.MetricOf(c, s.Store, analytics.MetricQuestion{
		MetricFilter: core.MetricFilter{Project: c.Project, Name: paramMetric.Of(c), Window: window, Labels: labels},
		Bucket:       paramBucket.Of(c), Aggregate: paramAggregate.Of(c), GroupBy: paramSeriesBy.Of(c),
	})
}
