// Package plugintest builds and loads real plugins for tests.
package plugintest

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/authoring/guest"
)

var (
	building sync.Mutex
	modules  = map[string][]byte{}
)

// CacheDir is shared by all tests and kept between them, as Go's build cache is.
func CacheDir() string {
	if dir := plugins.DefaultCacheDir(); dir != "" {
		return dir + "-test"
	}
	return ""
}

// Code compiles the Go plugin in dir, a path from the repository's root such as
// "testplugins/national-id". Each is compiled once for a test binary.
func Code(t testing.TB, dir string) []byte {
	t.Helper()
	building.Lock()
	defer building.Unlock()
	if modules[dir] == nil {
		path := filepath.Join(t.TempDir(), "plugin.wasm")
		require.NoError(t, guest.Build(t.Context(), coretest.Path(t, dir), path))
		code, err := os.ReadFile(path)
		require.NoError(t, err)
		modules[dir] = code
	}
	return modules[dir]
}

// Build returns the path of a file, alone in a new folder, that holds Code and is named after dir.
func Build(t testing.TB, dir string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), filepath.Base(dir)+".wasm")
	require.NoError(t, os.WriteFile(path, Code(t, dir), 0o600))
	return path
}

// Load builds and loads a plugin for the length of a test. Settings may be empty.
func Load(t testing.TB, dir, settings string) *plugins.Plugin {
	t.Helper()
	options := plugins.Options{Settings: []byte(settings), CacheDir: CacheDir()}
	p, err := plugins.LoadFile(t.Context(), Build(t, dir), options)
	require.NoError(t, err)
	t.Cleanup(p.Close)
	return p
}

// Pipeline returns a new store, and the way into it through a host's redactors.
func Pipeline(t testing.TB, host *plugins.Host) (*ingest.Pipeline, core.Store) {
	t.Helper()
	store, err := badgerstore.Open(badgerstore.Options{Dir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	pipeline, err := ingest.New(t.Context(), ingest.Config{Store: store, Redactor: host})
	require.NoError(t, err)
	return pipeline, store
}

// Open opens a host for the length of a test, with the tests' cache.
func Open(t testing.TB, config plugins.Config) *plugins.Host {
	t.Helper()
	config.CacheDir = CacheDir()
	host, err := plugins.Open(t.Context(), config)
	require.NoError(t, err)
	t.Cleanup(host.Close)
	return host
}
