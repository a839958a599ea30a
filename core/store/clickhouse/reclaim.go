package clickhouse

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

func (db *database) Reclaim(ctx context.Context) error {
	if err := db.emptyInbox(ctx, ""); err != nil {
		return err
	}
	var project string
	var projects []string
	query := build("SELECT DISTINCT project FROM " + db.relation(sqlstore.Removals, " FINAL"))
	err := db.Query(ctx, query, []any{&project}, func() error {
		projects = append(projects, project)
		return nil
	})
	for _, project := range projects {
		if err == nil {
			err = db.dropExpiredDays(ctx, project)
		}
	}
	if err != nil {
		return err
	}
	return db.deleteHidden(ctx)
}

// dropExpiredDays drops a project's oldest partitions for as long as most of their rows are hidden.
// The rest, such as documents and the runs that were added to later, first move on by a day. A row
// that is in two partitions counts once, so this may stop at any point.
func (db *database) dropExpiredDays(ctx context.Context, project string) error {
	days, err := db.closedDays(ctx, project)
	if err != nil {
		return err
	}
	table := db.name(rowsTable)
	for _, day := range days {
		// A trace's head stands for all its rows.
		const name = "trace, born, if(trace = ?, concat(relation, '/', id), '')"
		noTrace := string(make([]byte, len(core.TraceID{})))
		marks := build("SELECT "+name+" FROM "+table+" WHERE project = ? AND day > ? AND deleted = 1 "+
			"AND (relation = ? OR trace = ?)",
			noTrace, project, day, sqlstore.Traces.Name, noTrace)
		stays := build("relation != ? AND ("+name+") NOT IN (?)", receipts.Name, noTrace, marks)
		ofDay := build("FROM "+table+" WHERE project = ? AND day = ?", project, day)

		var all, staying int64
		err := db.Query(ctx, build("SELECT count(), countIf(?) ?", stays, ofDay), []any{&all, &staying}, func() error {
			return nil
		})
		if err != nil || 2*staying > all {
			return err
		}
		err = db.exec(ctx,
			build("INSERT INTO "+table+" SELECT * REPLACE (day + 1 AS day, 0 AS due) FROM (SELECT * ? AND ?) "+
				"SETTINGS min_insert_block_size_rows = 1000000, min_insert_block_size_bytes = 250000000", ofDay, stays))
		if err != nil {
			return err
		}
		drop := build(fmt.Sprintf("ALTER TABLE %s%s DROP PARTITION (?, %d) SETTINGS max_partition_size_to_drop = 0",
			db.storage(rowsTable), db.onCluster(), day), project)
		if err := db.exec(ctx, drop); err != nil {
			return err
		}
	}
	return nil
}

// closedDays lists the partitions that no commit can reach any more, oldest first. A lane's next
// commit goes to the day of its last, so idle lanes get an empty one. Every first commit goes to day zero.
func (db *database) closedDays(ctx context.Context, project string) (days []int64, err error) {
	now := core.Now()
	today := int64(now / nanosecondsInDay)
	for number := range db.lanes + 1 {
		err := db.Transact(ctx, sqlstore.Lane{Project: project, Number: number}, func(tx sqlstore.Tx) error {
			if int64(tx.LastStamp()/nanosecondsInDay) >= today {
				return nil
			}
			return tx.Commit(ctx, sqlstore.Commit{Stamp: now})
		})
		if err != nil {
			return nil, err
		}
	}
	var day int64
	query := build("SELECT day FROM "+db.relation(commits, "")+" AND project = ? AND day > 0 AND day < ? "+
		"GROUP BY day HAVING max(due) < toInt64(now()) ORDER BY day", project, today)
	err = db.Query(ctx, query, []any{&day}, func() error {
		days = append(days, day)
		return nil
	})
	return days, err
}

// deleteHidden deletes the rows that later versions hide, in the traces from which anything was
// removed and among documents. It deletes the marks of deletion afterwards: a mutation goes part by
// part, so taking both at once could bring rows back for a while.
func (db *database) deleteHidden(ctx context.Context) error {
	for _, form := range []string{
		"(%[1]s, version) IN (SELECT %[1]s, arrayJoin(arrayFilter(v -> v < latest, stored)) FROM (?))",
		"deleted = 1 AND (%[1]s) NOT IN (SELECT %[1]s FROM (?) WHERE arrayExists(v -> v < marked, stored))",
	} {
		doomed := func(scope sql) sql { return build(fmt.Sprintf(form, rowKey), db.versions(scope)) }
		if err := db.deleteWhere(ctx, doomed); err != nil {
			return err
		}
	}
	return nil
}

// versions describes each key of the traces that may hold hidden rows. Leaving out those that have
// nothing but marks keeps it small after a day was dropped.
func (db *database) versions(scope sql) sql {
	from := build("FROM "+db.storage(rowsTable)+" WHERE ?", scope)
	touched := build("SELECT project, trace ? AND (deleted = 1 OR relation IN ('removals', 'documents'))", from)
	holding := build("SELECT project, trace ? AND deleted = 0 AND (project, trace) IN (?)", from, touched)
	return build("SELECT "+rowKey+`, groupArrayIf(version, deleted = 0) AS stored, max(version) AS latest,
		maxIf(version, deleted = 1) AS marked ? AND (project, trace) IN (?) GROUP BY `+rowKey, from, holding)
}

// deleteWhere names the partitions that have such rows, since a mutation runs its subqueries again
// for each part that it looks at. It names many at once, since every mutation renames every part.
func (db *database) deleteWhere(ctx context.Context, doomed func(scope sql) sql) error {
	const partitionsInAMutation = 100 // well within max_query_size
	var project string
	var day int64
	var deletes []sql
	query := build("SELECT DISTINCT project, day FROM "+db.name(rowsTable)+" WHERE ?", doomed(build("1")))
	err := db.Query(ctx, query, []any{&project, &day}, func() error {
		text := fmt.Sprintf("DELETE IN PARTITION (?, %d) WHERE ?", day)
		deletes = append(deletes, build(text, project, doomed(db.InProject(project))))
		return nil
	})
	for some := range slices.Chunk(deletes, partitionsInAMutation) {
		if err == nil {
			err = db.exec(ctx,
				build("ALTER TABLE "+db.storage(rowsTable)+db.onCluster()+" ?", sqlstore.Join(", ", some)))
		}
	}
	return err
}
