package conformance

import (
	"net/http"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
)

func spanNumbers(spans []core.Span) []int {
	return each(spans, func(span core.Span) int { return stepNumber(span.SpanID) })
}

var openClaims = []claim{
	{"a list row holds nothing that was said", func(h *harness) {
		h.write(run(1, told("sesame"), says("sesame"), func(s *core.Span) {
			s.Attributes, s.Error = core.SentPayload(`{"a":"sesame"}`), &core.SpanError{Message: "sesame"}
		}))
		h.finds("sesame", 1)
		require.NotContains(h, string(h.get("traces?q=sesame").Body), "sesame")
	}},
	{"preview adds the start of the question and of the answer", func(h *harness) {
		h.write(run(1, told(`[{"role":"user","content":"Where is\nit?"}]`), says(strings.Repeat("é", 500))))
		row := get[types.TraceList](h, "traces?preview=true").Traces[0]
		require.Equal(h, "Where is it?", row.InputPreview)
		require.Equal(h, strings.Repeat("é", 120)+"…", row.OutputPreview)
	}},
	{"a run's steps come in waterfall order, however they arrived", func(h *harness) {
		h.write(step(1, 2, 7, during(0, 1)), step(1, 4, 9, during(5.0002, 6)))
		h.write(step(1, 8, 9, during(5, 6)), step(1, 6, 9, during(5, 6)), step(1, 7, 9, during(0, 2)))
		h.write(step(1, 9, 0, during(0, 9)))
		require.Equal(h, []int{9, 7, 2, 6, 8, 4}, spanNumbers(get[types.TraceDetail](h, runPath(1)).Spans))
	}},
	{"steps go by start and id, and only a parent at the same instant changes that", func(h *harness) {
		together := during(1, 2)
		h.write(step(1, 1, 0, together), step(1, 2, 1, together), step(1, 3, 2, together), step(1, 4, 1, together),
			step(1, 5, 4, during(0, 1)))
		require.Equal(h, []int{5, 1, 2, 3, 4}, spanNumbers(get[types.TraceDetail](h, runPath(1)).Spans))
		h.write(step(2, 1, 3, together), step(2, 2, 5, together), step(2, 3, 5, together), step(2, 4, 2, together),
			step(2, 5, 0, together))
		require.Equal(h, []int{5, 2, 4, 3, 1}, spanNumbers(get[types.TraceDetail](h, runPath(2)).Spans))
	}},
	{"steps that are each other's parents still open", func(h *harness) {
		h.write(step(1, 1, 2, during(0, 1)), step(1, 2, 1, during(0, 1)))
		require.Equal(h, []int{1, 2}, spanNumbers(get[types.TraceDetail](h, runPath(1)).Spans))
	}},
	{"a payload comes back as it was sent", func(h *harness) {
		const sent = `{"z":18446744073709551617,"a":[1.10,"<b>\u0000é"],"messages":[{"role":"user","content":"long enough to be a part"}]}`
		h.write(run(1, told(sent), says("{\"score\": NaN, \xff")))
		body := string(h.get(runPath(1)).OK().Body)
		require.Contains(h, body, `"input":`+sent+`,"output":"{\"score\": NaN, `+"\uFFFD\"")
	}},
	{"include adds logs, scores and feedback, oldest first", func(h *harness) {
		h.write(run(1), logLine("late", 1, 9, "info", "b"), logLine("early", 1, 2, "info", "a"), logLine("other", 2, 2, "info", "c"), score("s", 1, "tone", 1))
		all := get[types.TraceDetail](h, runPath(1)+"?include=logs,scores,feedback")
		require.Equal(h, []string{"early", "late"}, each(all.Logs, func(log core.LogRecord) string { return log.LogID }))
		require.Len(h, all.Scores, 1)
		require.Equal(h, []core.Feedback{}, all.Feedback)
		require.NotContains(h, get[map[string]any](h, runPath(1)+"?include=scores"), "logs")
		require.Contains(h, get[types.TraceDetail](h, runPath(1)+"?include=logs,metrics").Warnings[0], "/v1/api/metrics")
	}},
	{"an outline has every step and no payload, and one step opens alone as messages", func(h *harness) {
		h.write(run(1), step(1, 2, 1, calls("m", 1, 1), told(`{"messages":[{"role":"user","content":"sesame?"}]}`), says("Open.")))
		require.Equal(h, []int{1, 2}, spanNumbers(get[types.TraceDetail](h, runPath(1)+"/outline").Spans))
		require.NotContains(h, string(h.get(runPath(1)+"/outline").Body), "sesame")
		view := get[types.SpanDetail](h, runPath(1)+"/spans/"+stepID(2).String()).Conversation
		require.Equal(h, conversation.User, view.Input.Messages[0].Role)
		require.Equal(h, "sesame?", view.Input.Messages[0].Text())
		require.Equal(h, "Open.", view.Output.Messages[0].Text())
	}},
	{"a run or step that is not there is a 404", func(h *harness) {
		h.write(run(1), run(2))
		for _, target := range []string{runPath(9), runPath(9) + "/outline", runPath(1) + "/spans/" + stepID(2).String()} {
			h.get(target).Refused(http.StatusNotFound, types.CodeNotFound)
		}
	}},
}

