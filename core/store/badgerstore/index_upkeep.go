package badgerstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unicode"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// indexVersion changes with the tokenizer, the terms or the catalog's columns. Another version's index is built again.
const indexVersion = 11

const indexVersionFile = "INDEX"

// dropOtherIndex removes an index and its columns unless they were made as this store would make them.
func (s *Store) dropOtherIndex() error {
	path := filepath.Join(s.options.Dir, indexVersionFile)
	version := fmt.Sprintf("terms %d, Unicode %s, limit %d\n", indexVersion, unicode.Version, s.options.IndexLimit)
	if found, _ := os.ReadFile(path); string(found) == version {
		return nil
	}
	if err := removeIndex(s.options.Dir); err != nil {
		return err
	}
	return writeWhole(path, []byte(version))
}

// catchUpIndex brings each shard from the commit that it has reached up to the last.
func (s *Store) catchUpIndex() error {
	for shard := range s.current.eachShard {
		mark, err := s.index.Mark(shard)
		if err != nil {
			return err
		}
		if core.Time(mark) > s.current.at {
			return errors.New("it is newer than the records beside it; run `mcpd reindex`")
		}
		if err := s.current.indexShard(context.Background(), s.index, shard, core.Time(mark)); err != nil {
			return err
		}
	}
	return nil
}

// changedSince visits the partitions of a shard that were written after mark.
func (v *snapshot) changedSince(shard int, mark core.Time, visit func(*contents) error) error {
	if shard >= len(v.shards) || v.shards[shard] == nil || v.shards[shard].bounds[colChanged].high <= int64(mark) {
		return nil
	}
	v, done := v.sweeping()
	defer done()
	sh := v.shards[shard]
	for place := range sh.live.Places {
		if sh.entry(place).changed() <= mark {
			continue
		}
		all, err := v.contents(index.Number(shard, place))
		if err != nil {
			return err
		}
		if err := visit(all); err != nil {
			return err
		}
	}
	return nil
}

// indexShard brings one shard of an index from mark up to this snapshot.
func (v *snapshot) indexShard(ctx context.Context, into *index.Index, shard int, mark core.Time) error {
	x, added := indexer{limit: v.store.options.IndexLimit}, 0
	err := v.changedSince(shard, mark, func(all *contents) error {
		x.addPartition(into.Add, all, mark)
		added++
		return errors.Join(into.Checkpoint(int64(mark)), ctx.Err()) // the mark moves only when the shard is whole
	})
	if err != nil || added == 0 {
		return err
	}
	v.store.options.Log.Debug("indexed stored runs", "shard", shard, "partitions", added)
	return into.Flush(int64(v.at))
}

// purgeIndex takes some sorted partitions, which have been removed, out of the index's files and the catalog's.
func (s *Store) purgeIndex(ctx context.Context, numbers []uint32) error {
	rebuilt := -1
	for _, number := range numbers {
		if shard, _ := index.Locate(number); shard != rebuilt {
			if err := s.rebuildShard(ctx, shard); err != nil {
				return err
			}
			rebuilt = shard
		}
	}
	return s.purgeColumns(ctx)
}

// rebuildShard indexes a shard's live partitions afresh, beside the writer, and then swaps the result in.
func (s *Store) rebuildShard(ctx context.Context, shard int) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(s.lifetime, func() { cancel(errClosed) })()
	scratch, err := s.index.Scratch()
	if err != nil {
		return err
	}
	mark, err := reading(s, func(v *snapshot) (core.Time, error) { return v.at, v.indexShard(ctx, scratch, shard, 0) })
	if err = errors.Join(err, scratch.Close()); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return s.exclusively(ctx, func(w *writer) error {
		v := s.current
		err := s.index.Replace(shard, scratch, int64(v.at), func(buffer *index.Buffer) error {
			return v.changedSince(shard, mark, func(all *contents) error {
				w.workers[0].indexer.addPartition(func(fill func(*index.Buffer)) { fill(buffer) }, all, mark)
				return nil
			})
		})
		// What the open partitions remember of their slots is true of the old shard only.
		for number := range w.open.byNumber {
			if in, _ := index.Locate(number); in == shard {
				w.open.forget(number)
			}
		}
		if err != nil {
			return s.stopEverything(err)
		}
		return nil
	})
}
