package badgerstore

import (
	"cmp"
	"context"
	"errors"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
)

// A commit does only what makes its records safe and searchable. Making them small takes as long again, and
// is left to the lulls: the tidier packs the chunk files and merges the index. If no lull comes, it packs
// full files in haste, so that little of the disk is ever uncompressed.
type tidier struct {
	// wake has a value when there may be work.
	wake chan struct{}
	// mu is held for each job, and for a purge, which changes the same files.
	mu sync.Mutex
	// wanted counts those who wait for mu. The job in hand then waits for no lull.
	wanted atomic.Int32
}

// UncompressedBytes is about the most that waits for the tidier.
const UncompressedBytes = chunkfile.MostRestBytes

// A lull is so many looks in a row that find the store unused.
const (
	lullLooks    = 5
	lookInterval = 25 * time.Millisecond
)

func (t *tidier) poke() {
	select {
	case t.wake <- struct{}{}:
	default:
	}
}

// hold keeps the tidier from working until release is called.
func (t *tidier) hold() (release func()) {
	t.wanted.Add(1)
	t.mu.Lock()
	t.wanted.Add(-1)
	return func() {
		t.mu.Unlock()
		t.poke()
	}
}

func (s *Store) runTidier() {
	const pauseAfterFailure = time.Minute
	for s.lifetime.Err() == nil {
		didWork, err := s.tidy()
		wake, retry := s.tidier.wake, (<-chan time.Time)(nil)
		if err != nil && s.lifetime.Err() == nil {
			s.options.Log.Warn("the store could not be compressed, and takes more disk until it can", "error", err)
			wake, retry = nil, time.After(pauseAfterFailure)
		} else if didWork {
			continue
		}
		select {
		case <-wake:
		case <-retry:
		case <-s.lifetime.Done():
		}
	}
}

// tidy does the job that is due next, if there is one. A damaged store is left as it is, for a salvage.
func (s *Store) tidy() (didWork bool, err error) {
	if s.Ready(s.lifetime) != nil || s.isTidy() {
		return false, nil
	}
	isLull := s.awaitLull()
	s.tidier.mu.Lock()
	defer s.tidier.mu.Unlock()
	due := s.backlog()
	switch files := append(due.Unpacked, due.Hasty...); {
	case due.IsOverdue:
		err = s.pack(chunkfile.Packing{File: files[0], IsHasty: true, Proceed: s.lifetime.Err})
	case !isLull:
	case len(files) > 0:
		debug.FreeOSMemory() // or the encoder's tables would come on top of what a burst has left behind
		err = s.pack(chunkfile.Packing{File: files[0], Proceed: s.giveWay})
	default:
		s.tidyIndex()
	}
	return true, err
}

// tidyIndex stops the writes if it fails, as a commit does: an index that has failed once takes nothing more.
func (s *Store) tidyIndex() {
	var err error
	if s.index.IsWorthFlushing() {
		// That the job is not run, since the store is closing or takes no writes, is no failure of the index.
		_ = s.exclusively(s.lifetime, func(*writer) error {
			err = s.index.Flush(int64(s.current.at))
			return nil
		})
	} else {
		err = s.index.Merge()
	}
	if err != nil {
		_ = s.stopWrites(err)
	}
}

func (s *Store) isTidy() bool {
	due := s.backlog()
	return len(due.Unpacked)+len(due.Hasty) == 0 && !s.index.IsWorthFlushing() && !s.index.HasMerge()
}

func (s *Store) filedTo() int64 {
	s.snapshotMu.Lock()
	defer s.snapshotMu.Unlock()
	return s.current.ledger.filedTo
}

func (s *Store) backlog() chunkfile.Backlog { return s.filer.Backlog(s.filedTo()) }

func (s *Store) isInUse() bool {
	s.snapshotMu.Lock()
	defer s.snapshotMu.Unlock()
	return s.writing.Load() > 0 || s.current.users.Load() > 1
}

// awaitLull reports whether one came before something could no longer wait.
func (s *Store) awaitLull() bool {
	for quiet := 0; quiet < lullLooks; time.Sleep(lookInterval) {
		if s.tidier.wanted.Load() > 0 || s.lifetime.Err() != nil || s.backlog().IsOverdue {
			return false
		}
		quiet++
		if s.isInUse() {
			quiet = 0
		}
	}
	return true
}

// giveWay holds up a job while the store is in use.
func (s *Store) giveWay() error {
	if s.isInUse() {
		s.awaitLull()
	}
	return s.lifetime.Err()
}

// Compress packs the files that wait for a lull, so that the store's size is what it will stay.
func (s *Store) Compress(ctx context.Context) error {
	defer s.tidier.hold()()
	if err := s.Ready(ctx); err != nil {
		return err
	}
	proceed := func() error { return cmp.Or(ctx.Err(), context.Cause(s.lifetime)) }
	for _, file := range s.backlog().Unpacked {
		if err := s.pack(chunkfile.Packing{File: file, Proceed: proceed}); err != nil {
			return err
		}
	}
	return nil
}

// pack needs the tidier's lock.
func (s *Store) pack(p chunkfile.Packing) error {
	p.Committed = s.filedTo()
	err := s.filer.Pack(p)
	if errors.Is(err, chunkfile.ErrDamaged) {
		return s.damaged("its file %s is missing, or has a part that cannot be read", chunkfile.NameOf(p.File))
	}
	return err
}
