package badgerstore

import (
	"slices"

	"github.com/mcpd/mcpd/core/reuse"
)

// chunkBytes lets a chunk fit one of Badger's blocks. A table builder copies a longer value twice over, and
// then takes four times the memory.
const chunkBytes = badgerBlockBytes - 512

// A chunk's first byte says what follows. Neither is 0 or 1, with which a head starts, and so no chunk
// looks like the zeros of one that was erased.
const (
	plainChunk byte = 2 + iota
	filedChunk
)

// valueRoom holds the values that a commit writes, which last until it ends. It serves one goroutine.
type valueRoom struct {
	// slab has the latest values.
	slab []byte
	// draft is where a value is put together.
	draft []byte
}

// A slab doubles until it holds a worker's values in a usual commit.
const (
	leastSlabBytes = 256 << 10
	mostSlabBytes  = 2 << 20
)

// value joins two halves into a value.
func (r *valueRoom) value(front, back []byte) []byte {
	if cap(r.slab)-len(r.slab) < len(front)+len(back) {
		r.slab = make([]byte, 0, min(max(2*cap(r.slab), leastSlabBytes), mostSlabBytes))
	}
	start := len(r.slab)
	r.slab = append(append(r.slab, front...), back...)
	return slices.Clip(r.slab[start:])
}

// cut makes bytes into the values of chunks.
func (r *valueRoom) cut(content []byte) (values [][]byte) {
	for chunk := range slices.Chunk(content, chunkBytes) {
		values = append(values, r.value([]byte{plainChunk}, chunk))
	}
	return values
}

// appendChunk adds the contents of the chunk under a key to out, and reports whether it could be read.
func (v *snapshot) appendChunk(out, key []byte) (_ []byte, sound bool, err error) {
	err = v.getChunk(key, func(value []byte) {
		if sound = len(value) > 0 && value[0] == plainChunk; sound {
			out = append(out, value[1:]...)
		}
	})
	return out, sound, err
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
