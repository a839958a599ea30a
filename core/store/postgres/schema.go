package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// Text is bytea throughout: it takes any byte, NUL included, and sorts the same under every locale.
var typeNames = map[sqlstore.Type]string{
	sqlstore.Bytes: "bytea", sqlstore.Integer: "bigint", sqlstore.Float: "float8",
	sqlstore.Strings: "bytea[]", sqlstore.Integers: "bigint[]", sqlstore.Floats: "float8[]", sqlstore.HashList: "bigint[]",
}

// Advisory locks are named by two numbers. The first is one of these, which spell "mcp" and a digit.
const (
	setUpLock  = 0x6d637030
	clockLock  = 0x6d637031
	writerLock = 0x6d637032
)

// seedStatistics teaches the planner from the start that a project is large and a trace is small.
// It would take a project that its statistics do not know yet for a few rows, and read all of them
// through any index that begins with the project. Queries hide the name, so n_distinct is all it has.
func seedStatistics(table *sqlstore.Table) string {
	zeros := map[sqlstore.Type]string{sqlstore.Bytes: "''", sqlstore.Integer: "0", sqlstore.Float: "0"}
	var values string
	for _, column := range table.Columns {
		values += ", " + cmp.Or(zeros[column.Type], "'{}'")
	}
	return fmt.Sprintf(`ALTER TABLE %[1]s ALTER project SET (n_distinct = 1);
		INSERT INTO %[1]s SELECT '', int4send(n), '', 0 %[2]s FROM generate_series(1, 10) AS n;
		ANALYZE %[1]s (project, trace);
		TRUNCATE %[1]s`, table.Name, values)
}

// mayHoldText picks the columns that get no statistics, whose sample values would outlast an erasure.
// The two left out hold ids that the planner must know to be rare.
func mayHoldText(column sqlstore.Column) bool {
	return (column.Type == sqlstore.Bytes || column.Type == sqlstore.Strings) && column.Name != "span" && column.Name != "stream"
}

