package sqlstore

import (
	"encoding/binary"
	"slices"
	"sync"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
)

var (
	// Neither constructor fails with these options.
	compressor, _   = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedDefault), zstd.WithWindowSize(1<<20))
	decompressor, _ = zstd.NewReader(nil)

	errDamagedBlock = core.Errorf(core.ErrDamaged,
		"a stored block of payloads is damaged: restore the database's backup")
)

// mostRoomKept keeps one large request from leaving its buffers in a pool.
const mostRoomKept = 4 << 20

type compressRoom struct{ plain, compressed []byte }

var compressRooms = sync.Pool{New: func() any { return new(compressRoom) }}

// compression is a way to compress bytes that finds out if they were damaged since.
type compression struct {
	encode func(room, plain []byte) []byte
	decode func(compressed []byte) (plain []byte, err error)
}

var (
	// tight is for blocks, which stay.
	tight = compression{
		encode: func(room, plain []byte) []byte { return compressor.EncodeAll(plain, room[:0]) },
		decode: func(compressed []byte) ([]byte, error) { return decompressor.DecodeAll(compressed, nil) },
	}
	// quick is for entries, which repeat each run's history and are gone within seconds.
	quick = compression{encodeQuickly, decodeQuickly}
)

// encodeQuickly gives an S2 block, and then its hash.
func encodeQuickly(room, plain []byte) []byte {
	block := s2.Encode(slices.Grow(room[:0], s2.MaxEncodedLen(len(plain))), plain)
	return binary.LittleEndian.AppendUint64(block, xxhash.Sum64(block))
}

func decodeQuickly(compressed []byte) ([]byte, error) {
	const hashBytes = 8
	end := len(compressed) - hashBytes
	if end < 0 || xxhash.Sum64(compressed[:end]) != binary.LittleEndian.Uint64(compressed[end:]) {
		return nil, errDamagedBlock
	}
	return s2.Decode(nil, compressed[:end])
}

// compress compresses some texts together, each after its length.
func (c compression) compress(texts []string) string {
	room := compressRooms.Get().(*compressRoom)
	size := 0
	for _, text := range texts {
		size += binary.MaxVarintLen32 + len(text)
	}
	room.plain = slices.Grow(room.plain[:0], size)
	for _, text := range texts {
		room.plain = append(binary.AppendUvarint(room.plain, uint64(len(text))), text...)
	}
	room.compressed = c.encode(room.compressed, room.plain)
	compressed := string(room.compressed)
	if size <= mostRoomKept {
		compressRooms.Put(room)
	}
	return compressed
}

// decompress returns the texts that were compressed.
func (c compression) decompress(compressed string) (parts partList, err error) {
	raw, err := c.decode(reuse.Bytes(compressed))
	if err != nil {
		return nil, errDamagedBlock
	}
	text := reuse.String(raw)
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
