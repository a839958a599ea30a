package route

import (
	"math"
	"sync"
)

// Buffers come in sizes half an octave apart: few enough to be used again, and none much larger than its content.
const (
	smallestBuffer    = 4 << 10
	sizesPerOctave    = 2
	pooledBufferSizes = 12*sizesPerOctave + 1 // up to 16 MiB
)

var bufferPools [pooledBufferSizes]sync.Pool

// Buffer is pooled memory for a body.
type Buffer struct {
	Bytes []byte
	class int
}

// TakeBuffer returns an empty buffer with room for size bytes.
func TakeBuffer(size int) *Buffer {
	class := int(math.Ceil(sizesPerOctave * math.Log2(float64(max(size, smallestBuffer))/smallestBuffer)))
	if class >= len(bufferPools) {
		return &Buffer{make([]byte, 0, size), class}
	}
	// Bodies vary in size, and an idle buffer of up to twice the size costs less than a new one.
	for larger := class; larger <= min(class+sizesPerOctave, len(bufferPools)-1); larger++ {
		if b, ok := bufferPools[larger].Get().(*Buffer); ok {
			return b
		}
	}
	return &Buffer{make([]byte, 0, int(smallestBuffer*math.Exp2(float64(class)/sizesPerOctave))+1), class}
}

// Release ends the life of every string that aliases the buffer.
func (b *Buffer) Release() {
	if b.class < len(bufferPools) {
		b.Bytes = b.Bytes[:0]
		bufferPools[b.class].Put(b)
	}
}
