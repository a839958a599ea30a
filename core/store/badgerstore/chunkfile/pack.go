package chunkfile

import (
	"cmp"
	"errors"
	"os"
	"slices"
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
	defer from.close()
	slices.SortFunc(p.Erased, func(a, b Address) int { return cmp.Compare(a.At, b.At) })
	k := &packer{Packing: p, from: from}
	k.header = header{Packed: min(from.length, p.Committed-p.File*fileBytes), IsHasty: p.IsHasty, IsBlank: true}
	lacksErased := len(p.Erased) > 0 && p.Erased[len(p.Erased)-1].End() > p.File*fileBytes+k.header.Packed
	if lacksErased || k.header.Packed < from.Packed {
		return ErrDamaged
	}
	w.mu.Lock()
	k.breaks = w.breaks[p.File]
	w.mu.Unlock()

	if k.draft, err = os.CreateTemp(string(w.reader.Dir), NameOf(p.File)+".partial-"); err != nil {
		return err
	}
	defer func() { _, _ = k.draft.Close(), os.Remove(k.draft.Name()) }()
	if err := k.writePages(); err != nil {
		return err
	}
	if err := k.catchUp(); err != nil {
		return err
	}
	return w.swap(k)
}

// swap puts a draft in its file's place.
func (w *Writer) swap(k *packer) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if err := errors.Join(k.catchUp(), k.draft.Close()); err != nil {
		return err
	}
	k.from.close()
	err := w.reader.whileClosed(k.File, func(path string) error { return os.Rename(k.draft.Name(), path) })
	if err != nil {
		return err
	}
	w.shapes[k.File] = shape{k.header, k.header.Packed + k.copied}
	firstInRest, _ := slices.BinarySearch(w.breaks[k.File], k.header.Packed+1)
	w.breaks[k.File] = append([]int64(nil), w.breaks[k.File][firstInRest:]...)
	w.hasNewName = true
	return w.syncNamesLocked()
}

// RemoveBlank deletes the files that have nothing but erased chunks. Nothing may have their addresses.
func (w *Writer) RemoveBlank() (err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for number, s := range w.shapes {
		if !s.IsBlank || s.length > s.Packed {
			continue
		}
		err = errors.Join(err, w.reader.whileClosed(number, os.Remove))
		delete(w.shapes, number)
		delete(w.breaks, number)
	}
	return err
}
