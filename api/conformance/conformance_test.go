package conformance_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/conformance"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

func TestBadger(t *testing.T) {
	conformance.Run(t, func(t *testing.T, indexLimit int) func() core.Store {
		options := badgerstore.Options{Dir: t.TempDir(), IndexLimit: indexLimit}
		return func() core.Store {
			store, err := badgerstore.Open(options)
			require.NoError(t, err)
			return store
		}
	})
}
