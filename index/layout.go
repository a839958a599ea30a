// Package index finds the numbered folders that may hold some terms. It only ever grows and may
// be thrown away: the store has the truth, and can fill it again.
//
// Bleve's cost is per posting, so a document stands for a group of 63 folders, and a term's
// frequency in it is a bit mask of those that hold the term. A common word then costs one posting a
// group, and no precision is lost. Groups are cut into slices, each a Bleve index of its own, so
// that erasure rebuilds one slice and a query reads only those that can matter.
package index

import "crypto/sha256"

const (
	// GroupSize is the number of bits in a frequency, which Bleve keeps in a signed integer.
	GroupSize = 63
	// SliceGroups sizes a slice so that rebuilding one takes seconds.
	SliceGroups = 256
	// SliceSize is the number of folders in a slice.
	SliceSize = GroupSize * SliceGroups
)

// Locate returns a folder's slice, its group in the slice, and its place in the group.
func Locate(folder uint32) (slice, group, place int) {
	return int(folder / SliceSize), int(folder % SliceSize / GroupSize), int(folder % GroupSize)
}

// Folder is the reverse of Locate.
func Folder(slice, group, place int) uint32 { return uint32(slice*SliceSize + group*GroupSize + place) }

// Bitmap is a set of one slice's folders: a mask for each group.
type Bitmap [SliceGroups]uint64

// Lane says what is known of a folder's terms.
type Lane uint8

const (
	// Loose terms are somewhere in the folder.
	Loose Lane = iota
	// Pinned terms are all in one span, so a query that finds its words among them needs no second look.
	Pinned
	lanes
)

// Term is a term in the form in which it is indexed: itself, padded with zeros, or if it is long a hash.
type Term [16]byte

// hashedTermBytes makes a collision less likely than a fault of the disk.
const hashedTermBytes = 12

// TermOf returns the form in which a term is indexed. The term must not end in a zero byte.
func TermOf(term []byte) (t Term) {
	if len(term) <= len(t) {
		copy(t[:], term)
		return t
	}
	sum := sha256.Sum256(term)
	t[0] = 0xFF // never part of UTF-8
	copy(t[1:], sum[:hashedTermBytes])
	return t
}

func (t *Term) bytes() []byte {
	n := len(t)
	for n > 1 && t[n-1] == 0 {
		n--
	}
	return t[:n]
}

// page names a document: one lane of one group.
type page uint32

func pageOf(folder uint32, lane Lane) page { return page(folder/GroupSize)*page(lanes) + page(lane) }

func (p page) slice() int { return int(p) / int(lanes) / SliceGroups }
func (p page) group() int { return int(p) / int(lanes) % SliceGroups }
func (p page) lane() Lane { return Lane(p % page(lanes)) }
