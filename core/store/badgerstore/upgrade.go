package badgerstore

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"time"

	"github.com/mcpd/mcpd/core/store/badgerstore/badgerfile"
)

// bringUpToDate upgrades the store in a locked data folder, if its format is an older one. The old
// records stay as they are until the new ones are whole, so an upgrade that is interrupted starts again.
func bringUpToDate(options Options) error {
	version, err := FormatOf(options.Dir)
	if err != nil || version == FormatVersion {
		return err
	}
	if exists(options.Dir, witnessFile) {
		return damageError(fmt.Sprintf("its file %s says %d, and its records are newer", formatFile, version))
	}
	started := time.Now()
	options.Log.Info("upgrading the data folder", "from_format", version, "to_format", FormatVersion)
	err = stage(options, upgradeJob, func(staged Options) error { return upgrade(options.Dir, staged) })
	if err != nil {
		return fmt.Errorf("upgrade %s, which is left as it was: %w", options.Dir, err)
	}
	options.Log.Info("upgraded the data folder", "took", time.Since(started).Round(time.Millisecond).String())
	return nil
}

func upgrade(dir string, staged Options) (err error) {
	records := filepath.Join(dir, recordsDir)
	// Format 1 does not know what it should hold, so every byte of it is checked instead.
	if err := prepareBadger(records, math.MaxUint64); err != nil {
		return err
	}
	damaged, err := badgerfile.ReadAll(records, func(badgerfile.Entry) error { return nil })
	if err != nil {
		return err
	}
	if len(damaged) > 0 {
		return damageError(damaged[0].Error())
	}
	db, err := openBadger(anyFormatOptions(records, staged.Log), math.MaxUint64)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	txn := db.NewTransaction(false)
	defer txn.Discard()
	return withStore(staged, func(into *Store) error {
		c := &copier{ctx: context.Background(), from: snapshotOf(txn, staged), into: into}
		c.unreadable = func(_ uint32, _ *head, damage error) error { return damage }
		return c.copyFormat1()
	})
}
