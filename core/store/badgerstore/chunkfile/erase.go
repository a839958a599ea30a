package chunkfile

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/mcpd/mcpd/core/wholefile"
)

// Erase writes one file again without some of its chunks. The others keep their addresses, and the gaps take
// no room on the disk. Nothing may be written meanwhile.
//
// A file that is left with nothing is emptied, and stays until RemoveEmpty. So an erasure can be repeated,
// and a file that is missing is never taken for one that was erased.
func (d Dir) Erase(addresses []Address) error {
	path := d.path(addresses[0].File())
	content, err := os.ReadFile(path)
	if err != nil {
		return unreadable(err)
	}
	for _, a := range addresses {
		start := min(a.At%fileBytes, int64(len(content)))
		clear(content[start:min(start+a.Length, int64(len(content)))])
	}
	if isZeros(content) {
		content = nil
	}
	return wholefile.Write(path, func(draft io.Writer) error { return writeSparse(draft.(*os.File), content) })
}

// RemoveEmpty deletes the files that Erase has emptied. Nothing may have their addresses, or be written meanwhile.
func (d Dir) RemoveEmpty() error {
	files, err := d.files()
	for _, file := range files {
		if file.size == 0 {
			err = errors.Join(err, os.Remove(file.path))
		}
	}
	return err
}

func isZeros(content []byte) bool { return bytes.Count(content, []byte{0}) == len(content) }

// writeSparse leaves a hole for each page of zeros.
func writeSparse(file *os.File, content []byte) error {
	const pageBytes = 4 << 10
	for at := 0; at < len(content); at += pageBytes {
		page := content[at:min(at+pageBytes, len(content))]
		if isZeros(page) {
			continue
		}
		if _, err := file.WriteAt(page, int64(at)); err != nil {
			return err
		}
	}
	return file.Truncate(int64(len(content)))
}
