package chunkfile

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"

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

// hastyDictionaryBytes is about what the fastest encoder's table can remember.
const hastyDictionaryBytes = 128 << 10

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
	}
	return err
}

// packer writes one file's draft.
type packer struct {
	Packing
	header header
	from   *file
	recent pageCache
	draft  *os.File
	// copied is how much of the rest the draft has.
	copied int64
}

// read gives the old file's content without what is erased.
func (k *packer) read(content []byte, offset int64) error {
	if err := k.Proceed(); err != nil {
		return err
	}
	err := k.from.read(content, offset, &k.recent)
	from := k.File*fileBytes + offset
	to := from + int64(len(content))
	first, _ := slices.BinarySearchFunc(k.Erased, from, func(a Address, at int64) int { return cmp.Compare(a.End(), at) })
	for _, a := range k.Erased[first:] {
		if a.At >= to {
			break
		}
		clear(content[max(a.At, from)-from : min(a.End(), to)-from])
	}
	return err
}

func (k *packer) writePages() error {
	h := &k.header
	level, dictionaryBytes := zstd.SpeedBetterCompression, h.Packed/perDictionaryByte
	if k.IsHasty {
		level, dictionaryBytes = zstd.SpeedFastest, min(dictionaryBytes, hastyDictionaryBytes)
	}
	dictionary, err := sampleDictionary(dictionaryBytes, h.Packed, k.read)
	if err != nil {
		return err
	}
	h.DictionaryBytes = int64(len(dictionary))

	frames := bufio.NewWriterSize(io.NewOffsetWriter(k.draft, h.spareAt()), 64<<10)
	var table []byte
	h.RestAt = h.spareAt()
	add := func(frame []byte) {
		_, _ = frames.Write(frame) // Flush has the error
		h.RestAt += int64(len(frame))
		table = binary.LittleEndian.AppendUint32(table, uint32(h.RestAt))
	}
	frame := newEncoder(min(level, zstd.SpeedDefault)).EncodeAll(dictionary, nil)
	add(frame)
	encoder, room := newEncoder(level, zstd.WithEncoderDictRaw(dictionaryID, dictionary)), make([]byte, pageBytes)
	for offset := int64(0); offset < h.Packed; offset += pageBytes {
		content := room[:min(pageBytes, h.Packed-offset)]
		if err := k.read(content, offset); err != nil {
			return err
		}
		if frame = frame[:0]; !isZeros(content) {
			frame, h.IsBlank = encoder.EncodeAll(content, frame), false
		}
		add(frame)
	}
	for _, part := range [...][]byte{h.bytes(), dictionary, table} {
		if _, err := k.draft.Write(part); err != nil {
			return err
		}
	}
	return frames.Flush()
}

// copyRest brings the draft up to the end of the old file.
func (k *packer) copyRest() error {
	rest := io.NewSectionReader(k.from.stored, k.from.placeOf(k.header.Packed)+k.copied, fileBytes)
	copied, err := io.Copy(io.NewOffsetWriter(k.draft, k.header.RestAt+k.copied), rest)
	k.copied += copied
	return err
}

func isZeros(content []byte) bool { return bytes.Count(content, []byte{0}) == len(content) }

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
	}
	return err
}
