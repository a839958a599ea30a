package badgerstore

import (
	"errors"
	"fmt"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core/store/badgerstore/badgerfile"
)

const (
	// Badger builds a table in a buffer that takes twice its inflated size, starts at 2 MiB and doubles
	// when it is full, and it keeps one for each table that it has ever built at the same time. A memtable
	// and a usual table of these sizes fit after one doubling. A smaller memtable makes a new format, since
	// Badger dies on a log that does not fit in one.
	memTableBytes = 9 << 18
	tableBytes    = 5 << 17
	// newestTables is how many memtables are written before they are merged.
	newestTables = 18
	// Neighbouring runs share their prompts and their shape, which only large blocks can use.
	badgerBlockBytes = 32 << 10
	// longestValue bounds a head or a state.
	longestValue = 64 << 10
	// valueLogFrom keeps every value out of Badger's value log, from which nothing can be erased for certain.
	// It leaves room for the tail that follows a head.
	valueLogFrom = 2 * longestValue
)

func badgerOptions(dir string, log hclog.Logger) badger.Options {
	return badger.DefaultOptions(dir).
		WithLogger(badgerLog{log.Named("badger")}).
		WithSyncWrites(true).
		WithDetectConflicts(false). // there is one writer
		WithMetricsEnabled(false).
		WithChecksumVerificationMode(options.OnBlockRead).
		WithCompression(options.ZSTD).WithZSTDCompressionLevel(1).WithBlockSize(badgerBlockBytes).
		WithMemTableSize(memTableBytes).WithNumMemtables(2).WithNumCompactors(2).
		WithNumLevelZeroTables(newestTables).WithNumLevelZeroTablesStall(3 * newestTables).
		WithBaseTableSize(tableBytes).WithBaseLevelSize(256 << 20).
		WithBlockCacheSize(16 << 20).
		WithValueThreshold(valueLogFrom).WithValueLogFileSize(1 << 20)
}

// anyFormatOptions are for a directory that may hold format 1, whose logs and values are longer.
func anyFormatOptions(dir string, log hclog.Logger) badger.Options {
	return badgerOptions(dir, log).WithMemTableSize(format1MemTableBytes).WithValueThreshold(format1ValueBytes)
}

// openBadger opens a directory that must hold every version up to the one that was acknowledged last.
func openBadger(settings badger.Options, acknowledged uint64) (*badger.DB, error) {
	if err := prepareBadger(settings.Dir, acknowledged); err != nil {
		return nil, err
	}
	db, err := badger.Open(settings)
	if err != nil {
		// Badger's errors do not say their kind, and the DB that comes with one panics when it is closed.
		return nil, fmt.Errorf("%w. The files may be damaged. %s", err, remedy)
	}
	return db, nil
}

// compactNewest merges the newest tables, which hold every version of the heads that were rewritten.
// Badger's own option for that would do it to a damaged store too, and lose all that follows a bad block.
// Its only other way is to drop a prefix, which must have a key.
func compactNewest(db *badger.DB) error {
	key := []byte{throwawayPrefix}
	if err := db.Update(func(txn *badger.Txn) error { return txn.Set(key, nil) }); err != nil {
		return err
	}
	return db.DropPrefix(key)
}

func prepareBadger(dir string, acknowledged uint64) error {
	err := badgerfile.Prepare(dir, acknowledged)
	if damage, isDamage := errors.AsType[*badgerfile.Damage](err); isDamage {
		return damageError(damage.Error())
	}
	return err
}

// badgerLog passes on Badger's warnings and errors. Its keys hold no senders' text.
type badgerLog struct{ log hclog.Logger }

func (b badgerLog) Errorf(format string, args ...any) {
	b.log.Error(strings.TrimSpace(fmt.Sprintf(format, args...)))
}

func (b badgerLog) Warningf(format string, args ...any) {
	b.log.Warn(strings.TrimSpace(fmt.Sprintf(format, args...)))
}
func (badgerLog) Infof(string, ...any)  {}
func (badgerLog) Debugf(string, ...any) {}
