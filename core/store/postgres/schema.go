package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// Text is bytea throughout: it takes any byte, NUL included, and sorts the same under every locale.
var typeNames = map[sqlstore.Type]string{
	sqlstore.Bytes: "bytea", sqlstore.Integer: "bigint", sqlstore.Float: "float8",
	sqlstore.Strings: "bytea[]", sqlstore.Integers: "bigint[]", sqlstore.Floats: "float8[]",
	sqlstore.HashList: "bigint[]", sqlstore.TermList: "bytea",
}

var zeros = map[sqlstore.Type]string{
	sqlstore.Bytes: "''", sqlstore.TermList: "''", sqlstore.Integer: "0", sqlstore.Float: "0",
}

func zeroOf(t sqlstore.Type) string { return cmp.Or(zeros[t], "'{}'") }

// Each of these is the first of the two numbers that name an advisory lock. They spell "mcp0" and so on.
const (
	setUpLock = 0x6d637030 + iota
	numbersLock
	mergeLock
)

// columnsOf returns the columns that follow a table's key and version.
func columnsOf(table *sqlstore.Table) []sqlstore.Column {
	if isNumbered(table) {
		return slices.Concat(sqlstore.Columns(sqlstore.Integer, "number"), table.Columns)
	}
	return table.Columns
}

// isSummed picks the columns that are only ever added up. Their zeros are stored as nulls, which take no room.
func isSummed(column sqlstore.Column) bool {
	return slices.Contains(sqlstore.SpendingColumns, column) || column.Name == "usage_counts"
}

// seedStatistics teaches the planner from the start that a project is large and a trace is small.
// It would take a project that its statistics do not know yet for a few rows, and read all of them
// through any index that begins with the project. Queries hide the name, so n_distinct is all it has.
func seedStatistics(table *sqlstore.Table) string {
	var values string
	for _, column := range columnsOf(table) {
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

func schema() string {
	var ddl strings.Builder
	add := func(format string, args ...any) { fmt.Fprintf(&ddl, format+";\n", args...) }
	for _, table := range sqlstore.Tables {
		var columns string
		for _, column := range columnsOf(table) {
			columns += column.Name + " " + typeNames[column.Type]
			if !isSummed(column) {
				columns += " NOT NULL"
			}
			columns += ", "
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
				add("CREATE INDEX %[1]s_with_%[2]s ON %[1]s USING gin (%[2]s) WITH (gin_pending_list_limit = 256)",
					table.Name, column.Name)
			case column.Type == sqlstore.TermList:
				add("CREATE INDEX %[1]s_by_number ON %[1]s (project, number)", table.Name)
				add("ALTER TABLE %s ALTER terms SET STORAGE EXTERNAL, ALTER terms SET STATISTICS 0", table.Name)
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
		ALTER TABLE blocks ALTER body SET STORAGE EXTERNAL, ALTER details SET STORAGE EXTERNAL,
			ALTER digests SET STORAGE EXTERNAL, SET (toast_tuple_target = 8160);
		ALTER TABLE passages SET (toast_tuple_target = 128),
			ALTER masks SET STORAGE MAIN, ALTER starts SET STORAGE MAIN;

		CREATE TABLE segments (
			id bigserial, project bytea, relation text, start bigint NOT NULL, stop bigint,
			rows bigint NOT NULL, bytes bigint NOT NULL, PRIMARY KEY (project, relation, stop));
		CREATE TABLE postings (
			segment bigint, holders bigint NOT NULL, last_term bytea, body bytea NOT NULL,
			PRIMARY KEY (segment, last_term));
		ALTER TABLE postings ALTER body SET STORAGE EXTERNAL, ALTER body SET STATISTICS 0,
			ALTER last_term SET STATISTICS 0;

		CREATE TABLE inbox (
			project bytea, lane bigint, id bytea, server bytea NOT NULL, sent_at bigint NOT NULL,
			weight bigint NOT NULL, body bytea NOT NULL, PRIMARY KEY (project, lane, id));
		ALTER TABLE inbox ALTER body SET STORAGE EXTERNAL, ALTER body SET STATISTICS 0;
		CREATE TABLE lanes (project bytea, lane bigint, stamp bigint NOT NULL, PRIMARY KEY (project, lane));
		CREATE TABLE ingest_keys (key bytea PRIMARY KEY, used_at timestamptz NOT NULL DEFAULT now());
		CREATE INDEX ingest_keys_by_use ON ingest_keys (used_at);
		CREATE TABLE mcpd_schema AS SELECT %d AS version;

		-- Returns each segment's page for each term, if it may be there. The body is null for a term that
		-- more than most rows are known to hold. A function keeps its plan.
		CREATE FUNCTION pages_with(of_project bytea, of_relation text, terms bytea[], most bigint)
		RETURNS TABLE (found_term bytea, found_start bigint, found_body bytea)
		LANGUAGE plpgsql STABLE SET plan_cache_mode = force_generic_plan AS $$ BEGIN
			RETURN QUERY SELECT term, start, CASE WHEN sum(holders) OVER (PARTITION BY term) <= most THEN body END
			FROM segments, unnest(terms) AS term, LATERAL (
				SELECT * FROM postings WHERE segment = id AND last_term >= term ORDER BY last_term LIMIT 1
			) AS page
			WHERE project = of_project AND relation = of_relation
				AND CASE WHEN holders > 0 THEN last_term = term ELSE position(term IN body) > 0 END
			ORDER BY term, start;
		END $$;`, sqlstore.SchemaVersion)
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
