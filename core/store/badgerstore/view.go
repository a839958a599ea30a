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

// view is the store as one commit left it: a Badger snapshot and the catalog that goes with it.
type view struct {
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

func (s *Store) view() (*view, error) {
	s.viewMu.Lock()
	defer s.viewMu.Unlock()
	if s.unreadable != nil {
		return nil, s.unreadable
	}
	s.current.users.Add(1)
	return s.current, nil
}

// publish makes the last commit visible. Only the writer calls it.
func (s *Store) publish(c *catalog, at core.Time) {
	next := &view{catalog: c, store: s, txn: s.db.NewTransaction(false), at: at, released: make(chan struct{})}
	next.users.Store(1)
	s.viewMu.Lock()
	previous := s.current
	s.current, s.views = next, append(slices.DeleteFunc(s.views, (*view).isReleased), next)
	s.viewMu.Unlock()
	if previous != nil {
		previous.release()
	}
}

func (v *view) release() {
	if v.users.Add(-1) == 0 {
		v.txn.Discard()
		close(v.released)
	}
}

func (v *view) isReleased() bool {
	select {
	case <-v.released:
		return true
	default:
		return false
	}
}

// awaitViewsBefore returns when no one reads the store as it was before a commit.
func (s *Store) awaitViewsBefore(ctx context.Context, commit core.Time) error {
	s.viewMu.Lock()
	older := slices.DeleteFunc(slices.Clone(s.views), func(v *view) bool { return v.at >= commit })
	s.viewMu.Unlock()
	for _, v := range older {
		select {
		case <-v.released:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// reading runs read on the current view.
func reading[T any](s *Store, read func(*view) (T, error)) (result T, err error) {
	v, err := s.view()
	if err != nil {
		return result, err
	}
	defer v.release()
	return read(v)
}

// value returns nil for a key that is not there.
func (v *view) value(key []byte) ([]byte, error) {
	item, err := v.txn.Get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return item.ValueCopy([]byte{})
}

// scan visits the keys with a prefix, in order. Their bytes last for the visit.
func (v *view) scan(prefix []byte, visit func(key, value []byte) error) error {
	it := v.txn.NewIterator(badger.IteratorOptions{Prefix: prefix})
	defer it.Close()
	for it.Rewind(); it.Valid(); it.Next() {
		if err := it.Item().Value(func(value []byte) error { return visit(it.Item().Key(), value) }); err != nil {
			return err
		}
	}
	return nil
}

// appendValue adds one of a folder's values to out.
func (v *view) appendValue(out, key []byte) ([]byte, error) {
	item, err := v.get(key)
	if errors.Is(err, badger.ErrKeyNotFound) {
		return nil, fmt.Errorf("folder %d lacks its key %x: %w", folderOfKey(key), key, codec.ErrDamaged)
	} else if err != nil {
		return nil, err
	}
	err = item.Value(func(value []byte) error {
		out = append(out, value...)
		return nil
	})
	return out, err
}

func (v *view) pieces(s stream, number, from, to uint32) (string, error) {
	var out []byte
	for piece := from; piece < to; piece++ {
		var err error
		if out, err = v.appendValue(out, pieceKey(s, number, piece)); err != nil {
			return "", err
		}
	}
	return frozen(out), nil
}

func (v *view) stream(h *head, s stream) (string, error) {
	return v.pieces(s, h.number, 0, h.pieces[s])
}

func (v *view) head(number uint32) (*head, error) { return v.readHead(number, codeHead) }

// headStart returns a head with only what reading its streams needs.
func (v *view) headStart(number uint32) (*head, error) { return v.readHead(number, codeHeadStart) }

func (v *view) readHead(number uint32, layout func(*codec.Codec, *head)) (*head, error) {
	if value := v.keptHead(number); value != "" {
		return v.decodeHead(number, value, layout)
	}
	value, err := v.appendValue(nil, folderKey(headSection, number))
	if err != nil {
		return nil, err
	}
	return v.decodeHead(number, frozen(value), layout)
}

// decodeHead reads a head's value, which may only say where in the head stream the head is.
func (v *view) decodeHead(number uint32, value string, layout func(*codec.Codec, *head)) (*head, error) {
	h, c := &head{number: number}, codec.Reader(value)
	var to uint32
	if c.Flag(false) {
		codec.Integer(c, &h.longFrom, &to)
		var err error
		if c.In, err = v.pieces(headStream, number, h.longFrom, to); err != nil {
			return nil, err
		}
	}
	if layout(c, h); to > 0 {
		h.pieces[headStream] = to
	}
	return h, c.Err()
}

// frozen returns bytes that will not change as a string, without copying them.
func frozen(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
