// Package chunkfile keeps chunks in plain files beside Badger's.
//
// Badger writes a value to its log, to a table, and again in each compaction, and compresses it each time.
// Here a chunk is appended as it is, and Badger has its Address. Badger's own value log would do as much, but
// nothing can be erased from that for certain.
//
// The files are slices of one long row of bytes, which only grows at its end. Each is later packed: written
// again in compressed pages, which changes no address. A page is short, so that one run opens quickly, and
// is compressed with a dictionary of samples from its file, so that it shrinks as a long block would.
// Erasing packs a file again without the erased chunks, so they leave the dictionary too.
package chunkfile

import (
	"errors"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"syscall"
)

const (
	// fileBytes is enough to repay a dictionary, and is packed in a second or two.
	fileBytes = 64 << 20
	// A page ends at the first break that leaves it leastPageBytes, so that a run is mostly read from one.
	leastPageBytes = 4 << 10
	mostPageBytes  = 16 << 10
	suffix         = ".chunks"
)

// ErrDamaged says that a chunk is not at its address.
var ErrDamaged = errors.New("the chunk is damaged, or its file is")

// unreadable blames the file, unless it is the process that has run out of something.
func unreadable(err error) error {
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) || errors.Is(err, syscall.ENOMEM) {
		return err
	}
	return ErrDamaged
}

// Dir is the folder that has the files.
type Dir string

// NameOf returns the name of a numbered file.
func NameOf(file int64) string { return fmt.Sprintf("%06d%s", file, suffix) }

func (d Dir) path(file int64) string { return filepath.Join(string(d), NameOf(file)) }

// Address says where a chunk is, and what it should be. No chunk lies in two files.
type Address struct {
	At, Length int64
	Checksum   uint32
}

// File numbers the file that has the chunk.
func (a Address) File() int64 { return a.At / fileBytes }

// End is the position past the chunk.
func (a Address) End() int64 { return a.At + a.Length }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

func checksum(content []byte) uint32 { return crc32.Checksum(content, castagnoli) }
