// Package chunkfile keeps compressed chunks in plain files beside Badger's.
//
// Badger writes a value to its log, to a table, and again in each compaction, always through a memory
// mapping, and tries to compress it each time. Here a chunk is written once, and Badger has its Place.
// Badger's own value log would do as much, but nothing can be erased from that for certain.
//
// The files are slices of one long row of bytes, which only grows at its end.
package chunkfile

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	// fileBytes is small enough that writing a file again to erase from it holds up nobody for long.
	fileBytes = 8 << 20
	fileName  = "%06d.chunks"
)

// Dir is the folder that has the files.
type Dir string

func (d Dir) path(file int64) string { return filepath.Join(string(d), fmt.Sprintf(fileName, file)) }

// Place says where a chunk is, and what it should be. No chunk lies in two files.
type Place struct {
	At, Length int64
	Checksum   uint32
}

// File numbers the file that has the chunk.
func (p Place) File() int64 { return p.At / fileBytes }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// The ways in which a chunk is not at its place.
var (
	ErrErased  = errors.New("the chunk has been erased")
	ErrDamaged = errors.New("the chunk is damaged")
)

// Read returns a chunk.
func (d Dir) Read(p Place) ([]byte, error) {
	file, err := os.Open(d.path(p.File()))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrErased
	} else if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	chunk := make([]byte, p.Length)
	switch _, err := file.ReadAt(chunk, p.At%fileBytes); {
	case err == nil && crc32.Checksum(chunk, castagnoli) == p.Checksum:
		return chunk, nil
	case err == nil && isEmpty(chunk):
		return nil, ErrErased
	}
	return nil, ErrDamaged
}
