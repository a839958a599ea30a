package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// Every query is written for an index. Left free, the planner scans tables that it believes small
// because their statistics are old, or because their terms lie out of line.
const useIndexes = "; SET LOCAL enable_seqscan = off"

// transaction implements sqlstore.Tx.
type transaction struct {
	pgx.Tx
	stamp core.Time
}

func (db *database) transact(ctx context.Context, begin string, work func(*transaction) error) error {
	tx, err := db.pool.BeginTx(ctx, pgx.TxOptions{BeginQuery: begin + useIndexes})
	if err != nil {
		return classify(ctx, err)
	}
	defer func() { _ = tx.Rollback(ctx) }() // if this fails, the connection is closed
	if err := work(&transaction{Tx: tx}); err != nil {
		return err
	}
	return classify(ctx, tx.Commit(ctx))
}

func (db *database) Read(ctx context.Context, read func(sqlstore.Querier) error) error {
	return db.transact(ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", func(tx *transaction) error { return read(tx) })
}

// Write needs each statement to see what was committed before the locks were granted.
func (db *database) Write(ctx context.Context, write func(sqlstore.Tx) error) error {
	return db.transact(ctx, "BEGIN ISOLATION LEVEL READ COMMITTED", func(tx *transaction) error { return write(tx) })
}

func (*database) Claim(context.Context, string) error { return nil }

func (*database) Writers() int { return writers }

// bind numbers a query's arguments and states their types.
func bind(query sql) (string, []any) {
	args := make([]any, len(query.Args))
	return query.Bind(func(i int, arg any) string {
		switch value := arg.(type) {
		case string:
			arg = []byte(value)
		case []string:
			list := make([][]byte, len(value))
			for i := range value {
				list[i] = []byte(value[i])
			}
			arg = list
		case sqlstore.Hashes:
			arg = []int64(value)
		}
		args[i] = arg
		return fmt.Sprintf("$%d::%s", i+1, typeNames[sqlstore.TypeOf(query.Args[i])])
	}), args
}

// byteString scans bytea into a string.
type byteString string

func (s *byteString) ScanBytes(value []byte) error {
	*s = byteString(value)
	return nil
}

func (tx *transaction) Query(ctx context.Context, query sql, into []any, visit func() error) error {
	targets := make([]any, len(into))
	for i, target := range into {
		switch typed := target.(type) {
		case *string:
			target = (*byteString)(typed)
		case *sqlstore.Hashes:
			target = (*[]int64)(typed)
		}
		targets[i] = target
	}
	text, args := bind(query)
	rows, err := tx.Tx.Query(ctx, text, args...)
	if err != nil {
		return classify(ctx, err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return fmt.Errorf("postgres: %w", err)
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return classify(ctx, rows.Err())
}

func (tx *transaction) exec(ctx context.Context, statement sql) (int, error) {
	text, args := bind(statement)
	tag, err := tx.Exec(ctx, text, args...)
	return int(tag.RowsAffected()), classify(ctx, err)
}

// Lock takes row locks, of which there can be any number. An upsert locks the row that it leaves unchanged.
func (tx *transaction) Lock(ctx context.Context, traces []sqlstore.Trace) (core.Time, error) {
	projects, ids := make([]string, len(traces)), make([]string, len(traces))
	for i, trace := range traces {
		projects[i], ids[i] = trace.Project, trace.ID
	}
	text, args := bind(build(`INSERT INTO traces SELECT project, trace, '', 0, 0, 0, 0, 0, 0 FROM unnest(?, ?) AS wanted (project, trace)
		ON CONFLICT (project, trace, id) DO UPDATE SET version = 0 WHERE false`, projects, ids))
	var batch pgx.Batch
	batch.Queue(text, args...)
	batch.Queue("SELECT next_stamp()").QueryRow(func(row pgx.Row) error { return row.Scan((*int64)(&tx.stamp)) })
	err := tx.SendBatch(ctx, &batch).Close()
	return tx.stamp, classify(ctx, err)
}

func (tx *transaction) Remove(ctx context.Context, table *sqlstore.Table, where sql) (int, error) {
	return tx.exec(ctx, build("DELETE FROM "+table.Name+" WHERE ?", where))
}

// Put deletes and then copies, since COPY is the quickest way in and cannot replace.
func (tx *transaction) Put(ctx context.Context, table *sqlstore.Table, rows []sqlstore.Row) error {
	var projects, traces, ids []string
	for _, row := range rows {
		if row.Born != tx.stamp || table == sqlstore.Traces {
			projects, traces, ids = append(projects, row.Project), append(traces, row.Trace), append(ids, row.ID)
		}
	}
	if len(ids) > 0 {
		// Looking each row up by itself keeps the plan from depending on statistics.
		replaced := build(`ctid = ANY(ARRAY(
			SELECT (SELECT ctid FROM `+table.Name+` WHERE project = p AND trace = t AND id = i) FROM unnest(?, ?, ?) AS keys (p, t, i)))`, projects, traces, ids)
		if _, err := tx.Remove(ctx, table, replaced); err != nil {
			return err
		}
	}
	_, err := tx.Conn().PgConn().CopyFrom(ctx, newCopyData(rows, tx.stamp), "COPY "+table.Name+" FROM STDIN (FORMAT binary)")
	return classify(ctx, err)
}
