package chunkfile

import (
	"cmp"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/mcpd/mcpd/core/wholefile"
)

// Packing says how to write a file again.
type Packing struct {
	File int64
	// Committed is the position up to which no crash can cut the row. Nothing past it goes into a page.
	Committed int64
	// IsHasty is about five times as fast, and leaves the file larger.
	IsHasty bool
	// Erased are the chunks that become zeros.
	Erased []Address
	// Proceed is called before each page. It may wait, and its error leaves the file as it was.
	Proceed func() error
}

// Pack writes one file again. Reads and appends go on, and wait only while the new file takes its name.
//
// A file that is left with nothing stays until RemoveBlank. So an erasure can be repeated, and a file that is
// missing is never taken for one that was erased.
func (w *Writer) Pack(p Packing) error {
	from, err := w.reader.Dir.open(p.File)
	if err != nil {
		return err
	}
	slices.SortFunc(p.Erased, func(a, b Address) int { return cmp.Compare(a.At, b.At) })
	defer from.close()
	k := &packer{Packing: p, from: from}
	k.header = header{Packed: min(from.length, p.Committed-p.File*fileBytes), IsHasty: p.IsHasty, IsBlank: true}
	if len(p.Erased) > 0 && p.Erased[len(p.Erased)-1].End() > p.File*fileBytes+k.header.Packed {
		return ErrDamaged
	}
	w.mu.Lock()
	k.breaks = w.breaks[p.File]
	w.mu.Unlock()

	s, isHeld := w.reader.slotOf(p.File), false
	err = wholefile.Write(w.reader.Dir.path(p.File), func(draft io.Writer) error {
		defer from.close() // Windows would not replace a file that is open
		k.draft = draft.(*os.File)
		if err := k.writePages(); err != nil {
			return err
		}
		if err := errors.Join(k.copyRest(), k.draft.Sync()); err != nil {
			return err
		}
		w.mu.Lock()
		s.mu.Lock()
		isHeld = true
		s.closeLocked()
		return k.copyRest() // what was appended during the sync
	})
	if isHeld {
		defer w.mu.Unlock()
		defer s.mu.Unlock()
		// Even after an error the file may have been replaced.
		var failure error
		w.shapes[p.File], failure = w.reader.Dir.shapeOf(p.File)
		err = errors.Join(err, failure)
		firstInRest, _ := slices.BinarySearch(w.breaks[p.File], k.header.Packed+1)
		w.breaks[p.File] = append([]int64(nil), w.breaks[p.File][firstInRest:]...)
	}
	return err
}

// RemoveBlank deletes the files that have nothing but erased chunks. Nothing may have their addresses.
func (w *Writer) RemoveBlank() (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for number, s := range w.shapes {
		if !s.IsBlank || s.length > s.Packed {
			continue
		}
		open := w.reader.slotOf(number)
		open.mu.Lock()
		open.closeLocked()
		err = errors.Join(err, os.Remove(w.reader.Dir.path(number)))
		open.mu.Unlock()
		delete(w.shapes, number)
		delete(w.breaks, number)
	}
	return err
}
