package otlp

import (
	"iter"
	"math"
	"unsafe"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/mcpd/mcpd/core"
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

// fields steps through a protobuf message.
type fields struct {
	rest   []byte
	tag    tag
	number uint64
	bytes  []byte
	broken bool
}

func (f *fields) next() bool {
	rest := f.rest
	// Most fields have a one-byte tag and a one-byte length.
	if len(rest) >= 2 && rest[0]&0x87 == byte(sized) && rest[1] < 0x80 && int(rest[1])+2 <= len(rest) {
		end := 2 + int(rest[1])
		f.tag, f.bytes, f.rest = tag(rest[0]), rest[2:end], rest[end:]
		return true
	}
	if len(rest) == 0 {
		return false
	}
	key, size := protowire.ConsumeVarint(rest)
	if size < 0 {
		f.broken = true
		return false
	}
	f.tag, rest = tag(key), rest[size:]
	switch f.tag & 7 {
	case varint:
		f.number, size = protowire.ConsumeVarint(rest)
	case fixed64:
		f.number, size = protowire.ConsumeFixed64(rest)
	case fixed32:
		var number uint32
		number, size = protowire.ConsumeFixed32(rest)
		f.number = uint64(number)
	case sized:
		f.bytes, size = protowire.ConsumeBytes(rest)
	default:
		size = -1
	}
	if f.broken = size < 0; !f.broken {
		f.rest = rest[size:]
	}
	return !f.broken
}

func (f *fields) text() string { return alias(f.bytes) }

func (f *fields) float() float64 { return math.Float64frombits(f.number) }

// time takes a time that core.Time cannot hold as not set.
func (f *fields) time() core.Time {
	if f.number >= math.MaxInt64 {
		return 0
	}
	return core.Time(f.number)
}

// count reads one of the uint32 counts of what a sender dropped.
func (f *fields) count() int { return int(min(f.number, math.MaxInt32)) }

// copyID fills id if the field has its exact length, and reports whether it did.
func (f *fields) copyID(id []byte) bool {
	return len(f.bytes) == len(id) && copy(id, f.bytes) > 0
}

// each yields the values of a repeated message field.
func each(message []byte, want tag) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for f := (fields{rest: message}); f.next(); {
			if f.tag == want && !yield(f.bytes) {
				return
			}
		}
	}
}

// last returns a string or message field.
func last(message []byte, want tag) (value []byte) {
	for found := range each(message, want) {
		value = found
	}
	return value
}

// lastNumber returns a numeric field.
func lastNumber(message []byte, want tag) (number uint64) {
	for f := (fields{rest: message}); f.next(); {
		if f.tag == want {
			number = f.number
		}
	}
	return number
}

func wellFormed(message []byte) bool {
	f := fields{rest: message}
	for f.next() {
		if f.tag < 1<<3 {
			return false // no field has the number zero
		}
	}
	return !f.broken
}

func alias(b []byte) string    { return unsafe.String(unsafe.SliceData(b), len(b)) }
func readOnly(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
