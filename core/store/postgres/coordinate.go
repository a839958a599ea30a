package postgres

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

func (db *database) State(ctx context.Context, key string) (value []byte, err error) {
	err = db.pool.QueryRow(ctx, "SELECT value FROM state WHERE key = $1", []byte(key)).Scan(&value)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return value, classify(ctx, err)
}

func (db *database) SetState(ctx context.Context, key string, value []byte) error {
	_, err := db.pool.Exec(ctx, "INSERT INTO state VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET value = excluded.value", []byte(key), value)
	return classify(ctx, err)
}

func (db *database) InitState(ctx context.Context, key string, value []byte) (agreed []byte, err error) {
	err = db.pool.QueryRow(ctx, `INSERT INTO state VALUES ($1, $2)
		ON CONFLICT (key) DO UPDATE SET value = coalesce(state.value, excluded.value) RETURNING value`, []byte(key), value).Scan(&agreed)
	return agreed, classify(ctx, err)
}

// Lease goes by the database's clock, so the servers' clocks need not agree.
func (db *database) Lease(ctx context.Context, job string, term time.Duration) (bool, error) {
	taken, err := db.pool.Exec(ctx, `INSERT INTO leases VALUES ($1, $2, clock_timestamp() + $3)
		ON CONFLICT (job) DO UPDATE SET holder = excluded.holder, until = excluded.until
		WHERE leases.holder = excluded.holder OR leases.until < clock_timestamp()`, []byte(job), db.holder, term)
	return taken.RowsAffected() == 1, classify(ctx, err)
}
