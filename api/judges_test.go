package api_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/query/agreement"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/models"
	"github.com/mcpd/mcpd/plugins/models/modeltest"
)

func startWithJudge(t *testing.T, scorer string, options apitest.Options) *pluginServer {
	settings := map[string]jsontext.Value{"llm-judge": jsontext.Value(`{"scorers":[` + scorer + `]}`)}
	return startWithPlugins(t, plugins.Config{Settings: settings}, options)
}

// grant configures a stand-in model that lists a plugin.
func (s *pluginServer) grant(plugin string) *modeltest.Model {
	model := modeltest.Start(s.t, modeltest.Echoes)
	s.Plugins.Models().Configure(map[string]models.Settings{
		"judge": {URL: model.URL, Model: "gpt-5-mini", Plugins: []string{plugin}},
	})
	return model
}

func TestAJudgeWithoutAModelIsRefusedByName(t *testing.T) {
	s := startWithJudge(t, `{"id":"polite","question":"Is it polite?","filter":"project=default"}`, apitest.Options{})
	s.answer(1, "other", "Yes")
	s.answer(2, "default", "Yes")
	requests := map[string]string{
		"/v1/api/score":                     `{"scorers":["polite"]}`,
		"/v1/api/backfills/llm-judge":       `{"dry_run":true}`,
		"/v1/api/plugins/llm-judge/scoring": `{"text":"Yes"}`,
	}
	refused := func(published bool, cause string) {
		require.Equal(t, published, apitest.As[types.Capabilities](s.Get("/v1/api/capabilities")).ModelCalls)
		for path, body := range requests {
			problem := s.Post(path, body).Refused(http.StatusNotImplemented, types.CodeNotImplemented)
			require.Equal(t, []any{types.CapModelCalls, "llm-judge"}, []any{problem.Capability, problem.Plugin})
			require.Contains(t, problem.Message, cause)
		}
		require.NotEmpty(t, s.status("llm-judge").Model.Waiting)
		require.NotEmpty(t, s.score(`{"dry_run":true}`).Scores, "the other scorers still answer")
	}
	refused(false, "no model is configured")
	unlisted := s.grant("another")
	refused(true, "none lists it")
	require.Empty(t, unlisted.Calls())

	model := s.grant("llm-judge")
	s.until(func() bool { return len(s.listed("has_score=polite")) == 1 })
	require.Len(t, model.Calls(), 1, "the run that waited, and not the other project's")
	for path, body := range requests {
		s.Post(path, body).OK()
	}
}

func TestSpendingTakesTheWriteScopeAndAConfirmation(t *testing.T) {
	s := startWithJudge(t, `{"ready":"correctness"},{"ready":"relevance","on_demand":true}`,
		apitest.Options{Configure: func(c *api.Config) {
			c.Admit = func(r *http.Request, scope route.Scope) (route.Caller, error) {
				if scope == route.ScopeWrite && r.Header.Get("Only") == "read" {
					return route.Caller{}, route.Refusal(http.StatusForbidden, types.CodeForbidden, "it only reads")
				}
				return route.Caller{}, nil
			}
		}})
	model := s.grant("llm-judge")
	s.answer(1, "default", "In Leeds")
	s.Post("/v1/api/plugins/llm-judge/scoring", `{"text":"Yes"}`, "Only", "read").Refused(http.StatusForbidden, types.CodeForbidden)
	require.Contains(t, s.Post("/v1/api/backfills/llm-judge", ``).BadParameter("confirm"), "about 1 call to the model")
	require.Empty(t, model.Calls())

	outcome := s.score(fmt.Sprintf(`{"scorers":["correctness"],"trace_ids":[%q],"expected":{%[1]q:"Yes, ana@example.com"}}`,
		answeredRunID(1)))
	require.Equal(t, "yes", outcome.Scores[0].Label)
	require.Contains(t, model.Calls()[0].User, `"expected":"Yes, [redacted email]"`)

	model.Behave(modeltest.Fails(http.StatusTooManyRequests, "rate_limit_exceeded", "Retry-After", "3600"))
	s.Post("/v1/api/backfills/llm-judge", `{"confirm":true}`).OK()
	s.until(func() bool { return s.status("llm-judge").Model.Waiting != "" })
	require.EqualValues(t, 1, s.status("llm-judge").Backlog.InBackfill)
	require.True(t, apitest.As[enrich.Backfill](s.Do(http.MethodDelete, "/v1/api/backfills/llm-judge", nil)).Stopped)
}

func TestAgreementComparesAScorerWithWhatPeopleSaid(t *testing.T) {
	s := startWithPlugins(t, plugins.Config{}, apitest.Options{})
	score := func(n byte, scorer, rest string) {
		s.Post("/v1/api/scores", fmt.Sprintf(`{"trace_id":%q,"scorer_id":%q,%s}`, answeredRunID(n), scorer, rest)).OK()
	}
	thumb := func(n byte, author string, up bool) {
		s.Post("/v1/api/feedback", fmt.Sprintf(`{"trace_id":%q,"kind":"thumbs","author_id":%q,"value":%t}`,
			answeredRunID(n), author, up)).OK()
	}
	for n, value := range []int{1, 1, 0, 1, 0, 1, 1} {
		s.answer(byte(n+1), "default", fmt.Sprint("answer", n+1))
		score(byte(n+1), "tone", fmt.Sprintf(`"value":%d,"source":"offline","reason":"Because."`, value))
	}
	thumb(1, "ana", true)
	thumb(2, "ana", false)
	thumb(2, "ana", true) // her latest counts
	thumb(3, "ana", false)
	thumb(4, "ana", true)
	score(4, "quality", `"value":2,"min":1,"max":5,"source":"manual"`) // a score counts before a thumb
	score(5, "quality", `"value":0,"source":"manual"`)
	score(5, "tone", `"value":1,"source":"manual"`) // and one under the scorer's id before others
	thumb(6, "ana", true)
	thumb(6, "bo", false)

	got := apitest.As[agreement.Agreement](s.Get("/v1/api/scorers/tone/agreement"))
	require.Equal(t, []int{5, 2, 1, 1, 1, 1},
		[]int{got.Compared, got.BothGood, got.BothBad, got.TooLenient, got.TooStrict, got.PeopleDiffer})
	require.InDelta(t, 0.6, *got.Rate, 1e-9)
	require.InDelta(t, (0.6-0.52)/(1-0.52), *got.Kappa, 1e-9)
	strict, lenient := got.Disagreements[0], got.Disagreements[1]
	require.Equal(t, []any{answeredRunID(5), true, "tone"}, []any{strict.TraceID.String(), strict.PeopleGood, strict.Basis})
	require.Equal(t, []any{answeredRunID(4), "quality", "Because."}, []any{lenient.TraceID.String(), lenient.Basis, lenient.Reason})

	one := apitest.As[agreement.Agreement](s.Get("/v1/api/scorers/tone/agreement?q=answer1"))
	require.Equal(t, 1, one.Compared)
	require.Nil(t, one.Kappa)
	require.Nil(t, apitest.As[agreement.Agreement](s.Get("/v1/api/scorers/answered/agreement")).Rate)
	s.Get("/v1/api/scorers/ton/agreement").Refused(http.StatusNotFound, types.CodeNotFound)
}
