package api

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/alerts"
	"github.com/mcpd/mcpd/core/limits"
)

var (
	paramChannel = route.Text("name", "The channel's name in the config file.")
	paramMeasure = route.Text("measure", "`runs`, `error_rate`, `cost`, `duration_p95`, or `score:ID`.").Required()
	paramAbove   = route.Number("above", "The alert fires strictly above this.")
	paramBelow   = route.Number("below", "The alert fires strictly below this.")
	paramMinRuns = route.Count("min_runs", "The fewest runs that give a figure.")
	paramOver    = route.Duration("over", "The length of the window.", time.Second, limits.AlertMostDays*route.Day)
)

func (s *Server) alertRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/v1/api/alerts/preview", ID: "previewAlert", Scope: route.ScopeRead,
		Summary: "What an alert would have done in the last week",
		Doc:     "It places runs by their start, so it is an estimate. It ignores `from` and `to`.",
		Params: route.InProject(filters.RunParams, paramMeasure, paramAbove, paramBelow, paramOver.Required(),
			paramMinRuns),
		Handler: route.Replies(s.previewAlert),
	}, {
		Method: http.MethodGet, Path: "/v1/api/alerts/metrics", ID: "getViewMetrics", Scope: route.ScopeRead,
		Summary: "Each view's measures, for Prometheus",
		Doc:     "A view that alerts is measured over its alert's window, and any other over `over`.",
		Params:  []route.Parameter{route.ParamProject, paramOver.Default("5m")},
		Handler: route.Raw(s.serveViewMetrics).Gives("text/plain", nil),
	}, {
		Method: http.MethodGet, Path: "/v1/api/channels", ID: "listChannels", Scope: route.ScopeRead,
		Summary: "The channels that alerts can use, and whether they deliver",
		Doc:     "It covers every project that the key reaches, and never shows a channel's address.",
		Params:  []route.Parameter{route.ParamProject},
		Handler: route.Replies(func(c *route.Call) (types.ChannelList, error) {
			statuses, err := alerts.Statuses(c, s.Store, s.Alerts.Channels(), c.Caller.Reaches)
			return types.ChannelList{Channels: statuses}, err
		}),
	}, {
		Method: http.MethodPost, Path: "/v1/api/channels/{name}/test", ID: "testChannel", Scope: route.ScopeWrite,
		Needs:   types.CapAlerts,
		Summary: "Send a test message, once",
		Params: []route.Parameter{
			paramChannel, route.ParamProject,
			route.Text("view", "The view that the message names."),
		},
		Handler: route.Replies(s.testChannel),
	}}
}

func (s *Server) checkAlert(alert *core.Alert) error {
	if err := s.require(types.CapAlerts); err != nil {
		return err
	}
	if err := alerts.Check(alert); err != nil {
		return err
	}
	return s.checkChannel("channel", alert.Channel)
}

func (s *Server) checkChannel(field, name string) error {
	known := slices.Sorted(maps.Keys(s.Alerts.Channels()))
	if slices.Contains(known, name) {
		return nil
	}
	return core.FieldErrorf(field, "the config file has no channel %s.%s Its channels are: %s.",
		route.Quote(name), route.Suggest(name, known), strings.Join(known, ", "))
}

func (s *Server) previewAlert(c *route.Call) (*alerts.Preview, error) {
	alert := &core.Alert{
		Measure: paramMeasure.Of(c), Above: paramAbove.Optional(c), Below: paramBelow.Optional(c),
		Over: core.Period(paramOver.Of(c)), MinRuns: paramMinRuns.Of(c),
	}
	if err := alerts.Check(alert); err != nil {
		return nil, err
	}
	runs, err := s.filters.Runs(c)
	if err != nil {
		return nil, err
	}
	return s.Alerts.Preview(c, alert, runs)
}

func (s *Server) testChannel(c *route.Call) (types.ChannelTest, error) {
	channel, view := paramChannel.Of(c), cmp.Or(filters.ParamView.Of(c), "test")
	if err := cmp.Or(s.checkChannel(paramChannel.Name, channel),
		s.checkName(c, filters.ParamView.Name, view)); err != nil {
		return types.ChannelTest{}, err
	}
	if failure := s.Alerts.SendTest(c, c.Project, view, channel); failure != nil {
		return types.ChannelTest{Failure: failure.Error()}, nil
	}
	return types.ChannelTest{IsDelivered: true}, nil
}

// serveViewMetrics is apart from /metrics, which needs no key and so names no project or view.
func (s *Server) serveViewMetrics(c *route.Call) error {
	views, err := alerts.List(c, s.Store, c.Project)
	if err != nil {
		return err
	}
	registry := prometheus.NewRegistry()
	factory := promauto.With(prometheus.WrapRegistererWith(prometheus.Labels{"project": c.Project}, registry))
	gauge := func(name, help string, labels ...string) *prometheus.GaugeVec {
		return factory.NewGaugeVec(prometheus.GaugeOpts{Name: "mcpd_view_" + name, Help: help},
			append([]string{"view"}, labels...))
	}
	measures := gauge("measure", "A measure of the view's runs that arrived in the window.", "measure", "over")
	up := gauge("up", "Whether the view's filter can be applied.")
	states := gauge("alert_state", "1 for the state that the view's alert is in.", "state")
	for _, view := range views {
		over := core.Period(paramOver.Of(c))
		if view.Alert != nil {
			over = view.Alert.Over
			states.WithLabelValues(view.Name, string(view.Status.State)).Set(1)
		}
		figures, err := s.Alerts.Figures(c, c.Project, view.Name, over)
		if err != nil {
			up.WithLabelValues(view.Name).Set(0)
			continue
		}
		up.WithLabelValues(view.Name).Set(1)
		for measure, value := range figures {
			measures.WithLabelValues(view.Name, measure, over.String()).Set(value)
		}
	}
	promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(c.Writer, c.Request)
	return nil
}
