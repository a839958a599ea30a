package patterns

import (
	"encoding/binary"
	"iter"
	"regexp/syntax"
	"slices"
)

// state is where every attempt at a match stands between two characters.
type state struct {
	// threads are the instructions that the attempts have reached, in order.
	threads  []uint32
	previous kind
	// matched are the programs with a match that ended just before the previous character.
	matched []int
}

// automaton is a machine made deterministic, one step at a time as texts call for it. If it
// outgrows its memory it starts afresh, so the worst case is slow but still linear.
type automaton struct {
	*machine
	// table has a row for each state, and a state goes by the offset of its row. An entry is the
	// next state, negated if that one has matches, or 0 if it is not known yet.
	table  []int32
	width  int32
	states []state
	rowOf  map[string]int32
	// openings has an entry for each kind of previous character and each column.
	openings []*state

	memory, mostMemory int
	// resets tells whether a row that was kept aside still stands for its state.
	resets  int
	visited []bool
	pending []uint32
}

// Row 0 is unused. The next rows are the states without threads, in the order of the kinds.
const (
	startRow  = 1 + int32(noCharacter)
	idleRows  = 1 + int32(kinds)
	stateCost = 128
)

func newAutomaton(m *machine, mostMemory int) *automaton {
	a := &automaton{
		machine:    m,
		width:      int32(len(m.samples)),
		mostMemory: mostMemory,
		visited:    make([]bool, len(m.instructions)),
	}
	a.openings = make([]*state, int32(kinds)*a.width)
	a.pending = make([]uint32, 0, len(m.instructions))
	a.reset()
	return a
}

func (a *automaton) reset() {
	a.table, a.states, a.rowOf, a.memory = make([]int32, a.width), make([]state, 1), map[string]int32{}, 0
	a.resets++
	for previous := range kinds {
		a.entryFor(state{previous: previous})
	}
}

func (a *automaton) entryFor(s state) int32 {
	key := binary.AppendUvarint(append(make([]byte, 0, 128), byte(s.previous)), uint64(len(s.threads)))
	for _, thread := range s.threads {
		key = binary.AppendUvarint(key, uint64(thread))
	}
	for _, program := range s.matched {
		key = binary.AppendUvarint(key, uint64(program))
	}
	row, known := a.rowOf[string(key)]
	if !known {
		row = int32(len(a.table))
		a.rowOf[string(key)], a.states = row, append(a.states, s)
		a.table = append(a.table, make([]int32, a.width)...)
		a.memory += stateCost + 4*int(a.width) + 3*len(key)
	}
	if len(s.matched) > 0 {
		return -row
	}
	return row
}

// step returns the entry for a row and a column, working it out if need be.
func (a *automaton) step(row, column int32) int32 {
	if entry := a.table[row+column]; entry != 0 {
		return entry
	}
	from := a.states[row/a.width]
	to := a.opening(from.previous, column)
	to.threads, to.matched = slices.Clip(to.threads), slices.Clip(to.matched)
	a.take(&to, from.threads, from.previous, column)
	if a.memory > a.mostMemory {
		a.reset()
		return a.entryFor(to)
	}
	entry := a.entryFor(to)
	a.table[row+column] = entry
	return entry
}

// opening returns where a character takes the attempts that begin with it. That is the same in every
// state, and nearly all the work of a step, since every program's every first choice is tried.
func (a *automaton) opening(previous kind, column int32) state {
	known := &a.openings[int32(previous)*a.width+column]
	if *known == nil {
		*known = &state{previous: kindOf(a.samples[column])}
		a.take(*known, a.starts, previous, column)
	}
	return **known
}

// take adds to a state where a character takes some threads.
func (a *automaton) take(to *state, threads []uint32, previous kind, column int32) {
	r := a.samples[column]
	a.pending = append(a.pending[:0], threads...)
	follow(
		a.instructions,
		a.pending,
		syntax.EmptyOpContext(kindSamples[previous], r),
		a.visited,
		func(in *syntax.Inst) {
			if in.Op == syntax.InstMatch {
				to.matched = append(to.matched, int(in.Arg))
			} else if in.MatchRune(r) {
				to.threads = append(to.threads, in.Out)
			}
		},
	)
	slices.Sort(to.threads)
	slices.Sort(to.matched)
	to.threads = slices.Compact(to.threads)
}

// stretches yields the stretches of text that hold matches, each from one point where no attempt
// is under way to the next.
func (a *automaton) stretches(text string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		start, matched := 0, false
		for row, i := startRow*a.width, 0; i <= len(text); {
			if !matched {
				row, i, start = a.runNotingRests(row, text, i, start)
			}
			column, size := a.columnAt(text, i)
			if row, i = a.step(row, column), i+size; row < 0 {
				row, matched = -row, true
			}
			if i <= len(text) && len(a.states[row/a.width].threads) > 0 {
				continue
			}
			if matched && !yield(Match{start, min(i, len(text))}) {
				return
			}
			start, matched = i, false
		}
	}
}

// runNotingRests takes the known, uneventful steps from i on, and moves rest up to the last point
// where no attempt was under way.
func (a *automaton) runNotingRests(row int32, text string, i, rest int) (_ int32, _, _ int) {
	table, columns, idle := a.table, &a.byteColumn, idleRows*a.width
	for i < len(text) {
		next := table[row+columns[text[i]]]
		if next <= 0 {
			break
		}
		if row, i = next, i+1; row < idle {
			rest = i
		}
	}
	return row, i, rest
}
