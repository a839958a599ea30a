// Package index finds the numbered folders that may hold some terms. It only ever grows and may
// be thrown away: the store has the truth, and can fill it again.
//
// Bleve spends about a microsecond on each posting and several on each term, which would be most of
// the cost of ingest. So a document is all that was buffered for one slice, and a term's positions in
// it are the folders that hold the term; rare terms share an entry of the dictionary. Each slice is a
// Bleve index of its own, so that erasure rebuilds one and a query reads only those that can matter.
package index

import "github.com/cespare/xxhash/v2"

const (
	// GroupSize is the number of folders in one word of a Bitmap.
	GroupSize = 64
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

// Term is the hash under which a term is indexed. Among a hundred million terms, a query meets a
// collision about once in six billion.
type Term uint64

// TermOf hashes a term.
func TermOf(term []byte) Term { return Term(xxhash.Sum64(term)) }

// code is one lane of one folder, within its slice.
type code uint16

const codeBits = 15

func codeOf(folder uint32, lane Lane) code { return code(int(lane)*SliceSize + int(folder%SliceSize)) }

// codeSet has a bit for each code: the loose lane's Bitmap, then the pinned one's.
type codeSet [int(lanes) * SliceGroups]uint64

func (s *codeSet) add(codes ...code) {
	for _, c := range codes {
		s[c/64%code(len(s))] |= 1 << (c % 64)
	}
}
