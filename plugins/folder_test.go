package plugins_test

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/plugintest"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

var (
	badges     = plugintest.Redactor("badge", `EMP-\d+`).Code()
	newBadges  = plugintest.Redactor("new-badge", `EMP-\d+`).Code()
	tinyScorer = plugintest.Tiny{Manifest: wire.Manifest{Abilities: []string{wire.Scoring}, Scorers: []wire.Scorer{{ID: "tiny"}}}}.Code()
)

// folder is a plugins folder and a data folder, over which hosts start and stop.
type folder struct {
	testing.TB
	config plugins.Config
	host   *plugins.Host
}

func newFolder(t testing.TB) *folder {
	return &folder{TB: t, config: plugins.Config{Dir: t.TempDir(), StateDir: t.TempDir(), Disabled: []string{"standard-redaction"}}}
}

func (f *folder) path(name string) string { return filepath.Join(f.config.Dir, name) }

func (f *folder) put(name string, code []byte) {
	require.NoError(f, os.WriteFile(f.path(name), code, 0o600))
}

func (f *folder) remove(name string) { require.NoError(f, os.Remove(f.path(name))) }

func (f *folder) restart() error {
	if f.host != nil {
		f.host.Close()
	}
	host, err := plugins.Open(f.Context(), f.config)
	if f.host = host; err == nil {
		f.Cleanup(host.Close)
	}
	return err
}

func (f *folder) await(condition func() bool) {
	f.Helper()
	for timeout := time.After(time.Minute); ; {
		replaced := f.host.Snapshot().Replaced()
		if condition() {
			return
		}
		select {
		case <-replaced:
		case <-timeout:
			require.FailNow(f, "the change never took effect", "%+v", f.host.Statuses())
		}
	}
}

func (f *folder) redacted() string {
	text, _, err := f.host.Snapshot().DryRun(f.Context(), "EMP-1")
	require.NoError(f, err)
	return text
}

func (f *folder) awaitRedacted(want string) { f.await(func() bool { return f.redacted() == want }) }

func (f *folder) awaitProblem(name, words string) {
	f.await(func() bool {
		for _, status := range f.host.Statuses() {
			if status.Name == name && strings.Contains(status.Problem, words) {
				return true
			}
		}
		return false
	})
}

func TestAPluginIsAddedAndReplacedWithoutLosingARequest(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	require.NoError(t, f.restart())
	require.Nil(t, f.host.Rules())
	f.put("ids.wasm", plugintest.Code(t, "testplugins/national-id"))
	f.await(func() bool { return f.host.Rules() != nil })
	first := f.host.Rules()

	var senders sync.WaitGroup
	done := make(chan struct{})
	for range 4 {
		senders.Go(func() {
			for ticks := time.Tick(time.Millisecond); ; <-ticks {
				docs := []string{`"12345678Z"`}
				assert.NoError(t, redact(t, f.host.Rules(), docs))
				assert.Contains(t, []string{`"[redacted dni]"`, `"[redacted any-id]"`}, docs[0])
				select {
				case <-done:
					return
				default:
				}
			}
		})
	}
	f.put("ids.wasm", plugintest.Redactor("any-id", `\d{8}Z|EMP-\d+`).Code())
	f.awaitRedacted("[redacted any-id]")
	close(done)
	senders.Wait()

	require.NotEqual(t, first.Fingerprint(), f.host.Rules().Fingerprint())
	docs := []string{`"12345678Z"`}
	require.NoError(t, redact(t, first, docs))
	require.Equal(t, `"[redacted dni]"`, docs[0], "a request that began before the reload ends with the same rules")
}

func TestAHalfCopiedRedactorLeavesTheOldOneServing(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.put("badges.wasm", badges)
	require.NoError(t, f.restart())

	f.put("badges.wasm", newBadges[:len(newBadges)/2])
	f.awaitProblem("badges", "cut short")
	require.Equal(t, "[redacted badge]", f.redacted())
	require.Len(t, f.host.Degraded(), 1)

	f.put("badges.wasm", newBadges)
	f.awaitRedacted("[redacted new-badge]")
	require.Empty(t, f.host.Degraded())

	f.put("badges.wasm", nil)
	require.ErrorContains(t, f.restart(), "--disable-plugin badges")
}

