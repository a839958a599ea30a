package badgerstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unicode"

	"github.com/dgraph-io/badger/v4"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
	"github.com/mcpd/mcpd/index"
)

// indexVersion changes with the tokenizer or the terms. Another version's index is built again.
const indexVersion = 3

const indexVersionFile = "INDEX"

// counters is what must never go backwards, even when the partitions that show it have been purged.
type counters struct {
	nextPartition uint32
	lastCommit    core.Time
	lastRevision  int64
}

func codeCounters(c *codec.Codec, field *counters) {
	codec.Integer(c, &field.nextPartition)
	codec.Integer(c, &field.lastCommit)
	codec.Integer(c, &field.lastRevision)
}

// load makes the catalog and the registry from the heads.
func (s *Store) load() error {
	s.publish(new(catalog), 0)
	v, w := s.current, &s.writer
	saved, err := v.value(countersKey)
	if err != nil {
		return err
	}
	codeCounters(codec.Reader(string(saved)), &w.counters)
	dead, err := v.tombstones()
	if err != nil {
		return err
	}
	all := v.edit()
	err = v.scanHeads(func(number uint32, value []byte) error {
		if _, isDead := dead[number]; isDead {
			return nil
		}
		h, err := v.decodeHead(number, string(value), codeHead)
		if err != nil {
			return fmt.Errorf("partition %d: %w", number, err)
		}
		all.put(h, value)
		s.registry.replaceLocked(nil, h)
		w.nextPartition, w.lastCommit = max(w.nextPartition, number+1), max(w.lastCommit, h.changed)
		return nil
	})
	if err != nil {
		return err
	}
	if err := w.removeOrphan(v); err != nil {
		return err
	}
	s.publish(all, w.lastCommit)
	return nil
}

// removeOrphan looks for a new partition whose chunks were written and whose head was not, which a crash
// during a very large request can leave. Partitions are written in order, so it can only be the next.
func (w *writer) removeOrphan(v *snapshot) error {
	for s := range streamCount {
		if chunk, err := v.value(chunkKey(s, w.nextPartition, 0)); err != nil {
			return err
		} else if chunk != nil {
			w.nextPartition++
			return w.store.db.Update(func(txn *badger.Txn) error {
				return errors.Join(txn.Set(tombstoneKey(w.nextPartition-1), timeValue(core.Now())), txn.Set(countersKey, w.countersValue()))
			})
		}
	}
	return nil
}

func (s *Store) openIndex() error {
	dir := s.options.Dir
	version := fmt.Sprintf("terms %d, Unicode %s, limit %d\n", indexVersion, unicode.Version, s.options.IndexLimit)
	if found, _ := os.ReadFile(filepath.Join(dir, indexVersionFile)); string(found) != version {
		if err := errors.Join(removeIndex(dir), writeSynced(filepath.Join(dir, indexVersionFile), version)); err != nil {
			return err
		}
	}
	var err error
	if s.index, err = index.Open(filepath.Join(dir, indexDir), s.options.Log); err != nil {
		return err
	}
	for slice := range s.current.slices {
		mark, err := s.index.Mark(slice)
		if err != nil {
			return err
		}
		if core.Time(mark) > s.current.at {
			return errors.New("it is newer than the records beside it; run `mcpd reindex`")
		}
		if err := s.current.indexSlice(context.Background(), s.index, slice, core.Time(mark)); err != nil {
			return err
		}
	}
	return nil
}

// changedSince visits the partitions of a slice that were written after mark.
func (v *snapshot) changedSince(slice int, mark core.Time, visit func(*contents) error) error {
	v, done := v.sweeping()
	defer done()
	for number := index.Folder(slice, 0, 0); number < index.Folder(slice+1, 0, 0); number++ {
		if e := v.entry(number); e != nil && e.changed > mark {
			all, err := v.contents(number)
			if err == nil {
				err = visit(all)
			}
			if err != nil {
				return fmt.Errorf("partition %d: %w", number, err)
			}
		}
	}
	return nil
}

// indexSlice brings one slice of an index from mark up to this snapshot.
func (v *snapshot) indexSlice(ctx context.Context, into *index.Index, slice int, mark core.Time) error {
	x, added, isFresh := indexer{limit: v.store.options.IndexLimit}, 0, !into.Has(slice)
	err := v.changedSince(slice, mark, func(all *contents) error {
		into.Add(func(buffer *index.Buffer) { x.addPartition(buffer, all, isFresh) })
		added++
		return errors.Join(into.Checkpoint(int64(mark)), ctx.Err()) // the mark moves only when the slice is whole
	})
	if err != nil || added == 0 {
		return err
	}
	v.store.options.Log.Debug("indexed stored runs", "slice", slice, "partitions", added)
	return into.Flush(int64(v.at))
}
