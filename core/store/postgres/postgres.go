// Package postgres keeps signals in PostgreSQL, for any number of servers that all write.
package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

const (
	// lanes is how many transactions can apply one project's writes at once. It is part of the schema.
	lanes = 4
	// connections is the size of the pool, unless the URL has pool_max_conns.
	connections    = 16
	connectTimeout = 5 * time.Second
)

// Options configure a store.
type Options struct {
	// URL is a connection string, in either of libpq's forms. The PG* variables fill its gaps.
	URL string
	sqlstore.Options
}

type database struct {
	dialect
	pool *pgxpool.Pool
}

// Open connects, and makes the tables or upgrades them.
func Open(ctx context.Context, options Options) (*sqlstore.Store, error) {
	db, err := connect(ctx, options.URL)
	if err != nil {
		return nil, err
	}
	return sqlstore.Open(ctx, db, options.Options)
}

func connect(ctx context.Context, url string) (*database, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		// pgx's own message quotes the URL, and may fail to hide a password in one that is malformed.
		return nil, errors.New("the Postgres URL is not valid: it has the form " +
			"postgres://USER:PASSWORD@HOST:5432/DATABASE?sslmode=MODE, " +
			"with special characters percent-encoded, and any file that it names must exist")
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = connections
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
		_, err := conn.Exec(ctx, sessionSettings)
		return err
	}
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, classify(ctx, err)
	}
	db := &database{pool: pool}
	if err := db.setUp(ctx); err != nil {
		pool.Close()
		return nil, err
	}
	return db, nil
}

// Every query is written for an index: left free, the planner scans tables that it believes small
// because their statistics are old, or because their terms lie out of line. How common a label
// is decides the plan, so only a steady query keeps its own. Compiling a query costs more than it saves here. The
// timeout keeps a frozen server from holding its lane, and an acknowledged write must be on disk
// whatever the database's default.
const sessionSettings = `
	SET enable_seqscan = off;
	SET plan_cache_mode = force_custom_plan;
	SET jit = off;
	SET idle_in_transaction_session_timeout = '1min';
	SELECT set_config('synchronous_commit', 'on', false) WHERE current_setting('synchronous_commit') = 'off'`

// classify words an error without what the database may quote of a row.
func classify(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	refusal, answered := errors.AsType[*pgconn.PgError](err)
	if !answered {
		return core.Errorf(core.ErrUnavailable, "Postgres cannot be reached: %s",
			strings.Join(strings.Fields(err.Error()), " "))
	}
	if refusal.Code == "22003" {
		return core.Errorf(core.ErrTooLarge,
			"a total is beyond the numbers that Postgres can hold; narrow the window or the filter")
	}
	switch refusal.Code[:min(2, len(refusal.Code))] {
	case "08", "25", "28", "3D", "40", "53", "55", "57", "58":
		// Connection, read-only standby, login, missing database, deadlock, resources, locks, shutdown, disk.
		return core.Errorf(core.ErrUnavailable, "Postgres is unavailable: %s (SQLSTATE %s)", refusal.Message,
			refusal.Code)
	case "54":
		return core.Errorf(core.ErrTooLarge, "a value is beyond Postgres's limits (SQLSTATE %s)", refusal.Code)
	case "3F", "42":
		// Schemas, privileges and statements, which hold no values.
		return fmt.Errorf("postgres: %s (SQLSTATE %s)", refusal.Message, refusal.Code)
	}
	return fmt.Errorf("postgres: SQLSTATE %s; the database's log has the details", refusal.Code)
}

func (*database) Traits() core.Traits {
	return core.Traits{
		Backend: "postgres", ImmediateDeletes: true, Partitioning: "none",
		Purge: "A purge runs VACUUM, which frees the space of deleted rows for reuse. Their bytes stay in that " +
			"space until it is overwritten, and in the write-ahead log, replicas and backups " +
			"for as long as you keep those.",
	}
}

func (db *database) Ready(ctx context.Context) error {
	var readOnly bool
	err := db.pool.QueryRow(ctx, "SELECT current_setting('transaction_read_only')::boolean").Scan(&readOnly)
	if err != nil {
		return classify(ctx, err)
	}
	if readOnly {
		return core.Errorf(core.ErrUnavailable, "Postgres is read-only: the URL must lead to the primary")
	}
	return nil
}

func (db *database) Reclaim(ctx context.Context) error {
	failedMerge := db.mergeSegments(ctx, true)
	names := []string{"inbox", "segments", "postings"}
	for _, table := range sqlstore.Tables {
		names = append(names, table.Name)
	}
	// Truncating takes a lock that stops reads.
	_, err := db.pool.Exec(ctx, "VACUUM (INDEX_CLEANUP ON, TRUNCATE false) "+strings.Join(names, ", "))
	return cmp.Or(failedMerge, classify(ctx, err))
}

// Tidy also puts the inverted indexes in order. Every search reads the part that is not.
func (db *database) Tidy(ctx context.Context) error {
	failedMerge := db.mergeSegments(ctx, false)
	for _, statement := range []string{
		"VACUUM (SKIP_LOCKED) inbox, segments, postings, sightings",
		"DELETE FROM ingest_keys WHERE used_at < now() - interval '7 days'",
		"SELECT gin_clean_pending_list('runs_with_labels'), gin_clean_pending_list('spans_with_labels')",
	} {
		if _, err := db.pool.Exec(ctx, statement); err != nil {
			return classify(ctx, err)
		}
	}
	return failedMerge
}

func (db *database) Close() error {
	db.pool.Close()
	return nil
}
