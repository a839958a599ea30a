package badgerstore

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"

	"github.com/mcpd/mcpd/core"
)

// snapshot is the store as one commit left it: a Badger snapshot and the catalog that goes with it.
type snapshot struct {
	*catalog
	store    *Store
	txn      *badger.Txn
	ledger   ledger
	resident resident
	// at is the commit.
	at    core.Time
	users atomic.Int32
	// released is closed when the last user lets go.
	released chan struct{}
	// cursors, if it is not nil, has an iterator for each section: see sweeping.
	cursors map[byte]*badger.Iterator
	// onBadFile, if it is set, is told of each chunk file that lacks a chunk.
	onBadFile func(name string)
}

func (s *Store) snapshot() (*snapshot, error) {
	s.snapshotMu.Lock()
	defer s.snapshotMu.Unlock()
	if s.unreadable != nil {
		return nil, s.unreadable
	}
	s.current.users.Add(1)
	return s.current, nil
}

// publish makes the last commit visible. Only the writer calls it.
func (s *Store) publish(c *catalog, at core.Time) {
	next := &snapshot{
		catalog: c, store: s, txn: s.db.NewTransaction(false), at: at, released: make(chan struct{}),
		ledger: s.writer.ledger, resident: resident{s.writer.resident.Clone()},
	}
	next.users.Store(1)
	s.snapshotMu.Lock()
	previous := s.current
	s.current = next
	s.snapshots = append(slices.DeleteFunc(s.snapshots, (*snapshot).isReleased), next)
	s.snapshotMu.Unlock()
	if previous != nil {
		previous.release()
	}
}

func (v *snapshot) release() {
	if v.users.Add(-1) == 0 {
		v.txn.Discard()
		close(v.released)
	}
}

func (v *snapshot) isReleased() bool {
	select {
	case <-v.released:
		return true
	default:
		return false
	}
}

// awaitSnapshotsBefore returns when no one reads the store as it was before a commit.
func (s *Store) awaitSnapshotsBefore(ctx context.Context, commit core.Time) error {
	s.snapshotMu.Lock()
	older := slices.DeleteFunc(slices.Clone(s.snapshots), func(v *snapshot) bool { return v.at >= commit })
	s.snapshotMu.Unlock()
	for _, v := range older {
		select {
		case <-v.released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// reading runs read on the current snapshot.
func reading[T any](s *Store, read func(*snapshot) (T, error)) (result T, err error) {
	v, err := s.snapshot()
	if err != nil {
		return result, err
	}
	defer v.release()
	return read(v)
}

// read is reading without a result.
func (s *Store) read(read func(*snapshot) error) error {
	_, err := reading(s, func(v *snapshot) (struct{}, error) { return struct{}{}, read(v) })
	return err
}

// get calls use with a key's value, if Badger finds it. The bytes last for the call.
// A key may seem missing because of damage, so the caller must know whether it should be there.
func (v *snapshot) get(key []byte, use func(value []byte)) error {
	give := func(value []byte) error {
		use(value)
		return nil
	}
	if open := v.store.bypass.Load(); open != nil {
		if wasOpen, err := open.get(key, v.txn.ReadTs(), give); wasOpen {
			return err
		}
	}
	item, err := v.item(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	return item.Value(give)
}

// value returns a copy of a key's value, or nil if Badger does not find it.
func (v *snapshot) value(key []byte) (value []byte, err error) {
	err = v.get(key, func(found []byte) { value = append([]byte{}, found...) })
	return value, err
}

// scan visits the keys with a prefix, in order. Their bytes last for the visit. Damage makes it pass over
// some, so the caller must know how many there should be.
func (v *snapshot) scan(prefix []byte, visit func(key, value []byte) error) error {
	it := v.txn.NewIterator(badger.IteratorOptions{Prefix: prefix})
	defer it.Close()
	for it.Rewind(); it.Valid(); it.Next() {
		if err := it.Item().Value(func(value []byte) error { return visit(it.Item().Key(), value) }); err != nil {
			return err
		}
	}
	return nil
}
