package chunkfile

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/mcpd/mcpd/core/wholefile"
)

// Writer adds chunks. It serves one goroutine.
type Writer struct {
	dir Dir
	// end is the position past the last chunk. pending is what lies just before it, and is not yet written.
	end     int64
	pending []byte
}

// NewWriter goes on from a position. It removes what a crash left beyond that, and the drafts of Erase.
func NewWriter(dir Dir, end int64) (*Writer, error) {
	found, err := os.ReadDir(string(dir))
	for _, entry := range found {
		var file int64
		_, nameErr := fmt.Sscanf(entry.Name(), fileName, &file)
		switch path := filepath.Join(string(dir), entry.Name()); {
		case nameErr != nil: // one of Badger's
		case path != dir.path(file) || file*fileBytes >= end:
			err = errors.Join(err, os.Remove(path))
		case file == end/fileBytes:
			err = errors.Join(err, os.Truncate(path, end%fileBytes))
		}
	}
	return &Writer{dir: dir, end: end}, err
}

// End is the position past the last chunk that was added.
func (w *Writer) End() int64 { return w.end }

// Add takes a chunk, which can be read after the next Sync.
func (w *Writer) Add(chunk []byte) (p Place, err error) {
	if room := fileBytes - w.end%fileBytes; room == fileBytes || room < int64(len(chunk)) {
		err = w.Sync()
		w.end += room % fileBytes
	}
	p = Place{w.end, int64(len(chunk)), crc32.Checksum(chunk, castagnoli)}
	w.pending = append(w.pending, chunk...)
	w.end += p.Length
	return p, err
}

// Sync returns when all that was added would survive a power cut.
func (w *Writer) Sync() error {
	if len(w.pending) == 0 {
		return nil
	}
	start := w.end - int64(len(w.pending))
	path := w.dir.path(start / fileBytes)
	_, missing := os.Stat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(w.pending, start%fileBytes)
	err = errors.Join(err, file.Sync(), file.Close())
	if missing != nil {
		err = errors.Join(err, wholefile.SyncFolder(string(w.dir)))
	}
	w.pending = w.pending[:0]
	return err
}
