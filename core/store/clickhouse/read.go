package clickhouse

import (
	"context"
	"sync/atomic"
	"time"

	ch "github.com/ClickHouse/clickhouse-go/v2"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// ClickHouse divides every FINAL among its threads, which costs some milliseconds however little there
// is to read. Below fewRows that is more than it saves.
const (
	fewRows       = 2_000_000
	countInterval = time.Minute
)

// tableSize is how many rows there were when they were last counted.
type tableSize struct{ rows, countedAt atomic.Int64 }

// isSmall has one caller at a time count again, while the others go by the last count.
func (db *database) isSmall(ctx context.Context) (bool, error) {
	last, now := db.size.countedAt.Load(), core.Now()
	if core.Time(last) < now.Add(-countInterval) && db.size.countedAt.CompareAndSwap(last, int64(now)) {
		var rows int64
		query := build("SELECT count() FROM " + db.name(rowsTable))
		if err := db.Query(ctx, query, []any{&rows}, func() error { return nil }); err != nil {
			return false, err
		}
		db.size.rows.Store(rows)
	}
	return db.size.rows.Load() < fewRows, nil
}

// undivided is a sqlstore.Querier that leaves each FINAL to one thread.
type undivided struct{ *client }

func (u undivided) Query(ctx context.Context, query sql, into []any, visit func() error) error {
	own := ch.WithSettings(ch.Settings{"split_intersecting_parts_ranges_into_layers_final": 0})
	return u.client.Query(ch.Context(ctx, own), query, into, visit)
}

func (db *database) Read(ctx context.Context, read func(sqlstore.Querier) error) error {
	isSmall, err := db.isSmall(ctx)
	if err != nil {
		return err
	}
	if isSmall {
		return read(undivided{db.client})
	}
	return read(db.client)
}
