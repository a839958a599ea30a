//go:build unix

package conformance_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api/conformance"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/clickhouse"
	"github.com/mcpd/mcpd/core/store/clickhouse/chtest"
	"github.com/mcpd/mcpd/core/store/postgres"
	"github.com/mcpd/mcpd/core/store/postgres/pgtest"
)

func TestPostgres(t *testing.T) {
	server := pgtest.Any(t)
	conformance.Run(t, func(t *testing.T, indexLimit int) func() core.Store {
		options := postgres.Options{URL: server.NewDatabase(t)}
		options.IndexLimit = indexLimit
		return func() core.Store {
			store, err := postgres.Open(t.Context(), options)
			require.NoError(t, err)
			return store
		}
	})
}

func TestClickHouse(t *testing.T) {
	server := chtest.Any(t)
	conformance.Run(t, func(t *testing.T, indexLimit int) func() core.Store {
		options := clickhouse.Options{URL: server.NewDatabase(t), Cluster: server.Cluster}
		options.IndexLimit = indexLimit
		return func() core.Store {
			store, err := clickhouse.Open(t.Context(), options)
			require.NoError(t, err)
			return store
		}
	})
}
