package chunkfile

import (
	"errors"
	"os"
	"runtime/debug"
	"sort"
	"sync"

	"github.com/blevesearch/mmap-go"
	"github.com/klauspost/compress/zstd"
)

// file is one chunk file that is open for reading. It is safe for concurrent use.
type file struct {
	// shape is as it was when the file was opened.
	shape
	stored *os.File
	table  table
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
		spare, err := f.between(f.spareAt(), f.table.frameAt(0))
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

// inflate appends a page's content to room.
func (f *file) inflate(room []byte, page int) ([]byte, error) {
	length := f.table.start(page+1) - f.table.start(page)
	frame, err := f.between(f.table.frameAt(page), f.table.frameAt(page+1))
	if err != nil || length <= 0 || length > mostPageBytes {
		return nil, ErrDamaged
	}
	if len(frame) == 0 {
		return append(room, make([]byte, length)...), nil
	}
	content := inflateWith(f.decoder, frame, room)
	if content == nil && f.spareDecoder() != nil {
		content = inflateWith(f.spareDecoder(), frame, room)
	}
	if int64(len(content)) != length {
		return nil, ErrDamaged
	}
	return content, nil
}

// inflateWith returns nil at any fault.
func inflateWith(decoder *zstd.Decoder, frame, room []byte) []byte {
	// A bad sector under the mapping would end the process.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	content, err := decoder.DecodeAll(frame, room)
	if err != nil {
		return nil
	}
	return content
}

func (f *file) pageAt(offset int64) int {
	return sort.Search(int(f.Pages)-1, func(page int) bool { return f.table.start(page+1) > offset })
}

// read fills content from an offset of the file's slice on.
func (f *file) read(content []byte, offset int64, recent *pageCache) error {
	for len(content) > 0 && offset < f.Packed {
		page := f.pageAt(offset)
		copied, err := recent.read(f, page, content, offset-f.table.start(page))
		if err != nil {
			return err
		}
		content, offset = content[copied:], offset+int64(copied)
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
	mu   sync.Mutex
	of   *file
	page int
	// content keeps its memory for the next page, since filling new memory costs as much as inflating.
	content []byte
}

// read copies what a page has from an offset within it on.
func (c *pageCache) read(f *file, page int, into []byte, offset int64) (copied int, err error) {
	kept := &c[page%len(c)]
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if kept.of != f || kept.page != page {
		kept.of = nil
		if kept.content, err = f.inflate(kept.content[:0], page); err != nil {
			return 0, err
		}
		kept.of, kept.page = f, page
	}
	if offset < 0 || offset >= int64(len(kept.content)) {
		return 0, ErrDamaged
	}
	return copy(into, kept.content[offset:]), nil
}
