package chunkfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/mcpd/mcpd/core/wholefile"
)

// Writer changes the files. Add, Break and Sync serve one goroutine, and the other methods another.
type Writer struct {
	reader *Reader
	// end is the position past the last chunk. pending is what lies just before it, and is not yet written.
	end     int64
	pending []byte
	// pendingBreaks are in pending, and lastBreak is the latest of all.
	pendingBreaks []int64
	lastBreak     int64

	// mu is held while a file is appended to, replaced or removed.
	mu sync.Mutex
	// shapes has every file whose header is sound.
	shapes map[int64]shape
	// breaks has, by file, the offsets at which pages should end. They are not stored until it is packed.
	breaks map[int64][]int64
	// hasNewName says that a power cut might still bring back a file that was replaced.
	hasNewName bool
}

// NewWriter goes on from a position. It removes what a crash left beyond that, and unfinished drafts.
// isSound is false if the last file is damaged, or does not end where it should.
func NewWriter(reader *Reader, end int64) (_ *Writer, isSound bool, err error) {
	w := &Writer{reader: reader, end: end, shapes: map[int64]shape{}, breaks: map[int64][]int64{}}
	entries, err := os.ReadDir(string(reader.Dir))
	isSound = true
	for _, entry := range entries {
		var number int64
		if _, err := fmt.Sscanf(entry.Name(), "%d"+suffix, &number); err != nil {
			continue // one of Badger's
		}
		path, length := filepath.Join(string(reader.Dir), entry.Name()), end-number*fileBytes
		if entry.Name() != NameOf(number) || length <= 0 {
			err = errors.Join(err, os.Remove(path))
			continue
		}
		found, failure := reader.Dir.shapeOf(number)
		if failure == nil {
			w.shapes[number] = shape{found.header, min(found.length, length)}
		} else if !errors.Is(failure, ErrDamaged) {
			return nil, false, failure
		}
		switch {
		case length > fileBytes: // it is not the last
		case failure != nil || found.length < length || found.Packed > length:
			isSound, w.end = false, (number+1)*fileBytes
		case found.length > length:
			err = errors.Join(err, os.Truncate(path, found.placeOf(length)))
		}
	}
	return w, isSound, err
}

func (w *Writer) pendingFrom() int64 { return w.end - int64(len(w.pending)) }

// Add takes a chunk, which can be read after the next Sync. One that does not fit starts the next file.
func (w *Writer) Add(chunk []byte) (a Address, err error) {
	if lastByte := w.end + int64(len(chunk)) - 1; lastByte/fileBytes != w.pendingFrom()/fileBytes {
		err = w.Sync()
		w.end = max(w.end, lastByte/fileBytes*fileBytes)
	}
	a = Address{w.end, int64(len(chunk)), checksum(chunk)}
	w.pending = append(w.pending, chunk...)
	w.end += a.Length
	return a, err
}

// Break says that the next chunk is not read together with the last.
func (w *Writer) Break() {
	if len(w.pending) > 0 && w.end-w.lastBreak >= leastPageBytes {
		w.lastBreak, w.pendingBreaks = w.end, append(w.pendingBreaks, (w.end-1)%fileBytes+1)
	}
}

// keptPendingBytes is the room of a usual commit.
const keptPendingBytes = 8 << 20

// Sync returns when all that was added would survive a power cut.
func (w *Writer) Sync() error {
	if len(w.pending) == 0 {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	number := w.pendingFrom() / fileBytes
	err := w.appendLocked(number, w.pendingFrom()%fileBytes, w.pending)
	w.breaks[number], w.pendingBreaks = append(w.breaks[number], w.pendingBreaks...), w.pendingBreaks[:0]
	if w.pending = w.pending[:0]; cap(w.pending) > keptPendingBytes {
		w.pending = nil
	}
	return err
}

func (w *Writer) appendLocked(number, offset int64, content []byte) error {
	path := w.reader.Dir.path(number)
	s, exists := w.shapes[number]
	if !exists {
		s.header = newHeader
		// If the file was removed because it was blank, the next start must not find it short.
		err := wholefile.Write(path, func(draft io.Writer) error {
			_, err := draft.Write(s.bytes())
			return errors.Join(err, draft.(*os.File).Truncate(s.placeOf(offset)))
		})
		if err != nil {
			return err
		}
	}
	stored, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = stored.WriteAt(content, s.placeOf(offset))
	w.shapes[number] = shape{s.header, offset + int64(len(content))}
	return errors.Join(err, stored.Sync(), stored.Close(), w.syncNamesLocked())
}

func (w *Writer) syncNamesLocked() (err error) {
	if w.hasNewName {
		err = wholefile.SyncFolder(string(w.reader.Dir))
		w.hasNewName = err != nil
	}
	return err
}
