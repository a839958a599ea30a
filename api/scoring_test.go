package api_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/plugins"
)

func (s *pluginServer) score(body string) enrich.Outcome {
	s.t.Helper()
	return apitest.As[enrich.Outcome](s.Post("/v1/api/score", body))
}

func (s *pluginServer) storedScores() []core.Score {
	return apitest.As[struct{ Scores []core.Score }](s.Get("/v1/api/scores")).Scores
}

func TestScoringOnDemand(t *testing.T) {
	s := startWithPlugins(t, plugins.Config{}, apitest.Options{})
	s.answer(1, "default", "I cannot help with that.")
	s.answer(2, "default", "It is in Leeds. Use sk-proj-Abc123Def456Ghi789Jkl012Mno345Pqr678")
	s.answer(3, "other", "Elsewhere")
	require.Len(t, apitest.As[[]enrich.Scorer](s.Get("/v1/api/scorers")), 13)

	dry := s.score(`{"dry_run":true,"limit":1}`)
	require.Equal(t, []int{1, 0, 4}, []int{dry.TracesScored, dry.ScoresWritten, len(dry.Scores)})
	require.Equal(t, []string{"json_valid", "no_tool_loop"}, []string{dry.Skipped[0].ScorerID, dry.Skipped[1].ScorerID})
	require.Equal(t, "fail", s.score(`{"dry_run":true,"scorers":["json_valid"]}`).Scores[0].Label, "prose, once it is named")
	require.Empty(t, s.storedScores())
	require.Zero(t, s.score(`{"from":"-1h"}`).TracesScored)

	for range 2 {
		require.Equal(t, 8, s.score(``).ScoresWritten)
	}
	require.Len(t, s.storedScores(), 8, "the second time replaces the first")
	require.Equal(t, []int{1}, s.listed("has_score=not_a_refusal&score_below=1"))
	require.Equal(t, []int{2}, s.listed("has_score=no_leaked_secret&score_below=1"), "the key was redacted before it was scored")

	ids := `"trace_ids":["` + answeredRunID(2) + `","` + answeredRunID(2) + `","` + answeredRunID(3) + `"]`
	found := s.score(`{` + ids + `,"scorers":["contains","exact_match"],"config":{"needle":"leeds"},"source":"experiment"}`)
	require.Equal(t, []enrich.Skip{
		{ScorerID: "exact_match", TraceID: core.TraceID{15: 2}, Reason: "it needs config.expected"},
		{ScorerID: "*", TraceID: core.TraceID{15: 3}, Reason: "there is no such run in the project"},
	}, found.Skipped)
	require.Len(t, found.Scores, 1)
	got := found.Scores[0]
	require.Equal(t, []any{1.0, 0.0, 1.0, "pass", "1", core.ScoreSource("experiment")}, []any{got.Value, *got.Min, *got.Max, got.Label, got.ScorerVersion, got.Source})

	other := s.score(`{` + ids + `,"scorers":["contains"],"config":{"needle":"jane@example.com"}}`)
	require.Equal(t, `The answer does not include "[redacted email]".`, other.Scores[0].Reason)
	require.Len(t, s.storedScores(), 10, "another config is another question")
	require.Equal(t, 1, s.score(`{"project":"other"}`).TracesScored)
}

func TestScoringTakesEachRunsExpectedAnswerAndAnyFilter(t *testing.T) {
	s := startWithPlugins(t, plugins.Config{}, apitest.Options{})
	s.answer(1, "default", "Write to ana@example.com")
	s.answer(2, "default", `{"depot": "Leeds", "days": 2}`)
	s.answer(3, "default", "In York")
	one, two, three := answeredRunID(1), answeredRunID(2), answeredRunID(3)
	ids := fmt.Sprintf(`"trace_ids":[%q,%q,%q]`, one, two, three)
	outcome := s.score(fmt.Sprintf(`{%s,"scorers":["exact_match"],
		"expected":{%q:"write to ana@example.com",%q:{"days":2,"depot":"Leeds"},%q:"In Leeds"}}`, ids, one, two, three))
	require.Len(t, outcome.Scores, 3)
	require.Equal(t, []int{3}, s.listed("has_score=exact_match&score_below=1"))
	s.Post("/v1/api/score", fmt.Sprintf(`{"expected":{%q:"Yes"}}`, one)).BadParameter("expected")

	for _, body := range []string{`{"scorers":["answered"]}`, `{"scorers":["answered"],` + ids + `}`} {
		require.Equal(t, 1, apitest.As[enrich.Outcome](s.Post("/v1/api/score?q=york", body)).TracesScored)
	}
	require.Equal(t, []int{3}, s.listed("has_score=answered"))

	const backfill = "/v1/api/backfills/standard-scorers"
	job := apitest.As[enrich.Backfill](s.Post(backfill+"?has_score=exact_match&score_above=0", `{"scorers":["no_errors"]}`))
	require.EqualValues(t, 2, job.Total)
	s.until(func() bool { return apitest.As[enrich.Backfill](s.Get(backfill)).FinishedAt != 0 })
	require.Equal(t, []int{2, 1}, s.listed("has_score=no_errors"))
	s.Post(backfill+"?staus=ok", ``).BadParameter("staus")
}

