package api

import (
	"math"
	"sync"
)

// Buffers come in sizes a quarter of an octave apart, so that none is much larger than its content.
const (
	smallestBuffer    = 4 << 10
	sizesPerOctave    = 4
	pooledBufferSizes = 12*sizesPerOctave + 1 // up to 16 MiB
)

var bufferPools [pooledBufferSizes]sync.Pool

type buffer struct {
	bytes []byte
	class int
}

// takeBuffer returns an empty buffer with room for size bytes.
func takeBuffer(size int) *buffer {
	class := int(math.Ceil(sizesPerOctave * math.Log2(float64(max(size, smallestBuffer))/smallestBuffer)))
	if class >= len(bufferPools) {
		return &buffer{make([]byte, 0, size), class}
	}
	if b, ok := bufferPools[class].Get().(*buffer); ok {
		return b
	}
	return &buffer{make([]byte, 0, int(smallestBuffer*math.Exp2(float64(class)/sizesPerOctave))+1), class}
}

// release ends the life of every string that aliases the buffer.
func (b *buffer) release() {
	if b.class < len(bufferPools) {
		b.bytes = b.bytes[:0]
		bufferPools[b.class].Put(b)
	}
}
