package badgerstore

import (
	"errors"
	"fmt"
	"path/filepath"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore/badgerfile"
	"github.com/mcpd/mcpd/core/store/badgerstore/chunkfile"
	"github.com/mcpd/mcpd/index"
)

// openRecords opens Badger, and checks that it holds what the witness and the ledger say.
func (s *Store) openRecords() error {
	said, err := readWitness(s.options.Dir)
	if err != nil {
		return err
	}
	dir := filepath.Join(s.options.Dir, recordsDir)
	s.filed.Dir = chunkfile.Dir(dir)
	if s.db, err = openBadger(badgerOptions(dir, s.options.Log), said.version); err != nil {
		return err
	}
	if err := s.loadResident(said.commit); err != nil {
		return err
	}
	if err := s.dropOtherIndex(); err != nil {
		return err
	}
	if err := s.loadBesideIndex(); err != nil {
		return err
	}
	if !said.isWhole && s.writer.lastCommit != 0 {
		s.options.Log.Warn("the file that records the last commit was missing or damaged, and is written again",
			"file", witnessFile)
	}
	var isSound bool
	if s.filer, isSound, err = chunkfile.NewWriter(&s.filed, s.writer.filedTo); err != nil {
		return err
	}
	if !isSound {
		_ = s.damaged("its last chunk file is damaged or cut short") // the other runs can still be read
	}
	return errors.Join(badgerfile.RemoveStrays(dir), s.writer.witness.reset(s.current))
}

// loadBesideIndex makes the catalog while the index is opened, since each checks all of its files.
func (s *Store) loadBesideIndex() (err error) {
	opened := core.Meanwhile(func() (*index.Index, error) {
		return index.Open(filepath.Join(s.options.Dir, indexDir), s.options.Log)
	})
	loadErr := s.load()
	if s.index, err = opened(); err != nil {
		err = fmt.Errorf("its index: %w", err)
	}
	return errors.Join(loadErr, err)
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
