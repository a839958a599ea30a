package badgerstore

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/mcpd/mcpd/index"
)

// mostRecent bounds the weight of the entries in memory. It is a little over half a shard, so that a
// shard is saved twice: the second time when it is full, and its last runs have had time to end.
const mostRecent = index.ShardSize/2 + index.ShardSize/16

// saver moves the catalog's recent entries into files, beside the writer.
type saver struct {
	// wake has a value when the entries in memory are too many.
	wake chan struct{}

	// mu is held while a shard is saved.
	mu sync.Mutex
	// retiring has, for each file that was replaced, what waits until it has been deleted.
	retiring []*retirement
}

type retirement struct {
	done chan struct{}
	err  error
}

func (s *Store) columnsDir() string { return filepath.Join(s.options.Dir, indexDir, "columns") }

// wakeIfFull is called by the writer after a commit.
func (v *saver) wakeIfFull(c *catalog) {
	if weight, _ := c.recentWeight(); weight > mostRecent {
		select {
		case v.wake <- struct{}{}:
		default:
		}
	}
}

func (s *Store) runSaver() {
	const pauseAfterFailure = 10 * time.Second
	for {
		select {
		case <-s.saver.wake:
		case <-s.lifetime.Done():
			return
		}
		err := s.saveHeaviest()
		if err == nil || s.lifetime.Err() != nil {
			continue
		}
		s.options.Log.Warn("the catalog could not be saved, and takes more memory until it can", "error", err)
		select {
		case <-time.After(pauseAfterFailure):
		case <-s.lifetime.Done():
		}
	}
}

func (s *Store) saveHeaviest() error {
	s.saver.mu.Lock()
	defer s.saver.mu.Unlock()
	return s.read(func(v *snapshot) error {
		weight, heaviest := v.recentWeight()
		if weight <= mostRecent {
			return nil
		}
		return v.saveShard(heaviest, s.asWriter(s.lifetime))
	})
}

// asWriter returns what runs a job between two commits.
func (s *Store) asWriter(ctx context.Context) func(job func()) error {
	return func(job func()) error {
		return s.exclusively(ctx, func(*writer) error {
			job()
			return nil
		})
	}
}

// saveShard writes a shard's file as of this snapshot, and has the writer put it in the catalog.
func (v *snapshot) saveShard(number int, asWriter func(job func()) error) error {
	file, err := v.writeColumns(number, v.shards[number], v.at)
	if err != nil {
		return err
	}
	err = asWriter(func() { v.store.swapColumns(number, file) })
	if err != nil && file != nil {
		return errors.Join(err, file.discard())
	}
	return err
}

func (s *Store) swapColumns(number int, file *columnFile) {
	old, next := s.current.shards[number], s.current.edit()
	next.adopt(number, file)
	s.registry.mu.Lock()
	s.registry.forgetSavedLocked(next, number, old)
	s.publish(next, s.current.at)
	s.registry.mu.Unlock()
	if old != nil && old.file != nil {
		s.retire(old.file)
	}
	s.saver.wakeIfFull(next)
}

// retire deletes a file once the snapshots that have it are released.
func (s *Store) retire(file *columnFile) {
	s.snapshotMu.Lock()
	users := slices.DeleteFunc(slices.Clone(s.snapshots), func(v *snapshot) bool { return v == s.current })
	s.snapshotMu.Unlock()
	r := &retirement{done: make(chan struct{})}
	s.saver.retiring = append(slices.DeleteFunc(s.saver.retiring, (*retirement).succeeded), r)
	go func() {
		defer close(r.done)
		for _, v := range users {
			<-v.released
		}
		r.err = file.discard()
	}()
}

func (r *retirement) succeeded() bool {
	select {
	case <-r.done:
		return r.err == nil
	default:
		return false
	}
}

// awaitRetirements returns when every file that was replaced has left the disk.
func (v *saver) awaitRetirements(ctx context.Context) error {
	for _, r := range v.retiring {
		select {
		case <-r.done:
		case <-ctx.Done():
			return ctx.Err()
		}
		if r.err != nil {
			return r.err
		}
	}
	v.retiring = nil
	return nil
}

// saveShards saves every shard that needs it, each as of the latest commit.
func (s *Store) saveShards(needs func(*shard) bool, asWriter func(job func()) error) error {
	for number, more := 0, true; more; number++ {
		err := s.read(func(v *snapshot) error {
			more = number < len(v.shards)
			if !more || v.shards[number] == nil || !needs(v.shards[number]) {
				return nil
			}
			return v.saveShard(number, asWriter)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// purgeColumns returns when no file holds an entry that was removed or replaced before the call.
func (s *Store) purgeColumns(ctx context.Context) error {
	s.saver.mu.Lock()
	defer s.saver.mu.Unlock()
	if err := s.saveShards((*shard).isOutdated, s.asWriter(ctx)); err != nil {
		return err
	}
	return s.saver.awaitRetirements(ctx)
}

// saveAllColumns lets the next start read no head. The writer and the saver have stopped.
func (s *Store) saveAllColumns() error {
	needs := func(sh *shard) bool { return sh.recentWeight > 0 || sh.isOutdated() }
	return s.saveShards(needs, func(job func()) error {
		job()
		return nil
	})
}

// closeColumns unmaps every file. No snapshot is in use.
func (s *Store) closeColumns(c *catalog) error {
	err := s.saver.awaitRetirements(context.Background())
	for _, sh := range c.eachShard {
		if sh.file != nil {
			err = errors.Join(err, sh.file.mapped.Close())
		}
	}
	return err
}
