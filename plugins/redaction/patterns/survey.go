package patterns

import (
	"math"
	"slices"
	"unicode/utf8"
)

const (
	// mostChains is how many parts of a long text are read side by side. Each has at least shortestPart bytes.
	mostChains   = 8
	shortestPart = 96
	partingFrom  = 2 * shortestPart
	// warmUp is how far the parts overlap.
	warmUp = 16
	// stride is how many steps a chain takes in its turn.
	stride = 8
)

// survey finds out which of an automaton's programs match in a text. Every byte of ingest passes here.
type survey struct {
	*automaton
	// columnOf has each byte's column of the table, when that had the height columnHeight.
	columnOf     [256]*column
	columnHeight int

	text    string
	present []int
	// located says for which programs ends has the offset past every match, in no order and perhaps twice.
	located []bool
	ends    []end
}

// column is as long as any row's number, so a lookup needs no check. Its true end comes sooner.
type column [math.MaxUint16 + 1]uint16

type end struct{ program, at int }

// place is a state, and the offset at which it holds.
type place struct {
	row uint16
	at  int
}

func (s *survey) findColumns() {
	for b, number := range s.byteColumn {
		s.columnOf[b] = (*column)(s.table[int(number)*s.height : cap(s.table)])
	}
	s.columnHeight = s.height
}

func (s *survey) of(text string) []int {
	s.text = text
	s.present = s.present[:0]
	s.ends = s.ends[:0]
	p := place{row: startRow}
	if len(text) >= partingFrom {
		p = s.readInParts()
	}
	s.advance(s.readTo(p, len(text))) // the end of the text is a step too
	s.text = ""
	return s.present
}

// run returns the row that text leads to, or 0 unless it is ASCII and every step is known and uneventful.
func (s *survey) run(row uint16, text string) uint16 {
	for i := range len(text) {
		row = s.columnOf[text[i]][row]
	}
	return row
}

// advance takes one step of any kind, and notes its matches.
func (s *survey) advance(p place) place {
	column, size := s.columnAt(s.text, p.at)
	row := s.step(p.row, column)
	if s.height != s.columnHeight {
		s.findColumns()
	}
	for _, program := range s.states[row].matched {
		if !slices.Contains(s.present, program) {
			s.present = append(s.present, program)
		}
		if s.located[program] {
			s.ends = append(s.ends, end{program, p.at})
		}
	}
	return place{row, p.at + size}
}

// readTo returns the first place at or past end.
func (s *survey) readTo(p place, end int) place {
	for text := s.text[:end]; p.at < len(text); {
		next, size := s.columnOf[text[p.at]][p.row], 1
		if text[p.at] >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(s.text[p.at:])
			if int(r) < len(s.basicPlane) {
				next = s.entry(p.row, int32(s.basicPlane[r]))
			}
		}
		if next != 0 {
			p = place{next, p.at + size}
		} else {
			p = s.advance(p)
		}
	}
	return p
}

// readInParts returns a place up to which the text has been read, usually near its end.
//
// Each lookup must wait for the one before, so a processor does several chains of them in the time of
// one. A chain that starts inside the text is blind to any attempt under way there. If after the
// warm-up it is in the state that the chain before it brings to that point, it has missed nothing.
// A reset makes the rows that were kept aside meaningless.
func (s *survey) readInParts() place {
	start := place{row: startRow}
	resets := s.resets
	chains := min(len(s.text)/shortestPart, mostChains)
	joints := [mostChains + 1]place{0: start}
	joints[chains].at = len(s.text)
	for k := 1; k < chains; k++ {
		at := k*len(s.text)/chains - warmUp
		for back := 1; back < utf8.UTFMax && !utf8.RuneStart(s.text[at]); back++ {
			at--
		}
		if !utf8.RuneStart(s.text[at]) {
			return start
		}
		row := 1 + uint16(kindOf(rune(s.text[at-1])))
		joints[k] = place{s.run(row, s.text[at:at+warmUp]), at + warmUp}
		if joints[k].row == 0 {
			joints[k] = s.readTo(place{row, at}, at+warmUp)
		}
	}
	reached := joints
	if s.resets != resets || !s.takeTurns(reached[:chains], joints[1:chains+1]) {
		return start
	}
	return s.join(joints[:chains], reached[:chains])
}

// takeTurns brings each chain to within a stride of its end. It gives up at a reset.
func (s *survey) takeTurns(chains, ends []place) bool {
	text, resets := s.text, s.resets
	for moved := true; moved; {
		moved = false
		for k, p := range chains {
			if p.at+stride > ends[k].at {
				continue
			}
			moved = true
			if row := s.runStride(p.row, text[p.at:p.at+stride]); row != 0 {
				chains[k] = place{row, p.at + stride}
				continue
			}
			chains[k] = s.pass(p, ends[k].at)
			if s.resets != resets {
				return false
			}
		}
	}
	return true
}

// pass reads the stride that a chain stalled in, and on through text of another script.
func (s *survey) pass(p place, end int) place {
	p = s.readTo(p, p.at+stride)
	for p.at+stride <= end && s.text[p.at]|s.text[p.at+stride/2] >= utf8.RuneSelf {
		p = s.readTo(p, min(end, p.at+4*stride))
	}
	return p
}

// join finishes each part, and reads on through the next one where that began in the wrong state.
func (s *survey) join(joints, reached []place) place {
	p, resets := reached[0], s.resets
	for k := 1; k < len(joints); k++ {
		p = s.readTo(p, joints[k].at)
		if p == joints[k] && s.resets == resets {
			p = reached[k]
		}
	}
	return p
}

// runStride is run without the loop, which would cost as much as the lookups.
func (s *survey) runStride(row uint16, text string) uint16 {
	of := &s.columnOf
	row = of[text[3]][of[text[2]][of[text[1]][of[text[0]][row]]]]
	return of[text[7]][of[text[6]][of[text[5]][of[text[4]][row]]]]
}
