// Package badgerstore is the embedded Store: Badger has the records and Bleve finds them.
//
// All that belongs to one trace lies in a numbered partition: a head, and streams that only grow. One
// writer appends to them; readers choose partitions from a catalog and from the index, and
// read only those. docs/storage-format.md has the layout and docs/architecture.md the reasons.
package badgerstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4"
	"github.com/gofrs/flock"
	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
	"github.com/mcpd/mcpd/index"
)

// Options says where a store is and how it indexes.
type Options struct {
	Dir string
	// IndexLimit is core.Traits.IndexLimit. Changing it rebuilds the index.
	IndexLimit int
	// WriterBytes bounds the memory in which the writer remembers long runs. Zero is a default.
	WriterBytes int
	// Log may be nil.
	Log hclog.Logger
}

func (o Options) withDefaults() Options {
	if o.Log == nil {
		o.Log = hclog.NewNullLogger()
	}
	o.WriterBytes = cmp.Or(o.WriterBytes, defaultWriterBytes)
	return o
}

// Store implements core.Store.
type Store struct {
	options  Options
	lock     *flock.Flock
	db       *badger.DB
	filed    chunkfile.Reader
	filer    *chunkfile.Writer
	index    *index.Index
	registry registry
	heads    headCache
	saver    saver
	tidier   tidier
	// background runs the saver and the tidier.
	background sync.WaitGroup

	snapshotMu sync.Mutex
	current    *snapshot
	// snapshots has current, and the earlier ones that may still be in use.
	snapshots []*snapshot
	// unwritable and unreadable say why the store refuses. Only a restart clears them.
	unwritable, unreadable error

	// damage is the first that was found, or nil.
	damage atomic.Pointer[error]
	// lookupsVerified waits for verifyLookups, and returns what it found.
	lookupsVerified func() error
	// bypass is set during a drop.
	bypass atomic.Pointer[bypass]

	// lifetime ends, with errClosed as its cause, when the store begins to close.
	lifetime context.Context
	end      context.CancelCauseFunc

	// tasks goes to the writer, which alone touches what is in writer.
	tasks     chan *task
	stopped   chan struct{}
	closeOnce sync.Once
	writer    writer

	// writing counts the calls of Write that have not returned.
	writing atomic.Int32

	// maintenance is held for a purge or a backup, since a backup keeps open the files that a purge must remove.
	maintenance sync.Mutex
}

var _ core.Store = (*Store)(nil)

var errClosed = core.Errorf(core.ErrUnavailable, "the store is closed")

// Open opens the store in a data folder, making or upgrading it if need be, and brings the index up to date.
func Open(options Options) (*Store, error) {
	options = options.withDefaults()
	s := &Store{
		options: options, tasks: make(chan *task), stopped: make(chan struct{}),
		saver: saver{wake: make(chan struct{}, 1)}, tidier: tidier{wake: make(chan struct{}, 1)},
	}
	s.lifetime, s.end = context.WithCancelCause(context.Background())
	s.writer = writer{
		store: s, resident: newResident(), open: newOpenPartitions(), workers: newWorkers(options.IndexLimit),
	}
	if err := s.start(); err != nil {
		return nil, errors.Join(err, s.release())
	}
	go s.writer.run()
	s.background.Go(s.runSaver)
	s.background.Go(s.runTidier)
	return s, nil
}

func (s *Store) start() (err error) {
	dir := s.options.Dir
	if s.lock, err = claim(dir); err != nil {
		return err
	}
	if err := bringUpToDate(s.options); err != nil {
		return err
	}
	if err := s.openRecords(); err != nil {
		return fmt.Errorf("open the store in %s: %w", dir, err)
	}
	if err := s.catchUpIndex(); err != nil {
		return fmt.Errorf("open the index in %s: %w", dir, err)
	}
	s.verifyLookups()
	return s.recallDamage()
}

// Close finishes the write in hand, waits for readers, and saves the index and the catalog.
func (s *Store) Close() (err error) {
	s.closeOnce.Do(func() {
		s.end(errClosed)
		<-s.stopped
		s.background.Wait()
		s.maintenance.Lock()
		defer s.maintenance.Unlock()
		defer s.tidier.hold()()
		if s.writable() == nil {
			err = errors.Join(s.index.Flush(int64(s.current.at)), s.saveAllColumns())
		}
		if s.Ready(context.Background()) == nil {
			err = errors.Join(err, compactNewest(s.db))
		}
		err = errors.Join(err, s.release())
	})
	return err
}

func (s *Store) release() (err error) {
	s.end(errClosed)
	s.snapshotMu.Lock()
	s.unwritable, s.unreadable = errClosed, errClosed
	s.snapshotMu.Unlock()
	if s.current != nil {
		s.current.release()
		_ = s.awaitSnapshotsBefore(context.Background(), s.current.at+1)
		err = s.closeColumns(s.current.catalog)
	}
	s.filed.CloseFiles()
	if s.index != nil {
		err = errors.Join(err, s.index.Close())
	}
	if s.db != nil {
		err = errors.Join(err, s.db.Close())
	}
	err = errors.Join(err, s.writer.witness.close())
	if s.lock != nil {
		err = errors.Join(err, s.lock.Unlock())
	}
	return err
}

// Ready implements core.Store.
func (s *Store) Ready(context.Context) error {
	if damage := s.damage.Load(); damage != nil {
		return *damage
	}
	return s.writable()
}

func (s *Store) writable() error {
	s.snapshotMu.Lock()
	defer s.snapshotMu.Unlock()
	return s.unwritable
}

// stopWrites is the answer to a fault after which memory and disk may disagree.
func (s *Store) stopWrites(cause error) error {
	s.options.Log.Error("the store takes no more writes until mcpd is restarted", "error", cause)
	s.snapshotMu.Lock()
	defer s.snapshotMu.Unlock()
	s.unwritable = core.Errorf(core.ErrUnavailable,
		"the store could not write to its disk; see the server's log, then restart mcpd")
	return s.unwritable
}

// Traits implements core.Store.
func (s *Store) Traits() core.Traits {
	return core.Traits{
		Backend: "badger", ImmediateDeletes: true, Partitioning: "none", Writers: "one_server",
		IndexLimit: s.options.IndexLimit, IsEmbedded: true,
		Purge: "A purge rewrites every file of the store and of the index that held deleted data, " +
			"and removes the old files.",
	}
}
