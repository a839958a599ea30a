package clickhouse

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/clickhouse/chtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/core/store/sqlstore/sqltest"
)

// aged returns a copy of a database in which all happened ten days earlier.
func aged(t *testing.T, server *chtest.Server, from Options) (*database, Options) {
	source, err := connect(t.Context(), from)
	require.NoError(t, err)
	defer source.Close()
	options := Options{URL: server.NewDatabase(t)}
	db, err := connect(t.Context(), options)
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, db.Close()) })
	shifted := "greatest(day - 10, 0) AS day, next_day - 10 AS next_day, 0 AS due"
	for _, column := range []string{"born", "version", "created", "epoch", "received_at"} {
		shifted += fmt.Sprintf(", greatest(%[1]s - 10 * %[2]d, 0) AS %[1]s", column, nanosecondsInDay)
	}
	statement := fmt.Sprintf("INSERT INTO %s SELECT * REPLACE (%s) FROM %s", db.name(rowsTable), shifted,
		source.name(rowsTable))
	require.NoError(t, db.exec(t.Context(), build(statement)))
	return db, options
}

func TestAnExpiredDayIsDroppedAndWhatOutlivesItStays(t *testing.T) {
	t.Parallel()
	ctx, server := t.Context(), chtest.Start(t)
	first := Options{URL: server.NewDatabase(t)}
	store := databaseAt(first).Start(t, 1, sqlstore.Options{})[0]
	key := core.DocumentKey{Project: sqltest.Project, Kind: "view", ID: "v"}
	sqltest.Write(t, store, sqltest.Span(1, 0, "renewed"), sqltest.Span(2, 0, "renewed"))
	require.NoError(t, core.UpdateDocument(ctx, store, key, func(document *core.Document) error {
		document.Body = []byte("kept")
		return nil
	}))
	var expiring []core.Span
	for run := 3; run < 30; run++ {
		expiring = append(expiring, sqltest.Span(run, 0, "walnut"))
	}
	sqltest.Write(t, store, expiring...)
	require.Len(t, sqltest.Find(t, store, ""), 29)

	db, options := aged(t, server, first)
	database := databaseAt(options)
	store = database.Start(t, 1, sqlstore.Options{})[0]
	sqltest.Write(t, store, sqltest.Span(2, 1, "again"))
	require.Len(t, sqltest.Find(t, store, "again"), 1)
	_, err := db.closedDays(ctx, sqltest.Project)
	require.NoError(t, err)
	// The lanes have left the old day. This stands for the minutes until no repeat can land there.
	require.NoError(t, db.exec(ctx, build("ALTER TABLE "+db.name(rowsTable)+" UPDATE due = 0 WHERE due > 0")))

	deleted, err := store.Expire(ctx, sqltest.Project, core.Now().Add(-5*24*time.Hour))
	require.NoError(t, err)
	require.Equal(t, 28, deleted.Traces)
	require.NoError(t, store.Purge(ctx))

	var rows int64
	oldDay := build("SELECT count() FROM "+db.name(rowsTable)+" WHERE project = ? AND day = ?",
		sqltest.Project, int64(core.Now()/nanosecondsInDay-10))
	require.NoError(t, db.Query(ctx, oldDay, []any{&rows}, func() error { return nil }))
	require.Zero(t, rows)
	require.NotContains(t, string(database.Remains(t)), "walnut")
	require.Equal(t, []int{2}, sqltest.Find(t, store, "renewed"))
	document, err := store.Document(ctx, key)
	require.NoError(t, err)
	require.Equal(t, "kept", string(document.Body))
	sqltest.Write(t, store, sqltest.Span(2, 2, "later"))
	require.Equal(t, []int{2}, sqltest.Find(t, store, "later"))
}
