package badgerstore

import (
	"context"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// dropStep is how many prefixes one call to Badger drops. Writes wait for each.
const dropStep = 1024

// isRemoved reports whether a partition has a tombstone.
func (v *snapshot) isRemoved(number uint32) bool { return v.resident.get(tombstoneKey(number)) != nil }

// PurgeState implements core.Eraser.
func (s *Store) PurgeState(context.Context) (core.PurgeState, error) {
	return reading(s, func(v *snapshot) (core.PurgeState, error) {
		state := core.PurgeState{LastPurge: timeOf(v.resident.get(lastPurgeKey))}
		for _, value := range v.resident.removals {
			if removed := timeOf(value); state.PendingSince == 0 || removed < state.PendingSince {
				state.PendingSince = removed
			}
		}
		return state, nil
	})
}

// pendingPurge is what awaited a purge at one commit.
type pendingPurge struct {
	asOf core.Time
	// marks are the tombstones and the garbage keys.
	marks [][]byte
	// partitions are sorted.
	partitions []uint32
	garbage    [][]byte
}

func (v *snapshot) pendingPurge() (pendingPurge, error) {
	p := pendingPurge{asOf: v.at}
	for key := range v.resident.removals {
		p.marks = append(p.marks, key)
		if key[0] == tombstonePrefix {
			p.partitions = append(p.partitions, binary.BigEndian.Uint32(key[1:]))
		} else {
			p.garbage = append(p.garbage, key[1:])
		}
	}
	return p, nil
}

// Purge implements core.Eraser. Deleting a key in Badger or a document in Bleve leaves its bytes, so it
// drops the prefixes of what was removed, and rebuilds the part of the index that held it. The marks go
// last, so a purge that is interrupted starts again.
func (s *Store) Purge(ctx context.Context) error {
	s.maintenance.Lock()
	defer s.maintenance.Unlock()
	defer s.tidier.hold()()
	// A compaction would throw away all that follows a bad block, and keep the erased bytes that it cannot see.
	if damage := s.damage.Load(); damage != nil {
		return *damage
	}
	pending, err := reading(s, (*snapshot).pendingPurge)
	if err != nil {
		return err
	}
	if err := s.dropRemoved(ctx, pending); err != nil {
		return fmt.Errorf("drop deleted records: %w", err)
	}
	if err := s.purgeIndex(ctx, pending.partitions); err != nil {
		return fmt.Errorf("rebuild the index: %w", err)
	}
	return s.exclusively(ctx, func(w *writer) error {
		err := w.commit(func(c *commit) error {
			for _, mark := range pending.marks {
				c.set(mark, nil)
			}
			c.set(lastPurgeKey, numberValue(c.now))
			c.forgetDeletions()
			return nil
		})
		if err != nil {
			return err
		}
		if err := w.witness.reset(s.current); err != nil {
			return s.stopWrites(err)
		}
		return nil
	})
}

func (s *Store) dropRemoved(ctx context.Context, pending pendingPurge) error {
	if len(pending.marks) == 0 {
		return nil
	}
	// Dropping ignores snapshots, and in an older one a removed partition may be a run that has only moved.
	if err := s.awaitSnapshotsBefore(ctx, pending.asOf); err != nil {
		return err
	}
	doomed := append(keyPrefixes(pending.partitions), pending.garbage...)
	// The files come first, since it is the keys that lead to them.
	if err := s.eraseFiled(ctx, doomed); err != nil {
		return err
	}
	for prefixes := range slices.Chunk(doomed, dropStep) {
		if err := s.exclusively(ctx, func(w *writer) error { return w.drop(prefixes) }); err != nil {
			return err
		}
	}
	if err := s.filer.RemoveBlank(); err != nil {
		return err
	}
	// A reader that began before now may keep the old files open, and so on disk. An empty commit tells them apart.
	var at core.Time
	err := s.update(ctx, func(c *commit) error {
		at = c.now
		c.step(func(*transactions) {})
		return nil
	})
	if err != nil {
		return err
	}
	return s.awaitSnapshotsBefore(ctx, at)
}

// keyPrefixes covers the keys of some sorted partitions. A whole stripe, as retention leaves them, takes one.
func keyPrefixes(numbers []uint32) (prefixes [][]byte) {
	for len(numbers) > 0 {
		first := numbers[0]
		if first%stripeSize == 0 && len(numbers) >= stripeSize && numbers[stripeSize-1] == first+stripeSize-1 {
			prefixes, numbers = append(prefixes, stripeKey(first)), numbers[stripeSize:]
			continue
		}
		for _, section := range []byte(allSections) {
			prefixes = append(prefixes, partitionKey(section, first))
		}
		numbers = numbers[1:]
	}
	return prefixes
}

// stopEverything is the answer to a fault after which the index would give wrong answers.
func (s *Store) stopEverything(cause error) error {
	err := s.stopWrites(cause)
	s.snapshotMu.Lock()
	defer s.snapshotMu.Unlock()
	s.unreadable = err
	return err
}