func schema() string {
	var ddl strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&ddl, format+";\n", args...) }
	for _, table := range sqlstore.Tables {
		var columns string
		for _, column := range table.Columns {
			columns += fmt.Sprintf("%s %s NOT NULL, ", column.Name, typeNames[column.Type])
		}
		add(`CREATE TABLE %s (project bytea, trace bytea, id bytea, version bigint NOT NULL, %s PRIMARY KEY (project, trace, id))`, table.Name, columns)
		add("%s", seedStatistics(table))
		for _, sort := range table.Sorts {
			add("CREATE INDEX %[1]s_by_%[2]s ON %[1]s (project, %[2]s, trace, id)", table.Name, sort)
		}
		add("ALTER TABLE %s ALTER id SET STATISTICS 0", table.Name)
		for _, column := range table.Columns {
			switch {
			case mayHoldText(column):
				add("ALTER TABLE %s ALTER %s SET STATISTICS 0", table.Name, column.Name)
			case column.Type == sqlstore.HashList:
				add("CREATE INDEX %[1]s_with_%[2]s ON %[1]s USING gin (%[2]s)", table.Name, column.Name)
			case column.Name == "span":
				add("CREATE INDEX %[1]s_of_span ON %[1]s (project, span, trace)", table.Name)
			}
		}
	}
	return ddl.String() + fmt.Sprintf(`
		CREATE INDEX points_of_metric ON points (project, name, start_time);
		CREATE INDEX points_of_stream ON points (project, stream, start_time);
		CREATE INDEX scores_of_scorer ON scores (project, scorer_id, start_time, trace, id);
		CREATE INDEX sightings_by_value ON sightings (project, label_key, label_value, received_at);

		-- Blocks come compressed, and hashes do not compress.
		ALTER TABLE blocks ALTER details SET STORAGE EXTERNAL, ALTER digests SET STORAGE EXTERNAL;
		ALTER TABLE passages ALTER terms SET STORAGE EXTERNAL;
		ALTER TABLE logs ALTER terms SET STORAGE EXTERNAL;
		DO $$ BEGIN
			ALTER TABLE passages ALTER masks SET COMPRESSION lz4;
		EXCEPTION WHEN feature_not_supported THEN
		END $$;
		-- Searches do not rest on estimates, which would have to read every term.
		ALTER TABLE passages ALTER terms SET STATISTICS 0, ALTER masks SET STATISTICS 0;

		CREATE TABLE state (key bytea PRIMARY KEY, value bytea);
		CREATE TABLE leases (job bytea PRIMARY KEY, holder text NOT NULL, until timestamptz NOT NULL);
		CREATE TABLE mcpd_schema AS SELECT %d AS version;

		-- The slices read each array from storage once, and width_bucket is a binary search.
		CREATE FUNCTION spans_with(terms bigint[], masks bigint[], wanted bigint[]) RETURNS bigint
		LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 1000 AS $$
			SELECT bit_and(m[width_bucket(term, t)]) FROM (SELECT terms[:] AS t, masks[:] AS m OFFSET 0) AS passage, unnest(wanted) AS term
		$$;

		-- A stamp is the time in nanoseconds, made to rise even if the clock does not. Leaving the
		-- inner block by an exception frees the lock at once, and keeps the sequence's new value.
		CREATE SEQUENCE clock;
		CREATE FUNCTION next_stamp() RETURNS bigint LANGUAGE plpgsql AS $$
		DECLARE stamp bigint;
		BEGIN
			PERFORM pg_advisory_xact_lock(%d, pg_current_xact_id()::text::bigint::bit(31)::int);
			BEGIN
				PERFORM pg_advisory_xact_lock(%d, 0);
				stamp := setval('clock', greatest(nextval('clock'), (extract(epoch FROM clock_timestamp()) * 1000000000)::bigint));
				RAISE SQLSTATE 'MCPD0';
			EXCEPTION WHEN SQLSTATE 'MCPD0' THEN
			END;
			RETURN stamp;
		END $$`, sqlstore.SchemaVersion, writerLock, clockLock)
}

// setUp makes the schema in one transaction. Servers that start together take turns.
func (db *database) setUp(ctx context.Context) error {
	version := sqlstore.SchemaVersion
	err := pgx.BeginTxFunc(ctx, db.pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1, 0)", setUpLock); err != nil {
			return err
		}
		var exists bool
		const look = "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = 'mcpd_schema')"
		if err := tx.QueryRow(ctx, look).Scan(&exists); err != nil {
			return err
		}
		if exists {
			return tx.QueryRow(ctx, "SELECT version FROM mcpd_schema").Scan(&version)
		}
		_, err := tx.Exec(ctx, schema())
		return err
	})
	switch err = classify(ctx, err); {
	case errors.Is(err, core.ErrUnavailable):
		return err
	case err != nil:
		return fmt.Errorf("set up the tables, which need a database or an existing schema of their own: %w", err)
	}
	return sqlstore.CheckVersion(version)
}

// Settled rests on next_stamp, which takes a lock named after its transaction before it reads the
// clock. Whoever has a stamp up to the clock's value has therefore finished, or holds such a lock
// and can be waited for. Writers never wait for this.
func (db *database) Settled(ctx context.Context) (core.Time, error) {
	var clock int64
	var batch pgx.Batch
	batch.Queue("SELECT last_value FROM clock").QueryRow(func(row pgx.Row) error { return row.Scan(&clock) })
	batch.Queue(`SELECT pg_advisory_xact_lock_shared($1, objid::int) FROM pg_locks
		WHERE locktype = 'advisory' AND classid = $1::int::oid AND objsubid = 2 AND mode = 'ExclusiveLock' AND granted
			AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`, writerLock)
	err := db.pool.SendBatch(ctx, &batch).Close()
	return core.Time(clock), classify(ctx, err)
}
