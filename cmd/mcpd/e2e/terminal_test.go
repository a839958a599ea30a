package e2e_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/coretest"
)

const (
	complaintRun  = "000000000000000000000000000000aa"
	complaintStep = "00000000000000b2"
	// controls would retitle a terminal, clear it, and turn a line around.
	controls = `\u001b]0;title\u0007\u009b2J\u202e\r`
)

func stepJSON(trace, id, parent, fields string) string {
	return fmt.Sprintf(`{"trace_id":%q,"span_id":%q,"parent_span_id":%q,%s}`, trace, id, parent, fields)
}

func sendSteps(t *testing.T, server *mcpdtest.Server, steps ...string) {
	status, reply := server.Send(http.MethodPost, "/v1/ingest", `{"spans":[`+strings.Join(steps, ",")+`]}`)
	require.Equal(t, http.StatusOK, status, reply)
	require.NotContains(t, reply, "errors")
}

func routineRun(n int, name string) string {
	return stepJSON(fmt.Sprintf("%032x", 0x1000+n), "0000000000000001", "", `"name":"`+name+`","kind":"agent_run","status":"ok",
		"start_time":"2026-09-02T08:00:00Z","end_time":"2026-09-02T08:00:01Z","input":"a routine question"`)
}

// serveComplaint starts a server with one run to find, among 250 others.
func serveComplaint(t *testing.T) *mcpdtest.Server {
	t.Setenv("TZ", "UTC")
	server := mcpdtest.Start(t, "--disable-plugin", "standard-scorers")
	steps := []string{
		stepJSON(complaintRun, "00000000000000b1", "", `"name":"support","kind":"agent_run","status":"ok","tags":["vip","eu","a;b"],
			"start_time":"2026-09-03T08:00:00Z","end_time":"2026-09-03T08:00:02Z"`),
		stepJSON(complaintRun, complaintStep, "00000000000000b1", `"name":"chat","kind":"model_generation","status":"ok","model":"house",
			"start_time":"2026-09-03T08:00:00Z","end_time":"2026-09-03T08:00:01Z",
			"usage":{"input_tokens":120,"output_tokens":8},"cost":{"total_cost":0.0125},
			"input":[{"role":"user","content":"Where is it?"}],"output":[{"role":"assistant","content":"At the Leeds depot."}]`),
		stepJSON(complaintRun, "00000000000000b3", "00000000000000b1", `"name":"查询 order","kind":"tool_call","status":"error",
			"start_time":"2026-09-03T08:00:01.5Z","end_time":"2026-09-03T08:00:02Z","error":{"message":"no such depot"}`),
	}
	for n := range 250 {
		steps = append(steps, routineRun(n, "routine"))
	}
	sendSteps(t, server, steps...)
	return server
}

