package badgerfile

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/table"
)

// Damage says what is wrong with a file.
type Damage struct{ File, Fault string }

func (d *Damage) Error() string { return d.File + " " + d.Fault }

const (
	tableSuffix = ".sst"
	logSuffix   = ".mem"
	// straySuffix is given to a table that the manifest does not list.
	straySuffix = ".stray"

	badTable = "is cut short, or has a part that fails its checksum"
)

// Prepare readies a directory for badger.Open. It returns a *Damage where Badger would panic, or would
// throw away a version up to the one that was acknowledged last.
//
// Badger deletes the tables that its manifest does not list. A crash leaves such tables, but so does a
// manifest that is cut short, so they are put aside until RemoveStrays.
func Prepare(dir string, acknowledged uint64) error {
	files, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	listed, err := listedTables(dir)
	if err != nil {
		return err
	}
	if err := checkTables(dir, slices.Sorted(maps.Keys(listed))); err != nil {
		return err
	}
	for _, file := range files {
		path := filepath.Join(dir, file.Name())
		id, isTable := table.ParseFileID(file.Name())
		_, isListed := listed[id]
		switch {
		case isTable && !isListed:
			err = os.Rename(path, path+straySuffix)
		case filepath.Ext(path) == logSuffix:
			err = checkLog(path, acknowledged)
		case holdsNothing(file.Name()):
			err = os.Remove(path)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// holdsNothing is true of the files of the value log and of encryption, neither of which is used.
// Badger makes them again, whereas it would refuse a damaged one.
func holdsNothing(name string) bool {
	return filepath.Ext(name) == ".vlog" || name == "DISCARD" || name == badger.KeyRegistryFileName
}

func listedTables(dir string) (map[uint64]badger.TableManifest, error) {
	file, err := os.Open(filepath.Join(dir, badger.ManifestFilename))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	manifest, _, err := badger.ReplayManifestFile(file, 0, badger.DefaultOptions(dir).WithLogger(nil))
	if err != nil {
		return nil, &Damage{badger.ManifestFilename, "cannot be read"}
	}
	return manifest.Tables, nil
}

// newestBytes is how much of the newest tables is checked whole. Those are the ones that the next
// compactions rewrite, and a compaction drops all that follows a bad block.
const newestBytes = 16 << 20

func checkTables(dir string, ids []uint64) error {
	checked := int64(0)
	for _, id := range slices.Backward(ids) {
		size, err := checkTable(table.NewFilename(id, dir), checked < newestBytes)
		if err != nil {
			return err
		}
		checked += size
	}
	return nil
}

func checkTable(path string, whole bool) (size int64, err error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, &Damage{filepath.Base(path), "is missing"}
	} else if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil {
		return 0, err
	}
	isSound := canOpen(file, info.Size())
	if isSound && whole {
		content := make([]byte, info.Size())
		if _, err := io.ReadFull(file, content); err != nil {
			return 0, err
		}
		isSound = ReadTable(content, func(Entry) {})
	}
	if !isSound {
		return 0, &Damage{filepath.Base(path), badTable}
	}
	return info.Size(), nil
}

func checkLog(path string, acknowledged uint64) error {
	log, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if len(log) == 0 {
		return os.Remove(path) // a crash came between making it and sizing it, and Badger would refuse it
	}
	// The header starts with the id of a key for encryption, which is zero.
	if len(log) < logHeaderBytes || binary.BigEndian.Uint64(log) != 0 {
		return &Damage{filepath.Base(path), "has a bad header"}
	}
	if lost := ReadLog(log, func(Entry) {}); lost != 0 && lost <= acknowledged {
		return &Damage{filepath.Base(path), "has a bad entry, with acknowledged commits behind it"}
	}
	return nil
}

// RemoveStrays deletes what Prepare put aside, once the store has proved whole without it.
func RemoveStrays(dir string) error {
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if filepath.Ext(file.Name()) == straySuffix {
			err = errors.Join(err, os.Remove(filepath.Join(dir, file.Name())))
		}
	}
	return err
}

// ReadAll visits every sound entry in a directory's tables and logs, listed or not, in no order.
// It returns the files that are damaged.
func ReadAll(dir string, visit func(Entry) error) (damaged []*Damage, err error) {
	files, err := os.ReadDir(dir)
	give := func(entry Entry) {
		if err == nil {
			err = visit(entry)
		}
	}
	for i := 0; i < len(files) && err == nil; i++ {
		name := files[i].Name()
		suffix := filepath.Ext(name)
		if suffix != tableSuffix && suffix != logSuffix && suffix != straySuffix {
			continue
		}
		content, readErr := os.ReadFile(filepath.Join(dir, name))
		if readErr != nil {
			// A disk that fails in the middle of a file has still given its start.
			damaged = append(damaged, &Damage{name, fmt.Sprintf("cannot be read: %v", errors.Unwrap(readErr))})
		}
		if suffix == logSuffix {
			if ReadLog(content, give) != 0 {
				damaged = append(damaged, &Damage{name, "has a bad entry"})
			}
		} else if !ReadTable(content, give) && suffix == tableSuffix {
			damaged = append(damaged, &Damage{name, badTable})
		}
	}
	return damaged, err
}
