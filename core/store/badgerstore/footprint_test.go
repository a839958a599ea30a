package badgerstore_test

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the second empties the pools
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

func TestSendingEverythingAgainKeepsLittleInMemory(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	send := func() {
		for from := 0; from < 8000; from += 2000 {
			spans := make([]core.Span, 2000)
			for i := range spans {
				spans[i] = call(from+i, 0, "hello")
			}
			write(t, store, spans...)
		}
	}
	send()
	store = reopen(t, store, dir)
	require.NoError(t, store.Check(t.Context())) // fills Badger's cache
	before := liveHeap()
	send()
	require.Less(t, liveHeap()-before, 16<<20)
}

func TestTheWriterKeepsNoLogsInMemory(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	const manyRuns, logBytes = 32, 1 << 20
	for n := range manyRuns {
		log := core.LogRecord{
			TraceID: traceID(n), LogID: "1", Timestamp: 1e18, Message: strings.Repeat("A", logBytes),
			Correlation: core.Correlation{Project: project, Environment: "production"},
		}
		require.NoError(t, store.Write(t.Context(), &core.Batch{Logs: []core.LogRecord{log}}))
	}
	store = reopen(t, store, dir)
	require.NoError(t, store.Check(t.Context()))
	before := liveHeap()
	for n := range manyRuns {
		write(t, store, call(n, 0, "hello"))
	}
	require.Less(t, liveHeap()-before, manyRuns*logBytes/2)
}

func TestRewriteHoldsARepeatedPromptOnce(t *testing.T) {
	store := open(t, t.TempDir())
	prompt := core.PayloadOf(core.NewPart(fmt.Sprintf("%q", strings.Repeat("A", 1<<20))))
	spans := make([]core.Span, 64)
	for i := range spans {
		spans[i] = call(1, i, "hello")
		spans[i].Input = prompt
	}
	write(t, store, spans...)
	before, during := liveHeap(), 0
	changed, err := store.Rewrite(t.Context(), func(context.Context, *core.Batch) error {
		during = liveHeap()
		return nil
	})
	require.NoError(t, err)
	require.Zero(t, changed)
	require.Less(t, during-before, 16<<20)
}

func TestLongHeadsDoNotPileUpOnDisk(t *testing.T) {
	dir := t.TempDir()
	store := open(t, dir)
	first := call(1, 0, "hello")
	for i := range 300 {
		first.Tags = append(first.Tags, fmt.Sprintf("%01000d", i))
	}
	write(t, store, first)
	for step := 1; step < 20; step++ {
		if write(t, store, call(1, step, "hello")); step%3 == 0 {
			store = reopen(t, store, dir)
		}
	}
	run, _, err := store.Run(t.Context(), project, traceID(1), core.Outline)
	require.NoError(t, err)
	require.Equal(t, 20, run.SpanCount)
	require.Equal(t, first.Tags, run.Tags)

	var backup bytes.Buffer
	require.NoError(t, store.Backup(t.Context(), &backup))
	stored, err := zstd.DecodeTo(nil, backup.Bytes())
	require.NoError(t, err)
	require.Less(t, len(stored), 2<<20)
}
