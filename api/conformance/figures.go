package conformance

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/url"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/analytics"
)

func noting(metadata string) change {
	return func(s *core.Span) { s.Metadata = core.SentPayload(metadata) }
}

func thumb(id string, run int, seconds float64, kind core.FeedbackKind, value string) core.Feedback {
	f := thumbs(id, run, seconds)
	f.Kind, f.Value = kind, core.TextPayload(value)
	return f
}

var labelClaims = []claim{
	{"metadata filters, is listed and groups, with no setting", func(h *harness) {
		long := strings.Repeat("long ", 200)
		h.write(run(1, noting(`{"tenant":"acme","prompt":{"version":3}}`), costs(1)),
			step(1, 5, 1, noting(`{"beta":true}`)),
			run(2, noting(`{"tenant":"globex","note":"`+long+`"}`), costs(2)), run(3, costs(4)))
		h.lists("meta.tenant=acme&meta.prompt.version=3&meta.beta=true", 1)
		h.lists("meta.note="+url.QueryEscape(long), 2)
		h.lists("missing=meta.tenant,user_id", 3)
		h.lists("meta.never=sent")
		h.discovers("facet=meta_key", "beta", "note", "prompt.version", "tenant")
		h.discovers("facet=meta.tenant&prefix=g", "globex")
		require.Equal(h, map[string][]string{"tenant": {"acme"}, "prompt.version": {"3"}, "beta": {"true"}},
			get[types.TraceDetail](h, runPath(1)+"/outline").Metadata)
		groups := get[analytics.Costs](h, "analytics/cost?group_by=meta.tenant").Groups
		require.Equal(h, []string{analytics.None, "globex", "acme"}, each(groups, func(g analytics.Group) string {
			return g.Key
		}))
		h.get("traces?meta.=x").BadParameter("meta.")
		h.get("traces?missing=tenant").BadParameter("missing")
		h.get("analytics/cost?group_by=tenant").BadParameter("group_by")
	}},
	{"a masked address finds its run", func(h *harness) {
		h.write(run(1, told("I am Ann.Lee@example.com")), run(2, told("I am bob@example.com")))
		h.lists("mentions=ann.lee@EXAMPLE.com", 1)
		h.get("traces?mentions=ann").BadParameter("mentions")
	}},
	{"runs are listed by their latest thumb and their feedback's tags", func(h *harness) {
		h.write(run(1), run(2), run(3), thumb("a", 1, 1, "thumbs", "down"), thumb("b", 1, 2, "thumbs", "up"),
			thumb("c", 2, 1, "thumbs", "down"), thumb("d", 3, 1, "tag", "rude"))
		h.lists("feedback=up", 1)
		h.lists("feedback=down", 2)
		h.lists("feedback=none", 3)
		h.lists("feedback_tag=rude", 3)
	}},
	{"a session is listed whole, and read as a conversation", func(h *harness) {
		session := func(id string) change { return within(core.Correlation{SessionID: id}) }
		first := `{"role":"user","content":"Hello"},{"role":"assistant","content":"Hi"}`
		h.write(run(1, session("a/b"), told(`[{"role":"user","content":"Hello"}]`), says("Hi")),
			run(2, session("other")),
			run(3, session("a/b"), told(`[`+first+`,{"role":"user","content":"My parcel?"}]`), says("In Leeds"),
				failed))
		page := get[types.SessionList](h, "sessions?limit=1")
		require.Equal(h, "a/b", page.Sessions[0].SessionID)
		require.Equal(h, "other",
			get[types.SessionList](h, "sessions?cursor="+page.Page.NextCursor).Sessions[0].SessionID)
		require.Equal(h, []core.Session{{
			SessionID: "a/b", RunCount: 2, MatchingRuns: 1, ErrorCount: 1, StartTime: at(1), LastTime: at(3),
		}}, get[types.SessionList](h, "sessions?q=leeds").Sessions)
		turns := get[types.SessionDetail](h, "sessions/a%2Fb").Turns
		require.Equal(h, []string{"Hello Hi", "My parcel? In Leeds"},
			each(turns, func(t types.Turn) string { return t.Question + " " + t.Answer }))
		require.Equal(h, 404, h.get("sessions/absent").Status)
	}},
	{"a row stamped in the wrong unit does not stretch a histogram", func(h *harness) {
		h.write(run(1), run(2, func(s *core.Span) { s.StartTime, s.EndTime = s.StartTime/1e6, s.EndTime/1e6 }))
		histogram := get[analytics.Histogram](h, "histogram")
		require.Equal(h, at(1), histogram.From)
		require.Equal(h, []int64{2, 1}, []int64{histogram.Total, histogram.Outside})
	}},
	{"a score belongs to its run's experiment and release", func(h *harness) {
		h.write(run(1, within(core.Correlation{ExperimentID: "e1", Release: "r1"})), run(2),
			score("a", 1, "tone", 0.25), score("b", 2, "tone", 1))
		require.Len(h, get[types.ScoreList](h, "scores?experiment_id=e1").Scores, 1)
		for _, query := range []string{"experiment_id=e1", "release=r1", "release=r1&by=run"} {
			require.InDelta(h, 0.25, get[analytics.Scores](h, "analytics/scores?"+query).Scorers[0].Mean, 0, query)
		}
	}},
	{"a score's own experiment comes before its run's", func(h *harness) {
		naming := func(id string, trace int, value float64, experiment string) core.Score {
			s := score(id, trace, "tone", value)
			s.Correlation.ExperimentID = experiment
			return s
		}
		in := func(experiment string) func(*core.Span) { return within(core.Correlation{ExperimentID: experiment}) }
		h.write(run(1, in("e1")), run(2), run(3, in("e3")), naming("a", 1, 0.25, ""), naming("b", 1, 1, "e2"),
			naming("c", 2, 0.5, "e1"), naming("d", 3, 0.75, "e3"))
		for experiment, mean := range map[string]float64{"e1": 0.375, "e2": 1, "e3": 0.75} {
			for _, by := range []string{"own", "run"} {
				got := get[analytics.Scores](h, "analytics/scores?experiment_id="+experiment+"&by="+by)
				require.Len(h, got.Scorers, 1, "%s by %s", experiment, by)
				require.InDelta(h, mean, got.Scorers[0].Mean, 0, "%s by %s", experiment, by)
				if experiment == "e3" && by == "run" {
					require.Len(h, h.follow(got.Filter, got.Scorers[0].Link), 1)
				} else {
					require.Empty(h, got.Scorers[0].Narrow, "no filter lists the runs of %s", experiment)
				}
			}
		}
	}},
	{"every figure's link lists exactly the runs that it counts", linksAreExact},
}

