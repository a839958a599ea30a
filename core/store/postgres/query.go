package postgres

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// querier implements sqlstore.Querier.
type querier struct{ pgx.Tx }

// within rolls a transaction back unless work commits it.
func (db *database) within(ctx context.Context, options pgx.TxOptions, work func(querier) error) error {
	tx, err := db.pool.BeginTx(ctx, options)
	if err != nil {
		return classify(ctx, err)
	}
	// The answer need not wait for this. If it fails, the connection is closed. Closing the pool waits for it.
	rollBack := func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), connectTimeout)
		defer cancel()
		_ = tx.Rollback(ctx)
	}
	defer func() { go rollBack() }()
	return work(querier{tx})
}

func (db *database) Read(ctx context.Context, read func(sqlstore.Querier) error) error {
	snapshot := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	return db.within(ctx, snapshot, func(tx querier) error { return read(tx) })
}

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
		case []sqlstore.Term:
			list := make([][]byte, len(value))
			for i := range value {
				list[i] = value[i].AppendTo(nil)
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

func (tx querier) Query(ctx context.Context, query sql, into []any, visit func() error) error {
	targets := make([]any, len(into))
	for i, target := range into {
		switch typed := target.(type) {
		case *string:
			target = (*byteString)(typed)
		case *sqlstore.Terms:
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

func (tx querier) exec(ctx context.Context, statement sql) (int, error) {
	text, args := bind(statement)
	tag, err := tx.Exec(ctx, text, args...)
	return int(tag.RowsAffected()), classify(ctx, err)
}
