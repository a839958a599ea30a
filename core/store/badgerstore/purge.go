package badgerstore

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// dropStep is how many prefixes one call to Badger drops. Writes wait for each.
const dropStep = 1024

// tombstones returns when each partition that awaits a purge was deleted.
func (v *snapshot) tombstones() (map[uint32]core.Time, error) {
	dead := map[uint32]core.Time{}
	return dead, v.scan([]byte{tombstonePrefix}, func(key, value []byte) error {
		dead[binary.BigEndian.Uint32(key[1:])] = timeOfValue(value)
		return nil
	})
}

// garbage returns when each prefix that awaits a purge was discarded.
func (v *snapshot) garbage() (map[string]core.Time, error) {
	garbage := map[string]core.Time{}
	return garbage, v.scan([]byte{garbagePrefix}, func(key, value []byte) error {
		garbage[string(key[1:])] = timeOfValue(value)
		return nil
	})
}

// PurgeState implements core.Eraser.
func (s *Store) PurgeState(context.Context) (core.PurgeState, error) {
	return reading(s, func(v *snapshot) (state core.PurgeState, err error) {
		dead, err := v.tombstones()
		garbage, garbageErr := v.garbage()
		if times := slices.AppendSeq(slices.Collect(maps.Values(dead)), maps.Values(garbage)); len(times) > 0 {
			state.PendingSince = slices.Min(times)
		}
		last, lastErr := v.value(lastPurgeKey)
		state.LastPurge = timeOfValue(last)
		return state, errors.Join(err, garbageErr, lastErr)
	})
}

// Purge implements core.Eraser. Deleting a key in Badger or a document in Bleve leaves its bytes, so
// it drops the dead partitions' prefixes and rebuilds their slices of the index. The marks that make
// them dead go last, so a purge that is interrupted starts again.
func (s *Store) Purge(ctx context.Context) error {
	s.maintenance.Lock()
	defer s.maintenance.Unlock()
	var asOf core.Time
	var garbage map[string]core.Time
	dead, err := reading(s, func(v *snapshot) (_ map[uint32]core.Time, err error) {
		asOf = v.at
		if garbage, err = v.garbage(); err != nil {
			return nil, err
		}
		return v.tombstones()
	})
	if err != nil {
		return err
	}
	// Dropping ignores snapshots, and in an older snapshot a dead partition may be a run that has only moved.
	if err := s.awaitSnapshotsBefore(ctx, asOf); err != nil {
		return err
	}
	numbers := slices.Sorted(maps.Keys(dead))
	doomed, done := keyPrefixes(numbers), map[string][]byte{}
	for prefix := range garbage {
		doomed = append(doomed, []byte(prefix))
		done[string(garbagePrefix)+prefix] = nil
	}
	for prefixes := range slices.Chunk(doomed, dropStep) {
		if err := s.exclusively(ctx, func(w *writer) error { return w.drop(prefixes) }); err != nil {
			return fmt.Errorf("drop deleted records: %w", err)
		}
	}
	rebuilt := -1
	for _, number := range numbers {
		done[string(tombstoneKey(number))] = nil
		if slice, _, _ := index.Locate(number); slice != rebuilt {
			if err := s.rebuildSlice(ctx, slice); err != nil {
				return fmt.Errorf("rebuild the index: %w", err)
			}
			rebuilt = slice
		}
	}
	done[string(lastPurgeKey)] = timeValue(core.Now())
	return s.update(ctx, func(c *commit) error {
		c.extras = done
		return c.forgetDeletions()
	})
}

// keyPrefixes covers the keys of some sorted partitions. A whole shelf, as retention leaves them, takes one.
func keyPrefixes(numbers []uint32) (prefixes [][]byte) {
	for len(numbers) > 0 {
		first := numbers[0]
		if first%shelfSize == 0 && len(numbers) >= shelfSize && numbers[shelfSize-1] == first+shelfSize-1 {
			prefixes, numbers = append(prefixes, shelfKey(first)), numbers[shelfSize:]
			continue
		}
		for _, section := range []byte(allSections) {
			prefixes = append(prefixes, partitionKey(section, first))
		}
		numbers = numbers[1:]
	}
	return prefixes
}

func (w *writer) drop(prefixes [][]byte) error {
	if err := w.store.db.DropPrefix(prefixes...); err != nil {
		return err
	}
	// DropPrefix only logs some of its failures.
	for _, prefix := range prefixes {
		err := w.store.current.scan(prefix, func([]byte, []byte) error { return errors.New("a compaction failed; see the log") })
		if err != nil {
			return err
		}
	}
	return nil
}

// rebuildSlice indexes a slice's live partitions afresh, beside the writer, and then swaps the result in.
func (s *Store) rebuildSlice(ctx context.Context, slice int) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		select {
		case <-s.closing:
			cancel(errClosed)
		case <-ctx.Done():
		}
	}()
	scratch, err := s.index.Scratch()
	if err != nil {
		return err
	}
	mark, err := reading(s, func(v *snapshot) (core.Time, error) { return v.at, v.indexSlice(ctx, scratch, slice, 0) })
	if err = errors.Join(err, scratch.Close()); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return s.exclusively(ctx, func(w *writer) error {
		v := s.current
		err := s.index.Replace(slice, scratch, int64(v.at), func(buffer *index.Buffer) error {
			return v.changedSince(slice, mark, func(all *contents) error {
				w.indexer.addPartition(buffer, all, all.head.created > mark)
				return nil
			})
		})
		// What the open partitions remember of their terms is true of the old slice only.
		for number := range w.open.byNumber {
			if in, _, _ := index.Locate(number); in == slice {
				w.open.forget(number)
			}
		}
		if err != nil {
			return s.stopEverything(err)
		}
		return nil
	})
}

// stopEverything is the answer to a fault after which the index would give wrong answers.
func (s *Store) stopEverything(cause error) error {
	err := s.stopWrites(cause)
	s.snapshotMu.Lock()
	defer s.snapshotMu.Unlock()
	s.unreadable = err
	return err
}
