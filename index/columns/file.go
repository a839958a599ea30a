// Package columns writes lists of numbers and texts to a file, packed, and reads single items
// straight from a mapping of it. A file is a row of sections, which its owner reads in the order in
// which it wrote them, and ends with a CRC-32C.
package columns

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/blevesearch/mmap-go"
)

// ErrDamaged says that a file is not what was written.
var ErrDamaged = errors.New("the file fails its checksum")

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// Writer puts a file together in memory. The zero value is ready.
type Writer struct {
	sections [][]byte
	// These are only room.
	codes, places []uint64
}

// Bytes adds a section.
func (w *Writer) Bytes(section []byte) { w.sections = append(w.sections, section) }

// Finish writes the file's content. A section starts with twice its length or, if it repeats an earlier one, is
// just twice that one's place plus one: columns often do, as a run's first and last arrival mostly agree.
func (w *Writer) Finish(to io.Writer) error {
	sum := crc32.New(castagnoli)
	out := bufio.NewWriter(io.MultiWriter(to, sum)) // which keeps its first error
	for i, section := range w.sections {
		start := 2 * len(section)
		first := slices.IndexFunc(w.sections, func(other []byte) bool { return bytes.Equal(other, section) })
		if first < i {
			start, section = 2*first+1, nil
		}
		_, _ = out.Write(binary.AppendUvarint(nil, uint64(start)))
		_, _ = out.Write(section)
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return binary.Write(to, binary.LittleEndian, sum.Sum32())
}

// File is a mapped file. What it returns lies in the mapping, and must not be used after Close.
type File struct {
	mapping  mmap.MMap
	unread   []byte
	sections [][]byte
}

// Open checks a file and maps it.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if err := verify(file); err != nil {
		return nil, err
	}
	mapping, err := mmap.Map(file, mmap.RDONLY, 0)
	if err != nil {
		return nil, err
	}
	return &File{mapping: mapping, unread: mapping[:len(mapping)-crc32.Size]}, nil
}

// verify reads the file apart from its mapping, so that pages which no query needs never become resident.
func verify(file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	sum := crc32.New(castagnoli)
	if _, err := io.CopyN(sum, file, info.Size()-crc32.Size); err != nil {
		return err
	}
	var stored uint32
	if binary.Read(file, binary.LittleEndian, &stored) != nil || stored != sum.Sum32() || info.Size() == crc32.Size {
		return ErrDamaged
	}
	return nil
}

// Bytes returns the next section.
func (f *File) Bytes() (section []byte) {
	header, size := binary.Uvarint(f.unread)
	f.unread = f.unread[size:]
	if header%2 == 1 {
		section = f.sections[header/2]
	} else {
		section, f.unread = f.unread[:header/2], f.unread[header/2:]
	}
	f.sections = append(f.sections, section)
	return section
}

// Close unmaps the file.
func (f *File) Close() error { return f.mapping.Unmap() }
