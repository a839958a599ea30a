package meter

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

var errCutShort = errors.New("it is cut short or damaged")

// reader reads the binary format. After an error it gives zeros.
type reader struct {
	data []byte
	at   int
	err  error
}

func (r *reader) more() bool { return r.err == nil && r.at < len(r.data) }

func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

func (r *reader) unsupported(what string, code uint32) {
	r.fail(fmt.Errorf("it uses the %s %#x, and plugins are limited to WebAssembly 2.0 without table.grow", what, code))
}

func (r *reader) take(n uint32) []byte {
	if r.err != nil || int64(n) > int64(len(r.data)-r.at) {
		r.fail(errCutShort)
		return nil
	}
	r.at += int(n)
	return r.data[r.at-int(n) : r.at]
}

func (r *reader) byte() byte {
	if b := r.take(1); b != nil {
		return b[0]
	}
	return 0
}

func (r *reader) number() uint32 {
	n, size := binary.Uvarint(r.data[r.at:])
	if r.err != nil || size <= 0 || size > binary.MaxVarintLen32 || n > math.MaxUint32 {
		r.fail(errCutShort)
		return 0
	}
	r.at += size
	return uint32(n)
}

func (r *reader) skipSigned() {
	for more := true; more; {
		more = r.byte() >= 0x80
	}
}

func (r *reader) sized() []byte { return r.take(r.number()) }

// isValueType is true of the numbers, the vector and the two references.
func isValueType(b byte) bool { return b >= 0x7b && b <= 0x7f || b == 0x70 || b == 0x6f }

func (r *reader) valueType() {
	if b := r.byte(); !isValueType(b) {
		r.unsupported("type", uint32(b))
	}
}

// blockType is none, a value's type, or the index of a function's.
func (r *reader) blockType() {
	const none = 0x40
	switch b := r.byte(); {
	case b >= 0x80:
		r.skipSigned()
	case b > none && !isValueType(b):
		r.unsupported("type", uint32(b))
	}
}
