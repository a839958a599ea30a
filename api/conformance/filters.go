package conformance

import (
	"net/http"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

var filterClaims = []claim{
	{"name, environment and every correlation field are equality tests", func(h *harness) {
		var c core.Correlation
		for i, field := range c.Fields() {
			*field = "Some " + core.CorrelationKeys[i]
		}
		h.write(run(1, named("Support agent"), within(c)), run(2))
		for _, key := range core.CorrelationKeys {
			h.lists(key+"=Some "+key, 1)
			h.lists(key + "=Some")
			h.lists(key + "=some " + key)
		}
		h.lists("name=Support agent", 1)
		h.lists("name=Support")
		h.finds("support", 1)
	}},
	{"status is the run's and kind the root's, in any letter case", func(h *harness) {
		h.write(run(1, kind(core.KindAgentRun)), step(1, 3, 1, failed, kind(core.KindToolCall)), run(2))
		h.lists("status=ERROR", 1)
		h.lists("status=ok", 2)
		h.lists("kind=Agent_Run", 1)
		h.lists("kind=tool_call")
		h.lists("kind=agent_run&status=ok")
	}},
	{"a run must carry all the tags", func(h *harness) {
		h.write(run(1, tagged("vip")), step(1, 5, 1, tagged("beta")), run(2, tagged("vip", "a,b")))
		h.lists("tags=vip", 2, 1)
		h.lists("tags= vip,,beta", 1)
		h.lists("tag=a,b", 2)
	}},
	{"a name that was shortened is found as it was sent and as it is shown", func(h *harness) {
		long := strings.Repeat("x", limits.NameBytes+1)
		h.write(run(1, named(long), tagged(long)), run(2))
		shown := get[types.TraceDetail](h, runPath(1)).Trace.Name
		for _, query := range []string{"name=" + long, "tag=" + long, "tags=" + long, "name=" + shown} {
			h.lists(query, 1)
		}
	}},
	{"a user is asked for by the plain id, even when a pseudonym was stored", func(h *harness) {
		h.write(run(1, within(core.Correlation{UserID: "ana@example.org"})), run(2))
		h.lists("user_id=ana@example.org", 1)
		stored := get[types.TraceDetail](h, runPath(1)).Trace.Correlation.UserID
		require.NotContains(h, stored, "example")
		h.lists("user_id="+stored, 1)
	}},
	{"bounds are inclusive, and a row without the value is within none", func(h *harness) {
		h.write(run(1, during(0, 2), calls("m", 60, 40), costs(0.5)), run(2, during(1, 2), costs(0.1)), run(3, running))
		for _, query := range []string{"min_duration_ms=2000", "min_cost=0.5", "min_tokens=100"} {
			h.lists(query, 1)
		}
		for _, query := range []string{"max_duration_ms=1000", "max_cost=0.1"} {
			h.lists(query, 2)
		}
		for _, query := range []string{
			"min_duration_ms=0", "min_cost=0", "max_cost=9",
			"max_duration_ms=99999999999999999999",
		} {
			h.lists(query, 2, 1)
		}
		h.lists("min_duration_ms=9999999999999999")
	}},
	{"from is inclusive, to is exclusive, and both test the run's start", func(h *harness) {
		h.write(run(1, during(0, 100)), run(2, during(10, 11)), run(3, during(20, 21)))
		h.lists("from="+at(10).String(), 3, 2)
		h.lists("from="+at(10).String()+"&to="+at(20).String(), 2)
		h.lists("to=" + at(0).String())
		h.lists("to=1970-01-01T00:00:00Z")
		h.lists("from=0001-01-01T00:00:00Z&to=9999-12-31T23:59:59Z", 3, 2, 1)
		inParis := at(10).Go().In(time.FixedZone("", 2*3600)).Format(time.RFC3339)
		h.lists("from="+inParis, 3, 2) // its + arrives as a space
	}},
	{"a time may be so many seconds, minutes, hours or days ago", func(h *harness) {
		ago := func(d time.Duration) change {
			return func(s *core.Span) { s.StartTime, s.EndTime = core.Now().Add(-d), core.Now() }
		}
		h.write(run(1, ago(time.Minute)), run(2, ago(30*time.Minute)), run(3, ago(72*time.Hour)),
			run(4, ago(240*time.Hour)))
		h.lists("from=-900s", 1)
		h.lists("from=-15m", 1)
		h.lists("from=-1h", 1, 2)
		h.lists("from=-7d&to=-1h", 3)
		h.lists("from=-36500d&to=-0s", 1, 2, 3, 4)
	}},
	{"has_score with score_below finds the bad answers", func(h *harness) {
		h.write(run(1), run(2), run(3), run(4), thumbs("f", 4, 0),
			score("a", 1, "answer_relevance", 0.2), score("b", 2, "answer_relevance", 0.5), score("c", 3, "tone", 0.1))
		h.lists("has_score=answer_relevance&score_below=0.5", 1)
		h.lists("has_score=answer_relevance&score_above=0.2", 2)
		h.lists("has_score=answer_relevance", 2, 1)
		h.lists("has_feedback=true", 4)
		h.lists("has_feedback=FALSE", 3, 2, 1)
	}},
	{"score_below alone filters nothing, and says so", func(h *harness) {
		h.write(run(1), run(2), score("a", 1, "tone", 0.9))
		h.lists("score_below=0.5", 2, 1)
		require.Contains(h, get[types.TraceList](h, "traces?score_below=0.5").Warnings[0], "has_score")
		require.NotContains(h, string(h.get("traces").Body), "warnings")
	}},
	{"projects are apart, and an unknown one is empty", func(h *harness) {
		other := h.project + "-other"
		h.write(run(1), run(2, within(core.Correlation{Project: other})))
		h.lists("", 1)
		h.lists("project="+other, 2)
		h.lists("project=nobody")
		require.Equal(h, []int{2},
			runNumbers(apitest.As[types.TraceList](h.server.Get("/v1/api/traces", types.ProjectHeader, other)).Traces))
		h.get(runPath(2)).Refused(http.StatusNotFound, types.CodeNotFound)
		require.Subset(h, get[[]string](h, "projects?project=nobody"), []string{h.project, other})
	}},
}

var refusalClaims = []claim{
	{"every route refuses an unknown parameter by name, even an empty one", func(h *harness) {
		fill := strings.NewReplacer("{trace_id}", runID(1).String(), "{span_id}", stepID(1).String())
		for _, declared := range h.server.Routes() {
			if declared.Method == http.MethodGet && declared.Scope == route.ScopeRead &&
				declared.Needs != types.CapScoring {
				h.server.Get(fill.Replace(declared.Path) + "?zebra=1&aardvark=").BadParameter("aardvark")
			}
		}
	}},
	{"a typing mistake is offered the nearest name", func(h *harness) {
		require.Contains(h, h.get("traces?statuss=error").BadParameter("statuss"), `Did you mean "status"?`)
		require.Contains(h, h.get("traces?sessionId=1").BadParameter("sessionId"), `Did you mean "session_id"?`)
		require.Contains(h, h.get("traces?status=eror").BadParameter("status"), `Did you mean "error"?`)
		require.NotContains(h, h.get("traces?colour=red").BadParameter("colour"), "Did you mean")
	}},
	{"a bad value is refused by name on every list", func(h *harness) {
		for _, list := range []string{
			"traces", "spans", "logs", "scores", "feedback", "histogram", "analytics/summary",
			"analytics/cost", "export",
		} {
			require.Equal(h, `"yesterday" is not an RFC 3339 timestamp or a relative duration like -1h`,
				h.get(list+"?from=yesterday").BadParameter("from"))
			h.get(list + "?from=-1h&to=-2h").BadParameter("to")
		}
		for _, target := range []string{
			"traces?order=sideways", "traces?sort=name", "traces?limit=-1", "traces?limit=1.5", "traces?kind=llm", "traces?to=-1w",
			"traces?to=1h", "traces?to=-36501d", "traces?min_cost=NaN", "traces?min_duration_ms=-1", "traces?score_below=half",
			"traces?has_feedback=maybe", "traces?include=spans", "traces?q=100%", "spans?trace_id=abc", "logs?level=loud",
			"logs?span_id=0000000000000000", "scores?source=guess", "feedback?kind=shrug", "deltas?wait=2h", "deltas?since=now",
			"analytics/cost?group_by=colour", "analytics/summary?bucket=0s", "export?format=xml",
		} {
			field, _, _ := strings.Cut(target[strings.IndexByte(target, '?')+1:], "=")
			h.get(target).BadParameter(field)
		}
		h.get("traces/nonsense").BadParameter("trace_id")
	}},
	{"a parameter may be repeated only with the same value", func(h *harness) {
		h.get("traces?status=ok&status=error").BadParameter("status")
		require.Contains(h, h.get("traces?tags=a&tags=b").BadParameter("tags"), "commas")
		h.lists("status=ok&status=OK&status=")
	}},
	{"the score list refuses order, and says why", func(h *harness) {
		require.Contains(h, h.get("scores?order=asc").BadParameter("order"), "newest first")
	}},
	{"capabilities describe the backend, and a 501 names a word that is false there", func(h *harness) {
		published := get[map[string]any](h, "capabilities")
		traits := h.place.store.Traits()
		require.Subset(h, published, map[string]any{
			"backend": traits.Backend, "immediate_deletes": traits.ImmediateDeletes, "text_search": "words",
			"unicode_case_folding": true, "discovery": true, "delta_polling": true,
		})
		for _, target := range []string{"traces?facet.topic=billing", "discovery?facet=facet.topic"} {
			problem := h.get(target).Refused(http.StatusNotImplemented, types.CodeNotImplemented)
			require.Equal(h, false, published[string(problem.Capability)], target)
			require.Contains(h, problem.Message, traits.Backend)
			require.Contains(h, problem.Message, "GET /v1/api/capabilities")
		}
	}},
}
