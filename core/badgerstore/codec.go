package badgerstore

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
)

var errDamaged = errors.New("a stored record is damaged")

// codec writes or reads values, so that each layout is stated once for both directions.
// What it reads refers to its input. After a fault it reads zeros, and err says so.
type codec struct {
	reading bool
	out     []byte
	in      string
	failed  bool
	// parts is where payloads' parts go, or come from. Without it they lie in the record itself.
	parts partTable
}

func reader(in string) *codec { return &codec{reading: true, in: in} }

func (c *codec) err() error {
	if c.failed {
		return errDamaged
	}
	return nil
}

func (c *codec) take(n uint64) (taken string) {
	if n > uint64(len(c.in)) {
		c.failed, c.in = true, ""
		return ""
	}
	taken, c.in = c.in[:n], c.in[n:]
	return taken
}

// number writes n and returns it, or reads one.
func (c *codec) number(n uint64) uint64 {
	if !c.reading {
		c.out = binary.AppendUvarint(c.out, n)
		return n
	}
	n = 0
	for i := 0; i < len(c.in) && i < binary.MaxVarintLen64; i++ {
		if n |= uint64(c.in[i]&0x7F) << (7 * i); c.in[i] < 0x80 {
			c.in = c.in[i+1:]
			return n
		}
	}
	c.failed, c.in = true, ""
	return 0
}

// length is number for the length of a list, each of whose items takes at least a byte.
func (c *codec) length(n int) int {
	length := c.number(uint64(n))
	if c.reading && length > uint64(len(c.in)) {
		c.failed, c.in = true, ""
		return 0
	}
	return int(length)
}

func (c *codec) flag(set bool) bool {
	if set {
		return c.number(1) == 1
	}
	return c.number(0) == 1
}

// The functions below never assign while writing, since others may be reading the value.

func integer[T ~int | ~int64 | ~uint32 | ~uint8](c *codec, fields ...*T) {
	for _, field := range fields {
		if n := c.number(uint64(*field)); c.reading {
			*field = T(n)
		}
	}
}

func text[T ~string](c *codec, fields ...*T) {
	for _, field := range fields {
		if length := c.number(uint64(len(*field))); c.reading {
			*field = T(c.take(length))
		} else {
			c.out = append(c.out, *field...)
		}
	}
}

func (c *codec) boolean(fields ...*bool) {
	for _, field := range fields {
		if set := c.flag(*field); c.reading {
			*field = set
		}
	}
}

func (c *codec) fixed(field []byte) {
	if c.reading {
		copy(field, c.take(uint64(len(field))))
	} else {
		c.out = append(c.out, field...)
	}
}

func (c *codec) float(field *float64) {
	var bytes [8]byte
	binary.LittleEndian.PutUint64(bytes[:], math.Float64bits(*field))
	if c.fixed(bytes[:]); c.reading {
		*field = math.Float64frombits(binary.LittleEndian.Uint64(bytes[:]))
	}
}

// after codes a time as its distance from an earlier one, which is shorter. Zero stays zero.
func (c *codec) after(base core.Time, field *core.Time) {
	if c.flag(*field != 0) {
		if distance := c.number(uint64(*field - base)); c.reading {
			*field = base + core.Time(distance)
		}
	}
}

// present codes whether a pointer is set, and makes its value when reading.
func present[T any](c *codec, field **T) bool {
	set := c.flag(*field != nil)
	if set && c.reading {
		*field = new(T)
	}
	return set
}

func (c *codec) optionalFloat(fields ...**float64) {
	for _, field := range fields {
		if present(c, field) {
			c.float(*field)
		}
	}
}

func list[T any](c *codec, field *[]T, item func(*T)) {
	if n := c.length(len(*field)); c.reading && n > 0 {
		*field = make([]T, n)
	}
	for i := range *field {
		item(&(*field)[i])
	}
}

func (c *codec) texts(field *[]string) { list(c, field, func(item *string) { text(c, item) }) }

// dictionary codes a map in the order of its keys, so that equal maps give equal bytes.
func dictionary[V any](c *codec, field *map[string]V, item func(*V)) {
	n := c.length(len(*field))
	if n == 0 {
		return
	}
	var keys []string
	if c.reading {
		*field, keys = make(map[string]V, n), make([]string, n)
	} else {
		keys = slices.Sorted(maps.Keys(*field))
	}
	for _, key := range keys {
		text(c, &key)
		value := (*field)[key]
		if item(&value); c.reading {
			(*field)[key] = value
		}
	}
}
