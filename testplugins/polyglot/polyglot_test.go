// Package polyglot holds one plugin in three languages, and shows that the host cannot tell them apart.
package polyglot

import (
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"
	"github.com/tetratelabs/wazero"
	wasi "github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/authoring/rehearsal"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

func TestGo(t *testing.T) { check(t, plugintest.Build(t, "testplugins/polyglot/go")) }

func TestRust(t *testing.T) {
	const target = "wasm32-unknown-unknown"
	libraries := run(t, ".", coretest.Tool(t, "rustc"), "--print", "target-libdir", "--target", target)
	_, err := os.Stat(libraries)
	coretest.Need(t, err, "Rust's target "+target+" is not installed")
	out := t.TempDir()
	run(t, "rust", coretest.Tool(t, "cargo"), "build", "--offline", "--locked", "--release", "--target", target, "--target-dir", out)
	check(t, filepath.Join(out, target, "release", "polyglot.wasm"))
}

func TestAssemblyScript(t *testing.T) {
	compiler := coretest.Tool(t, "./assemblyscript/node_modules/.bin/asc")
	out := filepath.Join(t.TempDir(), "polyglot.wasm")
	run(t, ".", compiler, "assemblyscript/index.ts", "--optimize", "--outFile", out)
	check(t, out)
}

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Dir = dir
	return strings.TrimSpace(mcpdtest.RunCommand(t, cmd).Succeeded(t))
}

func check(t *testing.T, path string) {
	t.Run("vectors", func(t *testing.T) { checkVectors(t, path) })
	t.Run("host", func(t *testing.T) { checkInHost(t, path) })
}

// checkVectors uses none of the host's code, so that the bytes alone are the contract.
func checkVectors(t *testing.T, path string) {
	ctx := t.Context()
	runtime := wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfigInterpreter())
	defer runtime.Close(ctx)
	wasi.MustInstantiate(ctx, runtime)
	_, err := runtime.NewHostModuleBuilder("env").NewFunctionBuilder().
		WithFunc(func(_, _, _, _ uint32) { panic("abort") }).Export("abort").Instantiate(ctx)
	require.NoError(t, err)
	code, err := os.ReadFile(path)
	require.NoError(t, err)
	module, err := runtime.InstantiateWithConfig(ctx, code, wazero.NewModuleConfig().WithStartFunctions("_initialize"))
	require.NoError(t, err)

	var vectors []struct{ Name, Export, Request, Reply string }
	text, err := os.ReadFile("vectors.json")
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(text, &vectors))
	require.NotEmpty(t, vectors)
	for _, vector := range vectors {
		request, err := hex.DecodeString(vector.Request)
		require.NoError(t, err)
		buffer, err := module.ExportedFunction("mcpd_buffer").Call(ctx, uint64(len(request)))
		require.NoError(t, err)
		require.True(t, module.Memory().Write(uint32(buffer[0]), request))
		place, err := module.ExportedFunction(vector.Export).Call(ctx, uint64(len(request)))
		require.NoError(t, err)
		reply, _ := module.Memory().Read(uint32(place[0]>>32), uint32(place[0]))
		require.Equal(t, vector.Reply, hex.EncodeToString(reply), vector.Name)
	}
}

func checkInHost(t *testing.T, path string) {
	ctx := t.Context()
	plugin, err := plugins.LoadFile(ctx, path, plugins.Options{CacheDir: plugintest.CacheDir()})
	require.NoError(t, err)
	defer plugin.Close()

	text, _, err := plugins.DryRun(ctx, "Use VC-123455, not VC-123456.", plugin)
	require.NoError(t, err)
	require.Equal(t, "Use [redacted voucher], not VC-123456.", text)

	root := enrich.Exchange("default", "Where is it?", strings.Repeat("é", 32))
	tool := root
	tool.SpanID, tool.ParentSpanID, tool.Kind, tool.Name = core.SpanID{2}, root.SpanID, core.KindToolCall, "lookup"
	subject := enrich.SubjectOf([]core.Span{root, tool})
	enricher := plugin.Enricher(&rehearsal.Rehearsal{Choices: []string{"yes"}})
	for range 500 { // enough for each language's allocator to reuse memory
		results, err := enricher.Score(ctx, subject, enricher.Offer().Scorers, "")
		require.NoError(t, err)
		require.Equal(t, []enrich.Result{
			{ScorerID: "polite", Value: 1, Max: 1, Reason: "It was given with --answer."},
			{ScorerID: "concise", Value: 0.25, Max: 1, Reason: "64 bytes"},
		}, results)
		facets, err := enricher.FacetValues(ctx, subject, enricher.Offer().Facets)
		require.NoError(t, err)
		require.Equal(t, map[string][]string{"tool": {"lookup"}}, facets)
	}
}