func TestARedactorCannotJustDisappear(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	require.NoError(t, f.restart())
	f.put("badges.wasm", badges)
	f.awaitRedacted("[redacted badge]")

	f.remove("badges.wasm")
	f.awaitProblem("badges", "its file is gone")
	require.Equal(t, "[redacted badge]", f.redacted())
	require.Len(t, f.host.Degraded(), 1)

	f.put("badges.wasm", badges)
	f.await(func() bool { return len(f.host.Degraded()) == 0 })

	dir := f.config.Dir
	f.config.Dir = ""
	require.ErrorContains(t, f.restart(), "the redactor badges ran here last time")
	f.config.Dir = dir
	f.remove("badges.wasm")
	require.ErrorContains(t, f.restart(), "--disable-plugin badges")

	f.config.Disabled = []string{"standard-redaction", "badges"}
	require.NoError(t, f.restart())
	f.config.Disabled = []string{"standard-redaction"}
	require.NoError(t, f.restart(), "naming it once is enough")
	require.Equal(t, "EMP-1", f.redacted())
}

func TestARenamedRedactorIsNotMissed(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.put("a.wasm", badges)
	require.NoError(t, f.restart())
	require.NoError(t, os.Rename(f.path("a.wasm"), f.path("b.wasm")))
	f.await(func() bool { return f.host.Snapshot().Named("a") == nil })
	require.Equal(t, "[redacted badge]", f.redacted())
	require.Empty(t, f.host.Degraded())

	f.host.Close()
	require.NoError(t, os.Rename(f.path("b.wasm"), f.path("c.wasm")))
	require.NoError(t, f.restart())
}

func TestOtherPluginsComeAndGoFreely(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.put("tiny.wasm", tinyScorer)
	f.put("badges.wasm", badges)
	require.NoError(t, f.restart())
	rules := f.host.Rules()

	f.put("tiny.wasm", []byte("broken"))
	f.awaitProblem("tiny", "not a WebAssembly module")
	require.NotNil(t, f.host.Snapshot().Named("tiny"))
	require.Empty(t, f.host.Degraded())
	require.Same(t, rules, f.host.Rules())

	require.NoError(t, f.restart(), "it is known not to be a redactor")
	require.Nil(t, f.host.Snapshot().Named("tiny"))
	f.put("tiny.wasm", tinyScorer)
	f.await(func() bool { return f.host.Snapshot().Named("tiny") != nil })
	f.remove("tiny.wasm")
	f.await(func() bool { return f.host.Snapshot().Named("tiny") == nil })
	require.NoError(t, f.restart())
}

func TestANewFileThatDoesNotLoadMayBeARedactor(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	require.NoError(t, f.restart())
	f.put("new.wasm", []byte("broken"))
	f.awaitProblem("new", "not a WebAssembly module")
	require.Len(t, f.host.Degraded(), 1)
	f.remove("new.wasm")
	f.await(func() bool { return len(f.host.Degraded()) == 0 })

	require.NoError(t, os.Symlink(f.path("nowhere"), f.path("new.wasm")))
	require.ErrorContains(t, f.restart(), "new.wasm does not load")
}

func TestOnlyVisibleWasmFilesCountAndTheFolderMayComeLater(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	f.config.Dir = filepath.Join(f.config.Dir, "later")
	require.NoError(t, f.restart())
	require.NoError(t, os.Mkdir(f.config.Dir, 0o700))
	for _, name := range []string{"README.md", "._badges.wasm", "badges.wasm.part", "standard-redaction.wasm"} {
		f.put(name, []byte("not a plugin, or disabled"))
	}
	f.put("badges.WASM", badges)
	f.awaitRedacted("[redacted badge]")
	require.Empty(t, f.host.Degraded())
}

func TestAFileTakesThePlaceOfABundledPluginOfItsName(t *testing.T) {
	t.Parallel()
	f := newFolder(t)
	require.NoError(t, f.restart())
	f.put("standard-scorers.wasm", tinyScorer)
	f.await(func() bool { return !f.host.Snapshot().Named("standard-scorers").Bundled })
	require.Len(t, f.host.Snapshot().With(wire.Scoring), 1)
	f.remove("standard-scorers.wasm")
	f.await(func() bool { return f.host.Snapshot().Named("standard-scorers").Bundled })
}
