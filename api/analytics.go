package api

import (
	"context"
	"fmt"
	"maps"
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
	paramBucket = route.Duration("bucket", "The width of a series' buckets, such as `5m`.", time.Second,
		route.LongestDuration)
	paramZone    = route.Zone("tz", "The time zone whose hours and days the buckets follow, such as `Europe/Paris`.")
	paramGroupBy = route.Text("group_by", "What to total by: `meta.KEY`, `facet.NAME`, or one of `"+
		strings.Join(analytics.Groupings, "`, `")+"`. The first four of these count steps, and all others runs.")
	paramBy = route.Choice("by", "When a step or a score counts: at its `own` time, or at the start of its `run`. "+
		"With `run`, every figure can say which runs it covers.", byOwnTime, byRunStart)

	paramMetric = route.Text("name",
		"The metric: one that was sent, or one that is computed from steps.").Required()
	paramAggregate = route.Enum[analytics.Aggregate]("agg", "How the values in a bucket become one.").Default("mean")
	paramSeriesBy  = route.List(route.Text("group_by",
		"Label keys, each combination of whose values makes a series."))
	paramLabelFilter = route.List(route.Text("filter", "Labels that the points must all have, each as `key:value`."))

	histogramSignals = route.SignalParams{
		{Signal: route.SignalTraces, Params: filters.RunParams},
		{Signal: route.SignalSpans, Params: filters.SpanParams},
		{Signal: route.SignalLogs, Params: filters.LogParams},
	}
)

const (
	week = 7 * route.Day

	byOwnTime  = "own"
	byRunStart = "run"
)

// scoreSummaryParams are the filters of scores, and those of their runs.
var scoreSummaryParams = slices.Concat(filters.ScoreParams, slices.DeleteFunc(slices.Clone(filters.RunParams),
	func(p route.Parameter) bool { return route.Named(filters.ScoreParams, p.Declared().Name) }))

func (s *Server) analyticsRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/histogram", ID: "getHistogram", Scope: route.ScopeRead,
		Summary: "Count a list's rows over time",
		Doc:     "Without `from` it starts at the first row, and without `bucket` it has 120 buckets at most.",
		Params:  histogramSignals.Vocabulary(paramBucket, paramZone),
		Handler: route.Replies(s.histogram),
	}, {
		Method: http.MethodGet, Path: "/v1/api/analytics/summary", ID: "getSummary", Scope: route.ScopeRead,
		Summary: "Volume, errors, latency, tokens and cost",
		Doc: "It covers the runs that the filters select. " +
			"By default the window is the day before `to`, which is now.",
		Params: route.InProject(filters.RunParams, paramGroupBy, paramBucket, paramZone, paramBy.Default(byRunStart)),
		Handler: route.Replies(func(c *route.Call) (*analytics.Summary, error) {
			return analyse(s, c, route.Day, analytics.Summarize, func(s *analytics.Summary) *[]string {
				return &s.Warnings
			})
		}),
	}, {
		Method: http.MethodGet, Path: "/v1/api/analytics/cost", ID: "getCost", Scope: route.ScopeRead,
		Summary: "Where the money went",
		Doc: "By default the window is the week before `to`, which is now. " +
			"Steps count by their own start, unless `by=run`.",
		Params: route.InProject(filters.RunParams,
			paramGroupBy.Default(core.LabelModel), paramBucket, paramZone, paramBy.Default(byOwnTime)),
		Handler: route.Replies(func(c *route.Call) (*analytics.Costs, error) {
			return analyse(s, c, week, analytics.CostsOf, func(s *analytics.Costs) *[]string { return &s.Warnings })
		}),
	}, {
		Method: http.MethodGet, Path: "/v1/api/analytics/scores", ID: "getScoreSummary", Scope: route.ScopeRead,
		Summary: "What each scorer gave",
		Doc: "By default the window is the day before `to`, which is now. " +
			"Run filters and `group_by` go by each score's run.",
		Params:  route.InProject(scoreSummaryParams, paramGroupBy, paramBucket, paramZone, paramBy.Default(byOwnTime)),
		Handler: route.Replies(s.summarizeScores),
	}, {
		Method: http.MethodGet, Path: "/v1/api/metrics", ID: "queryMetrics", Scope: route.ScopeRead,
		Summary: "One metric over time",
		Doc: fmt.Sprintf("By default the window is the hour before `to`, which is now. "+
			"A cumulative point counts for what it adds to the one before it.\n\n"+
			"These are computed from steps, with the labels `%s`: `%s`.",
			strings.Join(analytics.DerivedLabels, "`, `"), strings.Join(analytics.DerivedMetrics(), "`, `")),
		Params: []route.Parameter{
			route.ParamProject, paramMetric, route.ParamFrom, route.ParamTo, paramBucket, paramZone, paramAggregate,
			paramSeriesBy, paramLabelFilter,
		},
		Handler: route.Replies(s.queryMetric),
	}}
}

