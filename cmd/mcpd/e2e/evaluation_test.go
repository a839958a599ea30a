//go:build unix

package e2e_test

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/query/comparison"
	"github.com/mcpd/mcpd/plugins/models/modeltest"
)

func TestTheEvaluationTutorialWorks(t *testing.T) {
	t.Parallel()
	coretest.Tool(t, "node")
	model := modeltest.Start(t, func(w http.ResponseWriter, call *modeltest.Call) {
		choice := "yes"
		if strings.Contains(call.User, "guarantee") {
			choice = "no"
		}
		modeltest.Chooses(choice, "It is what the answer says.")(w, call)
	})
	blocks, dir := codeBlocks(t, "docs/evaluating.md"), t.TempDir()
	config := writeFile(t, "config.json", strings.Replace(blocks[0].text, "http://localhost:11434/v1", model.URL, 1))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "agent.js"), []byte(blocks[1].text), 0o600))
	reader := newReader(t, dir, startDemo(t, "--config-file", config))
	for _, block := range blocks {
		if block.language == "console" {
			reader.follow(block.text)
		}
	}
	require.FileExists(t, filepath.Join(dir, "report.xml"))
}

// withCases starts a server whose dataset "d" has cases that each expect their own number.
func withCases(t *testing.T, count int) *mcpdtest.Server {
	table := "id,input,expected\n"
	for n := range count {
		table += fmt.Sprintf("c%d,$(touch hacked) #%[1]d,%[1]d\n", n)
	}
	server := mcpdtest.Start(t)
	server.Run("dataset", "import", "d", writeFile(t, "cases.csv", table)).Succeeded(t)
	return server
}

// evalArgs runs a shell script that has the case's number in $n.
func evalArgs(experiment, script string, flags ...string) []string {
	args := append([]string{"eval", "d", "--experiment", experiment, "--scorer", "exact_match"}, flags...)
	return append(args, "--", "sh", "-c", `read -r line; n=${line##*#}; n=${n%%\"*}; `+script)
}

func TestNoFailedCasePassesSilently(t *testing.T) {
	t.Parallel()
	server, reports := withCases(t, 10), t.TempDir()
	server.Run(evalArgs("main", `case $line in *expected*) exit 1;; esac; echo $n`, "--repeat", "2")...).Succeeded(t)

	const flaky = "case $n in 0) echo 'bad `news` @all' >&2; exit 3;; 1) sleep 600;; 2) yes;; 3|4|5) exit 1;; *) echo $n;; esac"
	junit, markdown := filepath.Join(reports, "junit.xml"), filepath.Join(reports, "report.md")
	result := server.Run(evalArgs("next", flaky, "--baseline", "main", "--timeout", "5s", "--json", "--junit", junit, "--markdown", markdown)...)
	require.Equal(t, 1, result.ExitCode, result.Stderr)
	var compared comparison.Comparison
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &compared))
	require.Equal(t, []int{20, 10, 10}, []int{compared.BaselineRuns, compared.CandidateRuns, compared.Pairs})
	require.Equal(t, []any{"failed", comparison.Worse}, []any{compared.Measures[1].Name, compared.Measures[1].Outcome})
	for i, want := range []string{"exit status 3: bad `news` @all", "it did not end within 5s", "it printed more than"} {
		require.Contains(t, compared.Cases[i].Candidate.Error, want)
	}

	var suite struct {
		Failures int `xml:"failures,attr"`
	}
	written, err := os.ReadFile(junit)
	require.NoError(t, err)
	require.NoError(t, xml.Unmarshal(written, &suite))
	require.Equal(t, 7, suite.Failures, "six cases and one measure")
	written, err = os.ReadFile(markdown)
	require.NoError(t, err)
	require.Contains(t, string(written), "`exit status 3: bad 'news' @all`")
	require.NoFileExists(t, "hacked")

	require.Zero(t, server.Run("compare", "experiment_id=main", "experiment_id=next", "--tolerance", "0.7").ExitCode)
	for want, args := range map[string][]string{
		`no experiment "mian"`:      evalArgs("a", "true", "--baseline", "mian"),
		"is finished":               evalArgs("main", "true"),
		"no loaded plugin":          evalArgs("a", "true", "--scorer", "exact"),
		"executable file not found": {"eval", "d", "--experiment", "a", "--", "no-such-program"},
		"has no dataset":            {"eval", "e", "--experiment", "a", "--", "true"},
		`no score from "exact"`:     {"compare", "experiment_id=main", "experiment_id=next", "--scorer", "exact"},
		"no run matches":            {"compare", "release=r41", "experiment_id=main"},
	} {
		refused := server.Run(args...)
		require.Equal(t, 2, refused.ExitCode, refused.Stderr)
		require.Contains(t, refused.Stderr, want)
	}
	require.Contains(t, server.Run(evalArgs("main", "exit 1", "--replace")...).Failed(t), "does not pass")
	require.Regexp(t, `main +d +10 runs +10 failed`, server.Run("experiments").Succeeded(t))
}

