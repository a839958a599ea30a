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
//   - A table of where each page's frame starts, and where the last one ends.
//   - The spare: the dictionary once more, compressed, since damage to it would otherwise cost most pages.
//   - A zstd frame for each page, which is empty if the page has only zeros.
//   - The rest of the file's slice of the row, as it was appended.
type header struct {
	// Packed is how much of the slice is in pages, and RestAt where in the file the rest starts.
	Packed, RestAt  int64
	DictionaryBytes int64
	// IsHasty says that the pages were packed for speed, and IsBlank that they have only zeros.
	IsHasty, IsBlank bool
}

const (
	// headerBytes leaves room for a checksum at its end.
	headerBytes     = 32
	tableEntryBytes = 4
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

func (h header) tableAt() int64 { return headerBytes + h.DictionaryBytes }

func (h header) spareAt() int64 {
	pages := (h.Packed + pageBytes - 1) / pageBytes
	return h.tableAt() + tableEntryBytes*(pages+1)
}

// placeOf returns where in the file an offset of its slice is, which must not be in a page.
func (h header) placeOf(offset int64) int64 { return h.RestAt + offset - h.Packed }
