package chunkfile

import (
	"errors"
	"hash/crc32"
	"os"
	"sync"
	"syscall"
)

// The ways in which a chunk is not at its address.
var (
	ErrErased  = errors.New("the chunk has been erased")
	ErrDamaged = errors.New("the chunk is damaged, or its file is")
)

// Reader reads chunks. It keeps the last files open, since opening one costs more than reading from it.
// It is safe for concurrent use.
type Reader struct {
	Dir  Dir
	open [64]openFile
}

type openFile struct {
	mu     sync.RWMutex
	number int64
	// file may be nil.
	file *os.File
}

// Read returns a chunk.
func (r *Reader) Read(a Address) (_ []byte, err error) {
	slot := &r.open[a.File()%int64(len(r.open))]
	slot.mu.RLock()
	if slot.file != nil && slot.number == a.File() {
		defer slot.mu.RUnlock()
		return slot.read(a)
	}
	slot.mu.RUnlock()

	slot.mu.Lock()
	defer slot.mu.Unlock()
	slot.closeLocked()
	slot.number = a.File()
	if slot.file, err = os.Open(r.Dir.path(a.File())); err != nil {
		return nil, unreadable(err)
	}
	return slot.read(a)
}

// CloseFiles lets go of the open files. Until then, what Erase has replaced stays on the disk. Reads may go on.
func (r *Reader) CloseFiles() {
	for i := range r.open {
		slot := &r.open[i]
		slot.mu.Lock()
		slot.closeLocked()
		slot.mu.Unlock()
	}
}

func (f *openFile) closeLocked() {
	if f.file != nil {
		_ = f.file.Close() // it was only read
		f.file = nil
	}
}

func (f *openFile) read(a Address) ([]byte, error) {
	chunk := make([]byte, a.Length)
	_, err := f.file.ReadAt(chunk, a.At%fileBytes)
	if err == nil && crc32.Checksum(chunk, castagnoli) == a.Checksum {
		return chunk, nil
	}
	if info, statErr := f.file.Stat(); err == nil && isZeros(chunk) || statErr == nil && info.Size() == 0 {
		return nil, ErrErased
	}
	return nil, ErrDamaged
}

// unreadable blames the file, unless it is the process that has run out of something.
func unreadable(err error) error {
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOMEM) {
		return err
	}
	return ErrDamaged
}
