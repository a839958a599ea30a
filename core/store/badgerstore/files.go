package badgerstore

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/mcpd/mcpd/core"
)

// FormatVersion is the layout of the data folder that this program writes.
const FormatVersion = 2

const (
	formatFile = "FORMAT"
	formatLine = "mcpd store format %d\n"
	lockFile   = "LOCK"
	recordsDir = "records"
	indexDir   = "index"
	// pluginFile is the plugin host's list of the redactors that must be present. It goes wherever the
	// records go, so that no copy of them is served without those.
	pluginFile = "plugins.json"
)

// Subfolders hold all but a few bytes of a store.
var Subfolders = []string{recordsDir, indexDir}

// ErrInUse says that another process holds the data folder's lock.
var ErrInUse = errors.New("another mcpd is already using the data folder")

func exists(path ...string) bool {
	_, err := os.Stat(filepath.Join(path...))
	return !errors.Is(err, fs.ErrNotExist)
}

func holdsStore(dir string) bool {
	return exists(dir, recordsDir) || exists(dir, witnessFile) || exists(dir, readyDir)
}

// Exists reports whether a data folder holds a store, be it sound, damaged or half made.
func Exists(dir string) bool { return holdsStore(dir) || unfinishedJob(dir) != "" }

// lock makes the data folder if need be, and locks it.
func lock(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("make the data folder: %w", err)
	}
	held := flock.New(filepath.Join(dir, lockFile))
	if locked, err := held.TryLock(); err != nil {
		return nil, fmt.Errorf("lock the data folder: %w", err)
	} else if !locked {
		return nil, fmt.Errorf("%w %s; stop it, or choose another folder with --data", ErrInUse, dir)
	}
	return held, nil
}

// claim locks a data folder, finishes what a crash interrupted, and checks that its format is one that we know.
func claim(dir string) (*flock.Flock, error) {
	held, err := lock(dir)
	if err != nil {
		return nil, err
	}
	if err := settleFolder(dir); err != nil {
		return nil, errors.Join(err, held.Unlock())
	}
	return held, nil
}

func settleFolder(dir string) error {
	if err := install(dir); err != nil {
		return err
	}
	if _, err := FormatOf(dir); holdsStore(dir) || err != nil && !errors.Is(err, core.ErrDamaged) {
		return err
	}
	if job := unfinishedJob(dir); job != "" {
		return fmt.Errorf("`mcpd %s` into %s was interrupted: run it again, or delete that folder to start empty", job,
			dir)
	}
	return writeFormat(dir, FormatVersion)
}

func writeFormat(dir string, version int) error {
	return writeWhole(filepath.Join(dir, formatFile), fmt.Appendf(nil, formatLine, version))
}

var errUnknownFormat = core.Errorf(core.ErrDamaged, "has no format version that mcpd wrote")

// FormatOf returns the format of the store in a data folder. One that is too new is an error.
func FormatOf(dir string) (int, error) {
	line, err := os.ReadFile(filepath.Join(dir, formatFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return 0, fmt.Errorf("read the data folder's format version: %w", err)
	}
	version, err := parseFormat(string(line))
	if errors.Is(err, errUnknownFormat) {
		return 0, damageError(fmt.Sprintf("%s %v", filepath.Join(dir, formatFile), err))
	} else if err != nil {
		return 0, fmt.Errorf("the data folder %s %w. If no newer one has used it, its file %s is damaged", dir, err,
			formatFile)
	}
	return version, nil
}

func parseFormat(line string) (version int, err error) {
	if _, err := fmt.Sscanf(line, formatLine, &version); err != nil || version < 1 {
		return 0, errUnknownFormat
	}
	if version > FormatVersion {
		return 0, fmt.Errorf("has format %d, which is newer than this mcpd's format %d; upgrade mcpd", version,
			FormatVersion)
	}
	return version, nil
}

// DropIndex deletes the index of a store that is not open. The next Open builds it again.
func DropIndex(dir string) error {
	held, err := claim(dir)
	if err != nil {
		return err
	}
	return errors.Join(removeIndex(dir), held.Unlock())
}

// removeIndex removes the version first, so that half an index is never taken for a whole one.
func removeIndex(dir string) error {
	if err := os.RemoveAll(filepath.Join(dir, indexVersionFile)); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(dir, indexDir))
}
