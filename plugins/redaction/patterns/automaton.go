package patterns

import (
	"encoding/binary"
	"iter"
	"math"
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
	// table has a row for each state and a column for each class of characters. An entry is the next
	// state's row, or 0 if that is not known yet or has matches. Row 0 leads nowhere but to itself.
	//
	// It lies column after column, each of height entries. The commonest states are met first, so
	// their entries lie together and stay in the processor's nearest cache.
	table  []uint16
	height int
	// spare is how many entries of room the table has past its end.
	spare int
	// matching has the steps that lead to a state with matches.
	matching map[step]uint16
	states   []state
	rowOf    map[string]uint16
	// openings has an entry for each kind of previous character and each column.
	openings []*state

	memory, mostMemory int
	// resets tells whether a row that was kept aside still stands for its state.
	resets int

	follower follower
	// next and key are room for the state that is being worked out.
	next state
	key  []byte
}

type step struct {
	row    uint16
	column int32
}

// The rows after 0 are the states without threads, in the order of the kinds.
const (
	startRow     = 1 + uint16(noCharacter)
	idleRows     = 1 + uint16(kinds)
	stateCost    = 128
	matchingCost = 24
	// leastHeight is one cache line of entries. A height is an odd number of those, or the columns
	// would all compete for the same few places in the cache.
	leastHeight = 32
)

func newAutomaton(m *machine, mostMemory, spare int) *automaton {
	a := &automaton{machine: m, mostMemory: mostMemory, spare: spare, follower: newFollower(m.instructions)}
	a.openings = make([]*state, int(kinds)*len(m.samples))
	a.grow()
	a.reset()
	return a
}

func (a *automaton) reset() {
	clear(a.table)
	a.matching = map[step]uint16{}
	a.states = make([]state, 1)
	a.rowOf = map[string]uint16{}
	a.memory = 0
	a.resets++
	for previous := range kinds {
		a.rowFor(&state{previous: previous})
	}
}

// grow about doubles the table's height.
func (a *automaton) grow() {
	height := 2*a.height + leastHeight
	table := make([]uint16, height*len(a.samples), height*len(a.samples)+a.spare)
	for column := range a.samples {
		copy(table[column*height:], a.table[column*a.height:][:a.height])
	}
	a.table = table
	a.height = height
}

// rowFor keeps no reference to s.
func (a *automaton) rowFor(s *state) uint16 {
	a.key = binary.AppendUvarint(append(a.key[:0], byte(s.previous)), uint64(len(s.threads)))
	for _, thread := range s.threads {
		a.key = binary.AppendUvarint(a.key, uint64(thread))
	}
	for _, program := range s.matched {
		a.key = binary.AppendUvarint(a.key, uint64(program))
	}
	row, known := a.rowOf[string(a.key)]
	if !known {
		row = uint16(len(a.states))
		if len(a.states) == a.height {
			a.grow()
		}
		a.rowOf[string(a.key)] = row
		a.states = append(a.states, state{slices.Clone(s.threads), s.previous, slices.Clone(s.matched)})
		a.memory += stateCost + 2*len(a.samples) + 3*len(a.key)
	}
	return row
}

// entry returns what the table has for a row and a column.
func (a *automaton) entry(row uint16, column int32) uint16 {
	return a.table[int(column)*a.height+int(row)]
}

// step returns the row that a character of some column leads to, working it out if need be.
func (a *automaton) step(row uint16, column int32) uint16 {
	if next := a.entry(row, column); next != 0 {
		return next
	}
	if next := a.matching[step{row, column}]; next != 0 {
		return next
	}
	from := a.states[row]
	opening := a.opening(from.previous, column)
	to := &a.next
	to.previous = opening.previous
	to.threads = append(to.threads[:0], opening.threads...)
	to.matched = append(to.matched[:0], opening.matched...)
	a.take(to, from.threads, from.previous, column)
	if a.memory > a.mostMemory || len(a.states) == math.MaxUint16 {
		a.reset()
		return a.rowFor(to)
	}
	next := a.rowFor(to)
	if len(to.matched) > 0 {
		a.matching[step{row, column}] = next
		a.memory += matchingCost
	} else {
		a.table[int(column)*a.height+int(row)] = next
	}
	return next
}

// opening returns where a character takes the attempts that begin with it. That is the same in every
// state, and nearly all the work of a step, since every program's every first choice is tried.
func (a *automaton) opening(previous kind, column int32) *state {
	known := &a.openings[int(previous)*len(a.samples)+int(column)]
	if *known == nil {
		*known = &state{previous: kindOf(a.samples[column])}
		a.take(*known, a.starts, previous, column)
	}
	return *known
}

// take adds to a state where a character takes some threads.
func (a *automaton) take(to *state, threads []uint32, previous kind, column int32) {
	r := a.samples[column]
	for _, at := range a.follower.follow(threads, syntax.EmptyOpContext(kindSamples[previous], r)) {
		switch in := &a.instructions[at]; {
		case in.Op == syntax.InstMatch:
			to.matched = append(to.matched, int(in.Arg))
		case a.answers[column][a.testOf[at]] != 0:
			to.threads = append(to.threads, in.Out)
		}
	}
	slices.Sort(to.threads)
	slices.Sort(to.matched)
	to.threads = slices.Compact(to.threads)
}

// stretches yields the stretches of text that hold matches, each from one point where no attempt
// is under way to the next.
func (a *automaton) stretches(text string) iter.Seq[Match] {
	return func(yield func(Match) bool) {
		start, matched := 0, false
		for row, i := startRow, 0; i <= len(text); {
			if !matched {
				row, i, start = a.runNotingRests(row, text, i, start)
			}
			column, size := a.columnAt(text, i)
			row = a.step(row, column)
			i += size
			matched = matched || len(a.states[row].matched) > 0
			if i <= len(text) && len(a.states[row].threads) > 0 {
				continue
			}
			if matched && !yield(Match{start, min(i, len(text))}) {
				return
			}
			start = i
			matched = false
		}
	}
}

// runNotingRests takes the known, uneventful steps from i on, and moves rest up to the last point
// where no attempt was under way.
func (a *automaton) runNotingRests(row uint16, text string, i, rest int) (_ uint16, _, _ int) {
	for i < len(text) {
		next := a.entry(row, a.byteColumn[text[i]])
		if next == 0 {
			break
		}
		row = next
		i++
		if row < idleRows {
			rest = i
		}
	}
	return row, i, rest
}
