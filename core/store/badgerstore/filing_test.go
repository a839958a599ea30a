package badgerstore_test

import (
	"bytes"
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore"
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

// writeInTurn files the runs of three users, whose chunks are neighbours.
// All that ana and ben say has erasedWord.
func writeInTurn(t *testing.T, store core.Store) (byUser map[string][]core.Span) {
	random, byUser := rand.New(rand.NewPCG(1, 1)), map[string][]core.Span{}
	var spans []core.Span
	for n := range 300 {
		user, said := []string{"ana", "ben", "cyd"}[n%3], noise(random, []int{100, 150, 200, 8000}[random.IntN(4)])
		if user != "cyd" {
			said = erasedWord + " " + said
		}
		span := call(n, 0, said)
		span.Correlation.UserID = user
		spans, byUser[user] = append(spans, span), append(byUser[user], span)
	}
	write(t, store, spans...)
	return byUser
}

func erase(t *testing.T, store core.Store, user string) {
	_, err := store.DeleteSubject(t.Context(), project, []string{user})
	require.NoError(t, err)
}

func requireEachSaid(t *testing.T, store core.Store, runs []core.Span) {
	t.Helper()
	for _, span := range runs {
		requireSaid(t, store, span)
	}
}

func TestAPurgeErasesFiledChunksAndSparesTheirNeighbours(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	byUser := writeInTurn(t, store)
	require.NotEmpty(t, chunkFiles(t, dir))
	require.True(t, holdsErasedWord(t, dir))

	erase(t, store, "ana")
	require.NoError(t, store.Purge(t.Context()))
	requireEachSaid(t, store, byUser["ben"])
	erase(t, store, "ben")
	require.NoError(t, store.Purge(t.Context()))
	require.False(t, holdsErasedWord(t, dir))
	store = reopen(t, store, dir)
	requireEachSaid(t, store, byUser["cyd"])

	erase(t, store, "cyd")
	require.NoError(t, store.Purge(t.Context()))
	require.Empty(t, chunkFiles(t, dir))
	after := call(500, 0, noise(rand.New(rand.NewPCG(1, 2)), 30_000))
	write(t, store, after)
	require.Len(t, chunkFiles(t, dir), 1)
	requireSaid(t, reopen(t, store, dir), after)
}

func TestReadsAreRightWhileAPurgeReplacesTheirFile(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	byUser := writeInTurn(t, store)
	ctx, stop := context.WithCancel(t.Context())
	var readers, reading sync.WaitGroup
	defer readers.Wait()
	defer stop()
	for range 2 {
		reading.Add(1)
		readers.Go(func() {
			began := sync.OnceFunc(reading.Done)
			defer began()
			for n := 0; ctx.Err() == nil; n++ {
				want := byUser["cyd"][n%len(byUser["cyd"])]
				_, spans, err := store.Run(t.Context(), project, want.TraceID, core.Whole)
				if !assert.NoError(t, err) || !assert.Len(t, spans, 1) ||
					!assert.True(t, want.Output.JSON() == spans[0].Output.JSON()) {
					return
				}
				began()
			}
		})
	}
	reading.Wait()
	for _, user := range []string{"ana", "ben"} {
		erase(t, store, user)
		require.NoError(t, store.Purge(t.Context()))
	}
	stop()
	readers.Wait()
	requireEachSaid(t, store, byUser["cyd"])
	if runtime.GOOS == "linux" {
		requireNoErasedFileOpen(t, dir)
	}
	require.False(t, holdsErasedWord(t, dir))
	require.NoError(t, store.Check(t.Context()))
}

func TestAPurgeLeavesNoErasedFileOpen(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux lists a process's open files")
	}
	dir := t.TempDir()
	store := open(t, dir)
	byUser := writeInTurn(t, store)
	requireEachSaid(t, store, byUser["ana"])
	erase(t, store, "ana")
	require.NoError(t, store.Purge(t.Context()))
	requireEachSaid(t, store, byUser["cyd"])
	requireNoErasedFileOpen(t, dir)
}

// requireNoErasedFileOpen follows a read of each chunk file.
func requireNoErasedFileOpen(t *testing.T, dir string) {
	links, err := filepath.Glob("/proc/self/fd/*")
	require.NoError(t, err)
	var held []string
	for _, link := range links {
		if target, _ := os.Readlink(link); strings.HasPrefix(target, dir) && strings.Contains(target, ".chunks") {
			held = append(held, target)
		}
	}
	require.Equal(t, chunkFiles(t, dir), held) // one that was deleted would say so
}

// stoppingContext ends once it has been asked so many times, which stops a purge at each of its steps in turn.
type stoppingContext struct {
	context.Context
	left *atomic.Int64
}

