package columns

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// Missing is a number that costs a column one more code, however far it is from the others.
const Missing = math.MinInt64

// Numbers is a list of numbers, each stored as a code of as few bits as the list needs. A code is
// a place in a table, where the list has few different values, or else counts steps from its least.
type Numbers struct {
	header
	mask         uint64
	table, codes []byte
}

type header struct {
	Count, Width, TableSize uint64
	Least                   int64
	Step, MissingCode       uint64
}

// widestPacked is the widest code that one 8-byte load holds wherever it starts.
const widestPacked = 56

// Len counts the numbers.
func (n *Numbers) Len() int { return int(n.Count) }

// At returns one number.
func (n *Numbers) At(i int) int64 {
	bit := uint64(i) * n.Width
	code := binary.LittleEndian.Uint64(n.codes[bit/8:]) >> (bit % 8) & n.mask
	switch {
	case n.TableSize > 0:
		return int64(binary.LittleEndian.Uint64(n.table[8*code:]))
	case code == n.MissingCode:
		return Missing
	}
	return n.Least + int64(code*n.Step)
}

// Pick puts the numbers at some places in picked, which is as long. A list of equal ones is read once.
func (n *Numbers) Pick(picked []int64, places []int) {
	if n.Width == 0 && len(places) > 0 {
		only := n.At(0)
		for i := range picked {
			picked[i] = only
		}
		return
	}
	for i, place := range places {
		picked[i] = n.At(place)
	}
}

// Numbers returns the next section.
func (f *File) Numbers() (n Numbers) {
	section := f.Bytes()
	size, _ := binary.Decode(section, binary.LittleEndian, &n.header) // the checksum vouches for it
	n.table, n.codes = section[size:][:8*n.TableSize], section[size:][8*n.TableSize:]
	n.mask = 1<<n.Width - 1
	return n
}

// Numbers adds a list of numbers.
func (w *Writer) Numbers(values []int64) {
	if len(values) > len(w.codes) {
		w.codes, w.places = make([]uint64, len(values)), make([]uint64, len(values))
	}
	codes, places := w.codes[:len(values)], w.places[:len(values)]
	h := stepCodes(codes, values)
	table := tableCodes(places, values, h.Width)
	if table != nil {
		h.TableSize, h.Width, codes = uint64(len(table)), uint64(bits.Len(uint(len(table)-1))), places
	}
	section, _ := binary.Append(nil, binary.LittleEndian, h) // the sizes of both are fixed
	section, _ = binary.Append(section, binary.LittleEndian, table)
	start := len(section)
	section = append(section, make([]byte, h.Count*h.Width/8+8)...)
	packed := section[start:]
	for i, code := range codes {
		bit := uint64(i) * h.Width
		word := packed[bit/8:]
		binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)|code<<(bit%8))
	}
	w.Bytes(section)
}

// stepCodes takes as the step the greatest that divides all distances: many clocks count milliseconds.
func stepCodes(codes []uint64, values []int64) header {
	h := header{Count: uint64(len(values)), Least: math.MaxInt64}
	for _, value := range values {
		if value != Missing {
			h.Least = min(h.Least, value)
		}
	}
	var farthest uint64
	for _, value := range values {
		if value == Missing {
			continue
		}
		distance := uint64(value - h.Least)
		farthest = max(farthest, distance)
		for h.Step != 1 && distance != 0 {
			h.Step, distance = distance, h.Step%distance
		}
	}
	if slices.ContainsFunc(values, func(value int64) bool { return value != Missing }) {
		h.MissingCode = farthest/max(h.Step, 1) + 1
	}
	var used uint64
	for i, value := range values {
		switch {
		case value == Missing:
			codes[i] = h.MissingCode
		case h.Step > 1:
			codes[i] = uint64(value-h.Least) / h.Step
		default:
			codes[i] = uint64(value - h.Least)
		}
		used |= codes[i]
	}
	h.Width = uint64(bits.Len64(used))
	if h.Width > widestPacked {
		h.Width = 64
	}
	return h
}

// tableCodes returns nil unless a table takes clearly less room than codes of some width.
func tableCodes(codes []uint64, values []int64, width uint64) (table []int64) {
	const narrowEnough = 12
	if width <= narrowEnough {
		return nil
	}
	most := len(values) * int(width-narrowEnough) / (2 * 64)
	places := map[int64]uint64{}
	for i, value := range values {
		if i > 0 && value == values[i-1] {
			codes[i] = codes[i-1]
			continue
		}
		place, known := places[value]
		if !known && len(table) >= most {
			return nil
		}
		if !known {
			place = uint64(len(table))
			places[value], table = place, append(table, value)
		}
		codes[i] = place
	}
	return table
}
