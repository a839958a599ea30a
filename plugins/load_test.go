package plugins_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/plugintest"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

func loadCode(t testing.TB, name string, code []byte, options plugins.Options) (*plugins.Plugin, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), name+".wasm")
	require.NoError(t, os.WriteFile(path, code, 0o600))
	p, err := plugins.LoadFile(t.Context(), path, options)
	if err == nil {
		t.Cleanup(p.Close)
	}
	return p, err
}

func tinyWith(change func(*plugintest.Tiny)) []byte {
	tiny := plugintest.Redactor("badge", `EMP-\d+`)
	change(&tiny)
	return tiny.Code()
}

func TestWhatTheHostCannotRunIsRefusedByName(t *testing.T) {
	type tiny = plugintest.Tiny
	good := plugintest.Redactor("badge", `EMP-\d+`).Code()
	withRule := func(rule wire.Rule) []byte { return tinyWith(func(m *tiny) { m.Manifest.Rules[0] = rule }) }
	answering := func(code ...[]byte) []byte { return tinyWith(func(m *tiny) { m.Answer = slices.Concat(code...) }) }
	for reason, code := range map[string][]byte{
		"not a WebAssembly module":               []byte("package main"),
		"cut short":                              good[:len(good)-5],
		"not valid WebAssembly":                  answering([]byte{0x1a}),
		`unknown ABI version "2"`:                tinyWith(func(m *tiny) { m.Marker = "mcpd_abi_v2" }),
		"does not export mcpd_abi_v1":            tinyWith(func(m *tiny) { m.Marker = "other" }),
		`unknown import "env.http_get"`:          tinyWith(func(m *tiny) { m.Import = [2]string{"env", "http_get"} }),
		`unknown import "gojs.debug"`:            tinyWith(func(m *tiny) { m.Import = [2]string{"gojs", "debug"} }),
		`unknown ability "themes"`:               tinyWith(func(m *tiny) { m.Manifest.Abilities = []string{"redaction", "themes"} }),
		"does not export mcpd_custom_facets":     tinyWith(func(m *tiny) { m.Manifest.Abilities = []string{"custom_facets"} }),
		"declares no ability":                    tiny{}.Code(),
		`rules but not the ability "redaction"`:  tinyWith(func(m *tiny) { m.Manifest.Abilities = []string{"scoring"} }),
		"needs from 1 to 1000 rules":             tinyWith(func(m *tiny) { m.Manifest.Rules = nil }),
		`rule "a]" needs a name`:                 withRule(wire.Rule{Name: "a]", Pattern: "a"}),
		"looks for nothing":                      withRule(wire.Rule{Name: "a"}),
		"can match an empty text":                withRule(wire.Rule{Name: "a", Pattern: `\d*`}),
		"would redact everything":                withRule(wire.Rule{Name: "a", AllText: true}),
		"has keywords but no pattern":            withRule(wire.Rule{Name: "a", Keys: []string{"k"}, Keywords: []string{"w"}}),
		"its reply has no status":                answering(plugintest.Reply(60_000, 1)),
		"its reply lies outside its memory":      answering(plugintest.Reply(65_535, 2)),
		"its reply is a malformed record":        answering(plugintest.Reply(0, 3)),
		"it crashed: wasm error: unreachable":    answering([]byte{0x00}),
		"it uses a global that it does not have": answering([]byte{0x41, 0x7f, 0x24, 0}, plugintest.Reply(0, 1)),
		"it uses the instruction 0xfc0f":         answering([]byte{0xfc, 15, 0}),
	} {
		_, err := loadCode(t, "p", code, plugins.Options{})
		require.ErrorContains(t, err, reason)
	}
	_, err := loadCode(t, "copy (1)", good, plugins.Options{})
	require.ErrorContains(t, err, `"copy (1)" cannot name a plugin`)
}

