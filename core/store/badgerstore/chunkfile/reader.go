package chunkfile

import "sync"

// Reader reads chunks. It keeps the last files open, since opening one costs more than reading from it.
// It is safe for concurrent use.
type Reader struct {
	Dir    Dir
	open   [64]slot
	recent pageCache
}

type slot struct {
	mu     sync.RWMutex
	number int64
	// file may be nil.
	file *file
}

func (r *Reader) slotOf(number int64) *slot { return &r.open[number%int64(len(r.open))] }

// Read returns a chunk.
func (r *Reader) Read(a Address) (_ []byte, err error) {
	s := r.slotOf(a.File())
	s.mu.RLock()
	if s.file != nil && s.number == a.File() {
		defer s.mu.RUnlock()
		return r.readFrom(s.file, a)
	}
	s.mu.RUnlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.closeLocked()
	s.number = a.File()
	if s.file, err = r.Dir.open(a.File()); err != nil {
		return nil, err
	}
	return r.readFrom(s.file, a)
}

func (r *Reader) readFrom(f *file, a Address) ([]byte, error) {
	chunk := make([]byte, a.Length)
	if f.read(chunk, a.At%fileBytes, &r.recent) != nil || checksum(chunk) != a.Checksum {
		return nil, ErrDamaged
	}
	return chunk, nil
}

// CloseFiles lets go of the open files, so that the next reads go to the disk. Reads may go on.
func (r *Reader) CloseFiles() {
	for i := range r.open {
		s := &r.open[i]
		s.mu.Lock()
		s.closeLocked()
		s.mu.Unlock()
	}
}

func (s *slot) closeLocked() {
	if s.file != nil {
		s.file.close()
		s.file = nil
	}
}
