package plugins_test

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/words"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

// shortDeadline is for calls that are meant to miss it. It leaves a busy machine time for the others.
const shortDeadline = 2 * time.Second

// sendTexts stores a run with a step for each text, and returns what the store then has of it.
func sendTexts(t *testing.T, pipeline *ingest.Pipeline, store core.Store, trace int, texts ...string) string {
	var batch core.Batch
	for i, text := range texts {
		span := enrich.Exchange("default", text, "")
		span.TraceID = coretest.TraceID(trace)
		span.SpanID[0] = byte(i)
		batch.Spans = append(batch.Spans, span)
	}
	require.NoError(t, pipeline.Ingest(t.Context(), &batch))
	_, spans, err := store.Run(t.Context(), "default", coretest.TraceID(trace), core.Whole)
	require.NoError(t, err)
	stored, err := json.Marshal(spans)
	require.NoError(t, err)
	return string(stored)
}

func TestAMisbehavingRedactorCostsOnlyTheTextThatBreaksIt(t *testing.T) {
	t.Parallel()
	for order, reason := range map[string]string{
		"loop":          "ran past its deadline",
		"flood":         "ran past its deadline",
		"recurse":       "used up its 128 MiB of memory",
		"eat-memory":    "used up its 128 MiB of memory",
		"sleep":         "ran past its deadline",
		"deadlock":      "it crashed",
		"panic":         "it panicked",
		"exit":          "it exited",
		"out-of-bounds": "a range out of bounds",
		"negative":      "a range out of bounds",
		"backwards":     "a range out of bounds",
		"split-é":       "splits a character",
		"huge-reply":    "its reply is over the limit",
	} {
		t.Run(order, func(t *testing.T) {
			var log bytes.Buffer
			config := plugins.Config{
				Dir: filepath.Dir(plugintest.Build(t, "testplugins/misbehaving")), Disabled: []string{"standard-redaction"},
				Log: hclog.New(&hclog.LoggerOptions{Output: &log, Level: hclog.Trace}), Deadline: time.Minute,
			}
			if strings.Contains(reason, "deadline") {
				config.Deadline = shortDeadline
			}
			host := plugintest.Open(t, config)
			pipeline, store := plugintest.Pipeline(t, host)

			run := sendTexts(t, pipeline, store, 1, "zanzibar misbehave:"+order+" zanzibar", "innocent misbehave:no-such-order bystander")
			require.Contains(t, run, core.RedactionFailed)
			require.Contains(t, run, "innocent [redacted obeyed] bystander")
			require.NotContains(t, run, "zanzibar")
			query, err := words.Parse("zanzibar")
			require.NoError(t, err)
			found, err := store.Runs(t.Context(), core.RunFilter{Project: "default", Query: query}, core.Page{Sort: core.SortTime, Limit: 1})
			require.NoError(t, err)
			require.Empty(t, found)

			stats := host.Snapshot().Named("misbehaving").Stats()
			require.Contains(t, stats.LastFailure, reason)
			require.Equal(t, map[string]int64{"obeyed": 1}, stats.Hits)
			require.Contains(t, log.String(), reason)
			require.NotContains(t, log.String()+stats.LastFailure, "zanzibar")

			require.Contains(t, sendTexts(t, pipeline, store, 2, "zanzibar misbehave:"+order+" zanzibar"), core.RedactionFailed)
			require.Equal(t, stats.Failures, host.Snapshot().Named("misbehaving").Stats().Failures, "the same text is not tried again")
			require.Contains(t, sendTexts(t, pipeline, store, 3, "still misbehave:no-such-order here"), "still [redacted obeyed] here")
		})
	}
}

func TestAPluginReachesNoFileSocketOrEnvironment(t *testing.T) {
	p := plugintest.Load(t, "testplugins/misbehaving", "")
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "there"), []byte("text"), 0o600))
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	require.NoError(t, err)
	defer func() { require.NoError(t, listener.Close()) }()

	for _, order := range []string{"read=" + dir + "/there", "write=" + dir + "/new", "dial=" + listener.Addr().String(), "environment"} {
		text, _, err := plugins.DryRun(t.Context(), "misbehave:"+order, p)
		require.NoError(t, err, order)
		require.Equal(t, "[redacted obeyed]", text)
	}
	require.NoFileExists(t, filepath.Join(dir, "new"))

	// Connections are accepted in order, so the plugin's would come before this one.
	own, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(t, err)
	first, err := listener.Accept()
	require.NoError(t, err)
	require.Equal(t, own.LocalAddr().String(), first.RemoteAddr().String())
	require.NoError(t, own.Close())
	require.NoError(t, first.Close())
}

func TestAPluginThatMisbehavesAtStartDoesNotLoad(t *testing.T) {
	for order, reason := range map[string]string{"loop": "ran past its deadline", "panic": "panic: panic", "exit": "it exited"} {
		deadline := time.Minute
		if strings.Contains(reason, "deadline") {
			deadline = shortDeadline
		}
		_, err := plugins.Open(t.Context(), plugins.Config{
			Dir: filepath.Dir(plugintest.Build(t, "testplugins/misbehaving")), CacheDir: plugintest.CacheDir(), Deadline: deadline,
			Settings: map[string]jsontext.Value{"misbehaving": fmt.Appendf(nil, `{"at_start":%q}`, order)},
		})
		require.ErrorContains(t, err, reason)
	}
}

func TestWhatAPluginPrintsIsBoundedAndShownOnlyOnRequest(t *testing.T) {
	var output bytes.Buffer
	p, err := loadCode(t, "p", plugintest.Code(t, "testplugins/misbehaving"),
		plugins.Options{Output: &output, Deadline: shortDeadline, CacheDir: plugintest.CacheDir()})
	require.NoError(t, err)
	_, _, err = plugins.DryRun(t.Context(), "zanzibar misbehave:flood", p)
	require.NotContains(t, err.Error(), "zanzibar")
	require.Contains(t, output.String(), "zanzibar")
	require.LessOrEqual(t, output.Len(), 8<<10)
}
