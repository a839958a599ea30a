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
func (r *Reader) Read(a Address) ([]byte, error) {
	chunk := make([]byte, a.Length)
	return chunk, r.use(a.File(), func(f *file) error {
		if f.read(chunk, a.At%fileBytes, &r.recent) != nil || checksum(chunk) != a.Checksum {
			return ErrDamaged
		}
		return nil
	})
}

// StoredBytes is about how much disk a chunk takes, by how well the page in its middle was compressed.
func (r *Reader) StoredBytes(a Address) (bytes int64, err error) {
	err = r.use(a.File(), func(f *file) error {
		bytes = a.Length
		if middle := a.At%fileBytes + a.Length/2; middle < f.Packed {
			page, t := f.pageAt(middle), f.table
			bytes = bytes * (t.frameAt(page+1) - t.frameAt(page)) / max(t.start(page+1)-t.start(page), 1)
		}
		return nil
	})
	return bytes, err
}

// use keeps a file open while it is read.
func (r *Reader) use(number int64, read func(*file) error) (err error) {
	s := r.slotOf(number)
	s.mu.RLock()
	if s.file != nil && s.number == number {
		defer s.mu.RUnlock()
		return read(s.file)
	}
	s.mu.RUnlock()

	s.mu.Lock()
	defer s.mu.Unlock()
	s.closeLocked()
	s.number = number
	if s.file, err = r.Dir.open(number); err != nil {
		return err
	}
	return read(s.file)
}

// whileClosed keeps readers from a file while it is replaced or removed. One that is open would stay on the
// disk, or on Windows make the change fail.
func (r *Reader) whileClosed(number int64, change func(path string) error) error {
	s := r.slotOf(number)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closeLocked()
	return change(r.Dir.path(number))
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
