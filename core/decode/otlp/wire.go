package otlp

import (
	"encoding/binary"
	"iter"
	"math"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
)

// tag is a field's number and wire type, as protobuf writes them. Matching on both means that a
// field of the wrong type is passed over like an unknown one.
type tag uint64

const (
	varint  = tag(protowire.VarintType)
	fixed64 = tag(protowire.Fixed64Type)
	fixed32 = tag(protowire.Fixed32Type)
	sized   = tag(protowire.BytesType)
)

// isValid is false of the number zero, which no field has.
func (t tag) isValid() bool { return t >= 1<<3 }

// fieldAt finds the field at an offset of a message: its tag, and where its value starts and ends.
// The end is negative if the field is not valid protobuf.
func fieldAt(message []byte, at int) (t tag, start, end int) {
	if at+1 >= len(message) {
		return 0, 0, -1
	}
	// Most fields have a one-byte tag and a one-byte length.
	t, start = tag(message[at]), at+1
	if t >= 0x80 {
		key, size := protowire.ConsumeVarint(message[at:])
		if size < 0 || at+size == len(message) {
			return 0, 0, -1
		}
		t, start = tag(key), at+size
	}
	var length uint64
	switch t & 7 {
	case sized:
		size := 1
		if length = uint64(message[start]); length >= 0x80 {
			length, size = protowire.ConsumeVarint(message[start:])
		}
		if size < 0 {
			return 0, 0, -1
		}
		start += size
	case fixed64:
		length = 8
	case fixed32:
		length = 4
	case varint:
		_, size := protowire.ConsumeVarint(message[start:])
		length = uint64(size) // an error is negative, and so too long
	default:
		return 0, 0, -1
	}
	if length > uint64(len(message)-start) {
		return 0, 0, -1
	}
	return t, start, start + int(length)
}

// fields steps through a protobuf message. It moves by offsets, since to store a pointer costs far more.
type fields struct {
	message    []byte
	tag        tag
	start, end int
}

// next must not be called again once it has returned false.
func (f *fields) next() bool {
	if f.end == len(f.message) {
		return false
	}
	f.tag, f.start, f.end = fieldAt(f.message, f.end)
	return f.end >= 0
}

// seek is next for the fields with one tag.
func (f *fields) seek(want tag) bool {
	for f.next() {
		if f.tag == want {
			return true
		}
	}
	return false
}

func (f *fields) broken() bool { return f.end < 0 }

func (f *fields) bytes() []byte { return f.message[f.start:f.end] }

func (f *fields) number() uint64 { return numberOf(f.tag, f.bytes()) }

// numberOf reads the value of a numeric field.
func numberOf(t tag, value []byte) uint64 {
	switch t & 7 {
	case fixed64:
		return binary.LittleEndian.Uint64(value)
	case fixed32:
		return uint64(binary.LittleEndian.Uint32(value))
	}
	number, _ := protowire.ConsumeVarint(value) // fieldAt has checked it
	return number
}

func (f *fields) text() string { return reuse.String(f.bytes()) }

func (f *fields) float() float64 { return math.Float64frombits(f.number()) }

// time takes a time that core.Time cannot hold as not set.
func (f *fields) time() core.Time {
	if nanoseconds := f.number(); nanoseconds < math.MaxInt64 {
		return core.Time(nanoseconds)
	}
	return 0
}

// count reads one of the uint32 counts of what a sender dropped.
func (f *fields) count() int { return int(min(f.number(), math.MaxInt32)) }

// copyID fills id if what was sent has its exact length, and reports whether it did.
func copyID(id, sent []byte) bool { return len(sent) == len(id) && copy(id, sent) > 0 }

// each yields the values of a repeated message field.
func each(message []byte, want tag) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for f := (fields{message: message}); f.seek(want); {
			if !yield(f.bytes()) {
				return
			}
		}
	}
}

// last returns a string or message field.
func last(message []byte, want tag) (value []byte) {
	for f := (fields{message: message}); f.seek(want); {
		value = f.bytes()
	}
	return value
}

// lastNumber returns a numeric field.
func lastNumber(message []byte, want tag) (number uint64) {
	for f := (fields{message: message}); f.seek(want); {
		number = f.number()
	}
	return number
}

func wellFormed(message []byte) bool {
	f := fields{message: message}
	for f.next() {
		if !f.tag.isValid() {
			return false
		}
	}
	return !f.broken()
}
