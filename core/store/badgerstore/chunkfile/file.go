package chunkfile

import (
	"encoding/binary"
	"errors"
	"os"
	"runtime/debug"
	"sync"

	"github.com/blevesearch/mmap-go"
	"github.com/klauspost/compress/zstd"
)

// file is one chunk file that is open for reading. It is safe for concurrent use.
type file struct {
	// shape is as it was when the file was opened.
	shape
	stored *os.File
	table  []byte
	// mapping has the dictionary, of which a page needs little. So a file costs little to open, and no
	// memory that the system cannot take back.
	mapping mmap.MMap
	decoder *zstd.Decoder
	// spareDecoder returns nil if the spare is damaged too.
	spareDecoder func() *zstd.Decoder
}

func (d Dir) open(number int64) (*file, error) {
	stored, err := os.Open(d.path(number))
	if err != nil {
		return nil, unreadable(err)
	}
	f := &file{stored: stored}
	if f.shape, err = readShape(stored); err == nil && f.Packed > 0 {
		err = f.openPages()
	}
	if err != nil {
		f.close()
		return nil, unreadable(err)
	}
	return f, nil
}

func (f *file) openPages() (err error) {
	if f.table, err = f.between(f.tableAt(), f.spareAt()); err != nil {
		return err
	}
	if f.mapping, err = mmap.MapRegion(f.stored, int(f.tableAt()), mmap.RDONLY, 0, 0); err != nil {
		return err
	}
	f.decoder = newDecoder(f.mapping[headerBytes:])
	f.spareDecoder = sync.OnceValue(func() *zstd.Decoder {
		spare, err := f.between(f.spareAt(), f.frameAt(0))
		dictionary, failure := f.decoder.DecodeAll(spare, make([]byte, 0, f.DictionaryBytes))
		if errors.Join(err, failure) != nil {
			return nil
		}
		return newDecoder(dictionary)
	})
	return nil
}

// close may be called again.
func (f *file) close() {
	if f.mapping != nil {
		_ = f.mapping.Unmap()
	}
	_ = f.stored.Close() // it was only read
}

// between reads a part of the file that comes before its rest.
func (f *file) between(from, to int64) ([]byte, error) {
	if from > to || to > f.RestAt {
		return nil, ErrDamaged
	}
	content := make([]byte, to-from)
	_, err := f.stored.ReadAt(content, from)
	return content, err
}

func (f *file) frameAt(page int64) int64 {
	return int64(binary.LittleEndian.Uint32(f.table[tableEntryBytes*page:]))
}

// page is the room for one, and the little more that the decoder wants.
type page [pageBytes + 64]byte

func (f *file) inflate(number int64, into *page) error {
	frame, err := f.between(f.frameAt(number), f.frameAt(number+1))
	if err != nil {
		return ErrDamaged
	}
	if len(frame) == 0 {
		clear(into[:])
		return nil
	}
	if inflateWith(f.decoder, frame, into) {
		return nil
	}
	if spare := f.spareDecoder(); spare != nil && inflateWith(spare, frame, into) {
		return nil
	}
	return ErrDamaged
}

func inflateWith(decoder *zstd.Decoder, frame []byte, into *page) (isSound bool) {
	// A bad sector under the mapping is a fault, which would end the process.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	inflated, err := decoder.DecodeAll(frame, into[:0])
	copy(into[:], inflated)
	return err == nil && len(inflated) > 0
}

// read fills content from an offset of the file's slice on.
func (f *file) read(content []byte, offset int64, recent *pageCache) error {
	for len(content) > 0 && offset < f.Packed {
		length := min(int64(len(content)), pageBytes-offset%pageBytes, f.Packed-offset)
		if err := recent.read(f, content[:length], offset); err != nil {
			return err
		}
		content, offset = content[length:], offset+length
	}
	if len(content) == 0 {
		return nil
	}
	if _, err := f.stored.ReadAt(content, f.placeOf(offset)); err != nil {
		return ErrDamaged
	}
	return nil
}

// pageCache has the pages that were read last, since neighbouring runs are often read in turn.
type pageCache [128]struct {
	mu     sync.Mutex
	of     *file
	number int64
	// content serves the next page too, since filling new memory costs as much as inflating.
	content *page
}

// read fills content from within one page.
func (c *pageCache) read(f *file, content []byte, offset int64) error {
	number := offset / pageBytes
	kept := &c[number%int64(len(c))]
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if kept.content == nil {
		kept.content = new(page)
	}
	if kept.of != f || kept.number != number {
		kept.of = nil
		if err := f.inflate(number, kept.content); err != nil {
			return err
		}
		kept.of, kept.number = f, number
	}
	copy(content, kept.content[offset%pageBytes:])
	return nil
}
