package badgerstore_test

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/core/store/badgerstore/badgertest"
	"github.com/mcpd/mcpd/core/store/storetest"
)

func TestSuite(t *testing.T) {
	storetest.Run(t, func(t *testing.T, indexLimit int) func() core.Store {
		dir, opened := t.TempDir(), 0
		return func() core.Store {
			if opened++; opened%2 == 0 {
				require.NoError(t, badgerstore.DropIndex(dir))
			}
			store, err := badgerstore.Open(badgerstore.Options{Dir: dir, IndexLimit: indexLimit})
			require.NoError(t, err)
			return exposed{store, dir}
		}
	})
}

// exposed implements storetest.Exposed.
type exposed struct {
	*badgerstore.Store
	dir string
}

func (e exposed) Remains(t *testing.T) []byte {
	return bytes.Join(slices.Collect(maps.Values(badgertest.Remains(t, e.dir))), nil)
}
