package badgerstore

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// A slot below index.Overflow must hold the words of one step and no others. A step gets one in two ways:
//
//   - It repeats all that a slot holds, as an agent's next call repeats the one before, or as the
//     end of a span repeats its start. It then takes the slot over, and adds only what is new.
//   - A slot is free, and the step repeats little that others have, so filling it costs little.
//
// The first slot is kept for model calls, whose words are the ones that people search for.

// slotTable is what the writer remembers of a partition's slots.
type slotTable struct {
	slots [index.Overflow]slotState
	// isUnknown says that the slots may hold words of which this table knows nothing, as after a restart.
	isUnknown bool
	// hasOverflowed says that the partition has the term index.Overflowed.
	hasOverflowed bool
}

type slotState struct {
	isTaken bool
	// captions has a hash of each of the step's captions, or zero for an empty one.
	captions captionHashes
	// parts counts the parts whose words the slot holds.
	parts int
}

type captionHashes [3]uint32

func hashCaptions(span *core.Span) (hashes captionHashes) {
	for i, caption := range span.Captions() {
		if caption != "" {
			hashes[i] = uint32(hashName(caption)) | 1
		}
	}
	return hashes
}

// slotSet is the slots that have a part's words.
type slotSet uint8

func (set slotSet) has(slot index.Slot) bool { return set&(1<<slot) != 0 }

func (set *slotSet) add(slot index.Slot) { *set |= 1 << slot }

// mostRepeatedBytes is how much text may be indexed a second time to give a step a free slot.
const mostRepeatedBytes = 512

// takeSlot returns the slot for a span's words. parts are its searchable ones.
func (f *partition) takeSlot(span *core.Span, parts []*core.Part) index.Slot {
	if f.terms.isUnknown {
		return index.Overflow
	}
	held, repeatedBytes := f.countRepeats(parts)
	captions := hashCaptions(span)
	chosen := index.Overflow
	for slot := range index.Overflow {
		state := &f.terms.slots[slot]
		if state.isTaken && state.parts == held[slot] && captions.cover(state.captions) {
			chosen = slot
			break
		}
		isFree := !state.isTaken && (slot > 0 || span.Kind.IsModel())
		if isFree && repeatedBytes <= mostRepeatedBytes {
			chosen = min(chosen, slot)
		}
	}
	if chosen != index.Overflow {
		f.terms.slots[chosen].isTaken = true
		f.terms.slots[chosen].captions = captions
	}
	return chosen
}

// countRepeats counts the parts that each slot has already, and the bytes of those that any has.
func (f *partition) countRepeats(parts []*core.Part) (held [index.Overflow]int, repeatedBytes int) {
	// Parts are numbered as they come, and a history repeats them in that order. So counting only
	// rising numbers counts none twice, and at worst misses one, which costs the step its slot.
	var next [index.Overflow]uint32
	for _, part := range parts {
		number, isStored := f.parts.find(part)
		if !isStored || f.parts.slots[number] == 0 {
			continue
		}
		repeatedBytes += len(part.JSON)
		for slot := range index.Overflow {
			if f.parts.slots[number].has(slot) && number >= next[slot] {
				held[slot]++
				next[slot] = number + 1
			}
		}
	}
	return held, repeatedBytes
}

// cover reports whether these captions include all the others.
func (c captionHashes) cover(others captionHashes) bool {
	for i, other := range others {
		if other != 0 && other != c[i] {
			return false
		}
	}
	return true
}

// notePart records that a slot is to have a part's words, and reports whether they have yet to be added.
func (f *partition) notePart(part *core.Part, slot index.Slot) (isNew bool) {
	number, isStored := f.parts.find(part)
	if !isStored { // it is a list's frame, which has no words
		return false
	}
	slots := &f.parts.slots[number]
	if slots.has(slot) || slot == index.Overflow && *slots != 0 {
		return false
	}
	slots.add(slot)
	if slot != index.Overflow {
		f.terms.slots[slot].parts++
	}
	return true
}
