// Package chunkfile keeps compressed chunks in plain files beside Badger's.
//
// Badger writes a value to its log, to a table, and again in each compaction, always through a memory
// mapping, and tries to compress it each time. Here a chunk is written once, and Badger has its Address.
// Badger's own value log would do as much, but nothing can be erased from that for certain.
//
// The files are slices of one long row of bytes, which only grows at its end.
package chunkfile

import (
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"syscall"
)

const (
	// fileBytes is small enough that writing a file again to erase from it holds up nobody for long.
	fileBytes = 8 << 20
	suffix    = ".chunks"
)

// Dir is the folder that has the files.
type Dir string

func (d Dir) path(file int64) string {
	return filepath.Join(string(d), fmt.Sprintf("%06d%s", file, suffix))
}

// Address says where a chunk is, and what it should be. No chunk lies in two files.
type Address struct {
	At, Length int64
	Checksum   uint32
}

// File numbers the file that has the chunk.
func (a Address) File() int64 { return a.At / fileBytes }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// The ways in which a chunk is not at its address.
var (
	ErrErased  = errors.New("the chunk has been erased")
	ErrDamaged = errors.New("the chunk is damaged, or its file is")
)

// Read returns a chunk.
func (d Dir) Read(a Address) ([]byte, error) {
	file, err := os.Open(d.path(a.File()))
	if err != nil {
		return nil, unreadable(err)
	}
	defer func() { _ = file.Close() }() // it was only read
	chunk := make([]byte, a.Length)
	_, err = file.ReadAt(chunk, a.At%fileBytes)
	if err == nil && crc32.Checksum(chunk, castagnoli) == a.Checksum {
		return chunk, nil
	}
	if info, statErr := file.Stat(); err == nil && isZeros(chunk) || statErr == nil && info.Size() == 0 {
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

// storedFile is a chunk file or, if isDraft, one that Erase had not finished.
type storedFile struct {
	path         string
	number, size int64
	isDraft      bool
}

func (d Dir) files() (files []storedFile, err error) {
	entries, err := os.ReadDir(string(d))
	for _, entry := range entries {
		file := storedFile{path: filepath.Join(string(d), entry.Name())}
		if _, err := fmt.Sscanf(entry.Name(), "%d"+suffix, &file.number); err != nil {
			continue // one of Badger's
		}
		info, err := entry.Info()
		if err != nil {
			return nil, err
		}
		file.size, file.isDraft = info.Size(), file.path != d.path(file.number)
		files = append(files, file)
	}
	return files, err
}
