package clickhouse

import (
	"context"
	"crypto/rand"
	mathrand "math/rand/v2"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

func (db *database) versionedState(ctx context.Context, key string) (value []byte, version core.Time, err error) {
	var body string
	query := build("SELECT body, version FROM ?", db.From(stateTable, build("project = '' AND trace = ?", key)))
	err = db.client.Query(ctx, query, []any{&body, (*int64)(&version)}, func() error {
		value = append([]byte{}, body...)
		return nil
	})
	return value, version, err
}

func (db *database) State(ctx context.Context, key string) ([]byte, error) {
	value, _, err := db.versionedState(ctx, key)
	return value, err
}

func (db *database) SetState(ctx context.Context, key string, value []byte) error {
	_, version, err := db.versionedState(ctx, key)
	if err != nil {
		return err
	}
	row := sqlstore.Row{Key: sqlstore.Key{Trace: key}, Values: []any{string(value)}}
	return db.insert(ctx, rand.Text(), appendRow(nil, stateTable, row, max(db.claims.nextStamp(), version+1), 0))
}

// InitState sets the key under a lease, and otherwise waits for the server that has the lease to set it.
func (db *database) InitState(ctx context.Context, key string, value []byte) ([]byte, error) {
	for {
		stored, err := db.State(ctx, key)
		if stored != nil || err != nil {
			return stored, err
		}
		granted, err := db.initUnderLease(ctx, key, value)
		if err != nil {
			return nil, err
		}
		if granted {
			continue
		}
		// Rivals that both withdrew must not meet again.
		select {
		case <-time.After(mathrand.N(time.Second)): //nolint:gosec // a pause needs no secrecy
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (db *database) initUnderLease(ctx context.Context, key string, value []byte) (bool, error) {
	db.claims.asking.Lock()
	defer db.claims.asking.Unlock()
	granted, _, err := db.ask(ctx, "init/"+key, claimTerm)
	if !granted {
		return false, err
	}
	if stored, err := db.State(ctx, key); stored != nil || err != nil {
		return true, err
	}
	return true, db.SetState(ctx, key, value)
}
