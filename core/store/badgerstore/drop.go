package badgerstore

import (
	"bytes"
	"errors"
	"sync"

	"github.com/dgraph-io/badger/v4"
)

// Badger holds its lock for as long as it drops prefixes, and every new lookup waits for that. An
// iterator that was opened earlier does not: it keeps the old tables open, and can seek anywhere in them.
// Nothing is written during a drop, so one such iterator can answer for every snapshot.
type bypass struct {
	mu       sync.Mutex
	iterator *badger.Iterator
}

// get is snapshot.get for the snapshot with a Badger version. It reports whether the bypass was still open.
func (b *bypass) get(key []byte, version uint64, use func(value []byte) error) (bool, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	it := b.iterator
	if it == nil {
		return false, nil
	}
	for it.Seek(key); it.Valid() && bytes.Equal(it.Item().Key(), key); it.Next() {
		item := it.Item()
		if item.Version() > version {
			continue
		}
		if item.IsDeletedOrExpired() {
			break
		}
		return true, item.Value(use)
	}
	return true, nil
}

func (b *bypass) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.iterator.Close()
	b.iterator = nil
}

// drop takes the keys with some prefixes out of Badger's files, while reads go on.
func (w *writer) drop(prefixes [][]byte) error {
	s := w.store
	open := &bypass{iterator: s.current.txn.NewIterator(badger.IteratorOptions{AllVersions: true})}
	s.bypass.Store(open)
	err := s.db.DropPrefix(prefixes...)
	s.bypass.Store(nil)
	open.close()
	// DropPrefix only logs some of its failures.
	for i := 0; err == nil && i < len(prefixes); i++ {
		err = s.current.scan(prefixes[i], func(_, _ []byte) error {
			return errors.New("a compaction failed; see the log")
		})
	}
	return err
}