func TestAnInterruptedEvaluationLeavesNoChildAndResumes(t *testing.T) {
	t.Parallel()
	server, dir := withCases(t, 6), t.TempDir()
	script := fmt.Sprintf(`cd %s; echo $n >> ran; if [ $n = 3 ] && [ ! -e pid ]; then sleep 600 & echo $! > new; mv new pid; wait; fi; echo $n`, dir)
	cmd := mcpdtest.Command(t, evalArgs("main", script, "--endpoint", server.URL)...)
	require.NoError(t, cmd.Start())
	var pid []byte
	await(t, "all the others are recorded", func() bool {
		var list types.TraceList
		server.Get("/v1/api/traces?environment=evaluation", &list)
		pid, _ = os.ReadFile(filepath.Join(dir, "pid"))
		return len(list.Traces) == 5 && len(pid) > 0
	})
	require.NoError(t, cmd.Process.Signal(os.Interrupt))
	require.Error(t, cmd.Wait())
	require.Equal(t, 130, cmd.ProcessState.ExitCode())
	grandchild, err := strconv.Atoi(strings.TrimSpace(string(pid)))
	require.NoError(t, err)
	await(t, "the grandchild is gone", func() bool {
		state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", grandchild))
		return syscall.Kill(grandchild, 0) != nil || strings.Contains(string(state), ") Z")
	})

	require.Contains(t, server.Run(evalArgs("main", "true")...).Failed(t), "another dataset, program or repeat")
	require.Contains(t, server.Run(evalArgs("next", "true", "--baseline", "main")...).Failed(t), "did not finish")
	require.Regexp(t, `score:exact_match +6 +1.000`, server.Run(evalArgs("main", script)...).Succeeded(t))
	ran, err := os.ReadFile(filepath.Join(dir, "ran"))
	require.NoError(t, err)
	require.Len(t, strings.Fields(string(ran)), 7)
}

func TestAnInstrumentedProgramAddsItsSteps(t *testing.T) {
	t.Parallel()
	coretest.Tool(t, "curl")
	server := withCases(t, 1)
	server.Run(evalArgs("main", `IFS=-; set -- $TRACEPARENT; curl -so /dev/null "$OTEL_EXPORTER_OTLP_ENDPOINT/v1/traces" -d '{"resourceSpans":[{"scopeSpans":[{"spans":[
		{"traceId":"'$2'","parentSpanId":"'$3'","spanId":"00000000000000aa","name":"lookup","startTimeUnixNano":"1","endTimeUnixNano":"2"}]}]}]}'; echo $n`)...).Succeeded(t)
	var list types.TraceList
	server.Get("/v1/api/traces?experiment_id=main&environment=evaluation&meta.eval_case=c0", &list)
	require.Len(t, list.Traces, 1)
	require.Equal(t, 2, list.Traces[0].SpanCount)
}

func TestACaseIsRedactedAndGoesWithItsRunOrItsUser(t *testing.T) {
	t.Parallel()
	server := mcpdtest.Start(t)
	for n, user := range []string{"ana", "bo", "cy"} {
		succeed(t, server, http.MethodPost, "/v1/ingest", `{"spans":[{"trace_id":"`+runID(n+1)+`","span_id":"0000000000000001","name":"chat",
			"kind":"agent_run","status":"ok","start_time":"2027-01-01T00:00:00Z","input":"quince of `+user+`","correlation":{"user_id":"`+user+`"}}]}`)
	}
	succeed(t, server, http.MethodPost, "/v1/api/feedback", `{"trace_id":"`+runID(3)+`","kind":"correction","value":"pear"}`)
	require.Contains(t, server.Run("dataset", "add", "d", "quince").Succeeded(t), "3 added")
	require.Contains(t, server.Run("dataset", "add", "d").Succeeded(t), "0 added, 0 changed, 3 there already")
	server.Run("dataset", "import", "d", writeFile(t, "more.jsonl", `{"id":"own","input":{"to":"eve@example.org"}}`)).Succeeded(t)
	require.Contains(t, server.Run("eval", "d", "--experiment", "main", "--scorer", "exact_match", "--", "echo", "pear").Succeeded(t),
		"Cases that failed or went unscored: 3")

	require.Contains(t, server.Run("dataset", "add", "d", "quince").Succeeded(t), "0 added", "the runs of cases are no cases")
	status, _ := server.Send(http.MethodPost, "/v1/api/experiments/main/results", `{"results":[{"case_id":"own","case_version":"",
		"trace_id":"`+runID(3)+`","span_id":"0000000000000002","start_time":"2027-01-01T00:00:00Z","end_time":"2027-01-01T00:00:00Z"}]}`)
	require.Equal(t, http.StatusBadRequest, status, "a result cannot name a run that was no trial")

	succeed(t, server, http.MethodDelete, "/v1/api/subjects/ana", "")
	succeed(t, server, http.MethodDelete, "/v1/api/traces/"+runID(2), "")
	exported := server.Run("dataset", "export", "d").Succeeded(t)
	require.Equal(t, `{"id":"`+runID(3)+`","input":"quince of cy","expected":"pear","trace_id":"`+runID(3)+`"}`+"\n"+
		`{"id":"own","input":{"to":"[redacted email]"}}`+"\n", exported)
	var list types.TraceList
	server.Get("/v1/api/traces?q=quince", &list)
	require.Len(t, list.Traces, 2, "cy's run, and its case's")

	require.Contains(t, server.Run("dataset", "import", "d", writeFile(t, "again.jsonl", exported)).Succeeded(t), "2 there already")
	require.Contains(t, server.Run("dataset", "remove", "d").Succeeded(t), "Cases removed: 2")
	require.Contains(t, server.Run("dataset", "show", "d").Failed(t), "has no dataset")
}
