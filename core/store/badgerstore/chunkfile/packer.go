package chunkfile

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// packer writes one file's draft.
type packer struct {
	Packing
	header header
	from   *file
	breaks []int64
	recent pageCache
	draft  *os.File
	// copied is how much of the rest the draft has.
	copied int64
}

// read gives the old file's content with zeros for what is erased. It does not read that, which may be damaged.
func (k *packer) read(content []byte, offset int64) error {
	if err := k.Proceed(); err != nil {
		return err
	}
	clear(content)
	start := k.File*fileBytes + offset
	at, end := start, start+int64(len(content))
	readUpTo := func(to int64) error {
		return k.from.read(content[at-start:max(at, to)-start], at-start+offset, &k.recent)
	}
	first, _ := slices.BinarySearchFunc(k.Erased, at, func(a Address, at int64) int { return cmp.Compare(a.End(), at) })
	for _, erased := range k.Erased[first:] {
		if erased.At >= end {
			break
		}
		if err := readUpTo(erased.At); err != nil {
			return err
		}
		at = min(erased.End(), end)
	}
	return readUpTo(end)
}

// pageEnds keeps the old pages, and goes on by the breaks. A stretch without one is cut evenly.
func (k *packer) pageEnds() (ends []int64) {
	start := int64(0)
	cutTo := func(end int64) {
		end = min(end, k.header.Packed)
		for left := end - start; left > 0; left = end - start {
			start += left / ((left + mostPageBytes - 1) / mostPageBytes)
			ends = append(ends, start)
		}
	}
	for page := range int(k.from.Pages) {
		cutTo(k.from.table.start(page + 1))
	}
	for _, end := range k.breaks {
		cutTo(end)
	}
	cutTo(k.header.Packed)
	return ends
}

// hastyDictionaryBytes is about what the fastest encoder's table can remember.
const hastyDictionaryBytes = 128 << 10

func (k *packer) writePages() error {
	h, ends := &k.header, k.pageEnds()
	level, dictionaryBytes := zstd.SpeedBetterCompression, h.Packed/perDictionaryByte
	if k.IsHasty {
		level, dictionaryBytes = zstd.SpeedFastest, min(dictionaryBytes, hastyDictionaryBytes)
	}
	dictionary, err := sampleDictionary(dictionaryBytes, h.Packed, k.read)
	if err != nil {
		return err
	}
	h.DictionaryBytes, h.Pages = uint32(len(dictionary)), uint32(len(ends))
	h.RestAt = h.spareAt()

	frames, pages, start := bufio.NewWriterSize(io.NewOffsetWriter(k.draft, h.RestAt), 64<<10), table{}, int64(0)
	add := func(frame []byte, end int64) {
		_, _ = frames.Write(frame) // Flush has the error
		h.RestAt, start = h.RestAt+int64(len(frame)), end
		pages = pages.with(end, h.RestAt)
	}
	frame := newEncoder(min(level, zstd.SpeedDefault)).EncodeAll(dictionary, nil)
	add(frame, 0)
	encoder, room := newEncoder(level, zstd.WithEncoderDictRaw(dictionaryID, dictionary)), make([]byte, mostPageBytes)
	for _, end := range ends {
		content := room[:end-start]
		if err := k.read(content, start); err != nil {
			return err
		}
		if frame = frame[:0]; !isZeros(content) {
			frame, h.IsBlank = encoder.EncodeAll(content, frame), false
		}
		add(frame, end)
	}
	for _, part := range [...][]byte{h.bytes(), dictionary, pages} {
		if _, err := k.draft.Write(part); err != nil {
			return err
		}
	}
	return frames.Flush()
}

// catchUp brings the draft up to the end of the old file, and syncs it.
func (k *packer) catchUp() error {
	rest := io.NewSectionReader(k.from.stored, k.from.placeOf(k.header.Packed)+k.copied, fileBytes)
	copied, err := io.Copy(io.NewOffsetWriter(k.draft, k.header.RestAt+k.copied), rest)
	k.copied += copied
	return errors.Join(err, k.draft.Sync())
}

func isZeros(content []byte) bool { return bytes.Count(content, []byte{0}) == len(content) }
