package patterns

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func randomExpression(rng *rand.Rand, depth int) string {
	atoms := []string{
		"a", "b", "K", "é", "中", " ", `\n`, `\d`, `\w`, `\W`, ".", "(?s:.)", "[^a]", `\pL`, "(?i:k)", "(?i:É)",
		`\b`, `\B`, "^", "$", "(?m:^)", "(?m:$)",
	}
	if depth == 0 {
		return atoms[rng.IntN(len(atoms))]
	}
	left, right := randomExpression(rng, depth-1), randomExpression(rng, rng.IntN(depth))
	switch rng.IntN(5) {
	case 0:
		return "(?:" + left + "|" + right + ")"
	case 1:
		return "(?:" + left + ")" + []string{"*", "+", "?", "*?", "+?", "{2,3}"}[rng.IntN(6)] + right
	}
	return left + right
}

func randomText(rng *rand.Rand) string {
	pieces := []string{"a", "a", "b", "k", "K", "\u212a", "é", "É", "中", " ", " ", "\n", "7", "-", "\xff"}
	var text strings.Builder
	if rng.IntN(3) == 0 { // long enough to be read in halves, with little to match but near the middle
		padding := strings.Repeat(pieces[rng.IntN(len(pieces))], partingFrom)
		return padding + randomText(rng) + padding + padding[:rng.IntN(4*warmUp)]
	}
	for range rng.IntN(30) {
		text.WriteString(pieces[rng.IntN(len(pieces))])
	}
	return text.String()
}

func requireSameAsRegexp(t *testing.T, scanner *Scanner, references []*regexp.Regexp, text string) {
	t.Helper()
	present := scanner.Present(text)
	for i, reference := range references {
		var want []Match
		for _, m := range reference.FindAllStringIndex(text, -1) {
			want = append(want, Match{m[0], m[1]})
		}
		require.Equal(t, want, scanner.Matches(i, text), "%s in %q", reference, text)
		require.Equal(t, want != nil, slices.Contains(present, i), "%s in %q", reference, text)
	}
}

func TestMatchesAreExactlyRegexps(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for round := range 100 {
		var list []*Pattern
		var references []*regexp.Regexp
		for len(list) < 4 {
			expression := randomExpression(rng, 1+rng.IntN(4))
			if p, err := Compile(expression, ""); err == nil {
				list, references = append(list, p), append(references, regexp.MustCompile(expression))
			}
		}
		scanner := NewSet(list).NewScanner()
		if round%2 == 1 { // so little memory that the automata keep starting afresh
			scanner.all.mostMemory = 1500
			for i, p := range list {
				scanner.each[i] = newAutomaton(p.machine, 1000, 0)
			}
		}
		for range 25 {
			requireSameAsRegexp(t, scanner, references, randomText(rng))
		}
	}
}

func TestAMatchIsFoundWhereverItLiesInATextReadInHalves(t *testing.T) {
	expressions := []string{`<[^>]{50,}>`, `\bab`, `(?m)^b`, `é$`}
	var list []*Pattern
	var references []*regexp.Regexp
	for _, expression := range expressions {
		p, err := Compile(expression, "")
		require.NoError(t, err)
		list, references = append(list, p), append(references, regexp.MustCompile(expression))
	}
	for _, memory := range []int{setMemory, 3000} {
		scanner := NewSet(list).NewScanner()
		scanner.all.mostMemory = memory
		for _, piece := range []string{"<" + strings.Repeat("é", 60) + ">", "cab", " ab", "\nb", "\x80\x80"} {
			for at := range partingFrom {
				requireSameAsRegexp(t, scanner, references, strings.Repeat("x", at)+piece+strings.Repeat("x", partingFrom-at))
			}
		}
	}
}

func FuzzMatchesAreExactlyRegexps(f *testing.F) {
	f.Add(`\b[a-z]+@\w+\.org\b`, "write to ana@example.org, now")
	f.Add(`(?i)^é+$|\Qa.b`, "ÉÉ\na.b")
	f.Fuzz(func(t *testing.T, expression, text string) {
		if p, err := Compile(expression, ""); err == nil {
			requireSameAsRegexp(t, NewSet([]*Pattern{p}).NewScanner(), []*regexp.Regexp{regexp.MustCompile(expression)}, text)
		}
	})
}

func TestANamedGroupStandsForTheMatchWhereItTakesPart(t *testing.T) {
	p, err := Compile(`pin (?P<it>\d+)|code (?P<it>\w+)|#\d+`, "it")
	require.NoError(t, err)
	require.Equal(t, []Match{{4, 6}, {12, 14}, {15, 17}}, NewSet([]*Pattern{p}).NewScanner().Matches(0, "pin 12 code ab #3"))
}

func TestUselessExpressionsAreRefused(t *testing.T) {
	for expression, reason := range map[string]string{
		`\d*`:                          "empty text",
		`\b`:                           "empty text",
		`(?<=a)b`:                      "error parsing regexp",
		strings.Repeat(`\w{1000}`, 11): "too large",
	} {
		_, err := Compile(expression, "")
		require.ErrorContains(t, err, reason)
	}
}

func TestAnExpressionWithMillionsOfStatesStaysWithinItsMemory(t *testing.T) {
	p, err := Compile(`a[ab]{24}c`, "")
	require.NoError(t, err)
	rng, text := rand.New(rand.NewPCG(3, 4)), make([]byte, 100_000)
	for i := range text {
		text[i] = "ab"[rng.IntN(2)]
	}
	scanner := NewSet([]*Pattern{p}).NewScanner()
	require.Len(t, scanner.Matches(0, string(text)+"a"+strings.Repeat("b", 24)+"c"), 1)
	require.Less(t, 2*len(scanner.each[0].table), patternMemory)
}
