package badgerstore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unicode"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore/badgerfile"
	"github.com/mcpd/mcpd/index"
)

// indexVersion changes with the tokenizer or the terms. Another version's index is built again.
const indexVersion = 3

const indexVersionFile = "INDEX"

// openRecords opens Badger, and checks that it holds what the witness and the ledger say.
func (s *Store) openRecords() error {
	said, err := readWitness(s.options.Dir)
	if err != nil {
		return err
	}
	dir := filepath.Join(s.options.Dir, recordsDir)
	if s.db, err = openBadger(dir, said.version, s.options.Log); err != nil {
		return err
	}
	if err := s.loadResident(said.commit); err != nil {
		return err
	}
	if err := s.load(); err != nil {
		return err
	}
	if !said.isWhole && s.writer.lastCommit != 0 {
		s.options.Log.Warn("the file that records the last commit was missing or damaged, and is written again",
			"file", witnessFile)
	}
	return errors.Join(badgerfile.RemoveStrays(dir), s.writer.witness.reset(s.current))
}

// loadResident reads the ledger and the resident keys, and publishes them with an empty catalog.
func (s *Store) loadResident(acknowledged core.Time) (err error) {
	w := &s.writer
	v := &snapshot{store: s, txn: s.db.NewTransaction(false)}
	defer v.txn.Discard()
	if v.ledger, err = v.storedLedger(); err != nil {
		return err
	}
	if v.ledger.lastCommit < acknowledged {
		return s.damaged("its last commits are missing, up to the one of %s", acknowledged)
	}
	w.ledger = v.ledger
	if err := v.scanResident(w.resident.keep); err != nil {
		return err
	}
	s.publish(new(catalog), 0)
	return nil
}

// load makes the catalog and the registry from the heads.
func (s *Store) load() error {
	v := s.current
	all := v.edit()
	err := v.scanHeads(0, v.ledger.nextPartition, func(number uint32, value []byte) error {
		if v.isRemoved(number) {
			return nil
		}
		h, err := v.decodeHead(number, string(value), codeHead)
		if err != nil {
			return err
		}
		all.put(h, h.withoutTail(value))
		s.registry.replaceLocked(nil, h)
		return nil
	})
	if err != nil {
		return err
	}
	if err := v.verifyCatalog(all); err != nil {
		return err
	}
	s.publish(all, s.writer.lastCommit)
	return nil
}

func (s *Store) openIndex() error {
	dir := s.options.Dir
	version := fmt.Sprintf("terms %d, Unicode %s, limit %d\n", indexVersion, unicode.Version, s.options.IndexLimit)
	if found, _ := os.ReadFile(filepath.Join(dir, indexVersionFile)); string(found) != version {
		if err := removeIndex(dir); err != nil {
			return err
		}
		if err := writeWhole(filepath.Join(dir, indexVersionFile), []byte(version)); err != nil {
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
