package patterns

import (
	"slices"
	"unicode/utf8"
)

const (
	// halvingFrom is the length from which a text is read in two halves.
	halvingFrom = 192
	// warmUp is how far the halves overlap.
	warmUp = 32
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
	if len(text) >= halvingFrom {
		p = s.readInHalves()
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
			p = s.advance(p)
		}
	}
	return p
}

// readInHalves returns a place up to which the text has been read, usually near its end.
//
// Each lookup must wait for the one before, so a processor does two chains of them in the time of
// one. The second chain starts in the middle, blind to any attempt under way there. If after the
// warm-up it is in the state that the first chain brings to that point, it has missed nothing.
func (s *survey) readInHalves() place {
	middle := len(s.text)/2 - warmUp
	for middle > 1 && !utf8.RuneStart(s.text[middle]) {
		middle--
	}
	if !utf8.RuneStart(s.text[middle]) {
		return s.start()
	}
	joint := s.readTo(place{(1 + int32(kindOf(rune(s.text[middle-1])))) * s.width, middle}, middle+warmUp)
	first, second, resets := s.start(), joint, s.resets
	for {
		first, second = s.runBoth(first, second, min(joint.at-first.at, len(s.text)-second.at))
		if first.at == joint.at || second.at == len(s.text) {
			break
		}
		if first = s.advance(first); s.resets != resets {
			return first
		}
		if second = s.advance(second); s.resets != resets {
			return s.start()
		}
	}
	if first = s.readTo(first, joint.at); first == joint && s.resets == resets {
		return second
	}
	return first
}

// runBoth takes up to n known, uneventful steps from two places.
func (s *survey) runBoth(a, b place, n int) (place, place) {
	table, columns := s.table, &s.byteColumn
	textA, textB, i := s.text[a.at:][:n], s.text[b.at:][:n], 0
	for ; i < len(textA); i++ {
		nextA, nextB := table[a.row+columns[textA[i]]], table[b.row+columns[textB[i]]]
		if nextA <= 0 || nextB <= 0 {
			break
		}
		a.row, b.row = nextA, nextB
	}
	return place{a.row, a.at + i}, place{b.row, b.at + i}
}
