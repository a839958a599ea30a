package chunkfile

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/mcpd/mcpd/core/wholefile"
)

// Erase writes one file again without some of its chunks. The others keep their places, and the gaps take
// no room on the disk. A file that is left with none is deleted. Nothing may be written meanwhile.
func (d Dir) Erase(places []Place) error {
	path := d.path(places[0].File())
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil // an erasure is being repeated
	} else if err != nil {
		return err
	}
	for _, p := range places {
		start := min(p.At%fileBytes, int64(len(content)))
		clear(content[start:min(start+p.Length, int64(len(content)))])
	}
	if isEmpty(content) {
		return errors.Join(os.Remove(path), wholefile.SyncFolder(string(d)))
	}
	return wholefile.Write(path, func(draft io.Writer) error { return writeSparse(draft.(*os.File), content) })
}

func isEmpty(content []byte) bool { return bytes.Count(content, []byte{0}) == len(content) }

// writeSparse leaves a hole for each page of zeros.
func writeSparse(file *os.File, content []byte) error {
	const pageBytes = 4 << 10
	for at := 0; at < len(content); at += pageBytes {
		page := content[at:min(at+pageBytes, len(content))]
		if isEmpty(page) {
			continue
		}
		if _, err := file.WriteAt(page, int64(at)); err != nil {
			return err
		}
	}
	return file.Truncate(int64(len(content)))
}
