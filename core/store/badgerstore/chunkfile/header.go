package chunkfile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
)

// header starts a file. These follow it:
//
//   - The dictionary.
//   - A table of where each page starts in the slice and its frame in the file, and where the last ones end.
//   - The spare: the dictionary once more, compressed, since damage to it would otherwise cost most pages.
//   - A zstd frame for each page, which is empty if the page has only zeros.
//   - The rest of the file's slice of the row, as it was appended.
type header struct {
	// Packed is how much of the slice is in pages, and RestAt where in the file the rest starts.
	Packed, RestAt         int64
	DictionaryBytes, Pages uint32
	// IsHasty says that the pages were packed for speed, and IsBlank that they have only zeros.
	IsHasty, IsBlank bool
}

const (
	// headerBytes leaves room for a checksum at its end.
	headerBytes     = 32
	tableEntryBytes = 8
)

// shape is a header, and how much of its slice the file has.
type shape struct {
	header
	length int64
}

var newHeader = header{RestAt: headerBytes, IsBlank: true}

func (h header) bytes() []byte {
	content := make([]byte, headerBytes-crc32.Size)
	_, _ = binary.Encode(content, binary.LittleEndian, h) // its size is fixed
	return binary.LittleEndian.AppendUint32(content, checksum(content))
}

func readShape(stored *os.File) (s shape, err error) {
	content := make([]byte, headerBytes)
	_, err = stored.ReadAt(content, 0)
	_, _ = binary.Decode(content, binary.LittleEndian, &s.header)
	size, failure := stored.Seek(0, io.SeekEnd)
	if err != nil || failure != nil || !bytes.Equal(content, s.bytes()) {
		return shape{}, ErrDamaged
	}
	s.length = s.Packed + size - s.RestAt
	return s, nil
}

func (d Dir) shapeOf(number int64) (shape, error) {
	stored, err := os.Open(d.path(number))
	if err != nil {
		return shape{}, unreadable(err)
	}
	defer func() { _ = stored.Close() }()
	return readShape(stored)
}

func (h header) tableAt() int64 { return headerBytes + int64(h.DictionaryBytes) }

func (h header) spareAt() int64 { return h.tableAt() + tableEntryBytes*int64(h.Pages+1) }

// table is that of a file's pages.
type table []byte

func (t table) with(start, frameAt int64) table {
	return binary.LittleEndian.AppendUint64(t, uint64(start|frameAt<<32))
}

func (t table) start(page int) int64 {
	return int64(binary.LittleEndian.Uint32(t[tableEntryBytes*page:]))
}

func (t table) frameAt(page int) int64 {
	return int64(binary.LittleEndian.Uint32(t[tableEntryBytes*page+4:]))
}

// placeOf returns where in the file an offset of its slice is, which must not be in a page.
func (h header) placeOf(offset int64) int64 { return h.RestAt + offset - h.Packed }
