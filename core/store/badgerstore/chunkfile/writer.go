package chunkfile

import (
	"errors"
	"hash/crc32"
	"os"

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
// isShort says that the last file has lost its end.
func NewWriter(dir Dir, end int64) (_ *Writer, isShort bool, err error) {
	files, err := dir.files()
	for _, file := range files {
		switch length := end - file.number*fileBytes; {
		case file.isDraft || length <= 0:
			err = errors.Join(err, os.Remove(file.path))
		case file.size > length:
			err = errors.Join(err, os.Truncate(file.path, length))
		case length <= fileBytes && file.size < length && file.size > 0:
			isShort = true
		}
	}
	return &Writer{dir: dir, end: end}, isShort, err
}

func (w *Writer) pendingFrom() int64 { return w.end - int64(len(w.pending)) }

// Add takes a chunk, which can be read after the next Sync. One that does not fit starts the next file.
func (w *Writer) Add(chunk []byte) (a Address, err error) {
	if lastByte := w.end + int64(len(chunk)) - 1; lastByte/fileBytes != w.pendingFrom()/fileBytes {
		err = w.Sync()
		w.end = max(w.end, lastByte/fileBytes*fileBytes)
	}
	a = Address{w.end, int64(len(chunk)), crc32.Checksum(chunk, castagnoli)}
	w.pending = append(w.pending, chunk...)
	w.end += a.Length
	return a, err
}

// Sync returns when all that was added would survive a power cut.
func (w *Writer) Sync() error {
	if len(w.pending) == 0 {
		return nil
	}
	start := w.pendingFrom()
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
