package badgerstore

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

func TestAPartKeepsItsNumberWhileTheTableGrowsAndNoneOnceItIsEmptied(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var table partTable
	for _, different := range []uint64{10, 3 * fewParts, fewParts, 2 * fewParts} {
		want := map[core.Digest]uint32{}
		for range 8 * different {
			part := &core.Part{Digest: core.Digest{random.Uint64N(different)}}
			wantNumber, wasAdded := want[part.Digest]
			number, isKnown := table.find(part)
			require.Equal(t, wasAdded, isKnown)
			require.Equal(t, wantNumber, number)
			if !isKnown {
				want[part.Digest] = uint32(len(want))
				require.Equal(t, want[part.Digest], table.add(part.Digest))
			}
		}
		table = table.emptied()
	}
}
