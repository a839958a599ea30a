package upkeep

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/mcpd/mcpd/core"
)

// diskInterval is how often the data folder is measured.
const diskInterval = time.Second

// Disk watches the data folder and the file system that it is on.
type Disk struct {
	Dir string
	// Subfolders are the store's own. Other files in Dir, such as a backup, must not cost it data.
	Subfolders []string
	// MinFree is the room kept for compactions, index merges, deletes and purges. Badger writes
	// through memory maps, so a disk that is really full ends the process.
	MinFree int64
	// MaxUsed caps the store. Zero is no cap.
	MaxUsed int64

	// store is the one that Guard was given.
	store LocalStore
	used  atomic.Int64
	// vainTrims counts the trims in a row that gave no room back. Only Trim touches it.
	vainTrims int
}

// Free returns the bytes that the file system can still give.
func (d *Disk) Free() (int64, error) { return freeBytes(d.Dir) }

// Used returns what Measure last found.
func (d *Disk) Used() int64 { return d.used.Load() }

// Measure sums the blocks that the store has allocated. Badger's files are sparse: their sizes say little.
func (d *Disk) Measure() (total int64, err error) {
	for _, name := range d.Subfolders {
		// With the separator, a folder that is a symbolic link is followed.
		root := filepath.Join(d.Dir, name) + string(filepath.Separator)
		err := filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error {
			if errors.Is(err, fs.ErrNotExist) {
				return nil // compacted away meanwhile
			}
			if err == nil {
				total += allocatedBytes(info)
			}
			return err
		})
		if err != nil {
			return 0, err
		}
	}
	d.used.Store(total)
	return total, nil
}

// Room returns why nothing more may be stored just now, or nil.
func (d *Disk) Room() error {
	free, err := d.Free()
	switch {
	case err != nil:
		return core.Errorf(core.ErrUnavailable, "cannot tell how full the disk is: %v", err)
	case free < d.MinFree:
		return core.Errorf(core.ErrUnavailable, "the disk is nearly full: %s are free and --min-free-bytes is %s; "+
			"free some room, or delete or expire data",
			size(free), size(d.MinFree))
	case d.MaxUsed > 0 && d.Used() >= d.MaxUsed:
		return core.Errorf(core.ErrUnavailable, "the store takes %s and --max-disk-bytes is %s", size(d.Used()),
			size(d.MaxUsed))
	}
	return nil
}

func size(bytes int64) string { return humanize.IBytes(uint64(bytes)) }

// Guard returns a store that takes no signals while there is no Room. Reads, deletes and the audit
// log go on.
func (d *Disk) Guard(store LocalStore) core.Store {
	d.store = store
	return guardedStore{store, d}
}

// LocalStore is a store whose files lie in the data folder.
type LocalStore interface {
	core.Store
	// Compress does at once what would later make the store smaller.
	Compress(ctx context.Context) error
	// OldestShare returns the time at which Expire, in every project, takes about a share of the store.
	OldestShare(ctx context.Context, share float64) (core.Time, error)
	// Scrub looks for damage, and makes the store report what it finds.
	Scrub(ctx context.Context) error
}

type guardedStore struct {
	core.Store
	disk *Disk
}

func (g guardedStore) Write(ctx context.Context, batch *core.Batch) error {
	if batch.Len()+len(batch.Facets) > 0 {
		if err := g.disk.Room(); err != nil {
			return err
		}
	}
	return g.Store.Write(ctx, batch)
}

func (g guardedStore) Ready(ctx context.Context) error {
	if err := g.disk.Room(); err != nil {
		return err
	}
	return g.Store.Ready(ctx)
}
