package clickhouse

import (
	"context"
	"crypto/rand"
	"sync"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// appender joins the writes that come during one insert into the next, since each insert makes a part.
type appender struct {
	// turn is held while an insert runs.
	turn    sync.Mutex
	running sync.WaitGroup

	mu   sync.Mutex
	next *appendGroup
}

type appendGroup struct {
	entries []sqlstore.Entry
	keys    []string
	// err is final once done is closed.
	err  error
	done chan struct{}
}

func (a *appender) join(entries []sqlstore.Entry, key string) (group *appendGroup, isFirst bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	isFirst = a.next == nil
	if isFirst {
		a.next = &appendGroup{done: make(chan struct{})}
	}
	a.next.entries = append(a.next.entries, entries...)
	if key != "" {
		a.next.keys = append(a.next.keys, key)
	}
	return a.next, isFirst
}

// seal lets no more writes join the waiting group.
func (a *appender) seal() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.next = nil
}

// Append may miss a key that another write is just adding. Both then append entries of the same
// ids, which are taken once.
func (db *database) Append(ctx context.Context, entries []sqlstore.Entry, ingestKey string) error {
	if ingestKey != "" {
		var key string
		query := build("SELECT key FROM "+db.name(keysTable)+" WHERE key = ?", ingestKey)
		if err := db.Query(ctx, query, []any{&key}, func() error { return core.ErrReplayed }); err != nil {
			return err
		}
	}
	group, isFirst := db.appends.join(entries, ingestKey)
	if isFirst {
		// No single sender may cancel what the others wait for.
		db.appends.running.Go(func() { db.send(context.WithoutCancel(ctx), group) })
	}
	select {
	case <-group.done:
		return group.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (db *database) send(ctx context.Context, group *appendGroup) {
	db.appends.turn.Lock()
	defer db.appends.turn.Unlock()
	db.appends.seal()
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	group.err = db.insertGroup(ctx, group)
	close(group.done)
}

// insertGroup stores the keys last, so that none is known without its batch.
func (db *database) insertGroup(ctx context.Context, group *appendGroup) error {
	var entries, keys [][]any
	for _, e := range group.entries {
		entries = append(entries, []any{e.Project, e.ID, e.Server, e.Body, int64(e.Number), int64(e.SentAt), e.Weight})
	}
	for _, key := range group.keys {
		keys = append(keys, []any{key})
	}
	err := db.insert(ctx, db.name(inboxTable), rand.Text(), blockOf(inboxColumns, entries))
	if err != nil || len(keys) == 0 {
		return err
	}
	return db.insert(ctx, db.name(keysTable), rand.Text(), blockOf(ingestKeyColumns, keys))
}
