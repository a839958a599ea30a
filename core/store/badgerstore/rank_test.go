package badgerstore_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

func TestRankingSpansShardsAndLooksPastCopies(t *testing.T) {
	const total = index.ShardSize + index.ShardSize/3
	store, spans := open(t, t.TempDir()), []core.Span{call(0, 0, "parcel leeds")}
	for run := 1; run < total; run++ {
		spans = append(spans, call(run, 0, []string{"parcel depot", "hello"}[run%2]))
	}
	for some := range slices.Chunk(spans, 4096) {
		write(t, store, some...)
	}

	counts, err := store.CountTerms(t.Context(), project, core.SignalSpan, []string{"leeds", "hello", "depot"}, 2)
	require.NoError(t, err)
	require.Equal(t, total, counts.Total)
	require.Equal(t, 1, counts.Holders[0], "a sure term is looked for in the oldest shard too")
	require.InEpsilonSlice(t, []int{total / 2, total / 2}, counts.Holders[1:], 0.01)

	cover := &core.Cover{Stretch: 3, Clues: []core.Clue{
		{Terms: []string{"parcel"}, Place: 0, Weight: 5},
		{Terms: []string{"depot"}, Place: 1, Weight: 5},
		{Terms: []string{"leeds"}, Place: 2, Weight: 1},
	}}
	best := func(copies int) (ids []core.TraceID) {
		cover.Copies = copies
		found, err := store.RunsCovering(t.Context(), core.RunFilter{Project: project}, cover, 2)
		require.NoError(t, err)
		for _, run := range found {
			ids = append(ids, run.TraceID)
		}
		return ids
	}
	require.Equal(t, runs(total-1, total-3), best(0))
	require.Equal(t, runs(total-1, total-3, total-5, 0), best(3))
}
