package badgerstore

import (
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/mcpd/mcpd/core/reuse"
)

const (
	// chunkBytes lets a chunk fit one of Badger's blocks. A table builder copies a longer value twice
	// over, and then takes four times the memory.
	chunkBytes = badgerBlockBytes - 512
	// A long chunk is compressed alone. A short one does better among its like, in a bundle or one of
	// Badger's blocks, and records are more alike than texts.
	compressTextFrom    = 3 << 10
	compressRecordsFrom = 16 << 10
)

// A chunk's first byte says what follows. A head starts with a flag, and so never with filedChunk.
const (
	plainChunk byte = iota
	zstdChunk
	filedChunk
)

// zstd refuses none of the constant options here. Badger's blocks and the addresses of filed chunks have the checksums.
var decoder = sync.OnceValue(func() *zstd.Decoder {
	d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))
	return d
})

// packer makes the values that a commit writes, which last until it ends. It serves one goroutine.
type packer struct {
	// encoder is its own, since one that is shared takes its table from one core's cache to another's.
	encoder *zstd.Encoder
	// slab has the latest values.
	slab []byte
	// These are only room.
	plain, packed []byte
}

// slabBytes holds a worker's values in a usual commit.
const slabBytes = 512 << 10

// value joins two halves into a value.
func (p *packer) value(front, back []byte) []byte {
	if cap(p.slab)-len(p.slab) < len(front)+len(back) {
		p.slab = make([]byte, 0, slabBytes)
	}
	start := len(p.slab)
	p.slab = append(append(p.slab, front...), back...)
	return slices.Clip(p.slab[start:])
}

func (p *packer) compress(chunk []byte) []byte {
	if p.encoder == nil {
		p.encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(badgerBlockBytes), zstd.WithEncoderCRC(false),
			zstd.WithAllLitEntropyCompression(true)) // or base64, in which nothing repeats, would not shrink
	}
	p.packed = p.encoder.EncodeAll(chunk, p.packed[:0])
	return p.packed
}

// pack cuts bytes into the values of chunks, each of which can be read alone.
func (p *packer) pack(plain []byte, compressFrom int) (values [][]byte) {
	for chunk := range slices.Chunk(plain, chunkBytes) {
		kind := plainChunk
		if len(chunk) >= compressFrom {
			kind, chunk = zstdChunk, p.compress(chunk)
		}
		values = append(values, p.value([]byte{kind}, chunk))
	}
	return values
}

// appendChunk adds the contents of the chunk under a key to out, and reports whether it could be read.
func (v *snapshot) appendChunk(out, key []byte) (_ []byte, sound bool, err error) {
	err = v.getChunk(key, func(value []byte) {
		switch {
		case len(value) == 0:
		case value[0] == plainChunk:
			out, sound = append(out, value[1:]...), true
		case value[0] == zstdChunk:
			out, sound = appendInflated(out, value[1:])
		}
	})
	return out, sound, err
}

// decoderSlack is the spare room that the decoder wants.
const decoderSlack = 16

func appendInflated(out, frame []byte) (_ []byte, sound bool) {
	var header zstd.Header
	if header.Decode(frame) != nil || header.FrameContentSize > chunkBytes {
		return nil, false
	}
	// The decoder would make just enough room, and so copy a long stream once for each chunk.
	out = slices.Grow(out, int(header.FrameContentSize)+decoderSlack)
	out, err := decoder().DecodeAll(frame, out)
	return out, err == nil
}

// chunkRange is the chunks of a stream from one up to another.
type chunkRange struct{ from, to uint32 }

// appendChunks adds the contents of some of a partition's chunks to out.
func (v *snapshot) appendChunks(out []byte, number uint32, s stream, chunks chunkRange) ([]byte, error) {
	for chunk := chunks.from; chunk < chunks.to; chunk++ {
		longer, sound, err := v.appendChunk(out, chunkKey(s, number, chunk))
		if err != nil {
			return nil, err
		}
		if !sound {
			return nil, v.unreadable(number)
		}
		out = longer
	}
	return out, nil
}

// stream reads one of a partition's streams whole.
func (v *snapshot) stream(h *head, s stream) (string, error) {
	out, err := v.appendChunks(nil, h.number, s, h.streams[s])
	if err != nil || s != spanStream {
		return reuse.String(out), err
	}
	tail, err := v.tail(h)
	if len(out) == 0 {
		return tail, err
	}
	return reuse.String(append(out, tail...)), err
}
