package index_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/hashicorp/go-hclog"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/index"
)

// Terms from the rarest to those in nearly every folder come back exactly, from the buffer, from
// several segments, and after Bleve has merged them.
func TestEveryTermKeepsItsFolders(t *testing.T) {
	dir, random := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	x, err := index.Open(dir, hclog.NewNullLogger())
	require.NoError(t, err)
	const slice = 3
	want := map[string]*index.Hits{}
	for round := range 14 {
		x.Add(func(buffer *index.Buffer) {
			for n := range 200 {
				term := fmt.Sprint("term", n)
				if want[term] == nil {
					want[term] = new(index.Hits)
				}
				for range random.IntN(2 + n*n*n/800) {
					group, place, lane := random.IntN(index.SliceGroups), random.IntN(index.GroupSize), index.Lane(random.IntN(2))
					buffer.For(index.Folder(slice, group, place), lane).Add(index.TermOf([]byte(term)))
					want[term].Folders[group] |= 1 << place
					want[term].Together[group] |= uint64(lane) << place
				}
			}
		})
		if round < 13 {
			require.NoError(t, x.Flush(int64(round+1)))
		}
	}
	check := func() {
		for term, hits := range want {
			// The word is asked for twice, since one word alone is always together.
			word := index.TermOf([]byte(term))
			found, err := x.Match(t.Context(), slice, &index.Query{Words: []index.Term{word, word}})
			require.NoError(t, err)
			require.Equal(t, hits, found, term)
		}
	}
	check()
	require.NoError(t, x.Flush(14))
	require.NoError(t, x.Close())

	x, err = index.Open(dir, hclog.NewNullLogger())
	require.NoError(t, err)
	check()
	mark, err := x.Mark(slice)
	require.NoError(t, err)
	require.EqualValues(t, 14, mark)
	require.NoError(t, x.Close())
}
