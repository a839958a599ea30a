//go:build unix

package e2e_test

import (
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/store/postgres"
	"github.com/mcpd/mcpd/core/store/postgres/pgtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/core/store/sqlstore/sqltest"
)

// A lock on a table holds the upgrade at a known point, where the server is then killed.
func TestKillingAnUpgradeOfPostgresLosesNothing(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), pgtest.Any(t).NewDatabase(t)
	conn, err := pgx.Connect(ctx, url)
	require.NoError(t, err)
	defer conn.Close(ctx)
	run := func(statement string) {
		_, err := conn.Exec(ctx, statement)
		require.NoError(t, err)
	}
	holds := func(condition string) (is bool) {
		require.NoError(t, conn.QueryRow(ctx, "SELECT "+condition).Scan(&is))
		return is
	}
	args := []string{"--postgres-url", url, "--listen", "127.0.0.1:0", "--data", t.TempDir()}
	killAt := func(table, mode string) {
		run("BEGIN; LOCK public." + table + " IN " + mode + " MODE")
		server := mcpdtest.Launch(t, mcpdtest.Command(t, append([]string{"serve"}, args...)...))
		await(t, "the upgrade reaches "+table, func() bool {
			return holds("EXISTS (SELECT FROM pg_locks WHERE NOT granted AND relation = 'public." + table + "'::regclass)")
		})
		server.Kill()
		run("COMMIT")
	}
	// Otherwise the next server would wait ten seconds for the dead one's lease.
	const endLeases = "DELETE FROM public.states WHERE id = 'lease'"

	run(sqltest.FormerDump(t, "postgres"))
	killAt("audit", "ACCESS SHARE") // half of the old tables have been renamed
	require.True(t, holds("version = 1 FROM public.mcpd_schema"))

	// Set-up succeeds, and what follows stops before it has copied a run.
	_, err = postgres.Open(ctx, postgres.Options{URL: url, Options: sqlstore.Options{IndexLimit: 1}})
	require.ErrorContains(t, err, "--index-limit")
	killAt("spans", "SHARE") // all is in the inbox, and a transaction is half written
	require.True(t, holds("EXISTS (SELECT FROM public.inbox) AND NOT EXISTS (SELECT FROM public.spans)"))
	run(endLeases)
	killAt("former_audit", "ACCESS SHARE") // the old tables are being dropped
	run(endLeases)

	mcpdtest.Start(t, args...).Stop()
	require.True(t, holds("to_regclass('public.former_spans') IS NULL"))
	store, err := postgres.Open(ctx, postgres.Options{URL: url})
	require.NoError(t, err)
	defer store.Close()
	sqltest.CheckUpgraded(t, store)
}
