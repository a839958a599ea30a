package badgerstore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/dgraph-io/badger/v4"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// snapshot is the store as one commit left it: a Badger snapshot and the catalog that goes with it.
type snapshot struct {
	*catalog
	store *Store
	txn   *badger.Txn
	// at is the commit.
	at    core.Time
	users atomic.Int32
	// released is closed when the last user lets go.
	released chan struct{}
	// cursors, if it is not nil, has an iterator for each section: see sweeping.
	cursors map[byte]*badger.Iterator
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
	next := &snapshot{catalog: c, store: s, txn: s.db.NewTransaction(false), at: at, released: make(chan struct{})}
	next.users.Store(1)
	s.snapshotMu.Lock()
	previous := s.current
	s.current, s.snapshots = next, append(slices.DeleteFunc(s.snapshots, (*snapshot).isReleased), next)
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

// value returns nil for a key that is not there.
func (v *snapshot) value(key []byte) ([]byte, error) {
	item, err := v.txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return item.ValueCopy([]byte{})
}

// scan visits the keys with a prefix, in order. Their bytes last for the visit.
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

// appendValue adds one of a partition's values to out.
func (v *snapshot) appendValue(out, key []byte) ([]byte, error) {
	item, err := v.get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, fmt.Errorf("partition %d lacks its key %x: %w", partitionOfKey(key), key, codec.ErrDamaged)
	} else if err != nil {
		return nil, err
	}
	err = item.Value(func(value []byte) error {
		out = append(out, value...)
		return nil
	})
	return out, err
}

func (v *snapshot) chunks(s stream, number, from, to uint32) (string, error) {
	var out []byte
	for chunk := from; chunk < to; chunk++ {
		var err error
		if out, err = v.appendValue(out, chunkKey(s, number, chunk)); err != nil {
			return "", err
		}
	}
	return frozen(out), nil
}

func (v *snapshot) stream(h *head, s stream) (string, error) {
	return v.chunks(s, h.number, 0, h.chunks[s])
}

func (v *snapshot) head(number uint32) (*head, error) { return v.readHead(number, codeHead) }

// headStart returns a head with only what reading its streams needs.
func (v *snapshot) headStart(number uint32) (*head, error) { return v.readHead(number, codeHeadStart) }

func (v *snapshot) readHead(number uint32, layout func(*codec.Codec, *head)) (*head, error) {
	if value := v.keptHead(number); value != "" {
		return v.decodeHead(number, value, layout)
	}
	value, err := v.appendValue(nil, partitionKey(headSection, number))
	if err != nil {
		return nil, err
	}
	return v.decodeHead(number, frozen(value), layout)
}

// decodeHead reads a head's value, which may only say where in the head stream the head is.
func (v *snapshot) decodeHead(number uint32, value string, layout func(*codec.Codec, *head)) (*head, error) {
	h, c := &head{number: number}, codec.Reader(value)
	var to uint32
	if c.Flag(false) {
		codec.Integer(c, &h.longFrom, &to)
		var err error
		if c.In, err = v.chunks(headStream, number, h.longFrom, to); err != nil {
			return nil, err
		}
	}
	if layout(c, h); to > 0 {
		h.chunks[headStream] = to
	}
	return h, c.Err()
}

// frozen returns bytes that will not change as a string, without copying them.
func frozen(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
