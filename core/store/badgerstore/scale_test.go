package badgerstore_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// manyRuns fills two shards of the index and part of a third, through several flushes.
const manyRuns = 2*index.ShardSize + 1000

func writeMany(t *testing.T, store core.Store, from, to int) (spans []core.Span) {
	for n := from; n < to; n++ {
		var said strings.Builder
		for i := range 10 {
			fmt.Fprintf(&said, "w%dx%d ", n, i)
		}
		spans = append(spans, call(n, 0, fmt.Sprintf("%s every m%d", &said, n%1000)))
	}
	for batch := range slices.Chunk(spans, 2000) {
		write(t, store, batch...)
	}
	return spans
}

func TestManyShards(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	spans := writeMany(t, store, 0, index.ShardSize+500)
	halfway := core.Now()
	spans = append(spans, writeMany(t, store, len(spans), manyRuns)...)

	var every1000 []int
	for n := 7; n < manyRuns; n += 1000 {
		every1000 = append(every1000, n)
	}
	for range 2 {
		require.Equal(t, runs(every1000...), find(t, store, "every m7"))
		require.Equal(t, runs(20_000), find(t, store, "w20000x3 w20000x9"))
		require.Empty(t, find(t, store, "w20000x3 w20001x9"))
		store = reopen(t, store, dir)
	}

	t.Run("the slowest steps come in order across slices", func(t *testing.T) {
		page := core.Page{Sort: core.SortDuration, Limit: 70}
		slices.SortFunc(spans, func(a, b core.Span) int { return page.Compare(a.Position(page.Sort), b.Position(page.Sort)) })
		filter := core.SpanFilter{Project: project, Conditions: []core.Condition{core.Where(core.LabelName, "chat")}}
		for from := 0; from < 280; from += page.Limit {
			found, err := store.Spans(t.Context(), filter, page, core.Outline)
			require.NoError(t, err)
			require.True(t, slices.EqualFunc(spans[from:from+page.Limit], found, func(a, b core.Span) bool { return a.TraceID == b.TraceID }))
			page.After = new(found[len(found)-1].Position(page.Sort))
		}
	})

	t.Run("expiry drops a whole shard, and writes go on during the purge", func(t *testing.T) {
		deleted, err := store.Expire(t.Context(), project, halfway)
		require.NoError(t, err)
		require.Equal(t, index.ShardSize+500, deleted.Traces)
		var purging sync.WaitGroup
		var purgeErr error
		purging.Go(func() { purgeErr = store.Purge(t.Context()) })
		var late []int
		for n := 17_000; n < 17_200; n++ {
			write(t, store, call(n, 1, "a late step"))
			late = append(late, n)
		}
		purging.Wait()
		require.NoError(t, purgeErr)
		require.NoDirExists(t, filepath.Join(dir, "index", "0"))
		for range 2 {
			require.Equal(t, runs(late...), find(t, store, "late step"))
			require.Equal(t, runs(every1000[17:]...), find(t, store, "every m7"))
			store = reopen(t, store, dir)
		}
	})
}

func TestWhatIsLargerThanATransactionStaysOutOfTheValueLog(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	long := call(1, 0, strings.Repeat("a long answer ", 1<<20)+"ends here")
	for i := range 3000 {
		long.Tags = append(long.Tags, fmt.Sprintf("%01000d", i))
	}
	write(t, store, long)
	write(t, store, call(1, 1, "and goes on"))

	store = reopen(t, store, dir)
	require.Equal(t, runs(1), find(t, store, "long here"))
	run, spans, err := store.Run(t.Context(), project, traceID(1), core.Whole)
	require.NoError(t, err)
	require.Len(t, run.Tags, 3000)
	require.Zero(t, cmp.Compare(long.Output.JSON(), spans[0].Output.JSON()))
	require.NoError(t, store.Close())

	logs, err := filepath.Glob(filepath.Join(dir, "records", "*.vlog"))
	require.NoError(t, err)
	require.NotEmpty(t, logs)
	for _, path := range logs {
		info, err := os.Stat(path)
		require.NoError(t, err)
		require.Less(t, info.Size(), int64(100))
	}
}
