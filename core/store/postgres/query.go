package postgres

import (
	"cmp"
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// querier implements sqlstore.Querier within one transaction.
type querier struct {
	*pgx.Conn
	// unsent has the statements that go with the next batch, which saves them a round trip.
	unsent []string
}

const (
	beginReading = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
	// Each statement must see what was committed before a lock was granted.
	beginWriting = "BEGIN ISOLATION LEVEL READ COMMITTED"
)

// within rolls a transaction back unless work commits it. Work must start with a Query or a batch.
func (db *database) within(ctx context.Context, begin string, work func(*querier) error) error {
	conn, err := db.pool.Acquire(ctx)
	if err != nil {
		return classify(ctx, err)
	}
	// The answer need not wait for this. If it fails, the connection is closed. Closing the pool waits for it.
	rollBack := func() {
		defer conn.Release()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), connectTimeout)
		defer cancel()
		if conn.Conn().PgConn().TxStatus() != 'I' {
			_, _ = conn.Exec(ctx, "ROLLBACK")
		}
	}
	defer func() { go rollBack() }()
	return work(&querier{conn.Conn(), []string{begin}})
}

func (db *database) Read(ctx context.Context, read func(sqlstore.Querier) error) error {
	return db.within(ctx, beginReading, func(tx *querier) error { return read(tx) })
}

// batch starts a batch, which must be sent.
func (tx *querier) batch() *pgx.Batch {
	var batch pgx.Batch
	for _, statement := range tx.unsent {
		batch.Queue(statement)
	}
	tx.unsent = nil
	return &batch
}

func (tx *querier) send(ctx context.Context, batch *pgx.Batch) error {
	return classify(ctx, tx.SendBatch(ctx, batch).Close())
}

// commit relies on its callers to have stopped at any error, after which Postgres would roll back instead.
func (tx *querier) commit(ctx context.Context) error {
	_, err := tx.Exec(ctx, "COMMIT")
	return classify(ctx, err)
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

func (tx *querier) Query(ctx context.Context, query sql, into []any, visit func() error) error {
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
	batch := tx.batch()
	if query.IsSteady {
		batch.Queue("SET LOCAL plan_cache_mode = force_generic_plan")
	}
	// refused is an error on our side, which is not for classify.
	var refused error
	text, args := bind(query)
	batch.Queue(text, args...).Query(func(rows pgx.Rows) error {
		for refused == nil && rows.Next() {
			if err := rows.Scan(targets...); err != nil {
				refused = fmt.Errorf("postgres: %w", err)
			} else {
				refused = visit()
			}
		}
		return nil
	})
	if query.IsSteady {
		batch.Queue("SET LOCAL plan_cache_mode = force_custom_plan")
	}
	err := tx.send(ctx, batch)
	return cmp.Or(refused, err)
}

func (tx *querier) exec(ctx context.Context, statement sql) (int, error) {
	text, args := bind(statement)
	tag, err := tx.Exec(ctx, text, args...)
	return int(tag.RowsAffected()), classify(ctx, err)
}
