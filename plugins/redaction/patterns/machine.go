package patterns

import (
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Two columns of an automaton's table stand for no class of characters.
const (
	// undecoded is that of every byte outside ASCII. It stays empty, which ends the fast loop.
	undecoded = iota
	endOfText
	firstClass
)

// machine is regexp programs side by side, with the characters sorted into classes that none of
// them can tell apart.
type machine struct {
	// instructions has every program, with its jumps adjusted. A match's Arg is its program's number.
	instructions []syntax.Inst
	starts       []uint32

	byteColumn [256]int32
	// The characters from firsts[i] up to firsts[i+1] belong in columns[i].
	firsts  []rune
	columns []int32
	// basicPlane, if it was made, has the column of every character up to U+FFFF.
	basicPlane []uint16
	// samples has one character of each column.
	samples []rune
	// testOf numbers the different instructions that take a character. answers has for each column
	// a byte for each of those, which is not 0 if it takes the column's characters.
	testOf  []int32
	answers []string
}

func newMachine(programs ...*syntax.Prog) *machine {
	m := &machine{}
	for number, program := range programs {
		if program == nil {
			continue
		}
		offset := uint32(len(m.instructions))
		m.starts = append(m.starts, offset+uint32(program.Start))
		for _, in := range program.Inst {
			in.Out += offset
			switch in.Op {
			case syntax.InstAlt, syntax.InstAltMatch:
				in.Arg += offset
			case syntax.InstMatch:
				in.Arg = uint32(number)
			default:
			}
			m.instructions = append(m.instructions, in)
		}
	}
	m.sortCharacters()
	return m
}

func (m *machine) sortCharacters() {
	tests := m.characterTests()
	m.firsts = []rune{utf8.RuneSelf}
	for r := range rune(utf8.RuneSelf) {
		m.firsts = append(m.firsts, r)
	}
	for _, test := range tests {
		m.firsts = appendEdges(m.firsts, test.Rune)
	}
	slices.Sort(m.firsts)
	m.firsts = slices.Compact(m.firsts)

	m.samples = []rune{undecoded: 0, endOfText: -1}
	columnOf := map[string]int32{}
	answers := make([]byte, 1+len(tests))
	m.answers = []string{undecoded: string(answers), endOfText: string(answers)}
	for _, r := range m.firsts {
		clear(answers)
		answers[len(tests)] = byte(kindOf(r))
		for i, test := range tests {
			if test.MatchRune(r) {
				answers[i] = 1
			}
		}
		column, known := columnOf[string(answers)]
		if !known {
			column = int32(len(m.samples))
			m.samples = append(m.samples, r)
			m.answers = append(m.answers, string(answers))
			columnOf[m.answers[column]] = column
		}
		m.columns = append(m.columns, column)
	}
	copy(m.byteColumn[:], m.columns[:utf8.RuneSelf])
}

// tabulate spends 128 KiB on reading other scripts nearly as fast as ASCII.
func (m *machine) tabulate() *machine {
	m.basicPlane = make([]uint16, 1<<16)
	at := 0
	for r := range m.basicPlane {
		if at+1 < len(m.firsts) && int(m.firsts[at+1]) == r {
			at++
		}
		m.basicPlane[r] = uint16(m.columns[at])
	}
	return m
}

// characterTests returns one of each different instruction that takes a character, and fills testOf.
func (m *machine) characterTests() (tests []*syntax.Inst) {
	numbers := map[string]int32{}
	m.testOf = make([]int32, len(m.instructions))
	for i, in := range m.instructions {
		if in.Op < syntax.InstRune {
			continue
		}
		test := &syntax.Inst{Op: syntax.InstRune, Arg: in.Arg, Rune: in.Rune}
		spelling := test.String()
		number, seen := numbers[spelling]
		if !seen {
			number = int32(len(tests))
			numbers[spelling] = number
			tests = append(tests, test)
		}
		m.testOf[i] = number
	}
	return tests
}

// appendEdges appends the characters at which a test's answer may change. A test has pairs that
// bound ranges, or one character, which may stand for its other cases.
func appendEdges(edges, runes []rune) []rune {
	if len(runes) == 1 {
		for r := unicode.SimpleFold(runes[0]); r != runes[0]; r = unicode.SimpleFold(r) {
			edges = append(edges, r, r+1)
		}
		return append(edges, runes[0], runes[0]+1)
	}
	for i := 0; i < len(runes); i += 2 {
		edges = append(edges, runes[i], runes[i+1]+1)
	}
	return edges
}

// columnAt returns the column and the size of the character at i.
func (m *machine) columnAt(text string, i int) (column int32, size int) {
	if i == len(text) {
		return endOfText, 1
	}
	if text[i] < utf8.RuneSelf {
		return m.byteColumn[text[i]], 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	if int(r) < len(m.basicPlane) {
		return int32(m.basicPlane[r]), size
	}
	at, exact := slices.BinarySearch(m.firsts[utf8.RuneSelf:], r)
	if !exact {
		at--
	}
	return m.columns[utf8.RuneSelf+at], size
}

// kind is as much as \b, ^ and $ need to know of a character.
type kind uint8

const (
	noCharacter kind = iota
	wordCharacter
	newline
	otherCharacter
	kinds
)

var kindSamples = [kinds]rune{-1, 'a', '\n', ' '}

func kindOf(r rune) kind {
	switch {
	case r < 0:
		return noCharacter
	case syntax.IsWordChar(r):
		return wordCharacter
	case r == '\n':
		return newline
	}
	return otherCharacter
}
