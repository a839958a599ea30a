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
	sqlstore.Strings: "bytea[]", sqlstore.Integers: "bigint[]", sqlstore.Floats: "float8[]",
	sqlstore.HashList: "bigint[]",
}

var zeros = map[sqlstore.Type]string{sqlstore.Bytes: "''", sqlstore.Integer: "0", sqlstore.Float: "0"}

func zeroOf(t sqlstore.Type) string { return cmp.Or(zeros[t], "'{}'") }

// setUpLock is the first of the two numbers that name an advisory lock. It spells "mcp0".
const setUpLock = 0x6d637030

// seedStatistics teaches the planner from the start that a project is large and a trace is small.
// It would take a project that its statistics do not know yet for a few rows, and read all of them
// through any index that begins with the project. Queries hide the name, so n_distinct is all it has.
func seedStatistics(table *sqlstore.Table) string {
	var values string
	for _, column := range table.Columns {
		values += ", " + zeroOf(column.Type)
	}
	return fmt.Sprintf(`ALTER TABLE %[1]s ALTER project SET (n_distinct = 1);
		INSERT INTO %[1]s SELECT '', int4send(n), '', 0 %[2]s FROM generate_series(1, 10) AS n;
		ANALYZE %[1]s (project, trace);
		TRUNCATE %[1]s`, table.Name, values)
}

// mayHoldText picks the columns that get no statistics, whose sample values would outlast an erasure.
// The two left out hold ids that the planner must know to be rare.
func mayHoldText(column sqlstore.Column) bool {
	return (column.Type == sqlstore.Bytes || column.Type == sqlstore.Strings) && column.Name != "span" &&
		column.Name != "stream"
}

// tieBreak is what follows a sort's key in its index. Spans are most of the rows, so theirs leave out
// what a page can cheaply sort by itself: the few that share a time, or those of one run.
func tieBreak(table *sqlstore.Table, sort core.Sort) string {
	switch {
	case table != sqlstore.Spans:
		return ", trace, id"
	case sort == core.SortTime || sort == core.SortArrival:
		return ""
	}
	return ", trace"
}

// pendingKilobytes is how much an inverted index gathers before it sorts that in. Doing so costs
// about as much for each different hash, so terms gain from gathering, and labels, which repeat, do not.
var pendingKilobytes = map[string]int{"terms": 8 << 10, "labels": 1 << 10}

func schema() string {
	var ddl strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&ddl, format+";\n", args...) }
	for _, table := range sqlstore.Tables {
		var columns string
		for _, column := range table.Columns {
			columns += fmt.Sprintf("%s %s NOT NULL, ", column.Name, typeNames[column.Type])
		}
		add(`CREATE TABLE %s (project bytea, trace bytea, id bytea, version bigint NOT NULL, %s
			PRIMARY KEY (project, trace, id))`, table.Name, columns)
		add("%s", seedStatistics(table))
		for _, sort := range table.Sorts {
			add("CREATE INDEX %[1]s_by_%[2]s ON %[1]s (project, %[2]s%[3]s)", table.Name, sort, tieBreak(table, sort))
		}
		add("ALTER TABLE %s ALTER id SET STATISTICS 0", table.Name)
		for _, column := range table.Columns {
			switch {
			case mayHoldText(column):
				add("ALTER TABLE %s ALTER %s SET STATISTICS 0", table.Name, column.Name)
			case column.Type == sqlstore.HashList:
				add("CREATE INDEX %[1]s_with_%[2]s ON %[1]s USING gin (%[2]s) WITH (gin_pending_list_limit = %[3]d)",
					table.Name, column.Name, pendingKilobytes[column.Name])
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

		CREATE TABLE inbox (
			project bytea, lane bigint, id bytea, server bytea NOT NULL, sent_at bigint NOT NULL,
			weight bigint NOT NULL, body bytea NOT NULL, PRIMARY KEY (project, lane, id));
		ALTER TABLE inbox ALTER body SET STORAGE EXTERNAL, ALTER body SET STATISTICS 0;
		CREATE TABLE lanes (project bytea, lane bigint, stamp bigint NOT NULL, PRIMARY KEY (project, lane));
		CREATE TABLE ingest_keys (key bytea PRIMARY KEY, used_at timestamptz NOT NULL DEFAULT now());
		CREATE INDEX ingest_keys_by_use ON ingest_keys (used_at);
		CREATE TABLE mcpd_schema AS SELECT %d AS version;

		-- The slices read each array from storage once, and width_bucket is a binary search.
		CREATE FUNCTION spans_with(terms bigint[], masks bigint[], wanted bigint[]) RETURNS bigint
		LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 1000 AS $$
			SELECT bit_and(m[width_bucket(term, t)])
				FROM (SELECT terms[:] AS t, masks[:] AS m OFFSET 0) AS passage, unnest(wanted) AS term
		$$;`, sqlstore.SchemaVersion)
}

// setUp makes the schema in one transaction, and sets that of version 1 aside. Servers that start
// together take turns.
func (db *database) setUp(ctx context.Context) error {
	var version int
	err := pgx.BeginTxFunc(ctx, db.pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SELECT pg_advisory_xact_lock($1, 0)", setUpLock); err != nil {
			return err
		}
		var exists bool
		err := tx.QueryRow(ctx, hasTable, "mcpd_schema").Scan(&exists)
		if err == nil && exists {
			err = tx.QueryRow(ctx, "SELECT version FROM mcpd_schema").Scan(&version)
		}
		if err != nil || version > 1 {
			return err
		}
		statements := schema()
		if version == 1 {
			statements = setFormerAside() + statements + copyFormerKeys
		}
		version = sqlstore.SchemaVersion
		_, err = tx.Exec(ctx, statements)
		return err
	})
	err = classify(ctx, err)
	switch {
	case errors.Is(err, core.ErrUnavailable):
		return err
	case err != nil:
		return fmt.Errorf("set up the tables, which need a database or an existing schema of their own: %w", err)
	}
	return sqlstore.CheckVersion(version)
}

const hasTable = "SELECT EXISTS (SELECT FROM pg_tables WHERE schemaname = current_schema() AND tablename = $1)"