func TestCodeWithoutALoopIsStoppedToo(t *testing.T) {
	const localGet, i32Const, i32Sub, call, drop, ifThen, end = 0x20, 0x41, 0x6b, 0x10, 0x1a, 0x04, 0x0b
	oneLess := []byte{localGet, 0, i32Const, 1, i32Sub, call, 3, drop}
	fill := []byte{i32Const, 0x80, 0x80, 0x04, i32Const, 0, i32Const, 0x80, 0x80, 0x80, 0x20, 0xfc, 11, 0} // 64 MiB
	grow := []byte{i32Const, 0x80, 0x08, 0x40, 0, drop}
	for name, work := range map[string][]byte{
		"a tree of calls as deep as the request is long": slices.Concat(oneLess, oneLess),
		"a long row of bulk operations":                  slices.Concat(grow, bytes.Repeat(fill, 2000)),
	} {
		t.Run(name, func(t *testing.T) {
			p, err := loadCode(t, "p", tinyWith(func(m *plugintest.Tiny) {
				m.Answer = slices.Concat([]byte{localGet, 0, ifThen, 0x40}, work, []byte{end}, plugintest.Reply(0, 1))
			}), plugins.Options{Deadline: shortDeadline})
			require.NoError(t, err)

			failed := make(chan error)
			go func() {
				failed <- p.Call(t.Context(), wire.Redaction, &wire.Hits{{Text: string(make([]byte, 100))}}, &wire.Verdict{})
			}()
			runtime.GC() // needs every goroutine to stop for a moment
			require.ErrorContains(t, <-failed, "ran past its deadline")
		})
	}
}

func TestEndlessRecursionOverflowsOnlyThePluginsStack(t *testing.T) {
	const localGet, call = 0x20, 0x10
	_, err := loadCode(t, "p", tinyWith(func(m *plugintest.Tiny) { m.Answer = []byte{localGet, 0, call, 3} }), plugins.Options{Deadline: time.Minute})
	require.ErrorContains(t, err, "stack overflow")
}

func TestAClosedPluginStillAnswersALateCaller(t *testing.T) {
	p := plugintest.Load(t, "testplugins/national-id", "")
	p.Close()
	text, _, err := plugins.DryRun(t.Context(), "DNI 12345678Z, order 12345678A", p)
	require.NoError(t, err)
	require.Equal(t, "DNI [redacted dni], order 12345678A", text)
}

func filesUnder(t *testing.T, dir string) (paths []string) {
	require.NoError(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func TestTheCacheIsPrivateReusedRepairedAndPruned(t *testing.T) {
	options := plugins.Options{CacheDir: filepath.Join(t.TempDir(), "cache")}
	require.NoError(t, os.Mkdir(options.CacheDir, 0o755))
	load := func(version int) {
		_, err := loadCode(t, "p", plugintest.Redactor("r", fmt.Sprint("v", version)).Code(), options)
		require.NoError(t, err)
	}
	load(0)
	info, err := os.Stat(options.CacheDir)
	require.NoError(t, err)
	require.Equal(t, fs.FileMode(0o700), info.Mode().Perm())
	cached := filesUnder(t, options.CacheDir)
	require.Len(t, cached, 1)

	longAgo := time.Unix(1e9, 0)
	require.NoError(t, os.Chtimes(cached[0], longAgo, longAgo))
	load(0)
	info, err = os.Stat(cached[0])
	require.NoError(t, err)
	require.True(t, info.ModTime().Equal(longAgo), "it was compiled again")

	require.NoError(t, os.Truncate(cached[0], info.Size()/2))
	load(0)

	for version := range 20 {
		load(version)
	}
	require.Len(t, filesUnder(t, options.CacheDir), 16)
}

func TestABundledPluginIsNotCompiledUntilItIsNeeded(t *testing.T) {
	cache := t.TempDir()
	host, err := plugins.Open(t.Context(), plugins.Config{CacheDir: cache, Disabled: []string{"standard-redaction"}})
	require.NoError(t, err)
	defer host.Close()
	require.NotEmpty(t, host.Snapshot().Named("standard-scorers").Scorers)
	require.Nil(t, host.Snapshot().Named("attribute-facets"))
	require.Nil(t, host.Rules())
	require.Empty(t, filesUnder(t, cache))
}
