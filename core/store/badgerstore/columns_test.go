package badgerstore_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/index"
)

func tenants(t *testing.T, store core.Store) (counts []string) {
	tallies, err := store.TallyRuns(t.Context(), core.RunFilter{Project: project},
		core.Grouping{By: []string{"meta.tenant"}})
	require.NoError(t, err)
	for _, tally := range tallies {
		counts = append(counts, fmt.Sprint(tally.Keys[0], "=", tally.Count))
	}
	return counts
}

func callFor(run int, tenant string) core.Span {
	span := call(run, 0, "hello")
	span.Metadata = core.PayloadOf(core.NewPart(`{"tenant":"` + tenant + `"}`))
	return span
}

func columnFiles(t *testing.T, dir string) map[string][]byte {
	paths, err := filepath.Glob(filepath.Join(dir, "index", "columns", "*"))
	require.NoError(t, err)
	files := map[string][]byte{}
	for _, path := range paths {
		files[path], err = os.ReadFile(path)
		require.NoError(t, err)
	}
	return files
}

func TestDamagedColumnsAreBuiltAgain(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	write(t, store, callFor(1, "acme"), callFor(2, "globex"))
	for _, damage := range []func(content []byte) []byte{
		func(content []byte) []byte { return bytes.Replace(content, []byte("acme"), []byte("acne"), 1) },
		func(content []byte) []byte { return content[:len(content)/2] },
		func([]byte) []byte { return nil },
	} {
		require.NoError(t, store.Close())
		files := columnFiles(t, dir)
		require.Len(t, files, 1)
		for path, content := range files {
			require.NoError(t, os.WriteFile(path, damage(content), 0o600))
		}
		store = open(t, dir)
		require.Equal(t, []string{"acme=1", "globex=1"}, tenants(t, store))
	}
}

// A crash leaves the columns as they were last saved. A copy put back by hand may be older than a purge, too.
func TestColumnsThatAreBehindCatchUp(t *testing.T) {
	for _, purges := range []bool{false, true} {
		dir := t.TempDir()
		store := open(t, dir)
		write(t, store, callFor(1, "acme"), callFor(2, "draft"), callFor(3, "erased"))
		store = reopen(t, store, dir)
		old := columnFiles(t, dir)

		write(t, store, callFor(2, "final"), callFor(4, "acme"))
		_, err := store.DeleteRun(t.Context(), project, traceID(3))
		require.NoError(t, err)
		if purges {
			require.NoError(t, store.Purge(t.Context()))
		}
		require.NoError(t, store.Close())
		for path := range columnFiles(t, dir) {
			require.NoError(t, os.Remove(path))
		}
		for path, content := range old {
			require.NoError(t, os.WriteFile(path, content, 0o600))
		}

		var warnings bytes.Buffer
		log := hclog.New(&hclog.LoggerOptions{Output: &warnings, Level: hclog.Warn})
		store, err = badgerstore.Open(badgerstore.Options{Dir: dir, Log: log})
		require.NoError(t, err)
		require.Equal(t, purges, strings.Contains(warnings.String(), "built again"), "only then is every head read")
		require.Equal(t, []string{"acme=2", "final=1"}, tenants(t, store))
		require.NoError(t, store.Purge(t.Context()))
		for _, content := range columnFiles(t, dir) {
			require.NotContains(t, string(content), "erased")
		}
		require.NoError(t, store.Close())
	}
}

func TestAPurgeLeavesNothingInTheColumns(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	tag := core.Feedback{
		FeedbackID: "f", TraceID: traceID(1), Kind: core.FeedbackTag, Value: core.TextPayload("withdrawn"),
		Correlation: core.Correlation{Project: project},
	}
	write(t, store, callFor(1, "kept"), callFor(2, "erased"))
	require.NoError(t, store.Write(t.Context(), &core.Batch{Feedback: []core.Feedback{tag}}))
	store = reopen(t, store, dir)
	holds := func(text string) (found bool) {
		for _, content := range columnFiles(t, dir) {
			found = found || bytes.Contains(content, []byte(text))
		}
		return found
	}
	id := traceID(2)
	require.True(t, holds("erased") && holds("withdrawn") && holds(string(id[:])))

	_, err := store.DeleteRecord(t.Context(), tag.Ref())
	require.NoError(t, err)
	require.NoError(t, store.Purge(t.Context()))
	require.False(t, holds("withdrawn"))

	_, err = store.DeleteRun(t.Context(), project, id)
	require.NoError(t, err)
	require.NoError(t, store.Purge(t.Context()))
	require.False(t, holds("erased") || holds(string(id[:])))
	require.Equal(t, []string{"kept=1"}, tenants(t, store))
}

func TestARunWithTooManyCallsForTheCatalogIsStillTotalled(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	var spans []core.Span
	for step := range 700 {
		span := call(1, step, "hello")
		span.Model, span.Cost = fmt.Sprint("m", step%2), &core.Cost{Currency: core.USD, TotalCost: 0.5}
		spans = append(spans, span)
	}
	write(t, store, spans...)
	for range 2 {
		tallies, err := store.TallySpans(t.Context(), core.SpanFilter{Project: project},
			core.Grouping{By: []string{"model"}})
		require.NoError(t, err)
		require.Len(t, tallies, 2)
		require.Equal(t, core.Tally{Keys: []string{"m0"}, Count: 350, Runs: 1, Cost: 175, Priced: 350}, tallies[0])
		store = reopen(t, store, dir)
	}
}

// The first shard is saved in the background, while its runs go on being rewritten, deleted and counted.
func TestSavingAShardLosesNoChange(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	const runs = index.ShardSize + index.ShardSize/4 + 100
	for first := 0; first < runs; first += 2000 {
		var spans []core.Span
		for n := first; n < min(first+2000, runs); n++ {
			spans = append(spans, callFor(n, "old"))
		}
		write(t, store, spans...)
	}
	var want []string
	for changed, sinceSaved := 1, 0; sinceSaved < 5; changed++ {
		write(t, store, callFor(2*changed, "new"))
		_, err := store.DeleteRun(t.Context(), project, traceID(2*changed+1))
		require.NoError(t, err)
		want = []string{fmt.Sprint("new=", changed), fmt.Sprint("old=", runs-2*changed)}
		require.Equal(t, want, tenants(t, store))
		saved, err := filepath.Glob(filepath.Join(dir, "index", "columns", "0-"+strings.Repeat("?", 19)))
		require.NoError(t, err)
		sinceSaved += len(saved)
	}
	require.Equal(t, want, tenants(t, reopen(t, store, dir)))
}
