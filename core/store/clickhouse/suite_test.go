package clickhouse

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/clickhouse/chtest"
	"github.com/mcpd/mcpd/core/store/storetest"
)

func backend(server *chtest.Server) storetest.Backend {
	return func(t *testing.T, indexLimit int) func() core.Store {
		url := server.NewDatabase(t)
		return func() core.Store {
			store, err := Open(t.Context(), Options{URL: url, Cluster: server.Cluster, IndexLimit: indexLimit})
			require.NoError(t, err)
			return store
		}
	}
}

func TestStoreSuite(t *testing.T) { storetest.Run(t, backend(chtest.Any(t))) }