var attachedClaims = []claim{
	{"logs are found by words, level, run and time", func(h *harness) {
		withFields := logLine("c", 2, 3, "error", "gave up")
		withFields.Fields, withFields.SpanID = core.SentPayload(`{"carrier":"Parcelforce"}`), stepID(2)
		h.write(logLine("a", 1, 1, "debug", "calling Parcelforce"), logLine("b", 0, 2, "warn", "slow"), withFields)
		for query, want := range map[string][]string{
			"": {"c", "b", "a"}, "order=asc&limit=2": {"a", "b"}, "q=parcelforce": {"c", "a"}, "q=gave parcelforce": {"c"}, "q=carrier": nil,
			"level=WARN": {"c", "b"}, "trace_id=" + runID(1).String(): {"a"}, "span_id=" + stepID(2).String(): {"c"}, "to=" + at(2).String(): {"a"},
			"cursor=" + get[types.LogList](h, "logs?limit=2").Page.NextCursor: {"a"},
		} {
			require.Equal(h, want, logIDs(get[types.LogList](h, "logs?"+query).Logs), query)
		}
	}},
	{"scores come newest first, by scorer, source, run, experiment and value", func(h *harness) {
		tried := score("c", 3, "truth", 0.9)
		tried.Source, tried.Correlation.ExperimentID = "experiment", "exp-1"
		h.write(score("a", 1, "tone", 0.2), score("b", 2, "tone", 0.5), tried)
		for query, want := range map[string][]string{
			"": {"c", "b", "a"}, "scorer_id=tone": {"b", "a"}, "source=experiment": {"c"}, "experiment_id=exp-1": {"c"},
			"trace_id=" + runID(2).String(): {"b"}, "min_value=0.5&max_value=0.9": {"c", "b"}, "from=" + at(3).String(): {"c"},
			"cursor=" + get[types.ScoreList](h, "scores?limit=1").Page.NextCursor: {"b", "a"},
		} {
			require.Equal(h, want, each(get[types.ScoreList](h, "scores?"+query).Scores, func(s core.Score) string { return s.ScoreID }), query)
		}
	}},
	{"a posted score or feedback is filled in, redacted and counted in its run's row", func(h *harness) {
		h.write(run(1))
		about := `{"trace_id":"` + runID(1).String() + `",`
		posted := apitest.As[core.Score](h.server.Post("/v1/api/scores", about+`"scorer_id":"tone","value":0.25,"reason":"rude to ana@example.org"}`))
		require.NotEmpty(h, posted.ScoreID)
		require.NotContains(h, posted.Reason, "ana@")
		require.Equal(h, []core.Score{posted}, get[types.ScoreList](h, "scores").Scores)
		left := apitest.As[core.Feedback](h.server.Post("/v1/api/feedback", about+`"kind":"thumbs","value":"down","author_id":"ana@example.org"}`))
		require.NotContains(h, left.AuthorID, "ana@")
		require.Equal(h, []core.Feedback{left}, get[types.FeedbackList](h, "feedback").Feedback)
		row := get[types.TraceDetail](h, runPath(1)).Trace
		require.Equal(h, map[string]float64{"tone": 0.25}, row.ScoreSummary)
		require.Equal(h, map[string]int{"thumbs": 1}, row.FeedbackSummary)

		h.server.Post("/v1/api/scores", about+`"scorer_id":"tone","value":2}`).BadParameter("value")
		h.server.Post("/v1/api/scores", about+`"scorer_id":" ","value":1}`).BadParameter("scorer_id")
		h.server.Post("/v1/api/scores?project=a", about+`"scorer_id":"tone","value":1,"correlation":{"project":"b"}}`).BadParameter("project")
		h.server.Post("/v1/api/feedback", `{"kind":"thumbs","value":"up"}`).Refused(http.StatusBadRequest, types.CodeBadRequest)
	}},
	{"feedback is listed for a run or for the whole project", func(h *harness) {
		review := thumbs("c", 2, 3)
		review.Kind, review.AuthorKind = "comment", "reviewer"
		h.write(run(1), run(3), thumbs("a", 1, 1), thumbs("b", 1, 2), review)
		for query, want := range map[string][]string{
			"": {"c", "b", "a"}, "trace_id=" + runID(1).String(): {"a", "b"}, "trace_id=" + runID(2).String(): {"c"},
			"trace_id=" + runID(3).String(): nil, "kind=thumbs": {"b", "a"}, "author_kind=reviewer": {"c"},
		} {
			list := get[types.FeedbackList](h, "feedback?"+query)
			require.Equal(h, want, each(list.Feedback, func(f core.Feedback) string { return f.FeedbackID }), query)
			require.Equal(h, len(want), *list.Page.Total)
		}
		require.Nil(h, get[types.FeedbackList](h, "feedback?limit=1").Page.Total)
		h.get("feedback?trace_id="+runID(9).String()).Refused(http.StatusNotFound, types.CodeNotFound)
	}},
}
