// Package codec is the binary layout in which every store keeps its records.
package codec

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// ErrDamaged says that stored bytes do not fit their layout.
var ErrDamaged = core.Errorf(core.ErrDamaged, "a stored record is damaged; restore a backup")

// Codec writes or reads values, so that each layout is stated once for both directions.
// What it reads refers to its input. After a fault it reads zeros, and Err says so.
type Codec struct {
	Reading bool
	Out     []byte
	In      string
	Failed  bool
	// Parts is where payloads' parts go, or come from. Without it they lie in the record itself.
	Parts PartTable
}

// Reader returns a Codec that reads. The zero Codec writes.
func Reader(in string) *Codec { return &Codec{Reading: true, In: in} }

// Err says whether all that was read made sense.
func (c *Codec) Err() error {
	if c.Failed {
		return ErrDamaged
	}
	return nil
}

func (c *Codec) take(n uint64) (taken string) {
	if n > uint64(len(c.In)) {
		c.Failed, c.In = true, ""
		return ""
	}
	taken, c.In = c.In[:n], c.In[n:]
	return taken
}

// Number writes n and returns it, or reads one.
func (c *Codec) Number(n uint64) uint64 {
	if !c.Reading {
		c.Out = binary.AppendUvarint(c.Out, n)
		return n
	}
	n = 0
	for i := 0; i < len(c.In) && i < binary.MaxVarintLen64; i++ {
		n |= uint64(c.In[i]&0x7F) << (7 * i)
		if c.In[i] < 0x80 {
			c.In = c.In[i+1:]
			return n
		}
	}
	c.Failed, c.In = true, ""
	return 0
}

// length is Number for the length of a list, each of whose items takes at least a byte.
func (c *Codec) length(n int) int {
	length := c.Number(uint64(n))
	if c.Reading && length > uint64(len(c.In)) {
		c.Failed, c.In = true, ""
		return 0
	}
	return int(length)
}

// Flag writes set and returns it, or reads one.
func (c *Codec) Flag(set bool) bool {
	if set {
		return c.Number(1) == 1
	}
	return c.Number(0) == 1
}

// The functions below never assign while writing, since others may be reading the value.

// Integer codes whole numbers.
func Integer[T ~int | ~int64 | ~uint32 | ~uint8](c *Codec, fields ...*T) {
	for _, field := range fields {
		if n := c.Number(uint64(*field)); c.Reading {
			*field = T(n)
		}
	}
}

// Text codes strings.
func Text[T ~string](c *Codec, fields ...*T) {
	for _, field := range fields {
		if length := c.Number(uint64(len(*field))); c.Reading {
			*field = T(c.take(length))
		} else {
			c.Out = append(c.Out, *field...)
		}
	}
}

func (c *Codec) boolean(fields ...*bool) {
	for _, field := range fields {
		if set := c.Flag(*field); c.Reading {
			*field = set
		}
	}
}

// Fixed codes bytes whose number is known.
func (c *Codec) Fixed(field []byte) {
	if c.Reading {
		copy(field, c.take(uint64(len(field))))
	} else {
		c.Out = append(c.Out, field...)
	}
}

// Hash codes a number whose bits are all in use.
func (c *Codec) Hash(field *uint32) {
	var bytes [4]byte
	binary.LittleEndian.PutUint32(bytes[:], *field)
	c.Fixed(bytes[:])
	if c.Reading {
		*field = binary.LittleEndian.Uint32(bytes[:])
	}
}

func (c *Codec) float(field *float64) {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], math.Float64bits(*field))
	c.Fixed(bytes[:])
	if c.Reading {
		*field = math.Float64frombits(binary.LittleEndian.Uint64(bytes[:]))
	}
}

// money codes an amount as its billionths, and how many floats it is away from just those. Mostly that is none.
func (c *Codec) money(field *float64) {
	const billion = 1e9
	var billionths int64
	if math.Abs(*field) < billion {
		billionths = int64(math.Round(*field * billion))
	}
	Near(c, 0, &billionths)
	bits := int64(math.Float64bits(*field))
	if Near(c, int64(math.Float64bits(float64(billionths)/billion)), &bits); c.Reading {
		*field = math.Float64frombits(uint64(bits))
	}
}

// After codes a time as its distance from an earlier one, which is shorter. Zero stays zero.
func (c *Codec) After(base core.Time, field *core.Time) {
	if c.Flag(*field != 0) {
		if distance := c.Number(uint64(*field - base)); c.Reading {
			*field = base + core.Time(distance)
		}
	}
}

// Near codes numbers as their distance from one that is often the same, before or after them.
func Near[T ~int64](c *Codec, base T, fields ...*T) {
	for _, field := range fields {
		distance := int64(*field - base)
		if zigzag := c.Number(uint64(distance<<1 ^ distance>>63)); c.Reading {
			*field = base + T(int64(zigzag>>1)^-int64(zigzag&1))
		}
	}
}

// Present codes whether a pointer is set, and makes its value when reading.
func Present[T any](c *Codec, field **T) bool {
	set := c.Flag(*field != nil)
	if set && c.Reading {
		*field = new(T)
	}
	return set
}

func (c *Codec) optionalFloat(fields ...**float64) {
	for _, field := range fields {
		if Present(c, field) {
			c.float(*field)
		}
	}
}

func list[T any](c *Codec, field *[]T, item func(*T)) {
	if n := c.length(len(*field)); c.Reading && n > 0 {
		*field = make([]T, n)
	}
	for i := range *field {
		item(&(*field)[i])
	}
}

// Texts codes a list of strings.
func (c *Codec) Texts(field *[]string) { list(c, field, func(item *string) { Text(c, item) }) }

// dictionary codes a map in the order of its keys, so that equal maps give equal bytes.
func dictionary[V any](c *Codec, field *map[string]V, item func(*V)) {
	n := c.length(len(*field))
	if n == 0 {
		return
	}
	var keys []string
	if c.Reading {
		*field, keys = make(map[string]V, n), make([]string, n)
	} else {
		keys = slices.Sorted(maps.Keys(*field))
	}
	for _, key := range keys {
		Text(c, &key)
		value := (*field)[key]
		item(&value)
		if c.Reading {
			(*field)[key] = value
		}
	}
}
