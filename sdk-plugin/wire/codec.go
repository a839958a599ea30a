// Package wire is the format in which mcpd and its plugins talk. The host and the SDK both use it;
// a plugin's author does not need to.
//
// A record is a row of fields, and a field is a one-byte tag, a little-endian 32-bit length and that
// many bytes. A list repeats its tag. An absent field is zero, and an unknown one is skipped.
package wire

import (
	"encoding/binary"
	"errors"
	"math"
)

// ErrMalformed reports a field that is cut short, or whose length does not fit its type.
var ErrMalformed = errors.New("malformed record")

const headerBytes = 5

// Record is a value that names its fields to a Codec. The one method serves both directions.
type Record interface{ Fields(*Codec) }

// Codec writes every field that a Record names, or reads the one field that it stands on.
type Codec struct {
	out []byte

	reading bool
	tag     byte
	value   string
	err     error
}

// Append appends the encoding of r to dst.
func Append(dst []byte, r Record) []byte {
	c := Codec{out: dst}
	r.Fields(&c)
	return c.out
}

// Decode reads data into r, whose strings are then slices of data.
func Decode(data string, r Record) error {
	c := Codec{reading: true}
	c.decode(data, r)
	return c.err
}

func (c *Codec) decode(data string, r Record) {
	outer := c.tag
	for len(data) > 0 && c.err == nil {
		if len(data) < headerBytes {
			c.err = ErrMalformed
			break
		}
		end := headerBytes + int64(binary.LittleEndian.Uint32([]byte(data[1:headerBytes])))
		if end > int64(len(data)) {
			c.err = ErrMalformed
			break
		}
		c.tag, c.value, data = data[0], data[headerBytes:end], data[end:]
		r.Fields(c)
	}
	c.tag = outer
}

func (c *Codec) header(tag byte, length int) {
	c.out = binary.LittleEndian.AppendUint32(append(c.out, tag), uint32(length))
}

func (c *Codec) text(tag byte, s string) {
	c.header(tag, len(s))
	c.out = append(c.out, s...)
}

// Text is a field of UTF-8 or of raw bytes.
func (c *Codec) Text(tag byte, s *string) {
	if !c.reading && *s != "" {
		c.text(tag, *s)
	} else if c.reading && c.tag == tag {
		*s = c.value
	}
}

// Texts is a list of texts.
func (c *Codec) Texts(tag byte, list *[]string) {
	if !c.reading {
		for _, s := range *list {
			c.text(tag, s)
		}
	} else if c.tag == tag {
		*list = append(*list, c.value)
	}
}

// word reads or writes a field of eight little-endian bytes, and reports whether it read one.
func (c *Codec) word(tag byte, bits uint64) (uint64, bool) {
	switch {
	case !c.reading && bits != 0:
		c.header(tag, 8)
		c.out = binary.LittleEndian.AppendUint64(c.out, bits)
	case c.reading && c.tag == tag && len(c.value) == 8:
		return binary.LittleEndian.Uint64([]byte(c.value)), true
	case c.reading && c.tag == tag:
		c.err = ErrMalformed
	}
	return 0, false
}

// Int is a signed 64-bit field.
func Int[T ~int | ~int64](c *Codec, tag byte, n *T) {
	if bits, read := c.word(tag, uint64(*n)); read {
		*n = T(bits)
	}
}

// Float is an IEEE 754 double.
func (c *Codec) Float(tag byte, f *float64) {
	if bits, read := c.word(tag, math.Float64bits(*f)); read {
		*f = math.Float64frombits(bits)
	}
}

// Bool is an integer field that is 1 for true.
func (c *Codec) Bool(tag byte, b *bool) {
	var bits uint64
	if *b {
		bits = 1
	}
	if bits, read := c.word(tag, bits); read {
		*b = bits != 0
	}
}

// Record is a field that holds another record.
func (c *Codec) Record(tag byte, r Record) {
	if !c.reading {
		c.header(tag, 0)
		start := len(c.out)
		r.Fields(c)
		binary.LittleEndian.PutUint32(c.out[start-4:], uint32(len(c.out)-start))
	} else if c.tag == tag {
		c.decode(c.value, r)
	}
}

// List is a list of records.
func List[T any, P interface {
	*T
	Record
}](c *Codec, tag byte, list *[]T) {
	if !c.reading {
		for i := range *list {
			c.Record(tag, P(&(*list)[i]))
		}
	} else if c.tag == tag {
		var item T
		*list = append(*list, item)
		c.Record(tag, P(&(*list)[len(*list)-1]))
	}
}
