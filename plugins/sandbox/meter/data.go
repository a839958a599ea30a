package meter

import (
	"cmp"
	"slices"
)

// widestGap is the most zeros that are put between two data segments to make them one.
const widestGap = 64

// segment is some bytes that memory starts with.
type segment struct {
	offset int64
	bytes  []byte
}

// joinData returns a data section that fills memory as the given one does, with fewer segments. Go leaves out
// each short run of zeros, and wazero keeps a hundred bytes for each of the 40,000 segments that this makes.
// A section stays as it is unless its segments are at constant offsets, and none overlaps another.
func joinData(data section) section {
	const shortestSegment = 5
	all := make([]segment, 0, min(int(data.count), len(data.items)/shortestSegment))
	r := reader{data: data.items}
	for range data.count {
		next, isPlain := r.segment()
		if !isPlain {
			return data
		}
		all = append(all, next)
	}
	if r.more() {
		return data
	}
	slices.SortFunc(all, func(a, b segment) int { return cmp.Compare(a.offset, b.offset) })
	var joined []segment
	var end int64
	for _, next := range all {
		if next.offset < end {
			return data
		}
		if len(joined) == 0 || next.offset-end > widestGap {
			joined, end = append(joined, segment{offset: next.offset}), next.offset
		}
		last := &joined[len(joined)-1]
		last.bytes = append(append(last.bytes, make([]byte, next.offset-end)...), next.bytes...)
		end = next.offset + int64(len(next.bytes))
	}
	items := make([]byte, 0, len(data.items))
	for _, s := range joined {
		items = append(signed(append(items, activeSegment, opI32Const), uint32(s.offset)), opEnd)
		items = append(unsigned(items, uint32(len(s.bytes))), s.bytes...)
	}
	return section{uint32(len(joined)), items}
}

// activeSegment starts a segment that is copied into the first memory.
const activeSegment = 0

// segment reports whether the next one is active, and at a constant offset that is not negative.
func (r *reader) segment() (s segment, isPlain bool) {
	if r.byte() != activeSegment || r.byte() != opI32Const {
		return s, false
	}
	s.offset = int64(r.number())
	const signBit = 0x40
	isNegative := r.data[r.at-1]&signBit != 0 || s.offset >= 1<<31
	if isNegative || r.byte() != opEnd {
		return s, false
	}
	s.bytes = r.sized()
	return s, r.err == nil
}
