package index_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/index"
)

func term(name ...any) index.Term { return index.TermOf(fmt.Append(nil, name...)) }

// Terms from the rarest to those in nearly every partition come back exactly, from the buffer, from
// several segments, and after they have been merged.
func TestEveryTermKeepsItsPartitions(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	x, err := index.Open(dir, hclog.NewNullLogger())
	require.NoError(t, err)
	const shard, held = 3, 200
	terms := make([]index.Term, 5*held)
	for n := range terms {
		terms[n] = term(n)
	}
	anywhere, inSteps := make([]index.Bitmap, len(terms)), make([]index.Bitmap, len(terms))
	for round := range 14 {
		x.Add(func(buffer *index.Buffer) {
			for n := range held {
				for range random.IntN(2 + n*n*n/800) {
					place, slot := random.IntN(index.ShardSize), index.Slot(random.IntN(int(index.Overflow)+1))
					buffer.For(index.Number(shard, place), slot).Add(terms[n])
					anywhere[n].Add(place)
					if slot != index.Overflow {
						inSteps[n].Add(place)
					}
				}
			}
		})
		if round < 13 {
			require.NoError(t, x.Flush(int64(round+1)))
		}
	}
	check := func() {
		holders := make([]index.Bitmap, len(terms))
		require.NoError(t, x.Holders(t.Context(), shard, terms, func(n int, found *index.Bitmap) {
			holders[n] = *found
		}))
		require.True(t, slices.Equal(anywhere, holders))
		for n, word := range terms[:held] {
			// The word is asked for twice, since one word alone is certain in any slot.
			found, err := x.Match(t.Context(), shard, &index.Query{Words: []index.Term{word, word}})
			require.NoError(t, err)
			require.Equal(t, inSteps[n], found.Certain, n)
		}
	}
	check()
	require.NoError(t, x.Flush(14))
	require.True(t, x.HasMerge())
	for x.HasMerge() {
		require.NoError(t, x.Merge())
	}
	check()
	require.NoError(t, x.Close())

	x, err = index.Open(dir, hclog.NewNullLogger())
	require.NoError(t, err)
	check()
	mark, err := x.Mark(shard)
	require.NoError(t, err)
	require.EqualValues(t, 14, mark)
	require.NoError(t, x.Close())
}

func TestAMergeStoresEachTermOnce(t *testing.T) {
	dir := t.TempDir()
	x, err := index.Open(dir, hclog.NewNullLogger())
	require.NoError(t, err)
	segmentBytes := func() (sum int64) {
		paths, _ := filepath.Glob(filepath.Join(dir, "0", "*.zap"))
		for _, path := range paths {
			if info, err := os.Stat(path); err == nil {
				sum += info.Size()
			}
		}
		return sum
	}
	for place := range uint32(3) {
		x.Add(func(buffer *index.Buffer) {
			for n := range 150_000 {
				buffer.For(place, 0).Add(term(n))
			}
		})
		require.NoError(t, x.Flush(int64(place+1)))
	}
	before := segmentBytes()
	require.NoError(t, x.Merge())
	require.NoError(t, x.Close())
	x, err = index.Open(dir, hclog.NewNullLogger())
	require.NoError(t, err)
	require.Eventually(t, func() bool { return segmentBytes() < before/2 }, time.Minute, 10*time.Millisecond)
	require.NoError(t, x.Close())
}

func TestSlotsSettleWhetherWordsMeet(t *testing.T) {
	x, err := index.Open(t.TempDir(), hclog.NewNullLogger())
	require.NoError(t, err)
	defer func() { require.NoError(t, x.Close()) }()
	a, b := term("a"), term("b")
	const together, apart, unknown, lacking = 0, 1, 2, 3
	x.Add(func(buffer *index.Buffer) {
		buffer.For(together, 1).Add(a, b)
		buffer.For(apart, 0).Add(a)
		buffer.For(apart, 2).Add(b)
		buffer.For(unknown, 0).Add(a)
		buffer.For(unknown, index.Overflow).Add(b, index.Overflowed)
		buffer.For(lacking, index.Overflow).Add(b, index.Overflowed)
	})
	hits, err := x.Match(t.Context(), 0, &index.Query{Words: []index.Term{a, b}})
	require.NoError(t, err)
	require.Equal(t, []int{together}, slices.Collect(hits.Certain.Places))
	require.Equal(t, []int{together, unknown}, slices.Collect(hits.Possible.Places))
}

func TestAMergeBesideFlushesLosesNoTerm(t *testing.T) {
	x, err := index.Open(t.TempDir(), hclog.NewNullLogger())
	require.NoError(t, err)
	var terms []index.Term
	for place := range uint32(20) {
		var merging sync.WaitGroup
		merging.Go(func() { assert.NoError(t, x.Merge()) })
		x.Add(func(buffer *index.Buffer) {
			for n := range 200 {
				terms = append(terms, term(place, "x", n))
				buffer.For(place, 0).Add(terms[len(terms)-1])
			}
		})
		require.NoError(t, x.Flush(int64(place+1)))
		found := 0
		require.NoError(t, x.Holders(t.Context(), 0, terms, func(int, *index.Bitmap) { found++ }))
		require.Len(t, terms, found)
		merging.Wait()
	}
	require.NoError(t, x.Close())
}