func TestTheTerminal(t *testing.T) {
	server := serveComplaint(t)
	lines := func(t *testing.T, args ...string) int { return strings.Count(server.Run(args...).Succeeded(t), "\n") }

	t.Run("a quote leads to its run and its step", func(t *testing.T) {
		require.Equal(t, `RUN                               STARTED              STATUS         TOOK  STEPS      COST  NAME
Word for word (1)
000000000000000000000000000000aa  2026-09-03 08:00:00  error         2.00s      3   $0.0125  support
  00000000000000b2 chat, assistant:  At the Leeds depot.
`, server.Run("find", "leeds", "depot", "--status", "ERROR", "--from", "-36500d").Succeeded(t))

		require.Equal(t, `support  000000000000000000000000000000aa
error  2026-09-03 08:00:00  2.00s  $0.0125  120 in, 8 out
tag=a;b  tag=eu  tag=vip

00000000000000b1  support       ████████████████████     2.00s
00000000000000b2    chat        ██████████··········     1.00s  match  answer  slowest  costliest  $0.0125  120 in, 8 out
00000000000000b3    查询 order  ···············█████     500ms  error
                    no such depot

First said in
  00000000000000b2 chat, assistant:  At the Leeds depot.
`, server.Run("show", complaintRun, "--find", "Leeds").Succeeded(t))

		require.Contains(t, server.Run("show", complaintRun, complaintStep).Succeeded(t),
			"input: user\n  Where is it?\n\noutput: assistant\n  At the Leeds depot.\n")
	})

	t.Run("a misremembered quote is found, and a wrong one is called weak", func(t *testing.T) {
		require.Contains(t, server.Run("find", "at our Leedz depot").Succeeded(t), `Closest (1)
000000000000000000000000000000aa  2026-09-03 08:00:00  error         2.00s      3   $0.0125  support
  00000000000000b2 chat, assistant:  At the Leeds depot.
  close; “the” for “our”; “Leeds” for “Leedz”
`)
		weak := server.Run("find", "the Bristol warehouse closes on Friday")
		require.Equal(t, 1, weak.ExitCode)
		require.Contains(t, weak.Stdout, "weak: probably not it")
	})

	t.Run("a run is taken as it is handed over", func(t *testing.T) {
		show := func(args ...string) string { return server.Run(append([]string{"show"}, args...)...).Succeeded(t) }
		link := server.URL + "/ui/runs/" + complaintRun
		require.Equal(t, show(complaintRun), show(link+"?q=Leeds"))
		require.Equal(t, show(complaintRun), show("00-"+complaintRun+"-"+complaintStep+"-01"))
		require.Equal(t, show(complaintRun, complaintStep), show(link+"?span="+complaintStep))

		said, err := mcpdtest.Command(t, "find", complaintRun, "--endpoint", server.URL).CombinedOutput()
		require.Error(t, err)
		require.Contains(t, string(said), "mcpd show")
		said, err = mcpdtest.Command(t, "show", link+"?project=other", "--endpoint", server.URL).CombinedOutput()
		require.Error(t, err)
		require.Contains(t, string(said), "404")
	})

	t.Run("limits cross pages", func(t *testing.T) {
		require.Equal(t, 20, lines(t, "find", "--json"))
		require.Equal(t, 230, lines(t, "find", "--json", "-n", "230"))
		require.Equal(t, 251, lines(t, "find", "--json", "-n", "0", "--has-feedback=false", "--from", "36500d"))
		require.Equal(t, 1, lines(t, "find", "--json", "--tags", "vip", "--tags", "eu"))
		require.Contains(t, server.Run("find").Stderr, "More runs match")
	})

	t.Run("no filter comes from the environment", func(t *testing.T) {
		cmd := mcpdtest.Command(t, "find", "Leeds", "--endpoint", server.URL)
		cmd.Env = append(cmd.Env, "MCPD_STATUS=ok", "MCPD_NAME=other")
		mcpdtest.RunCommand(t, cmd).Succeeded(t)
	})

	t.Run("the exit status says what went wrong", func(t *testing.T) {
		locked := mcpdtest.Start(t, "--read-key", strings.Repeat("k", 32), "--listen", "127.0.0.1:"+coretest.FreePort(t))
		fails := func(status int, message string, args ...string) {
			result := server.Run(args...)
			require.Equal(t, status, result.ExitCode, "%v: %s", args, result.Stderr)
			require.Contains(t, result.Stderr, message)
			require.Empty(t, result.Stdout)
		}
		fails(1, "found nowhere: Leedz", "find", "--all-words", "Leedz", "depot")
		fails(1, "found nowhere: zebra", "find", "zebra")
		fails(1, "no run", "show", strings.Repeat("f", 32))
		fails(2, "sideways", "find", "--order", "sideways")
		fails(2, "twice", "find", "--status", "ok", "--status", "error")
		fails(2, "NAME=VALUE", "find", "--facet", "topic")
		fails(2, "facet", "tail", "--facet", "topic=billing")
		fails(3, "key", "export", "--endpoint", locked.URL)
		locked.Stop()
		fails(4, "no answer", "tail", "--endpoint", locked.URL)
	})

	t.Run("an export is whole or absent", func(t *testing.T) {
		dir := t.TempDir()
		server.Run("export", "--order", "sideways", "-o", filepath.Join(dir, "refused.csv")).Failed(t)
		server.Run("export", "Leeds", "-o", filepath.Join(dir, "runs.csv")).Succeeded(t)
		files, err := filepath.Glob(filepath.Join(dir, "*"))
		require.NoError(t, err)
		require.Len(t, files, 1)
		saved, err := os.ReadFile(files[0])
		require.NoError(t, err)
		require.Contains(t, string(saved), "\n"+complaintRun+",")
		require.Equal(t, 251, lines(t, "export"))
		require.Zero(t, lines(t, "export", "--signal", "scores"))
	})

	t.Run("a shell completes commands, flags and values", func(t *testing.T) {
		for line, want := range map[string][]string{
			"mcpd fi": {"find"}, "mcpd find --min-c": {"--min-cost"}, "mcpd find --status e": {"error"},
			"mcpd export --format ": {"jsonl", "csv", "otlp"}, "mcpd tail --tag ": {"eu", "vip"},
		} {
			t.Setenv("COMP_LINE", line)
			require.ElementsMatch(t, want, strings.Fields(server.Run().Succeeded(t)), line)
		}
	})

	t.Run("control characters stay out", func(t *testing.T) {
		const run = "000000000000000000000000000000cc"
		sendSteps(t, server, stepJSON(run, complaintStep, "", strings.ReplaceAll(`"name":"a%","kind":"model_generation","status":"error",
			"start_time":"2026-09-03T08:00:00Z","model":"%","tags":["%"],"cost":{"total_cost":1,"currency":"%"},"correlation":{"user_id":"%"},
			"input":[{"role":"%","content":"garbled %"}],"output":{"%":"%"},"error":{"message":"%","kind":"%"},"events":[{"name":"%"}]`, "%", controls)))
		for _, args := range [][]string{{"find", "garbled"}, {"find", "-n", "2"}, {"show", run}, {"show", run, complaintStep}} {
			for _, args := range [][]string{args, append(args, "--json")} {
				printed := server.Run(args...).Succeeded(t)
				require.Contains(t, printed, "title")
				require.False(t, strings.ContainsAny(printed, "\x1b\a\u009b\u202e\r"), "%v printed %q", args, printed)
			}
		}
		var row struct{ Name string }
		require.NoError(t, json.Unmarshal([]byte(server.Run("find", "garbled", "--json").Succeeded(t)), &row))
		require.Equal(t, "a\x1b]0;title\a\u009b2J\u202e\r", row.Name, "JSON keeps the value")
	})
}

func TestTailMissesNothingAcrossARestart(t *testing.T) {
	server := mcpdtest.Start(t, "--listen", "127.0.0.1:"+coretest.FreePort(t))
	tail := mcpdtest.Launch(t, mcpdtest.Command(t, "tail", "question", "--since", "1h", "--endpoint", server.URL))
	printed := func(text string) {
		require.Eventually(t, func() bool { return strings.Contains(tail.Output(), text) }, mcpdtest.Patience, 10*time.Millisecond)
	}
	sendSteps(t, server, routineRun(1, "first"), strings.Replace(routineRun(2, "unwanted"), "question", "remark", 1))
	printed("first")

	server.Stop()
	printed("trying again")
	server = server.Again()
	sendSteps(t, server, routineRun(3, "second"))
	printed("second")
	tail.Stop()
	require.Equal(t, 2, strings.Count(tail.Output(), "a routine question"))
	require.NotContains(t, tail.Output(), "unwanted")
}
