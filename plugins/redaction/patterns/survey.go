package patterns

import (
	"slices"
	"unicode/utf8"
)

const (
	// chains is how many parts of a long text are read side by side, and partingFrom what is long.
	chains      = 4
	partingFrom = 192
	// warmUp is how far the parts overlap.
	warmUp = 16
)

// survey finds out which of an automaton's programs match in a text. Every byte of ingest passes here.
type survey struct {
	*automaton
	text    string
	present []int
	// located says for which programs ends has the offset past every match, in no order and perhaps twice.
	located []bool
	ends    []end
}

type end struct{ program, at int }

// place is a state, and the offset at which it holds.
type place struct {
	row int32
	at  int
}

func (s *survey) of(text string) []int {
	s.text, s.present, s.ends = text, s.present[:0], s.ends[:0]
	p := s.start()
	if len(text) >= partingFrom {
		p = s.readInParts()
	}
	s.advance(s.readTo(p, len(text))) // the end of the text is a step too
	s.text = ""
	return s.present
}

func (s *survey) start() place { return place{row: startRow * s.width} }

// advance takes one step of any kind, and notes its matches.
func (s *survey) advance(p place) place {
	column, size := s.columnAt(s.text, p.at)
	row := s.step(p.row, column)
	if row < 0 {
		row = -row
		for _, program := range s.states[row/s.width].matched {
			if !slices.Contains(s.present, program) {
				s.present = append(s.present, program)
			}
			if s.located[program] {
				s.ends = append(s.ends, end{program, p.at})
			}
		}
	}
	return place{row, p.at + size}
}

// readTo returns the first place at or past end.
func (s *survey) readTo(p place, end int) place {
	for text, columns := s.text[:end], &s.byteColumn; p.at < len(text); {
		if next := s.table[p.row+columns[text[p.at]]]; next > 0 {
			p = place{next, p.at + 1}
		} else {
			p = s.pass(p, end)
		}
	}
	return p
}

// pass takes at least one step, from a place where the loops for ASCII may have stopped. It stays
// with a row of other characters for as long as their steps are known and uneventful.
func (s *survey) pass(p place, end int) place {
	start, text := p.at, s.text[:end]
	for p.at < len(text) && text[p.at] >= utf8.RuneSelf {
		r, size := utf8.DecodeRuneInString(s.text[p.at:])
		if int(r) >= len(s.basicPlane) || s.table[p.row+s.basicPlane[r]] <= 0 {
			break
		}
		p = place{s.table[p.row+s.basicPlane[r]], p.at + size}
	}
	if p.at > start {
		return p
	}
	return s.advance(p)
}

// readInParts returns a place up to which the text has been read, usually near its end.
//
// Each lookup must wait for the one before, so a processor does several chains of them in the time of
// one. A chain that starts inside the text is blind to any attempt under way there. If after the
// warm-up it is in the state that the chain before it brings to that point, it has missed nothing.
// A reset makes the rows that were kept aside meaningless.
func (s *survey) readInParts() place {
	resets := s.resets
	joints := [chains + 1]place{0: s.start(), chains: {at: len(s.text)}}
	for k := 1; k < chains; k++ {
		at := k*len(s.text)/chains - warmUp
		for back := 1; back < utf8.UTFMax && !utf8.RuneStart(s.text[at]); back++ {
			at--
		}
		if !utf8.RuneStart(s.text[at]) {
			return s.start()
		}
		joints[k] = s.readTo(place{(1 + int32(kindOf(rune(s.text[at-1])))) * s.width, at}, at+warmUp)
	}
	reached := [chains]place(joints[:chains])
	for s.resets == resets {
		left := len(s.text)
		for k, p := range reached {
			left = min(left, joints[k+1].at-p.at)
		}
		if left <= 0 {
			return s.join(&joints, &reached)
		}
		if s.runAll(&reached, left) == left {
			continue
		}
		for k := 0; k < chains && s.resets == resets; k++ {
			if p := reached[k]; s.table[p.row+s.byteColumn[s.text[p.at]]] <= 0 {
				reached[k] = s.pass(p, joints[k+1].at)
			}
		}
	}
	return s.start()
}

// join finishes each part, and reads on through the next one where that began in the wrong state.
func (s *survey) join(joints *[chains + 1]place, reached *[chains]place) place {
	p, resets := reached[0], s.resets
	for k := 1; k < chains; k++ {
		p = s.readTo(p, joints[k].at)
		if p == joints[k] && s.resets == resets {
			p = reached[k]
		}
	}
	return p
}

// runAll takes up to n known, uneventful steps from each place, and returns how many.
func (s *survey) runAll(places *[chains]place, n int) int {
	table, columns := s.table, &s.byteColumn
	a, b, c, d := places[0].row, places[1].row, places[2].row, places[3].row
	textA, textB := s.text[places[0].at:][:n], s.text[places[1].at:][:n]
	textC, textD := s.text[places[2].at:][:n], s.text[places[3].at:][:n]
	i := 0
	for ; i < len(textA); i++ {
		nextA, nextB := table[a+columns[textA[i]]], table[b+columns[textB[i]]]
		nextC, nextD := table[c+columns[textC[i]]], table[d+columns[textD[i]]]
		if (nextA-1)|(nextB-1)|(nextC-1)|(nextD-1) < 0 { // one of them is not positive
			break
		}
		a, b, c, d = nextA, nextB, nextC, nextD
	}
	for k, row := range [chains]int32{a, b, c, d} {
		places[k] = place{row, places[k].at + i}
	}
	return i
}
