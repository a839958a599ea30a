package e2e_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/plugins/models/modeltest"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

// awaitReply asks until the reply holds a text.
func awaitReply(t *testing.T, server *mcpdtest.Server, target, want string) {
	t.Helper()
	require.EventuallyWithT(t, func(c *assert.CollectT) {
		_, reply := server.Send(http.MethodGet, target, "")
		require.Contains(c, reply, want)
	}, mcpdtest.Patience, 50*time.Millisecond, target)
}

func TestANewUserGoesFromNothingToEachAbility(t *testing.T) {
	t.Setenv("GOPROXY", "off")
	work, folder := t.TempDir(), t.TempDir()
	server := mcpdtest.Start(t, "--plugins", folder)
	for i, c := range []struct{ ability, target, effect string }{
		{"redaction", "/v1/api/spans?trace_id=%s", `"output":"Ask for [redacted my-redaction] at the desk."`},
		{"scoring", "/v1/api/scores?trace_id=%s", `"scorer_id":"my-scoring"`},
		{"custom_facets", "/v1/api/traces?facet.my-custom_facets=none&q=desk&session_id=%s", `"my-custom_facets":["none"]`},
	} {
		name := "my-" + c.ability
		source, built := filepath.Join(work, name), filepath.Join(work, name+".wasm")
		mcpdtest.Run(t, "plugin", "new", source, "--ability", c.ability).Succeeded(t)
		mcpdtest.Run(t, "plugin", "build", source, "-o", built).Succeeded(t)
		code, err := os.ReadFile(built)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(folder, name+".wasm"), code, 0o600))
		awaitReply(t, server, "/v1/api/capabilities", name)

		id := fmt.Sprintf("%032x", i+1)
		status, reply := server.Send(http.MethodPost, "/v1/traces", `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"`+id+`",
			"spanId":"00f067aa0ba902b7","name":"chat","startTimeUnixNano":"1","endTimeUnixNano":"2","attributes":[
			{"key":"session.id","value":{"stringValue":"`+id+`"}},
			{"key":"output.value","value":{"stringValue":"Ask for EMP-123456 at the desk."}}]}]}]}]}`)
		require.Equal(t, http.StatusOK, status, reply)
		awaitReply(t, server, fmt.Sprintf(c.target, id), c.effect)
	}
}

func TestPluginTestShowsWhatAPluginMakesOfRecordedTraces(t *testing.T) {
	polyglot := plugintest.Build(t, "testplugins/polyglot/go")
	for _, file := range []string{"langfuse-v5/01-traces.json", "openllmetry/01-traces.pb"} {
		shown := mcpdtest.Run(t, "plugin", "test", polyglot, "--answer", "yes", "--otlp", "../../../core/decode/otlp/testdata/captures/"+file).Succeeded(t)
		require.Contains(t, shown, "facet.tool = lookup_order", file)
		require.Regexp(t, `score concise = 0\.\d+ +\d+ bytes`, shown, file)
		require.Contains(t, shown, "Speed of scoring: ", file)
	}

	recorded, err := os.ReadFile("../../../core/decode/otlp/testdata/captures/langfuse-v5/01-traces.json")
	require.NoError(t, err)
	changed := filepath.Join(t.TempDir(), "vouchers.json")
	require.NoError(t, os.WriteFile(changed, bytes.ReplaceAll(recorded, []byte("A-1042"), []byte("VC-123455")), 0o600))
	shown := mcpdtest.Run(t, "plugin", "test", polyglot, "--answer", "yes", "--otlp", changed).Succeeded(t)
	require.Regexp(t, `- .* Order VC-123455, reach me.*\n +\+ .* Order \[redacted voucher\], reach me`, shown)
	require.Contains(t, shown, "MB/s")
}

func TestPluginCommandsSayWhatIsWrong(t *testing.T) {
	dir, obedient := t.TempDir(), plugintest.Build(t, "testplugins/obedient")
	notes := filepath.Join(dir, "main.go")
	require.NoError(t, os.WriteFile(notes, []byte("mine"), 0o600))
	says := func(want string, args ...string) {
		t.Helper()
		require.Contains(t, mcpdtest.Run(t, append([]string{"plugin"}, args...)...).Failed(t), want)
	}
	says("is not empty", "new", dir, "--ability", "scoring")
	says("cannot name a plugin", "new", filepath.Join(dir, "two words"), "--ability", "scoring")
	says("go build in", "build", dir, "-o", filepath.Join(dir, "out.wasm"))
	says("not a WebAssembly module", "test", notes, "--text", "Hello")
	says("it was told: panic now", "test", obedient, "--text", "panic now")
	says("main.go", "test", obedient, "--otlp", notes)
}

// The tutorial's commands are run in order. What it shows beneath one must come within the output,
// with … for anything, and its Go code must be what the commands before it wrote. Its JSON becomes
// the config file, with a stand-in for the model.
func TestThePluginTutorialWorks(t *testing.T) {
	work, model := t.TempDir(), modeltest.Start(t, modeltest.Echoes)
	config := filepath.Join(work, "config.json")
	require.NoError(t, os.WriteFile(config, []byte("{}"), 0o600))
	require.NoError(t, os.Mkdir(filepath.Join(work, "plugins"), 0o700))
	reader := newReader(t, work, mcpdtest.Start(t, "--plugins", filepath.Join(work, "plugins"), "--config-file", config))

	var newest string
	for _, block := range codeBlocks(t, "docs/plugins.md") {
		switch block.language {
		case "json":
			settings := strings.ReplaceAll(block.text, "http://localhost:11434/v1", model.URL)
			require.NoError(t, os.WriteFile(config, []byte(settings), 0o600))
		case "go":
			written, err := os.ReadFile(filepath.Join(work, newest, "main.go"))
			require.NoError(t, err)
			require.Equal(t, string(written), block.text)
		case "console":
			for _, made := range regexp.MustCompile(`\$ mcpd plugin new (\S+)`).FindAllStringSubmatch(block.text, -1) {
				newest = made[1]
			}
			reader.follow(block.text)
		}
	}
	require.Equal(t, "tools", newest)
	require.Len(t, model.Calls(), 5, "two for each run, and one for the trial that was recorded")
}
