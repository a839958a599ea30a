package sqlstore

import (
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"

	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/core"
)

var (
	// Neither constructor fails with these options.
	compressor, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithWindowSize(1<<20))
	decompressor, _ = zstd.NewReader(nil)

	errDamagedBlock = core.Errorf(core.ErrDamaged,
		"a stored block of payloads is damaged: restore the database's backup")
)

// mostRoomKept keeps one large request from leaving its buffers in a pool.
const mostRoomKept = 4 << 20

type compressRoom struct{ plain, compressed []byte }

var compressRooms = sync.Pool{New: func() any { return new(compressRoom) }}

// compress compresses some texts together, each after its length.
func compress(texts []string) string {
	room := compressRooms.Get().(*compressRoom)
	size := 0
	for _, text := range texts {
		size += binary.MaxVarintLen32 + len(text)
	}
	room.plain = slices.Grow(room.plain[:0], size)
	for _, text := range texts {
		room.plain = append(binary.AppendUvarint(room.plain, uint64(len(text))), text...)
	}
	room.compressed = compressor.EncodeAll(room.plain, room.compressed[:0])
	compressed := string(room.compressed)
	if size <= mostRoomKept {
		compressRooms.Put(room)
	}
	return compressed
}

// decompress returns the texts that were compressed.
func decompress(compressed string) (parts partList, err error) {
	raw, err := decompressor.DecodeAll(bytesOf(compressed), nil)
	if err != nil {
		return nil, errDamagedBlock
	}
	text := frozen(raw)
	for at := 0; at < len(text); {
		length, width := binary.Uvarint(raw[at:])
		at += width
		if width <= 0 || length > uint64(len(text)-at) {
			return nil, errDamagedBlock
		}
		parts = append(parts, core.NewPart(text[at:][:length]))
		at += int(length)
	}
	return parts, nil
}

// partList is a codec.PartTable to read from.
type partList []*core.Part

// NumberOf implements codec.PartTable.
func (partList) NumberOf(*core.Part) uint64 { panic("sqlstore: writing to parts that were read") }

// Part implements codec.PartTable.
func (p partList) Part(number uint64) *core.Part {
	if number >= uint64(len(p)) {
		return nil
	}
	return p[number]
}

// frozen turns bytes that nothing will change into a string, without copying them.
func frozen(bytes []byte) string { return unsafe.String(unsafe.SliceData(bytes), len(bytes)) }

// bytesOf lends a string to a function that only reads.
func bytesOf(text string) []byte { return unsafe.Slice(unsafe.StringData(text), len(text)) }
