package badgerstore_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

func chunkFileBytes(t *testing.T, dir string) (sum int64) {
	for _, path := range chunkFiles(t, dir) {
		if file, err := os.Stat(path); err == nil {
			sum += file.Size()
		}
	}
	return sum
}

func TestAStoreThatIsNeverIdleIsStillCompressed(t *testing.T) {
	const runBytes = 12 << 20
	dir := t.TempDir()
	store := open(t, dir)
	release := store.KeepInUse()
	defer release()
	// It is taken for a picture, so there is nothing to index. Some runs lie in two files.
	picture := func(n int) core.Span {
		return call(n, 0, fmt.Sprint("data:image/png;base64,", n, strings.Repeat("A", runBytes)))
	}
	const manyRuns = badgerstore.UncompressedBytes/runBytes + 2
	for n := range manyRuns {
		write(t, store, picture(n))
	}
	isSmall := func() bool { return chunkFileBytes(t, dir) < badgerstore.UncompressedBytes }
	require.Eventually(t, isSmall, time.Minute, 10*time.Millisecond)
	require.Greater(t, chunkFileBytes(t, dir), int64(badgerstore.UncompressedBytes/2), "the rest waits for a lull")

	var backup bytes.Buffer
	require.NoError(t, store.Backup(t.Context(), &backup))
	dir = t.TempDir()
	require.NoError(t, badgerstore.Restore(t.Context(), badgerstore.Options{Dir: dir}, &backup))
	require.True(t, isSmall())
	requireSaid(t, open(t, dir), picture(5))
}

func TestAnIndexThatCannotBeWrittenInALullStopsWritesAndNotReads(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	require.NoError(t, os.WriteFile(filepath.Join(dir, "index", "0"), nil, 0o600)) // where the shard's folder belongs
	write(t, store, call(1, 0, "parcel "+noise(rand.New(rand.NewPCG(1, 1)), 200_000)))
	require.Eventually(t, func() bool { return store.Ready(t.Context()) != nil }, time.Minute, 10*time.Millisecond)
	require.ErrorIs(t, store.Purge(t.Context()), core.ErrUnavailable)
	require.Equal(t, runs(1), find(t, store, "parcel"))
}