func TestAWrongRequestForScoresNamesItsField(t *testing.T) {
	s := startWithPlugins(t, plugins.Config{}, apitest.Options{})
	for body, field := range map[string]string{
		`{"scorers":["replied"]}`: "scorers", `{"source":"guess"}`: "source", `{"from":"yesterday"}`: "from", `{"limit":-1}`: "limit",
		`{"config":[]}`: "config", `{"trace_ids":[""]}`: "trace_ids", `{"trace_ids":["abc"]}`: "trace_ids.0", `{"scorer":"answered"}`: "scorer",
		`{"trace_ids":[` + strings.Repeat(`"`+answeredRunID(1)+`",`, 500) + `"` + answeredRunID(2) + `"]}`: "trace_ids",
	} {
		s.Post("/v1/api/score", body).BadParameter(field)
	}
}

func TestScoringAndBackfillsStayWithinAKeysReach(t *testing.T) {
	s := startWithPlugins(t, plugins.Config{}, apitest.Options{Configure: func(c *api.Config) {
		c.Admit = func(r *http.Request, _ route.Scope) (route.Caller, error) {
			return route.Caller{Projects: strings.Split(r.Header.Get("Reach"), ",")}, nil
		}
	}})
	s.answer(1, "a", "Yes")
	s.answer(2, "b", "Yes")
	s.answer(3, "c", "Yes")
	s.Post("/v1/api/score", `{"project":"b","dry_run":true}`, "Reach", "a,b").OK()
	s.Post("/v1/api/score", `{"project":"c"}`, "Reach", "a,b").Refused(http.StatusForbidden, types.CodeForbidden)

	const path = "/v1/api/backfills/standard-scorers"
	s.Get(path, "Reach", "a,b").Refused(http.StatusNotFound, types.CodeNotFound)
	s.Post(path, `{"project":"c"}`, "Reach", "a,b").Refused(http.StatusForbidden, types.CodeForbidden)
	s.Post("/v1/api/backfills/standard-redaction", ``, "Reach", "a,b").BadParameter("plugin")
	job := apitest.As[enrich.Backfill](s.Post(path, ``, "Reach", "a,b"))
	require.Equal(t, []string{"a", "b"}, job.Projects)
	s.until(func() bool {
		job = apitest.As[enrich.Backfill](s.Get(path, "Reach", "a,b"))
		return job.FinishedAt != 0
	})
	require.EqualValues(t, 2, job.Done)
	s.Get(path, "Reach", "c").Refused(http.StatusNotFound, types.CodeNotFound)
	s.Do(http.MethodDelete, path, nil, "Reach", "c").Refused(http.StatusNotFound, types.CodeNotFound)
}

// documentLog notes the body of every document that is written.
type documentLog struct {
	core.Store
	mu     sync.Mutex
	bodies strings.Builder
}

func (l *documentLog) SwapDocuments(ctx context.Context, documents []core.Document) ([]int64, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, document := range documents {
		l.bodies.Write(document.Body)
	}
	return l.Store.SwapDocuments(ctx, documents)
}

func TestABackfillsFilterFindsItsRunsAndIsStoredRedacted(t *testing.T) {
	log := &documentLog{Store: apitest.NewStore(t)}
	s := startWithPlugins(t, plugins.Config{}, apitest.Options{Store: log})
	for n, user := range []string{"ana@example.org", "bo@example.org"} {
		s.Post("/v1/ingest", fmt.Sprintf(`{"spans":[{"trace_id":%q,"span_id":"0000000000000001","name":"chat",`+
			`"kind":"agent_run","start_time":"2027-01-01T00:00:00Z","end_time":"2027-01-01T00:00:01Z",`+
			`"status":"ok","output":"Yes","correlation":{"user_id":%q}}]}`, answeredRunID(byte(n+1)), user)).OK()
	}
	const path = "/v1/api/backfills/standard-scorers"
	s.Post(path+"?q=ana@example.org", ``).BadParameter("q")
	job := apitest.As[enrich.Backfill](s.Post(path+"?user_id=Ana@example.org&mentions=ana@example.org", ``))
	s.until(func() bool {
		job = apitest.As[enrich.Backfill](s.Get(path))
		return job.FinishedAt != 0
	})
	require.EqualValues(t, 1, job.Done)
	require.Equal(t, []int{1}, s.listed("has_score=no_errors"))

	log.mu.Lock()
	defer log.mu.Unlock()
	require.Contains(t, log.bodies.String(), "user_id=hmac")
	require.NotContains(t, log.bodies.String(), "example")
}
