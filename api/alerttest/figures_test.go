package alerttest

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/query/analytics"
)

func startedAgo(d time.Duration) func(*core.Span) {
	return func(s *core.Span) { s.StartTime = s.StartTime.Add(-d) }
}

func TestFiguresKeepToAViewsWindow(t *testing.T) {
	w := newWorld(t)
	for _, age := range []time.Duration{0, 5 * time.Hour, 72 * time.Hour} {
		w.arrive(1, "hello", startedAgo(age))
	}
	w.put("hour", `{"filter":"from=-1h"}`).OK()
	w.put("week", `{"filter":"from=-7d"}`).OK()
	w.put("old", `{"filter":"to=-60h"}`).OK()
	for query, runs := range map[string]int{"view=hour": 1, "view=hour&from=-30d": 1, "view=week": 3, "view=old": 1} {
		summary := apitest.As[analytics.Summary](w.Get("/v1/api/analytics/summary?" + query))
		require.Equal(t, int64(runs), summary.TraceCount, query)
		require.Len(t, w.listed(summary.Filter), runs, query)
	}
	w.Get("/v1/api/analytics/summary?view=hour&to=-2h").BadParameter("to")
}

func TestScoresKeepToAViewsExperimentAndScorer(t *testing.T) {
	w := newWorld(t)
	for _, name := range []string{"a", "b"} {
		run := w.arrive(1, "hello", func(s *core.Span) { s.Correlation.ExperimentID = name })
		w.Post("/v1/api/scores", `{"trace_id":"`+run.String()+`","scorer_id":"`+name+`","value":1}`).OK()
	}
	for _, filter := range []string{"experiment_id=a", "scorer_id=a"} {
		w.put("v", `{"filter":"`+filter+`"}`).OK()
		scorers := apitest.As[analytics.Scores](w.Get("/v1/api/analytics/scores?view=v")).Scorers
		require.Len(t, scorers, 1, filter)
		require.Equal(t, "a", scorers[0].ScorerID)
	}
}

func TestAFilterKeepsTheCallsOfARunThatStartedBeforeTheWindow(t *testing.T) {
	w := newWorld(t)
	run := w.arrive(1, "hello", startedAgo(2*time.Hour))
	w.arrive(1, "hello", func(s *core.Span) {
		s.TraceID, s.SpanID, s.ParentSpanID = run, coretest.SpanID(2), coretest.SpanID(1)
		s.Kind, s.Model, s.Cost = core.KindModelGeneration, "gpt-4o", &core.Cost{Currency: core.USD, TotalCost: 1}
	})
	for query, dollars := range map[string]float64{"": 1, "&status=ok": 1, "&status=error": 0, "&by=run": 0} {
		costs := apitest.As[analytics.Costs](w.Get("/v1/api/analytics/cost?from=-1h" + query))
		require.Equal(t, &dollars, costs.TotalCost, query)
	}
}

func TestOtherFeedbackOnAnOldRunIsNoNews(t *testing.T) {
	for _, c := range []struct{ filter, kind, asked, other string }{
		{"feedback_tag=bug", "tag", "bug", "reviewed"},
		{"feedback=down", "thumbs", "down", "up"},
	} {
		t.Run(c.filter, func(t *testing.T) {
			w := newWorld(t)
			old := w.arrive(1, "hello")
			leave := func(author, value string) {
				w.Post("/v1/api/feedback", `{"trace_id":"`+old.String()+`","kind":"`+c.kind+`","value":"`+value+
					`","author_id":"`+author+`","timestamp":"`+w.now().String()+`"}`).OK()
			}
			leave("ana", c.asked)
			require.Empty(t, w.pass(time.Hour))
			w.put("v", strings.Replace(promises, "q=refund", c.filter, 1)).OK()
			leave("ben", c.other)
			require.Empty(t, w.watch(10*time.Second))
			leave("cy", c.asked)
			require.Equal(t, firing, w.watch(10*time.Second))
		})
	}
}

func TestAScoresOwnExperimentLinksToNoOtherRuns(t *testing.T) {
	w := newWorld(t)
	run := w.arrive(1, "hello")
	w.Post("/v1/api/scores",
		`{"trace_id":"`+run.String()+`","scorer_id":"s","value":1,"correlation":{"experiment_id":"a"}}`).OK()
	report := apitest.As[analytics.Scores](w.Get("/v1/api/analytics/scores?by=run&group_by=experiment_id"))
	group := report.Scorers[0].Groups[0]
	require.Equal(t, "a", group.Key)
	require.Empty(t, w.listed("experiment_id=a"))
	require.Empty(t, group.Narrow)
}
