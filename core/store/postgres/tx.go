package postgres

import (
	"context"
	"errors"
	"slices"

	"github.com/cespare/xxhash/v2"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/postgres/postings"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

func (*database) Lanes() int { return lanes }

func (db *database) Append(ctx context.Context, entries []sqlstore.Entry, ingestKey string) error {
	rows := func(out []byte, i int) []byte {
		e := &entries[i]
		return appendRow(out, []any{e.Project, int64(e.Number), e.ID, e.Server, int64(e.SentAt), e.Weight, e.Body})
	}
	err := db.pool.AcquireFunc(ctx, func(conn *pgxpool.Conn) error {
		if ingestKey == "" {
			return copyInto(ctx, conn.Conn(), "inbox", len(entries), rows)
		}
		return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
			if _, err := tx.Exec(ctx, "INSERT INTO ingest_keys VALUES ($1)", []byte(ingestKey)); err != nil {
				return err
			}
			return copyInto(ctx, tx.Conn(), "inbox", len(entries), rows)
		})
	})
	const uniqueViolation = "23505"
	if refusal, answered := errors.AsType[*pgconn.PgError](err); answered && refusal.Code == uniqueViolation {
		return core.ErrReplayed
	}
	return classify(ctx, err)
}

// Untaken has nothing to drop, since a commit deletes the entries that it takes.
func (*database) Untaken(_ context.Context, entries []sqlstore.Entry) ([]sqlstore.Entry, error) {
	return entries, nil
}

func (db *database) Stamps(ctx context.Context, project string) (map[int]core.Time, error) {
	stamps := map[int]core.Time{}
	var lane int
	var stamp int64
	// ForEachRow returns the error of Query.
	rows, _ := db.pool.Query(ctx, "SELECT lane, stamp FROM lanes WHERE project = $1", []byte(project))
	_, err := pgx.ForEachRow(rows, []any{&lane, &stamp}, func() error {
		stamps[lane] = core.Time(stamp)
		return nil
	})
	return stamps, classify(ctx, err)
}

// transaction implements sqlstore.Tx.
type transaction struct {
	*querier
	lane      sqlstore.Lane
	lastStamp int64
}

// Transact holds a lock on the lane.
func (db *database) Transact(ctx context.Context, lane sqlstore.Lane, work func(sqlstore.Tx) error) error {
	return db.within(ctx, beginWriting, func(q *querier) error {
		tx := &transaction{querier: q, lane: lane}
		batch := q.batch()
		batch.Queue("SELECT pg_advisory_xact_lock($1::bigint)",
			int64(xxhash.Sum64String(lane.Project))+int64(lane.Number))
		batch.Queue("SELECT coalesce(max(stamp), 0) FROM lanes WHERE project = $1 AND lane = $2",
			[]byte(lane.Project), lane.Number).
			QueryRow(func(row pgx.Row) error { return row.Scan(&tx.lastStamp) })
		if err := q.send(ctx, batch); err != nil {
			return err
		}
		return work(tx)
	})
}

func (tx *transaction) LastStamp() core.Time { return core.Time(tx.lastStamp) }

func (tx *transaction) Remove(ctx context.Context, table *sqlstore.Table, where sql) (int, error) {
	return tx.exec(ctx, build("DELETE FROM "+table.Name+" WHERE ?", where))
}

// Commit deletes and then copies, since COPY is the quickest way in and cannot replace.
func (tx *transaction) Commit(ctx context.Context, commit sqlstore.Commit) error {
	project, lane := tx.lane.Project, int64(tx.lane.Number)
	batch := tx.batch()
	queue := func(statement sql) {
		text, args := bind(statement)
		batch.Queue(text, args...)
	}
	queue(build("INSERT INTO lanes VALUES (?, ?, ?) ON CONFLICT (project, lane) DO UPDATE SET stamp = excluded.stamp",
		project, lane, int64(commit.Stamp)))
	if len(commit.Taken) > 0 {
		queue(build("DELETE FROM inbox WHERE project = ? AND lane = ? AND id = ANY(?)", project, lane, commit.Taken))
	}
	for table, rows := range commit.Rows {
		var traces, ids []string
		for _, row := range rows {
			if row.Born != commit.Stamp {
				traces = append(traces, row.Trace)
				ids = append(ids, row.ID)
			}
		}
		if len(ids) > 0 {
			// Looking each row up by itself keeps the plan from depending on statistics.
			queue(build("DELETE FROM "+table.Name+` WHERE ctid = ANY(ARRAY(
				SELECT (SELECT ctid FROM `+table.Name+` WHERE project = (SELECT ?) AND trace = t AND id = i)
				FROM unnest(?, ?) AS keys (t, i)))`, project, traces, ids))
		}
	}
	if err := tx.send(ctx, batch); err != nil {
		return err
	}
	if err := tx.copyRows(ctx, commit); err != nil {
		return classify(ctx, err)
	}
	return tx.commit(ctx)
}

// copyRows leaves the numbered tables until last, since other lanes wait for those.
func (tx *transaction) copyRows(ctx context.Context, commit sqlstore.Commit) (err error) {
	for table, rows := range commit.Rows {
		if err == nil && !isNumbered(table) {
			dropZeros(table, rows)
			err = copyInto(ctx, tx.Conn, table.Name, len(rows), func(out []byte, i int) []byte {
				return appendRow(out, tx.keyOf(&rows[i], commit.Stamp), rows[i].Values)
			})
		}
	}
	for table, rows := range commit.Rows {
		for some := range slices.Chunk(rows, postings.MostRows) {
			if err == nil && isNumbered(table) {
				err = tx.copyNumbered(ctx, table, some, commit.Stamp)
			}
		}
	}
	return err
}

// keyOf returns the values that every table's rows begin with.
func (tx *transaction) keyOf(row *sqlstore.Row, stamp core.Time) []any {
	return []any{tx.lane.Project, row.Trace, row.ID, int64(stamp)}
}

func dropZeros(table *sqlstore.Table, rows []sqlstore.Row) {
	for place, column := range table.Columns {
		if !isSummed(column) {
			continue
		}
		for _, row := range rows {
			if list, isList := row.Values[place].([]int64); isList && len(list) == 0 || row.Values[place] == int64(0) {
				row.Values[place] = nil
			}
		}
	}
}
