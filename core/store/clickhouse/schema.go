package clickhouse

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// All of sqlstore's tables are relations in one ClickHouse table, because one insert into one
// partition is the only atomic write there is. A row's latest version wins, and one marked as deleted
// hides the earlier ones, in whichever partition they lie.
const (
	rowsTable  = "records"
	inboxTable = "inbox"
	keysTable  = "ingest_keys"
	// formerTable held everything in schema 1.
	formerTable = "signals"

	rowKey = "relation, project, trace, id, born"
	// nanosecondsInDay divides a stamp into the day of a partition.
	nanosecondsInDay = 86_400_000_000_000
	// insertSeconds is how late an insert may be. ClickHouse refuses a later one, so that what guards
	// against repeats need only be kept for so long.
	insertSeconds = 300
	// lanesInShard lets a server prepare one transaction while ClickHouse stores another.
	lanesInShard = 2
)

// The relations that make an insert a transaction: see Commit.
var (
	commits = &sqlstore.Table{Name: "commits", Columns: []sqlstore.Column{
		{Name: "sequence", Type: sqlstore.Integer},
		{Name: "next_day", Type: sqlstore.Integer},
		{Name: "due", Type: sqlstore.Integer},
		{Name: "body", Type: sqlstore.Bytes},
	}}
	// receipts has the id of each entry that has been taken.
	receipts = &sqlstore.Table{Name: "receipts"}

	relations = append([]*sqlstore.Table{commits, receipts}, sqlstore.Tables...)
)

var (
	keyColumns = slices.Concat(sqlstore.Columns(sqlstore.Bytes, "relation", "project", "trace", "id"),
		sqlstore.Columns(sqlstore.Integer, "born", "version", "deleted", "lane", "day"))
	inboxColumns = slices.Concat(sqlstore.Columns(sqlstore.Bytes, "project", "id", "server", "body"),
		sqlstore.Columns(sqlstore.Integer, "lane", "sent_at", "weight"))
	ingestKeyColumns = sqlstore.Columns(sqlstore.Bytes, "key")

	// storedTypes has the columns that are not stored as they are sent. relation is not LowCardinality,
	// which FINAL is slower to compare.
	storedTypes = map[string]string{"deleted": "UInt8"}
)

// columnsOf has each column of some relations once.
func columnsOf(tables []*sqlstore.Table) (all []sqlstore.Column) {
	for _, table := range tables {
		for _, column := range table.Columns {
			if !slices.Contains(all, column) {
				all = append(all, column)
			}
		}
	}
	return all
}

// name is how statements reach a table, on all shards.
func (d dialect) name(table string) string { return "`" + d.database + "`." + table }

// storage is the table that holds the rows: in a cluster, each shard's own.
func (d dialect) storage(table string) string {
	if d.cluster == "" {
		return d.name(table)
	}
	return d.name(table + "_local")
}

func (d dialect) onCluster() string {
	if d.cluster == "" {
		return ""
	}
	return " ON CLUSTER '" + d.cluster + "'"
}

// tableDesign is what differs between the tables.
type tableDesign struct {
	name    string
	columns []sqlstore.Column
	// extras follow the columns, and arguments are the engine's.
	extras, arguments []string
	layout, settings  string
	shardKey          string
}

// designs ends with the table whose comment says that all are there.
func designs() []tableDesign {
	const common = "fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1, " +
		"auto_statistics_types = ''"
	return []tableDesign{{
		name: inboxTable, columns: inboxColumns, shardKey: "lane",
		extras: []string{fmt.Sprintf("CONSTRAINT in_time CHECK intDiv(sent_at, 1000000000) + %d > toInt64(now())",
			insertSeconds)},
		// Bodies come compressed and soon leave, so merging them much would be wasted.
		layout:   "ORDER BY (project, lane, id)",
		settings: common + ", default_compression_codec = 'NONE', max_bytes_to_merge_at_max_space_in_pool = 16000000",
	}, {
		name: keysTable, columns: ingestKeyColumns, extras: []string{"used_at DateTime DEFAULT now()"},
		layout: "ORDER BY key TTL used_at + INTERVAL 7 DAY", settings: common, shardKey: "cityHash64(key)",
	}, {
		name: rowsTable, columns: slices.Concat(keyColumns, columnsOf(relations)),
		arguments: []string{"version", "deleted"}, shardKey: "lane",
		extras: []string{
			"INDEX by_start start_time TYPE minmax", "INDEX by_arrival received_at TYPE minmax",
			"INDEX by_spans_at spans_at TYPE minmax", "INDEX with_labels labels TYPE text(tokenizer = 'array')",
			"INDEX with_terms terms TYPE text(tokenizer = 'array')",
			"CONSTRAINT in_time CHECK due = 0 OR due > toInt64(now())",
		},
		// The day on which a trace began keeps a window of time together. Small granules make opening one run cheap.
		layout: fmt.Sprintf("PARTITION BY (project, day) "+
			"ORDER BY (relation, project, intDiv(born, %d), trace, id, born)",
			nanosecondsInDay),
		// A commit's part is one file, since a wide part has several to sync for each column.
		// By default id would leave the primary index, as trace tells most granules apart. Documents need it.
		settings: common + ", index_granularity = 1024, index_granularity_bytes = 1048576, " +
			"min_level_for_wide_part = 1, primary_key_ratio_of_unique_prefix_values_to_skip_suffix_columns = 0, " +
			"non_replicated_deduplication_window = 50000, replicated_deduplication_window = 50000",
	}}
}

