package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// All of sqlstore's tables are relations in one ClickHouse table, because one insert into one table
// is the only atomic write there is. A run's row and its spans therefore never disagree.
// A row's latest version wins, and one marked as deleted hides the earlier ones.

// The relations that stand for core.Coordinator.
var (
	stateTable = &sqlstore.Table{Name: "state", Columns: []sqlstore.Column{{Name: "body", Type: sqlstore.Bytes}}}
	leaseTable = &sqlstore.Table{Name: "leases", Columns: []sqlstore.Column{
		{Name: "until", Type: sqlstore.Integer}, {Name: "last_stamp", Type: sqlstore.Integer},
	}}
)

// allColumns has each relation's columns once, and placesOf says where a relation has each, or -1.
var allColumns, placesOf = func() (all []sqlstore.Column, places map[*sqlstore.Table][]int) {
	tables := append([]*sqlstore.Table{stateTable, leaseTable}, sqlstore.Tables...)
	for _, table := range tables {
		for _, column := range table.Columns {
			if !slices.Contains(all, column) {
				all = append(all, column)
			}
		}
	}
	places = map[*sqlstore.Table][]int{}
	for _, table := range tables {
		for _, column := range all {
			places[table] = append(places[table], slices.Index(table.Columns, column))
		}
	}
	return all, places
}()

const rowKey = "relation, project, trace, id, born"

func (d dialect) table() string { return "`" + d.database + "`.signals" }

// storage is the table that holds the rows: in a cluster, each shard's own.
func (d dialect) storage() string {
	if d.cluster == "" {
		return d.table()
	}
	return d.table() + "_local"
}

func (d dialect) onCluster() string {
	if d.cluster == "" {
		return ""
	}
	return " ON CLUSTER '" + d.cluster + "'"
}

// schema returns statements that any number of servers may run at once, any number of times.
func (d dialect) schema() []string {
	columns := []string{"relation LowCardinality(String)", "project String", "trace String", "id String", "born Int64", "version Int64", "deleted UInt8"}
	indexes := []string{"INDEX by_start start_time TYPE minmax", "INDEX by_arrival received_at TYPE minmax", "INDEX by_spans_at spans_at TYPE minmax"}
	for _, column := range allColumns {
		columns = append(columns, fmt.Sprintf("`%s` %s", column.Name, typeNames[column.Type]))
		if column.Type == sqlstore.HashList {
			indexes = append(indexes, fmt.Sprintf("INDEX with_%[1]s %[1]s TYPE text(tokenizer = 'array')", column.Name))
		}
	}
	engine := "ReplacingMergeTree(version, deleted)"
	if d.cluster != "" {
		engine = "ReplicatedReplacingMergeTree('/clickhouse/tables/{shard}/" + d.database + "/signals', '{replica}', version, deleted)"
	}
	// The day on which a trace began keeps a window of time together. Small granules make opening one run cheap.
	statements := []string{fmt.Sprintf(`CREATE TABLE IF NOT EXISTS %s%s (%s) ENGINE = %s
		ORDER BY (relation, project, intDiv(born, 86400000000000), trace, id, born)
		SETTINGS index_granularity = 1024, index_granularity_bytes = 1048576,
			fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1
		COMMENT '%d'`, d.storage(), d.onCluster(), strings.Join(append(columns, indexes...), ", "), engine, sqlstore.SchemaVersion)}
	if d.cluster != "" {
		// A project stays on one shard, where its inserts are atomic and in order.
		statements = append(statements, fmt.Sprintf(`CREATE TABLE IF NOT EXISTS %s%s AS %s
			ENGINE = Distributed('%s', '%s', 'signals_local', cityHash64(project)) COMMENT '%d'`,
			d.table(), d.onCluster(), d.storage(), d.cluster, d.database, sqlstore.SchemaVersion))
	}
	return statements
}

// setUp makes only what is missing, so that a user without the right to create can use what is there.
// The table's comment is the schema's version.
func (db *database) setUp(ctx context.Context) error {
	var databases int64
	var comment, engine string
	look := func() error {
		return db.client.Query(ctx, build(`SELECT assumeNotNull((SELECT count() FROM system.databases WHERE name = ?)), any(comment), any(engine)
			FROM system.tables WHERE database = ? AND name = 'signals'`, db.database, db.database),
			[]any{&databases, &comment, &engine}, func() error { return nil })
	}
	if err := look(); err != nil {
		return err
	}
	if engine == "" {
		statements := db.schema()
		if databases == 0 {
			statements = slices.Insert(statements, 0, "CREATE DATABASE IF NOT EXISTS `"+db.database+"`"+db.onCluster())
		}
		for _, statement := range statements {
			if err := db.client.exec(ctx, build(statement)); err != nil {
				return fmt.Errorf("set up the table: %w", err)
			}
		}
		if err := look(); err != nil {
			return err
		}
	}
	version, err := strconv.Atoi(comment)
	switch {
	case err != nil:
		return fmt.Errorf("%s is not mcpd's table: give mcpd a database of its own", db.table())
	case (engine == "Distributed") != (db.cluster != ""):
		return fmt.Errorf("%s is a %s table: give --clickhouse-cluster if and only if it was given when the table was made", db.table(), engine)
	}
	return sqlstore.CheckVersion(version)
}

// Reclaim drops the hidden rows first. A mutation goes part by part, so dropping a deletion's mark
// along with them could bring them back for a while.
func (db *database) Reclaim(ctx context.Context) error {
	const statement = "ALTER TABLE %[1]s%[2]s DELETE WHERE %[3]s"
	versions := fmt.Sprintf("FROM %[1]s WHERE (%[2]s) IN (SELECT %[2]s FROM %[1]s WHERE deleted = 1) GROUP BY %[2]s", db.storage(), rowKey)
	for _, doomed := range []string{
		fmt.Sprintf(`deleted = 0 AND (%[1]s, version) IN (SELECT %[1]s, arrayJoin(arrayFilter(v -> v < last_deletion, versions))
			FROM (SELECT %[1]s, groupArray(version) AS versions, maxIf(version, deleted = 1) AS last_deletion %[2]s))`, rowKey, versions),
		fmt.Sprintf("deleted = 1 AND (%[1]s) IN (SELECT %[1]s %[2]s HAVING min(deleted) = 1)", rowKey, versions),
	} {
		if err := db.client.exec(ctx, build(fmt.Sprintf(statement, db.storage(), db.onCluster(), doomed))); err != nil {
			return err
		}
	}
	return nil
}
