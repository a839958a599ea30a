package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/store/postgres/pgtest"
	"github.com/mcpd/mcpd/plugins/models/modeltest"
)

const judgeKey = "opensesame-for-the-judge"

// judging is a config file that grants llm-judge a stand-in model.
type judging struct {
	testing.TB
	model *modeltest.Model
	path  string
}

func newJudging(t testing.TB, behave modeltest.Behaviour) *judging {
	coretest.AvoidMidnight()
	t.Setenv("JUDGE_KEY", judgeKey)
	return &judging{TB: t, model: modeltest.Start(t, behave), path: filepath.Join(t.TempDir(), "config.json")}
}

// configure takes more members for the model, and for the scorer "polite".
func (j *judging) configure(model, scorer string) {
	text := fmt.Sprintf(`{"models":{"judge":{"url":%q,"model":"gpt-5-mini","api_key_env":"JUDGE_KEY","plugins":["llm-judge"]%s}},
		"plugins":{"llm-judge":{"scorers":[{"id":"polite","question":"Is it polite?"%s}]}}}`, j.model.URL, model, scorer)
	require.NoError(j, os.WriteFile(j.path, []byte(text), 0o600))
}

func (j *judging) until(what string, condition func() bool) {
	j.Helper()
	require.Eventually(j, condition, mcpdtest.Patience, 20*time.Millisecond, what)
}

// sendAnswers stores runs with the numbers from first on.
func sendAnswers(t testing.TB, server *mcpdtest.Server, first int, answers ...string) {
	var spans []string
	now := core.Now().String()
	for i, answer := range answers {
		spans = append(spans, fmt.Sprintf(`{"trace_id":"%032x","span_id":"00000000000000a1","name":"chat","kind":"agent_run","status":"ok",
			"start_time":%q,"end_time":%[2]q,"output":%q}`, first+i, now, answer))
	}
	status, reply := server.Send(http.MethodPost, "/v1/ingest", `{"spans":[`+strings.Join(spans, ",")+`]}`)
	require.Equal(t, http.StatusOK, status, reply)
}

func countScores(server *mcpdtest.Server) int {
	var list struct{ Scores []core.Score }
	server.Get("/v1/api/scores?limit=500", &list)
	return len(list.Scores)
}

func judgeStatus(server *mcpdtest.Server) (status types.PluginStatus, configProblem string) {
	var list types.PluginList
	server.Get("/v1/api/plugins", &list)
	for _, p := range list.Plugins {
		if p.Name == "llm-judge" {
			status = p
		}
	}
	return status, list.ConfigProblem
}

func TestAKillInMidCallLosesNoRunAndRepeatsOnlyThatCall(t *testing.T) {
	j := newJudging(t, func(w http.ResponseWriter, call *modeltest.Call) {
		if strings.Contains(call.User, "slowly") {
			modeltest.Hangs(w, call)
		} else {
			modeltest.Chooses("yes", call.Header.Get("Authorization"))(w, call)
		}
	})
	j.configure("", "")
	server := mcpdtest.Start(t, "--config-file", j.path, "--log", "trace")
	sendAnswers(t, server, 1, "Yes, slowly")
	sendAnswers(t, server, 2, "Yes, two", "Yes, three")
	j.until("two are judged while one hangs", func() bool { return countScores(server) == 2 && len(j.model.Calls()) == 3 })
	_, scores := server.Send(http.MethodGet, "/v1/api/scores", "")
	server.Kill()

	j.model.Behave(modeltest.Echoes)
	again := server.Again()
	j.until("the third is judged", func() bool { return countScores(again) == 3 })
	require.Len(t, j.model.Calls(), 4)
	status, _ := judgeStatus(again)
	require.EqualValues(t, 4, status.Model.Today.Calls, "the call that was cut stays charged")

	listed := again.Run("plugin", "list").Succeeded(t)
	require.Contains(t, listed, "Today: 4 calls, 300 tokens in, 30 out, $0.00")
	_, plugins := again.Send(http.MethodGet, "/v1/api/plugins", "")
	shown := server.Output() + again.Output() + scores + plugins + mcpdtest.Run(t, "config", "--config-file", j.path).Succeeded(t)
	require.NotContains(t, shown, judgeKey)
	require.NotContains(t, shown, j.model.URL)
}

func TestTwoServersOnOnePostgresKeepToOneBudget(t *testing.T) {
	const budget, runs = 12, 20
	j := newJudging(t, modeltest.Echoes)
	j.configure(fmt.Sprintf(`,"calls_per_day":%d`, budget), `,"on_demand":true`)
	args := []string{"--postgres-url", pgtest.Any(t).NewDatabase(t), "--config-file", j.path}
	servers := []*mcpdtest.Server{mcpdtest.Start(t, args...), mcpdtest.Start(t, args...)}
	sendAnswers(t, servers[0], 1, slices.Repeat([]string{"Yes"}, runs)...)

	var scoring sync.WaitGroup
	for n := range runs {
		scoring.Go(func() {
			servers[n%2].Send(http.MethodPost, "/v1/api/score", fmt.Sprintf(`{"scorers":["polite"],"trace_ids":["%032x"]}`, n+1))
		})
	}
	scoring.Wait()
	require.Len(t, j.model.Calls(), budget)
	for _, server := range servers {
		require.Equal(t, budget, countScores(server))
		status, _ := judgeStatus(server)
		require.EqualValues(t, budget, status.Model.Today.Calls)
		require.Contains(t, status.Model.Waiting, "is spent")
	}
}

func TestSettingsChangeWithoutARestartAndABackfillAsksFirst(t *testing.T) {
	j := newJudging(t, modeltest.Echoes)
	require.NoError(t, os.WriteFile(j.path, []byte("{}"), 0o600))
	server := mcpdtest.Start(t, "--config-file", j.path)
	sendAnswers(t, server, 1, "Yes", "No", "Yes")

	j.configure("", `,"on_demand":true`)
	serving, problem := judgeStatus(server)
	require.Empty(t, problem)
	for wrong, cause := range map[[2]string]string{
		{`,"calls_per_day":0`, `,"chioces":{}`}:           `unknown field "chioces"`,
		{`,"calls_per_day":0`, `,"filter":"staus=error"`}: "staus",
		{`,"calls_per_day":"0"`, ""}:                      "models.judge.calls_per_day must be a number",
		{`,"calls_per_day":0,`, ""}:                       "this is not JSON",
	} {
		j.configure(wrong[0], wrong[1])
		status, problem := judgeStatus(server)
		require.Contains(t, problem, cause)
		require.Equal(t, serving.Model, status.Model, "nothing of a wrong file is in force")
	}

	require.Contains(t, server.Run("plugin", "backfill", "llm-judge").Failed(t), "nothing was started")
	require.Regexp(t, `covers 2 runs, and makes about 2 calls to the model, for about \$0\.00\d+ and at most \$0\.01`,
		server.Run("plugin", "backfill", "llm-judge", "yes", "--dry-run").Succeeded(t))
	require.Empty(t, j.model.Calls())
	require.Contains(t, server.Run("plugin", "backfill", "llm-judge", "--yes").Succeeded(t), "Applied llm-judge to 3 runs")
	require.Len(t, j.model.Calls(), 3)

	require.NoError(t, os.WriteFile(j.path, []byte(`{"max_batch_signals":5}`), 0o600))
	status, problem := judgeStatus(server)
	require.Empty(t, status.Name)
	require.Contains(t, problem, "at the next start")
}
