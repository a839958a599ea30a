// Package badgerfile reads Badger's files without Badger, which would pass over damage in silence, panic
// at it, or cut it away together with all that follows. Nothing here changes what a file holds.
package badgerfile

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"

	"github.com/dgraph-io/badger/v4/fb"
	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/klauspost/compress/zstd"
	"google.golang.org/protobuf/proto"
)

// Entry is one version of a key. Its bytes last until the next entry is read.
type Entry struct {
	Key, Value []byte
	Version    uint64
	IsDeleted  bool
}

// The bits of an entry's first byte.
const (
	deletedBit          = 1 << 0
	transactionBit      = 1 << 6
	endOfTransactionBit = 1 << 7
)

const versionBytes = 8

func entryOf(key, value []byte, meta byte) Entry {
	return Entry{Key: y.ParseKey(key), Value: value, Version: y.ParseTs(key), IsDeleted: meta&deletedBit != 0}
}

// A table is its blocks, each a zstd frame, and then an index. A block and a table both end with a
// checksum and its length.

// longestChecksum is far more than a checksum takes.
const longestChecksum = 64

// cutChecksum returns what comes before the checksum at the end of data, and the checksum.
func cutChecksum(data []byte) (rest []byte, sum uint64, ok bool) {
	end := len(data) - 4
	if end < 0 {
		return nil, 0, false
	}
	start := end - int(binary.BigEndian.Uint32(data[end:]))
	var checksum pb.Checksum
	if start < 4 || end-start > longestChecksum || proto.Unmarshal(data[start:end], &checksum) != nil {
		return nil, 0, false
	}
	return data[:start], checksum.Sum, checksum.Algo == pb.Checksum_CRC32C
}

func checksumOf(data []byte) uint64 { return uint64(crc32.Checksum(data, y.CastagnoliCrcTable)) }

// readIndex returns a table's index and where it starts, if it is sound.
func readIndex(table io.ReaderAt, size int64) (index []byte, start int64, ok bool) {
	footer := make([]byte, min(size, 4+longestChecksum+4))
	if _, err := table.ReadAt(footer, size-int64(len(footer))); err != nil {
		return nil, 0, false
	}
	rest, sum, ok := cutChecksum(footer)
	if !ok {
		return nil, 0, false
	}
	end := size - int64(len(footer)-len(rest)) - 4
	start = end - int64(binary.BigEndian.Uint32(rest[len(rest)-4:]))
	if start <= 0 || start == end {
		return nil, 0, false
	}
	index = make([]byte, end-start)
	_, err := table.ReadAt(index, start)
	return index, start, err == nil && checksumOf(index) == sum
}

// canOpen reports whether all is sound that Badger reads to open a table: its index and its last block.
func canOpen(table io.ReaderAt, size int64) bool {
	index, end, ok := readIndex(table, size)
	if !ok {
		return false
	}
	blocks := fb.GetRootAsTableIndex(index, 0)
	var last fb.BlockOffset
	blocks.Offsets(&last, blocks.OffsetsLength()-1)
	frame := make([]byte, last.Len())
	if _, err := table.ReadAt(frame, int64(last.Offset())); err != nil || int64(last.Offset()+last.Len()) != end {
		return false
	}
	block, err := decoder().DecodeAll(frame, nil)
	return err == nil && readBlock(block, func(Entry) {})
}

var frameMagic = []byte{0x28, 0xB5, 0x2F, 0xFD}

// longestBlock is far more than a block and the longest value take.
const longestBlock = 16 << 20

var decoder = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecoderMaxMemory(longestBlock)) // constants
	return d
})

// ReadTable visits the entries in every sound block of a table, and reports whether the whole is sound.
// It does not need the index, so it also reads a table that is cut short.
func ReadTable(table []byte, visit func(Entry)) (isSound bool) {
	_, end, isSound := readIndex(bytes.NewReader(table), int64(len(table)))
	if isSound {
		table = table[:end]
	}
	var block []byte
	for len(table) > 0 {
		length := frameLength(table)
		var err error
		block, err = decoder().DecodeAll(table[:length], block[:0])
		if err != nil || !readBlock(block, visit) {
			isSound = false
			length = 1 + bytes.Index(table[1:], frameMagic)
			if length == 0 {
				break
			}
		}
		table = table[length:]
	}
	return isSound
}

// frameLength returns the length of the zstd frame that data starts with, or zero. See RFC 8878, 3.1.1.
func frameLength(data []byte) int {
	var header zstd.Header
	if header.Decode(data) != nil || header.Skippable {
		return 0
	}
	const blockHeaderBytes, runLengthBlock = 3, 1
	length := header.HeaderSize
	for isLast := false; !isLast; {
		if length+blockHeaderBytes > len(data) {
			return 0
		}
		bits := int(data[length]) | int(data[length+1])<<8 | int(data[length+2])<<16
		size := bits >> 3
		if bits>>1&3 == runLengthBlock {
			size = 1
		}
		isLast = bits&1 == 1
		length += blockHeaderBytes + size
	}
	if header.HasCheckSum {
		length += 4
	}
	if length > len(data) {
		return 0
	}
	return length
}

// readBlock reads a block: its entries, their offsets, their number, and a checksum. An entry is how
// much its key shares with the block's first, the rest of the key behind its length, and a y.ValueStruct.
func readBlock(block []byte, visit func(Entry)) (isSound bool) {
	block, sum, ok := cutChecksum(block)
	if !ok || checksumOf(block) != sum {
		return false
	}
	count := int(binary.BigEndian.Uint32(block[len(block)-4:]))
	entriesEnd := len(block) - 4 - 4*count
	if entriesEnd < 0 {
		return false
	}
	var first, key []byte
	for i, start := 0, 0; i < count; i++ {
		end := entriesEnd
		if i+1 < count {
			end = int(binary.NativeEndian.Uint32(block[entriesEnd+4*(i+1):]))
		}
		if end < start+4 || end > entriesEnd {
			return false
		}
		entry := block[start:end]
		shared, own := int(binary.NativeEndian.Uint16(entry)), int(binary.NativeEndian.Uint16(entry[2:]))
		// No key of ours expires, so three bytes come before every value.
		const beforeValue = 3
		if shared > len(first) || shared+own <= versionBytes || 4+own+beforeValue > len(entry) {
			return false
		}
		key = append(append(key[:0], first[:shared]...), entry[4:4+own]...)
		if i == 0 {
			first = entry[4 : 4+own]
		}
		visit(entryOf(key, entry[4+own+beforeValue:], entry[4+own]))
		start = end
	}
	return true
}
