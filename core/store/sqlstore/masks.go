package sqlstore

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/mcpd/mcpd/core/reuse"
)

// termMasks gathers the mask of each term. It is a hash table of its own because it is probed for
// every word of every message, and emptied for every run.
type termMasks struct {
	// cells has a power of two of them, at most half in use. A free one has no mask.
	cells []termMask
	used  []*termMask
	// groups has the terms of each mask. It is kept for its memory.
	groups [][]byte
}

type termMask struct {
	term Term
	mask int64
}

// scatter is odd and secret, so that no sender can choose words that meet in one cell.
var scatter = rand.Uint64() | 1

func newTermMasks() *termMasks { return &termMasks{cells: make([]termMask, 1<<11)} }

func (m *termMasks) cellOf(term Term) *termMask {
	last := uint64(len(m.cells) - 1)
	for place := uint64(term) * scatter >> bits.LeadingZeros64(last); ; place = (place + 1) & last {
		if cell := &m.cells[place]; cell.term == term || cell.mask == 0 {
			return cell
		}
	}
}

func (m *termMasks) add(term Term, mask int64) {
	cell := m.cellOf(term)
	if cell.mask != 0 || mask == 0 {
		cell.mask |= mask
		return
	}
	*cell = termMask{term, mask}
	m.used = append(m.used, cell)
	if 2*len(m.used) > len(m.cells) {
		m.grow()
	}
}

func (m *termMasks) grow() {
	m.cells = make([]termMask, 2*len(m.cells))
	for i, old := range m.used {
		m.used[i] = m.cellOf(old.term)
		*m.used[i] = *old
	}
}

// takePassage returns what was added, and empties the table.
func (m *termMasks) takePassage() (p passage) {
	groupOf := map[int64]int{}
	group := -1
	for _, cell := range m.used {
		// Words of one message mostly share their mask.
		if group < 0 || p.masks[group] != cell.mask {
			var met bool
			if group, met = groupOf[cell.mask]; !met {
				group = len(p.masks)
				groupOf[cell.mask] = group
				p.masks = append(p.masks, cell.mask)
				m.groups = slices.Grow(m.groups[:group], 1)[:group+1]
			}
		}
		m.groups[group] = cell.term.AppendTo(m.groups[group])
		*cell = termMask{}
	}
	terms := make([]byte, 0, TermBytes*len(m.used))
	for group := range p.masks {
		p.starts = append(p.starts, int64(len(terms)/TermBytes+1))
		terms = append(terms, m.groups[group]...)
		m.groups[group] = m.groups[group][:0]
	}
	m.used = m.used[:0]
	p.terms = Terms(reuse.String(terms))
	return p
}
