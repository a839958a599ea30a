package badgerstore

import (
	"slices"

	"github.com/mcpd/mcpd/core"
)

// partTable is what the writer remembers of a partition's parts. The zero value is empty.
//
// Each call of an agent has all its history looked up here, when the table has long left the processor's
// cache. Going through a short list then costs less than a map's few scattered reads.
type partTable struct {
	// digests has the first half of each part's digest, which is enough within one run, by the part's number.
	digests []uint64
	// slots has the slots that hold each part's words.
	slots []slotSet
	// numbers is nil until the parts are more than fewParts.
	numbers map[uint64]uint32
	// next is where a search starts, since a history repeats its parts in order.
	next int
}

const fewParts = 256

// find returns a part's number.
func (t *partTable) find(part *core.Part) (number uint32, isKnown bool) {
	if t.numbers != nil {
		number, isKnown = t.numbers[part.Digest[0]]
		return number, isKnown
	}
	at := slices.Index(t.digests[t.next:], part.Digest[0])
	if at >= 0 {
		at += t.next
	} else if at = slices.Index(t.digests[:t.next], part.Digest[0]); at < 0 {
		return 0, false
	}
	t.next = at + 1
	return uint32(at), true
}

// add gives a part the next number.
func (t *partTable) add(digest core.Digest) (number uint32) {
	t.digests, t.slots = append(t.digests, digest[0]), append(t.slots, 0)
	number = uint32(len(t.digests) - 1)
	if t.numbers != nil {
		t.numbers[digest[0]] = number
	} else if len(t.digests) > fewParts {
		t.numbers = make(map[uint64]uint32, 2*fewParts)
		for number, digest := range t.digests {
			t.numbers[digest] = uint32(number)
		}
	}
	return number
}

// emptied keeps the table's room.
func (t *partTable) emptied() partTable { return partTable{digests: t.digests[:0], slots: t.slots[:0]} }
