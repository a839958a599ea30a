//go:build unix

package postgres

import (
	"context"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/store/postgres/pgtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/core/store/sqlstore/sqltest"
	"github.com/mcpd/mcpd/core/store/storetest"
)

func databaseAt(url string) sqltest.Database {
	return sqltest.Database{
		Connect: func(ctx context.Context) (sqlstore.Database, error) { return connect(ctx, url) },
		Values:  func(t *testing.T) [][]byte { return storedValues(t, url) },
	}
}

func backend(server *pgtest.Server) sqltest.Backend {
	return func(t *testing.T) sqltest.Database { return databaseAt(server.NewDatabase(t)) }
}

func storedValues(t *testing.T, url string) (values [][]byte) {
	ctx := t.Context()
	conn, err := pgx.Connect(ctx, url)
	require.NoError(t, err)
	defer conn.Close(ctx)
	var query string
	require.NoError(t, conn.QueryRow(ctx, `SELECT string_agg(format(
			CASE udt_name WHEN 'bytea' THEN 'SELECT %I FROM %I' ELSE 'SELECT unnest(%I) FROM %I' END,
			column_name, table_name
		), ' UNION ALL ') FROM information_schema.columns
		WHERE table_schema = current_schema() AND udt_name IN ('bytea', '_bytea')`).Scan(&query))
	rows, _ := conn.Query(ctx, query)
	values, err = pgx.CollectRows(rows, pgx.RowTo[[]byte])
	require.NoError(t, err)
	return values
}

func TestStoreSuite(t *testing.T) {
	t.Parallel()
	storetest.Run(t, backend(pgtest.Any(t)).Spread(3))
}

func TestSeveralServers(t *testing.T) {
	t.Parallel()
	sqltest.RunServers(t, backend(pgtest.Any(t)))
}

// released returns a database as the first release left it.
func released(t *testing.T) (url string, conn *pgx.Conn) {
	url = pgtest.Any(t).NewDatabase(t)
	conn, err := pgx.Connect(t.Context(), url)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, conn.Close(context.Background())) })
	_, err = conn.Exec(t.Context(), sqltest.FormerDump(t, "postgres"))
	require.NoError(t, err)
	return url, conn
}

func TestAnUpgradeDropsNothingThatItCouldNotCopy(t *testing.T) {
	t.Parallel()
	url, _ := released(t)
	sqltest.RunDamagedUpgrade(t, databaseAt(url))
}

func TestSchema1IsUpgraded(t *testing.T) {
	t.Parallel()
	url, conn := released(t)
	sqltest.RunUpgrade(t, databaseAt(url))

	_, err := conn.Exec(t.Context(), "UPDATE public.mcpd_schema SET version = 99")
	require.NoError(t, err)
	_, err = Open(t.Context(), Options{URL: url})
	require.ErrorContains(t, err, "version 99")
}
