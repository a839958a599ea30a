package badgerstore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
	"github.com/gofrs/flock"
	"github.com/hashicorp/go-hclog"
)

// FormatVersion is the layout of the data folder that this program writes.
const FormatVersion = 2

const (
	formatFile = "FORMAT"
	formatLine = "mcpd store format %d\n"
	lockFile   = "LOCK"
	recordsDir = "records"
	indexDir   = "index"
)

// Subfolders hold all but a few bytes of a store.
var Subfolders = []string{recordsDir, indexDir}

// ErrInUse says that another process holds the folder's lock.
var ErrInUse = errors.New("another mcpd is already using the data folder")

// Exists reports whether a folder holds a store, sound or not.
func Exists(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, recordsDir))
	return !errors.Is(err, fs.ErrNotExist)
}

// claim makes the folder if need be, locks it, and checks that its format is one that we know.
func claim(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	if locked, err := lock.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("%w %s; stop it, or choose another folder with --data", ErrInUse, dir)
	}
	if err := checkFormat(dir); err != nil {
		return nil, errors.Join(err, lock.Unlock())
	}
	return lock, nil
}

func checkFormat(dir string) error {
	path := filepath.Join(dir, formatFile)
	line, err := os.ReadFile(path)
	if len(line) == 0 && !Exists(dir) {
		return writeSynced(path, fmt.Sprintf(formatLine, FormatVersion))
	}
	if err != nil {
		return fmt.Errorf("read the data folder's format version: %w", err)
	}
	return checkFormatLine(string(line), "the data folder "+dir)
}

func checkFormatLine(line, what string) error {
	var version int
	if _, err := fmt.Sscanf(line, formatLine, &version); err != nil || version < 1 {
		return fmt.Errorf("%s has no format version that mcpd wrote", what)
	}
	if version > FormatVersion {
		return fmt.Errorf("%s has format %d, which is newer than this mcpd's format %d; upgrade mcpd", what, version, FormatVersion)
	}
	return nil
}

func writeSynced(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close())
}

const (
	// Badger keeps up to eight buffers for building tables, each several times a memtable's size.
	memTableBytes = 8 << 20
	// transactionBytes leaves room for two more chunks under Badger's limit, which is 15 % of a memtable.
	transactionBytes = 640 << 10
)

func openBadger(dir string, log hclog.Logger) (*badger.DB, error) {
	dir = filepath.Join(dir, recordsDir)
	if err := removeUnbornLogs(dir); err != nil {
		return nil, err
	}
	return badger.Open(badger.DefaultOptions(dir).
		WithLogger(badgerLog{log.Named("badger")}).
		WithSyncWrites(true).
		WithDetectConflicts(false). // there is one writer
		WithMetricsEnabled(false).
		WithChecksumVerificationMode(options.OnBlockRead).
		// Neighbouring runs share their prompts and their shape, which only large blocks can use.
		WithCompression(options.ZSTD).WithZSTDCompressionLevel(1).WithBlockSize(64 << 10).
		WithMemTableSize(memTableBytes).WithNumMemtables(2).WithNumCompactors(2).
		WithNumLevelZeroTables(8).WithNumLevelZeroTablesStall(24).
		// A compaction builds several tables at once, and each takes thrice its inflated size in memory.
		// A builder's buffer starts at twice this size and doubles, and so just fits a flushed memtable.
		WithBaseTableSize(3 * memTableBytes / 16).WithBaseLevelSize(256 << 20).WithCompactL0OnClose(true).
		WithBlockCacheSize(24 << 20).
		WithValueThreshold(2 * chunkBytes).WithValueLogFileSize(1 << 20))
}

// removeUnbornLogs removes the empty file that a crash leaves between making a log and sizing it,
// and which Badger would refuse to open.
func removeUnbornLogs(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if kind := filepath.Ext(entry.Name()); kind == ".mem" || kind == ".vlog" {
			if info, statErr := entry.Info(); statErr == nil && info.Size() == 0 {
				err = errors.Join(err, os.Remove(filepath.Join(dir, entry.Name())))
			}
		}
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

// DropIndex deletes the index of a store that is not open. The next Open builds it again.
func DropIndex(dir string) error {
	lock, err := claim(dir)
	if err != nil {
		return err
	}
	return errors.Join(removeIndex(dir), lock.Unlock())
}

// removeIndex removes the version first, so that half an index is never taken for a whole one.
func removeIndex(dir string) error {
	return errors.Join(os.RemoveAll(filepath.Join(dir, indexVersionFile)), os.RemoveAll(filepath.Join(dir, indexDir)))
}