func bucketsOf(c *route.Call) analytics.Buckets {
	return analytics.Buckets{Width: paramBucket.Of(c), Zone: paramZone.Of(c)}
}

// question reads what the three reports have in common. usual is the length of the default window.
func (s *Server) question(c *route.Call, usual time.Duration) (q analytics.Question, err error) {
	q = analytics.Question{Asked: filters.Asked(c), Buckets: bucketsOf(c), ByRun: paramBy.Of(c) == byRunStart}
	if q.Runs, err = s.filters.Runs(c); err != nil {
		return q, err
	}
	if q.Runs.Window, err = c.CloseWindow(q.Runs.Window, usual); err != nil {
		return q, err
	}
	q.GroupBy, err = s.groupBy(c)
	return q, err
}

func (s *Server) groupBy(c *route.Call) (string, error) {
	key := paramGroupBy.Of(c)
	if analytics.IsOpenGrouping(key) {
		return key, s.filters.CheckLabel(c, paramGroupBy.Name, key)
	}
	word := strings.ToLower(strings.TrimSpace(key))
	if word != "" && !slices.Contains(analytics.Groupings, word) {
		return "", core.FieldErrorf(paramGroupBy.Name, "%s is not meta.KEY, facet.NAME or one of %s.%s",
			route.Quote(key), strings.Join(analytics.Groupings, ", "), route.Suggest(word, analytics.Groupings))
	}
	return word, nil
}

func analyse[R any](
	s *Server, c *route.Call, usual time.Duration,
	answer func(context.Context, core.Store, analytics.Question) (*R, error), warningsOf func(*R) *[]string,
) (*R, error) {
	q, err := s.question(c, usual)
	if err != nil {
		return nil, err
	}
	// A caller who asks for by=run knows that whole runs are counted.
	saidBy := maps.Collect(c.Sent([]route.Parameter{paramBy}))
	for _, key := range analytics.StepGroupings {
		if q.Asked.Has(key) && key != q.GroupBy && (len(saidBy) == 0 || !q.ByRun) {
			c.Warn(key + " selects whole runs, so the totals include their other steps: " +
				"group_by=" + key + " gives its own share")
		}
	}
	reply, err := answer(c, s.Store, q)
	if err != nil {
		return nil, err
	}
	*warningsOf(reply) = slices.Concat(c.Warnings(), *warningsOf(reply))
	return reply, nil
}

func (s *Server) summarizeScores(c *route.Call) (*analytics.Scores, error) {
	q, err := s.question(c, route.Day)
	if err != nil {
		return nil, err
	}
	filter, err := s.filters.Scores(c)
	if err != nil {
		return nil, err
	}
	scores, err := analytics.ScoresOf(c, s.Store, q, filter)
	if err != nil {
		return nil, err
	}
	scores.Warnings = slices.Concat(c.Warnings(), scores.Warnings)
	return scores, nil
}

func (s *Server) histogram(c *route.Call) (*analytics.Histogram, error) {
	counter, err := s.counter(c)
	if err != nil {
		return nil, err
	}
	histogram, err := counter.Histogram(bucketsOf(c), c.Now())
	if err != nil {
		return nil, err
	}
	histogram.Warnings = slices.Concat(c.Warnings(), histogram.Warnings)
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
	window, err := c.Window()
	if err == nil {
		window, err = c.CloseWindow(window, time.Hour)
	}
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
			return nil, core.FieldErrorf(paramLabelFilter.Name,
				"no point has two values of %s: use group_by to compare them", route.Quote(key))
		}
		labels[key] = value
	}
	return analytics.MetricOf(c, s.Store, analytics.MetricQuestion{
		MetricFilter: core.MetricFilter{Project: c.Project, Name: paramMetric.Of(c), Window: window, Labels: labels},
		Buckets:      bucketsOf(c), Aggregate: paramAggregate.Of(c), GroupBy: paramSeriesBy.Of(c),
	})
}
