package sending

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/query/senders"
)

func (s server) scores() []core.Score {
	return apitest.As[struct{ Scores []core.Score }](s.Get("/v1/api/scores")).Scores
}

func TestEvaluationsBecomeScoresOnce(t *testing.T) {
	s := start(t)
	result := func(name string, value any) attrs {
		return attrs{"gen_ai.evaluation.name": name, "gen_ai.evaluation.score.value": value}
	}
	for range 2 {
		s.send(span{trace: 1, edit: withEvent("gen_ai.evaluation.result", result("fluency", 0.25)), attrs: attrs{
			"evaluations.0.evaluation.name": "grounded", "evaluations.0.evaluation.label": "PASS",
			"evaluations.1.evaluation.name": "tone", "evaluations.1.evaluation.label": "curt",
		}}, span{trace: 2, attrs: attrs{
			"openinference.span.kind": "EVALUATOR", "annotations.0.annotation.name": "later", "annotations.0.annotation.score": 4,
		}, edit: func(judge ptrace.Span) {
			link := judge.Links().AppendEmpty()
			link.SetTraceID(traceID(1))
			link.SetSpanID(spanID(1))
		}})
		s.export("/v1/logs", logsOf(event{trace: 1, span: 1, name: "gen_ai.evaluation.result", attrs: result("relevance", 0.5)}))
	}
	run, _ := s.run(1)
	require.Equal(t, map[string]float64{"fluency": 0.25, "grounded": 1, "later": 4, "relevance": 0.5}, run.ScoreSummary)
	require.Len(t, s.scores(), 4)
	require.Len(t, s.list("feedback_tag=tone:curt"), 1, "a label is given no number")
}

func TestLangfusesScoresAreTaken(t *testing.T) {
	s := start(t)
	s.send(span{trace: 1})
	target := fmt.Sprintf(`"traceId":"%s"`, traceID(1))
	reply := s.Post("/api/public/ingestion", `{"batch":[
		{"id":"a","type":"score-create","timestamp":"2026-09-03T08:00:00.000Z","body":{"id":"s",`+target+`,"name":"tone","value":0.5}},
		{"id":"b","type":"score-create","body":{"traceId":"mine","name":"tone","value":1}},
		{"id":"c","type":"trace-create","body":{}}]}`)
	require.Equal(t, http.StatusMultiStatus, reply.Status)
	require.Regexp(t, `"id":"b","status":400,"message":"traceId must.*"id":"c","status":400`, string(reply.Body))
	s.Post("/api/public/scores", `{`+target+`,"name":"solved","value":true,"dataType":"BOOLEAN"}`).OK()
	run, _ := s.run(1)
	require.Equal(t, map[string]float64{"tone": 0.5, "solved": 1}, run.ScoreSummary)
}

func TestAScoreWithOnlyASpanReachesItsRunWhicheverComesFirst(t *testing.T) {
	s := start(t)
	ctx, stop := context.WithCancel(t.Context())
	var placing sync.WaitGroup
	placing.Go(func() { s.Placer.Run(ctx) })
	defer placing.Wait()
	defer stop()

	s.send(span{trace: 1, id: 1})
	for _, id := range []uint64{1, 2} {
		s.Post("/v1/api/scores", fmt.Sprintf(`{"span_id":"%s","scorer_id":"tone","value":0.5}`, spanID(id))).OK()
		s.Post("/v1/api/feedback", fmt.Sprintf(`{"span_id":"%s","kind":"thumbs","value":false}`, spanID(id))).OK()
	}
	require.Len(t, s.list("has_score=tone&has_feedback=true"), 1)
	s.send(span{trace: 2, id: 2})
	require.Eventually(t, func() bool {
		return len(s.list("has_score=tone&has_feedback=true")) == 2 && len(s.scores()) == 2
	}, time.Minute, 20*time.Millisecond)
}