// follow returns the runs that a figure's link lists.
func (h *harness) follow(filter string, link analytics.Link) []types.Trace {
	query, err := url.ParseQuery(filter)
	require.NoError(h, err)
	narrow, err := url.ParseQuery(link.Narrow)
	require.NoError(h, err)
	require.NotEmpty(h, narrow)
	maps.Copy(query, narrow)
	return get[types.TraceList](h, "traces?limit=500&"+query.Encode()).Traces
}

func linksAreExact(h *harness) {
	random := rand.New(rand.NewPCG(7, 7))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var records []any
	for n := 1; n <= 60; n++ {
		start := float64(random.IntN(3600))
		late := score(fmt.Sprint(n), n, pick("tone", "truth"), random.Float64())
		late.Timestamp = at(9000)
		records = append(records, late,
			step(n, 10*n, 0, during(start, start+900), noting(pick(`{"t":"a"}`, `{"t":["a","b"]}`, `{}`)),
				within(core.Correlation{ServiceName: pick("front", "back"), Environment: pick("prod", "test")})),
			step(n, 10*n+1, 10*n, during(start+800, start+900), within(core.Correlation{ServiceName: "back"}),
				calls(pick("gpt-4o", "gpt-4o-2024-05-13", "o3"), 10, 1), costs(0.25)))
	}
	h.write(records...)
	window := fmt.Sprintf("from=%s&to=%s&by=run&bucket=30m&tz=Asia/Kathmandu&environment=prod", at(100), at(3300))
	for _, key := range []string{"model", "meta.t", "service_name"} {
		query := "?group_by=" + key + "&" + window
		summary := get[analytics.Summary](h, "analytics/summary"+query)
		require.Len(h, get[types.TraceList](h, "traces?"+summary.Filter).Traces, int(summary.TraceCount))
		for _, point := range summary.Series {
			require.Len(h, h.follow(summary.Filter, point.Link), int(point.TraceCount), query)
		}
		costs := get[analytics.Costs](h, "analytics/cost"+query)
		require.Equal(h, summary.Spend, costs.Spend, query)
		require.NotEmpty(h, costs.Series)
		for _, group := range costs.Groups {
			require.Len(h, h.follow(costs.Filter, group.Link), int(group.TraceCount), query)
		}
		for _, point := range costs.Series {
			require.InDelta(h, *point.TotalCost, 0.25*float64(len(h.follow(costs.Filter, point.Link))), 0, query)
		}
		scores := get[analytics.Scores](h, "analytics/scores"+query)
		require.Len(h, scores.Scorers, 2)
		for _, scorer := range scores.Scorers {
			figures := append(each(scorer.Series, func(p analytics.ScorePoint) analytics.ScoreStats {
				return p.ScoreStats
			}),
				each(scorer.Groups, func(g analytics.ScoreGroup) analytics.ScoreStats { return g.ScoreStats })...)
			for _, figure := range append(figures, scorer.ScoreStats) {
				require.Len(h, h.follow(scores.Filter, figure.Link), int(figure.TraceCount), query)
			}
		}
	}
	for _, bucket := range get[analytics.Histogram](h, "histogram?"+strings.Replace(window, "&by=run", "", 1)).Buckets {
		require.Len(h, h.follow("environment=prod", bucket.Link), int(bucket.Count))
	}
}
