// Package patterns finds the matches of many regular expressions at the price of one table lookup a byte.
//
// Package regexp reads some 20 MB a second for each expression. Here one automaton for all of them
// says which ones occur in a text; that pattern's own automaton says in which stretches; and regexp
// reads only those. The results are exactly regexp's.
package patterns

import (
	"errors"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"
	"unicode/utf8"
)

// mostInstructions bounds one pattern, and with it the worst time that a byte can take.
const mostInstructions = 10_000

// Pattern is one compiled expression. It is safe for concurrent use.
type Pattern struct {
	program *syntax.Prog
	machine *machine
	// atStart is for the start of a text. inside first takes the character before a position, which
	// is what \b and ^ need to know. Both have the expression as group 1.
	atStart, inside *regexp.Regexp
	// groups are the numbers of the groups that stand for the match.
	groups         []int
	located, apart bool
}

// Located returns the pattern in a form for which a Scanner notes where its matches end.
func (p Pattern) Located() *Pattern {
	p.located = true
	return &p
}

// Apart returns the pattern in a form that Scanner.Present leaves out. One that can stay under way
// for a whole line multiplies the states of all the others, so it is best searched only when called for.
func (p Pattern) Apart() *Pattern {
	p.apart = true
	return &p
}

// Compile compiles an RE2 expression. Where a group of the given name takes part in a match, it
// is reported in the match's place.
func Compile(expression, group string) (*Pattern, error) {
	tree, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &Pattern{}
	if p.program, err = syntax.Compile(tree.Simplify()); err != nil {
		return nil, err
	}
	if len(p.program.Inst) > mostInstructions {
		return nil, errors.New("it is too large: split it, or lower its repeat counts")
	}
	if matchesNothing(p.program) {
		return nil, errors.New("it can match an empty text")
	}
	if strings.Contains(expression, `\Q`) { // left open, it would quote the bracket that is added here
		expression = tree.String()
	}
	whole := "(" + expression + ")"
	if p.atStart, err = regexp.Compile(whole); err != nil {
		return nil, err
	}
	if p.inside, err = regexp.Compile("(?s:.)" + whole); err != nil {
		return nil, err
	}
	for i, name := range p.atStart.SubexpNames() {
		if name != "" && name == group {
			p.groups = append(p.groups, i)
		}
	}
	p.machine = newMachine(p.program)
	return p, nil
}

// Match is the bytes from Start up to End.
type Match struct{ Start, End int }

// appendMatches appends the matches in a stretch of text that no match reaches into or out of.
func (p *Pattern) appendMatches(dst []Match, text string, stretch Match) []Match {
	for from := stretch.Start; from < stretch.End; {
		expression := p.atStart
		if from > 0 {
			_, size := utf8.DecodeLastRuneInString(text[:from])
			expression, from = p.inside, from-size
		}
		found := expression.FindStringSubmatchIndex(text[from:stretch.End])
		if found == nil {
			break
		}
		group := 1
		for _, named := range p.groups {
			if found[2*named] >= 0 {
				group = named
				break
			}
		}
		if start, end := found[2*group], found[2*group+1]; start < end {
			dst = append(dst, Match{from + start, from + end})
		}
		from += found[1]
	}
	return dst
}

// Set is a list of patterns. It is safe for concurrent use.
type Set struct {
	patterns []*Pattern
	machine  *machine
}

// NewSet joins patterns, which keep their positions as numbers.
func NewSet(patterns []*Pattern) *Set {
	programs := make([]*syntax.Prog, len(patterns))
	for i, p := range patterns {
		if !p.apart {
			programs[i] = p.program
		}
	}
	return &Set{patterns: patterns, machine: newMachine(programs...).tabulate()}
}

// What an automaton may remember before it starts afresh.
const (
	setMemory     = 8 << 20
	patternMemory = 512 << 10
)

// Scanner searches for a Set's patterns, and gets faster as it is used. It serves one caller at a time.
type Scanner struct {
	set  *Set
	all  survey
	each []*automaton
}

// NewScanner returns a Scanner that has learnt nothing yet.
func (s *Set) NewScanner() *Scanner {
	all := survey{automaton: newAutomaton(s.machine, setMemory, len(column{}))}
	for _, p := range s.patterns {
		all.located = append(all.located, p.located)
	}
	all.findColumns()
	return &Scanner{set: s, all: all, each: make([]*automaton, len(s.patterns))}
}

// Present returns the numbers of the patterns that match somewhere in text. The slice is reused.
func (s *Scanner) Present(text string) []int { return s.all.of(text) }

// IsSurelyQuiet is the shortest way to learn that no pattern is present. It knows that of most short texts.
func (s *Scanner) IsSurelyQuiet(text string) bool {
	return len(text) < partingFrom && s.all.entry(s.all.run(startRow, text), endOfText) != 0
}

// Ends appends, in order, every offset at which a match of a Located pattern ends in the text that
// Present last found it in. That costs no further reading.
func (s *Scanner) Ends(offsets []int, number int) []int {
	for _, e := range s.all.ends {
		if e.program == number {
			offsets = append(offsets, e.at)
		}
	}
	slices.Sort(offsets)
	return slices.Compact(offsets)
}

// Matches returns the successive matches of one pattern, as regexp's FindAll functions would.
func (s *Scanner) Matches(number int, text string) (matches []Match) {
	p := s.set.patterns[number]
	if s.each[number] == nil {
		s.each[number] = newAutomaton(p.machine, patternMemory, 0)
	}
	for stretch := range s.each[number].stretches(text) {
		matches = p.appendMatches(matches, text, stretch)
	}
	return matches
}
