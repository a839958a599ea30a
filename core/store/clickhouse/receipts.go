package clickhouse

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// An entry stays in the inbox for some seconds after it is taken, and may be delivered again later.
// What says that it has been taken is the receipt that its commit wrote.

type entryName struct {
	sqlstore.Lane
	id string
}

// takenEntries remembers recent receipts, so that a read seldom has to ask for them.
type takenEntries struct {
	mu         sync.Mutex
	young, old map[entryName]bool
}

func (t *takenEntries) add(lane sqlstore.Lane, ids ...string) {
	const generation = 50_000
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.young == nil || len(t.young) > generation {
		t.old = t.young
		t.young = map[entryName]bool{}
	}
	for _, id := range ids {
		t.young[entryName{lane, id}] = true
	}
}

func (t *takenEntries) has(entry sqlstore.Entry) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	name := entryName{entry.Lane, entry.ID}
	return t.young[name] || t.old[name]
}

func (db *database) Untaken(ctx context.Context, entries []sqlstore.Entry) ([]sqlstore.Entry, error) {
	entries = slices.DeleteFunc(entries, db.taken.has)
	if len(entries) == 0 {
		return nil, nil
	}
	var projects, ids []string
	for _, entry := range entries {
		projects = append(projects, entry.Project)
		ids = append(ids, entry.ID)
	}
	taken := map[entryName]bool{}
	var project, id string
	var number int64
	query := build("SELECT project, lane, id FROM "+db.relation(receipts, "")+" AND project IN ? AND id IN ?",
		slices.Compact(projects), ids)
	err := db.Query(ctx, query, []any{&project, &number, &id}, func() error {
		lane := sqlstore.Lane{Project: project, Number: int(number)}
		taken[entryName{lane, id}] = true
		db.taken.add(lane, id)
		return nil
	})
	return slices.DeleteFunc(entries, func(e sqlstore.Entry) bool { return taken[entryName{e.Lane, e.ID}] }), err
}

// Tidy waits until there is enough in the inbox to be worth a mutation, and leaves that to run by itself.
func (db *database) Tidy(ctx context.Context) error {
	const fewEntries, littleWeight = 200, 64 << 20
	var entries, weight int64
	query := build("SELECT count(), sum(weight) FROM " + db.Inbox())
	err := db.Query(ctx, query, []any{&entries, &weight}, func() error { return nil })
	if err != nil || entries < fewEntries && weight < littleWeight {
		return err
	}
	return db.emptyInbox(ctx, " SETTINGS mutations_sync = 0")
}

// emptyInbox deletes the entries that have been taken. ClickHouse drops a part that has no others.
func (db *database) emptyInbox(ctx context.Context, settings string) error {
	return db.exec(ctx, build(fmt.Sprintf(`ALTER TABLE %[1]s%[2]s DELETE WHERE (project, lane, id) IN (
		SELECT project, lane, id FROM %[3]s WHERE relation = 'receipts' AND id IN (SELECT id FROM %[1]s))`,
		db.storage(inboxTable), db.onCluster(), db.storage(rowsTable))+settings))
}
