package badgerstore_test

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

func chunkFiles(t *testing.T, dir string) []string {
	paths, err := filepath.Glob(filepath.Join(dir, "records", "*.chunks"))
	require.NoError(t, err)
	return paths
}

// requireSaid takes all the steps of one run, in order.
func requireSaid(t *testing.T, store core.Store, want ...core.Span) {
	t.Helper()
	_, spans, err := store.Run(t.Context(), project, want[0].TraceID, core.Whole)
	require.NoError(t, err)
	require.Len(t, spans, len(want))
	for i := range want {
		require.True(t, want[i].Output.JSON() == spans[i].Output.JSON(), "step %d", i)
	}
}

func TestAPurgeErasesFiledChunksAndSparesTheirNeighbours(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	random := rand.New(rand.NewPCG(1, 1))
	var hers, others []core.Span
	for n := 0; n < 200; n += 2 {
		hers = append(hers, call(n, 0, erasedWord+" "+noise(random, 200+random.IntN(20_000))))
		hers[n/2].Correlation.UserID = "ana"
		others = append(others, call(n+1, 0, noise(random, 200+random.IntN(20_000))))
		others[n/2].Correlation.UserID = "ben"
		write(t, store, hers[n/2], others[n/2])
	}
	require.NotEmpty(t, chunkFiles(t, dir))
	require.True(t, holdsErasedWord(t, dir))
	erase := func(user string) {
		_, err := store.DeleteSubject(t.Context(), project, []string{user})
		require.NoError(t, err)
		require.NoError(t, store.Purge(t.Context()))
	}

	erase("ana")
	require.False(t, holdsErasedWord(t, dir))
	store = reopen(t, store, dir)
	for _, span := range others {
		requireSaid(t, store, span)
	}

	erase("ben")
	require.Empty(t, chunkFiles(t, dir))
	after := call(500, 0, noise(random, 30_000))
	write(t, store, after)
	require.Len(t, chunkFiles(t, dir), 1)
	requireSaid(t, reopen(t, store, dir), after)
}

func TestAPromptThatRunsShareIsNotFiledForEach(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	prompt := noise(rand.New(rand.NewPCG(1, 1)), 2000)
	spans := make([]core.Span, 100)
	for n := range spans {
		spans[n] = call(n, 0, prompt)
	}
	write(t, store, spans...)
	require.Empty(t, chunkFiles(t, dir))
	requireSaid(t, store, spans[99])
}