// create returns statements that any number of servers may run at once, any number of times.
func (d dialect) create(t tableDesign, comment string) []string {
	var columns []string
	for _, column := range t.columns {
		columns = append(columns, "`"+column.Name+"` "+cmp.Or(storedTypes[column.Name], typeNames[column.Type]))
	}
	engine, arguments := "ReplacingMergeTree", t.arguments
	if d.cluster != "" {
		engine = "Replicated" + engine
		arguments = append([]string{"'/clickhouse/tables/{shard}/" + d.database + "/" + t.name + "'", "'{replica}'"},
			arguments...)
	}
	statements := []string{fmt.Sprintf(
		"CREATE TABLE IF NOT EXISTS %s%s (%s) ENGINE = %s(%s) %s SETTINGS %s COMMENT '%s'",
		d.storage(t.name), d.onCluster(), strings.Join(append(columns, t.extras...), ", "),
		engine, strings.Join(arguments, ", "), t.layout, t.settings, comment)}
	if d.cluster != "" {
		statements = append(statements, fmt.Sprintf(
			"CREATE TABLE IF NOT EXISTS %s%s AS %s ENGINE = Distributed('%s', '%s', '%s_local', %s) COMMENT '%s'",
			d.name(t.name), d.onCluster(), d.storage(t.name), d.cluster, d.database, t.name, t.shardKey, comment))
	}
	return statements
}

// describe returns "" as the engine of a table that is not there.
func (db *database) describe(ctx context.Context, table string) (engine, comment string, err error) {
	query := build("SELECT engine, comment FROM system.tables WHERE database = ? AND name = ?", db.database, table)
	err = db.Query(ctx, query, []any{&engine, &comment}, func() error { return nil })
	if err == nil && engine != "" && (engine == "Distributed") != (db.cluster != "") {
		err = fmt.Errorf("%s is a %s table: "+
			"give --clickhouse-cluster if and only if it was given when the table was made",
			db.name(table), engine)
	}
	return engine, comment, err
}

// commentForm has the schema's version and the number of lanes.
const commentForm = "mcpd %d, lanes %d"

// setUp makes only what is missing, so that a user without the right to create can use what is there.
func (db *database) setUp(ctx context.Context) error {
	engine, comment, err := db.describe(ctx, rowsTable)
	if err == nil && engine == "" {
		if err := db.createAll(ctx); err != nil {
			return fmt.Errorf("set up the tables: %w", err)
		}
		_, comment, err = db.describe(ctx, rowsTable)
	}
	if err != nil {
		return err
	}
	var version int
	if _, err := fmt.Sscanf(comment, commentForm, &version, &db.lanes); err != nil {
		return fmt.Errorf("%s is not mcpd's table: give mcpd a database of its own", db.name(rowsTable))
	}
	return sqlstore.CheckVersion(version)
}

func (db *database) createAll(ctx context.Context) error {
	if _, _, err := db.describe(ctx, formerTable); err != nil {
		return err
	}
	var databases, shards int64
	query := build("SELECT count() FROM system.databases WHERE name = ?", db.database)
	err := db.Query(ctx, query, []any{&databases}, func() error { return nil })
	if err == nil && db.cluster != "" {
		query = build("SELECT count(DISTINCT shard_num) FROM system.clusters WHERE cluster = ?", db.cluster)
		err = db.Query(ctx, query, []any{&shards}, func() error { return nil })
	}
	var statements []string
	if databases == 0 {
		statements = append(statements, "CREATE DATABASE IF NOT EXISTS `"+db.database+"`"+db.onCluster())
	}
	comment := fmt.Sprintf(commentForm, sqlstore.SchemaVersion, lanesInShard*max(shards, 1))
	for _, design := range designs() {
		statements = append(statements, db.create(design, comment)...)
	}
	for _, statement := range statements {
		if err == nil {
			err = db.exec(ctx, build(statement))
		}
	}
	return err
}
