package clickhouse

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/store/clickhouse/chtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/core/store/sqlstore/sqltest"
	"github.com/mcpd/mcpd/core/store/storetest"
)

func databaseAt(options Options) sqltest.Database {
	return sqltest.Database{
		Connect: func(ctx context.Context) (sqlstore.Database, error) { return connect(ctx, options) },
		Values:  func(t *testing.T) [][]byte { return storedValues(t, options) },
	}
}

func storedValues(t *testing.T, options Options) (values [][]byte) {
	db, err := connect(t.Context(), options)
	require.NoError(t, err)
	defer db.Close()
	for _, design := range designs() {
		var lists []string
		for _, column := range design.columns {
			switch column.Type {
			case sqlstore.Bytes:
				lists = append(lists, "[toString("+column.Name+")]")
			case sqlstore.Strings, sqlstore.HashList, sqlstore.TermList:
				lists = append(lists, column.Name)
			default:
			}
		}
		var value string
		query := build("SELECT DISTINCT arrayJoin(arrayConcat(" + strings.Join(lists, ", ") + ")) FROM " +
			db.name(design.name))
		require.NoError(t, db.Query(t.Context(), query, []any{&value}, func() error {
			values = append(values, []byte(value))
			return nil
		}))
	}
	return values
}

// unreliable is behind a proxy that misbehaves.
func unreliable(server *chtest.Server) sqltest.Backend {
	return func(t *testing.T) sqltest.Database {
		proxy := chtest.NewProxy(t, server.NewDatabase(t))
		proxy.Misbehave(1)
		database := databaseAt(Options{URL: proxy.URL, Cluster: server.Cluster})
		database.AwaitWrites = proxy.AwaitWrites
		return database
	}
}

func TestStoreSuite(t *testing.T) {
	t.Parallel()
	server := chtest.Any(t)
	storetest.RunBriefly(t, sqltest.Backend(func(t *testing.T) sqltest.Database {
		return databaseAt(Options{URL: server.NewDatabase(t), Cluster: server.Cluster})
	}).Spread(1))
}

func TestStoreSuiteOnThreeServersWithUnreliableInserts(t *testing.T) {
	if os.Getenv("MCPD_TEST_THOROUGH") == "" {
		t.Skip("it takes minutes: set MCPD_TEST_THOROUGH")
	}
	t.Parallel()
	storetest.Run(t, unreliable(chtest.Any(t)).Spread(3))
}

func TestSeveralServers(t *testing.T) {
	t.Parallel()
	sqltest.RunServers(t, unreliable(chtest.Any(t)))
}

func TestSchema1IsUpgraded(t *testing.T) {
	t.Parallel()
	url := chtest.Start(t).NewDatabase(t)
	c, name, err := newClient(url, false)
	require.NoError(t, err)
	defer c.conn.Close()
	dump := "CREATE DATABASE schema1\n;\n" + sqltest.FormerDump(t, "clickhouse")
	for _, statement := range strings.SplitN(strings.ReplaceAll(dump, "schema1", name), "\n;\n", 3) {
		require.NoError(t, c.conn.Exec(t.Context(), statement))
	}
	sqltest.RunUpgrade(t, databaseAt(Options{URL: url}))
}