func (c stoppingContext) Err() error {
	if c.left.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func TestAPurgeOfFiledChunksCanBeInterruptedAnywhere(t *testing.T) {
	first := t.TempDir()
	store := open(t, first)
	byUser := writeInTurn(t, store)
	erase(t, store, "ben")
	require.NoError(t, store.Close())
	before := imageOf(t, first)

	const never = 1 << 30
	left := new(atomic.Int64)
	left.Store(never)
	require.NoError(t, open(t, before.folder(t)).Purge(stoppingContext{t.Context(), left}))
	all := never - left.Load()

	// Most steps are a page of the file each. Those after it drop the keys, and index the runs that stay.
	for steps := int64(0); steps < all; steps += all / 7 {
		dir := before.folder(t)
		left.Store(steps)
		store = open(t, dir)
		require.ErrorIs(t, store.Purge(stoppingContext{t.Context(), left}), context.Canceled)
		store = reopen(t, store, dir)
		requireEachSaid(t, store, byUser["ana"])
		erase(t, store, "ana")
		require.NoError(t, store.Purge(t.Context()))
		require.False(t, holdsErasedWord(t, dir), "after %d steps", steps)
		requireEachSaid(t, store, byUser["cyd"])
	}
}

func TestAPurgeWaitsForAChunkFileThatCannotBeRead(t *testing.T) {
	for name, harm := range map[string]func(path string, size int){
		"overwritten": func(path string, size int) { overwrite(t, path, bytes.Repeat([]byte{1}, size)) },
		"missing":     func(path string, _ int) { require.NoError(t, os.Remove(path)) },
	} {
		dir := t.TempDir()
		store := open(t, dir)
		byUser := writeInTurn(t, store)
		store.AwaitTidy(t)
		path := chunkFiles(t, dir)[0]
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		erase(t, store, "ana")
		erase(t, store, "ben")

		harm(path, len(content))
		require.ErrorIs(t, store.Purge(t.Context()), core.ErrDamaged, name)
		require.NoError(t, os.WriteFile(path, content, 0o600))
		require.NoError(t, store.Check(t.Context()), name)
		require.NoError(t, store.Purge(t.Context()), name)
		require.False(t, holdsErasedWord(t, dir), name)
		requireEachSaid(t, store, byUser["cyd"])
	}
}

func TestAScrubReadsChunksFromTheDisk(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	random, spans := rand.New(rand.NewPCG(1, 1)), make([]core.Span, 64)
	for n := range spans {
		spans[n] = call(n, 0, noise(random, 150))
	}
	write(t, store, spans...)
	require.NoError(t, store.Scrub(t.Context()))
	overwrite(t, chunkFiles(t, dir)[0], []byte("harm"))
	require.ErrorIs(t, store.Scrub(t.Context()), core.ErrDamaged)
}

func TestAStartNoticesAChunkFileThatIsCutShort(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	byUser := writeInTurn(t, store)
	require.NoError(t, store.Close())
	path := chunkFiles(t, dir)[0]
	file, err := os.Stat(path)
	require.NoError(t, err)
	require.NoError(t, os.Truncate(path, file.Size()-1))
	store = open(t, dir)
	require.ErrorIs(t, store.Ready(t.Context()), core.ErrDamaged)
	requireSaid(t, store, byUser["ana"][0])
}

func TestCopiesOfAPromptTakeLittleRoom(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	prompt := noise(rand.New(rand.NewPCG(1, 1)), 500)
	spans := make([]core.Span, 200)
	for n := range spans {
		spans[n] = call(n, 0, prompt)
	}
	write(t, store, spans...)
	store.AwaitTidy(t)
	requireSaid(t, store, spans[199])
	file, err := os.Stat(chunkFiles(t, dir)[0])
	require.NoError(t, err)
	require.Less(t, file.Size(), int64(len(spans)*len(prompt)/8))
}

func TestARestoredStoreIsPackedLikeAnyOther(t *testing.T) {
	store := open(t, t.TempDir())
	byUser := writeInTurn(t, store)
	var backup bytes.Buffer
	require.NoError(t, store.Backup(t.Context(), &backup))
	dir := t.TempDir()
	require.NoError(t, badgerstore.Restore(t.Context(), badgerstore.Options{Dir: dir}, &backup))
	require.Len(t, chunkFiles(t, dir), 1)

	store = open(t, dir)
	later := call(500, 0, noise(rand.New(rand.NewPCG(1, 2)), 30_000))
	write(t, store, later)
	store.AwaitTidy(t)
	requireEachSaid(t, store, append(byUser["ana"], later))
	erase(t, store, "ana")
	erase(t, store, "ben")
	require.NoError(t, store.Purge(t.Context()))
	require.False(t, holdsErasedWord(t, dir))
	requireEachSaid(t, store, byUser["cyd"])
}