func TestASenderThatIsNotUnderstoodIsNamedUntilItsKeysAreMapped(t *testing.T) {
	odd := span{trace: 1, scope: "acme", name: "llm", attrs: attrs{"z.m": "test-model", "z.a": 1000, "z.b": 100, "z.q": "secretword", "z.k": "LLM"}}
	s := start(t)
	s.send(odd, span{trace: 2, scope: "fine", attrs: call("chat", 1, 1, attrs{"input.value": "hi"})},
		span{trace: 3, scope: "house", attrs: call("chat", 1, 1, attrs{"input.value": "hi", "gen_ai.request.model": "house-7"})})
	reply := s.Get("/v1/api/senders")
	require.NotContains(t, string(reply.Body), "secretword")
	report := apitest.As[senders.Report](reply)
	require.Len(t, report.Senders, 2)
	acme, house := report.Senders[0], report.Senders[1]
	require.Equal(t, []any{"acme", 1, 1, []string{"z.a", "z.b", "z.k", "z.m", "z.q"}},
		[]any{acme.Scope, acme.WithoutText, acme.WithoutCounts, acme.UnknownKeys})
	require.Equal(t, []string{"house-7"}, house.UnpricedModels)

	own := map[string]conventions.Target{}
	for key, field := range map[string]string{"z.m": "model", "z.a": "input_tokens", "z.b": "output_tokens", "z.q": "input", "z.k": "kind"} {
		var target conventions.Target
		require.NoError(t, target.UnmarshalText([]byte(field)))
		own[key] = target
	}
	s = startWith(t, apitest.Options{Configure: func(c *api.Config) { c.Keys = &conventions.Table{Own: own} }})
	s.send(odd)
	run, _ := s.run(1)
	requireBill(t, run, 1000, 100, 0.0045)
	s.finds("secretword", 1)
	require.Equal(t, senders.Report{Examined: 1, Senders: []senders.Sender{}}, apitest.As[senders.Report](s.Get("/v1/api/senders")))
}

func TestACallHasTextIfAnyOfItsSpansHas(t *testing.T) {
	said := attrs{"gen_ai.operation.name": "chat", "gen_ai.request.model": "test-model", "input.value": "hi"}
	silent := attrs{"gen_ai.operation.name": "chat", "gen_ai.request.model": "test-model"}
	counted := call("chat", 1000, 100)
	answer := attrs{"gen_ai.response.id": "chatcmpl-1"}
	for name, c := range map[string]struct {
		spans       []span
		withoutText int
	}{
		"inside":        {spans: []span{{id: 1, attrs: counted}, {id: 2, parent: 1, attrs: said}}},
		"around":        {spans: []span{{id: 1, attrs: said}, {id: 2, parent: 1, attrs: counted}}},
		"around two":    {spans: []span{{id: 1, attrs: said}, {id: 2, parent: 1, attrs: counted}, {id: 3, parent: 1, attrs: counted}}},
		"two levels up": {spans: []span{{id: 1, attrs: said}, {id: 2, parent: 1, attrs: silent}, {id: 3, parent: 2, attrs: counted}}},
		"in another branch": {spans: []span{
			{id: 1},
			{id: 2, parent: 1, attrs: call("chat", 1000, 100, answer)},
			{id: 3, parent: 1, attrs: call("chat", 0, 0, answer, said)},
		}},
		"only in another call": {
			spans: []span{{id: 1}, {id: 2, parent: 1, attrs: counted}, {id: 3, parent: 1, attrs: call("chat", 1, 1, said)}}, withoutText: 1,
		},
		"only in the agent": {
			spans: []span{{id: 1, attrs: call("invoke_agent", 1000, 100, attrs{"input.value": "hi"})}, {id: 2, parent: 1, attrs: counted}}, withoutText: 1,
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := start(t)
			for i := range c.spans {
				c.spans[i].trace = 1
			}
			s.send(c.spans...)
			report := apitest.As[senders.Report](s.Get("/v1/api/senders"))
			require.Positive(t, report.Examined)
			withoutText := 0
			for _, sender := range report.Senders {
				withoutText += sender.WithoutText
			}
			require.Equal(t, c.withoutText, withoutText)
		})
	}
}
