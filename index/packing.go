package index

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"
)

// A packed bucket is a row of terms. Each is its check, the length of what follows, and a list for each
// slot in which it has codes.
//
// A list is its first code, a header, and the others as a Rice code: for each, the number of codes that
// were skipped, as its quotient in zeros, a one, and its remainder in as many bits as the list's width.
// That comes close to the fewest bits possible for codes that are spread evenly. With a width of zero it
// is a plain bitmap. The header is the length in bytes and the width, and a term's last list has none
// if it is a single code, as most are.
const (
	codeBytes = 2
	widthBits = 4
	// denseGap is the mean distance up to which a list is a bitmap. That is a little longer, and read
	// many times faster.
	denseGap = 6
)

// packer packs buckets. The zero value is ready.
type packer struct {
	// terms counts those that it has packed.
	terms int

	// These are only room.
	postings, spare []posting
	lists, rice     []byte
}

// pack adds a bucket's bytes to packed.
func (p *packer) pack(packed []byte, bucket *blocks) []byte {
	for rest := p.sorted(bucket); len(rest) > 0; {
		check := rest[0].check()
		p.lists = p.lists[:0]
		for len(rest) > 0 && rest[0].check() == check {
			end := 1
			for end < len(rest) && rest[end].check() == check && rest[end].code().slot() == rest[0].code().slot() {
				end++
			}
			isLast := end == len(rest) || rest[end].check() != check
			p.addList(rest[:end], isLast)
			rest = rest[end:]
		}
		packed = binary.LittleEndian.AppendUint64(packed, check)[:len(packed)+checkBytes]
		packed = binary.AppendUvarint(packed, uint64(len(p.lists)))
		packed = append(packed, p.lists...)
		p.terms++
	}
	return packed
}

// sorted returns a bucket's postings with each term's together, in the order of their codes, and
// without repeats. Two bytes of the check nearly always tell a bucket's terms apart, so it sorts by
// only those and the code, a byte at a time.
func (p *packer) sorted(bucket *blocks) []posting {
	p.postings = p.postings[:0]
	for postings := range bucket.each {
		p.postings = append(p.postings, postings...)
	}
	p.spare = slices.Grow(p.spare[:0], len(p.postings))[:len(p.postings)]
	const checkTop = 8 * (codeBytes + checkBytes)
	for _, shift := range [...]uint{0, 8, checkTop - 16, checkTop - 8} {
		sortByByte(p.spare, p.postings, shift)
		p.postings, p.spare = p.spare, p.postings
	}
	if !slices.IsSorted(p.postings) {
		slices.Sort(p.postings)
	}
	return slices.Compact(p.postings)
}

// sortByByte copies postings in the order of one of their bytes. Equal ones keep their order.
func sortByByte(to, from []posting, shift uint) {
	var starts [256]int32
	for _, p := range from {
		starts[byte(p>>(shift%64))]++
	}
	var sum int32
	for i, count := range &starts {
		starts[i] = sum
		sum += count
	}
	for _, p := range from {
		start := &starts[byte(p>>(shift%64))]
		to[*start] = p
		*start++
	}
}

// addList adds the postings that one term has in one slot.
func (p *packer) addList(list []posting, isLast bool) {
	p.lists = binary.LittleEndian.AppendUint16(p.lists, uint16(list[0].code()))
	if len(list) == 1 && isLast {
		return
	}
	reach, width := uint(list[len(list)-1]-list[0]), uint(0)
	if gaps := uint(len(list) - 1); reach > denseGap*gaps {
		width = uint(bits.Len(reach/gaps)) - 1
	}
	mostBits := reach>>width + uint(len(list))*(1+width)
	p.rice = append(p.rice[:0], make([]byte, mostBits/8+8)...)
	var at uint
	for i := 1; i < len(list); i++ {
		skipped := uint(list[i]-list[i-1]) - 1
		at += skipped >> width
		oneAndRemainder := uint64(skipped&(1<<width-1))<<1 | 1
		word := p.rice[at/8:]
		binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)|oneAndRemainder<<(at%8))
		at += 1 + width
	}
	length := (at + 7) / 8
	p.lists = binary.AppendUvarint(p.lists, uint64(length<<widthBits|width))
	p.lists = append(p.lists, p.rice[:length]...)
}

// packedTerms yields the check and the lists of each term in a packed bucket.
func packedTerms(packed []byte) iter.Seq2[uint64, []byte] {
	return func(yield func(uint64, []byte) bool) {
		for rest := packed; len(rest) > 0; {
			check := uint64(binary.LittleEndian.Uint32(rest)) | uint64(rest[4])<<32
			length, size := binary.Uvarint(rest[checkBytes:])
			rest = rest[checkBytes+size:]
			if !yield(check, rest[:length]) {
				return
			}
			rest = rest[length:]
		}
	}
}

// addPacked adds a term's codes from its packed bucket, and reports whether it has any.
func (s *codeSet) addPacked(term Term, packed []byte) bool {
	want := checkOf(term)
	for check, lists := range packedTerms(packed) {
		if check > want {
			break
		}
		if check == want {
			s.addLists(lists)
			return true
		}
	}
	return false
}

func (s *codeSet) addLists(lists []byte) {
	for l := range eachList(lists) {
		s.add(l.first)
		if l.width == 0 {
			s.addBitmap(l.first+1, l.rice)
			continue
		}
		for c := range l.others {
			s.add(c)
		}
	}
}

// codeList is the codes that one term has in one slot.
type codeList struct {
	first code
	rice  []byte
	width uint
}

func eachList(lists []byte) iter.Seq[codeList] {
	return func(yield func(codeList) bool) {
		for rest := lists; len(rest) > 0; {
			header, size := binary.Uvarint(rest[codeBytes:]) // zeros if there is none
			rice := rest[codeBytes+size:][:header>>widthBits]
			if !yield(codeList{code(binary.LittleEndian.Uint16(rest)), rice, uint(header % (1 << widthBits))}) {
				return
			}
			rest = rest[codeBytes+size+len(rice):]
		}
	}
}

// wordAt returns eight bytes as a number, with zeros past the end.
func wordAt(bytes []byte, i uint) uint64 {
	if i+8 <= uint(len(bytes)) {
		return binary.LittleEndian.Uint64(bytes[i:])
	}
	var padded [8]byte
	copy(padded[:], bytes[i:])
	return binary.LittleEndian.Uint64(padded[:])
}

func (s *codeSet) addBitmap(from code, bitmap []byte) {
	for i := uint(0); i < uint(len(bitmap)); i += 8 {
		word := wordAt(bitmap, i)
		s[from/64] |= word << (from % 64)
		s[(from+64)/64] |= word >> (64 - from%64)
		from += 64
	}
}

// others yields the codes after the first.
func (l codeList) others(yield func(code) bool) {
	last, rice, width := l.first, l.rice, l.width
	// A word has at least 57 bits from any bit on, so a one among the first 40 has its remainder with it.
	const mostZeros = 40
	for at := uint(0); at/8 < uint(len(rice)); {
		word := wordAt(rice, at/8) >> (at % 8)
		zeros := min(uint(bits.TrailingZeros64(word)), mostZeros)
		at += zeros
		last += code(zeros << width)
		if zeros < mostZeros {
			last += code(word>>(zeros+1)&(1<<width-1)) + 1
			at += 1 + width
			if !yield(last) {
				return
			}
		}
	}
}
