// Package chunkfile keeps compressed chunks in plain files beside Badger's.
//
// Badger writes a value to its log, to a table, and again in each compaction, always through a memory
// mapping, and tries to compress it each time. Here a chunk is written once, and Badger has its Address.
// Badger's own value log would do as much, but nothing can be erased from that for certain.
//
// The files are slices of one long row of bytes, which only grows at its end.
package chunkfile

import (
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
)

const (
	// fileBytes is small enough that writing a file again to erase from it holds up nobody for long.
	fileBytes = 8 << 20
	suffix    = ".chunks"
)

// Dir is the folder that has the files.
type Dir string

func nameOf(file int64) string { return fmt.Sprintf("%06d%s", file, suffix) }

func (d Dir) path(file int64) string { return filepath.Join(string(d), nameOf(file)) }

// Address says where a chunk is, and what it should be. No chunk lies in two files.
type Address struct {
	At, Length int64
	Checksum   uint32
}

// File numbers the file that has the chunk.
func (a Address) File() int64 { return a.At / fileBytes }

// FileName is that file's name.
func (a Address) FileName() string { return nameOf(a.File()) }

// End is the position past the chunk.
func (a Address) End() int64 { return a.At + a.Length }

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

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
