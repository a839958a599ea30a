package like

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Every stored word is compared with the text's, so most must be turned away at a glance. A word
// is only compared with the spellings that start with the same two letters. A typo in those two is
// still forgiven where the index has shown what was meant, since that variant is a spelling too.

const buckets = 1 << 11

type spelling struct {
	term string
	word *word
}

func bucketOf[T string | []byte](term T) int {
	length := 2
	if term[0] >= utf8.RuneSelf {
		length = 4
	}
	sum := 0
	for i := range min(length, len(term)) {
		sum = sum*37 + int(term[i])
	}
	return sum % buckets
}

func (t *Text) addSpelling(term string, w *word) {
	bucket := bucketOf(term)
	t.spellings[bucket] = append(t.spellings[bucket], spelling{term, w})
}

// resembles reports whether a stored word that differs from w may be what was meant.
func (w *word) resembles(stored []byte) bool {
	typed := w.term
	shared := 0
	for shared < len(typed) && shared < len(stored) && typed[shared] == stored[shared] {
		shared++
	}
	switch {
	case w.kind == identifier:
		return shared == len(typed) && shared >= shortestStem && hasDigits(typed, shortestIdentifierDigits)
	case w.kind != plain || len(typed) < shortestStem || len(stored) < shortestStem:
		return false
	}
	for shared < len(typed) && shared > 0 && !utf8.RuneStart(typed[shared]) {
		shared--
	}
	if shared < shortestStem && !startsWithOneEdit(typed[shared:], stored[shared:]) {
		return false // as nearly all do, without their letters being counted
	}
	stem := utf8.RuneCountInString(typed[:shared])
	typedRest, storedRest := utf8.RuneCountInString(typed[shared:]), utf8.RuneCount(stored[shared:])
	if stem >= shortestStem && max(typedRest, storedRest) <= min(stem-1, longestEnding) &&
		typedRest+storedRest <= stem {
		return true
	}
	return stem+min(typedRest, storedRest) >= shortestStem && stem+max(typedRest, storedRest) > shortestStem &&
		startsWithOneEdit(typed[shared:], stored[shared:])
}

// In letters.
const (
	shortestStem             = 4
	longestEnding            = 5
	shortestIdentifierDigits = 2
)

func hasDigits(term string, least int) bool {
	for _, r := range term {
		if unicode.IsDigit(r) {
			least--
		}
	}
	return least <= 0
}

// startsWithOneEdit reports whether two texts are the same but for one letter that is added,
// dropped, changed or swapped at their start.
func startsWithOneEdit(a string, b []byte) bool {
	_, inA := utf8.DecodeRuneInString(a)
	_, inB := utf8.DecodeRune(b)
	if a[inA:] == string(b[inB:]) || a[inA:] == string(b) || a == string(b[inB:]) {
		return true
	}
	both := inA + inB
	return len(a) == len(b) && len(a) >= both &&
		a[:inA] == string(b[inB:both]) && a[inA:both] == string(b[:inB]) && a[both:] == string(b[both:])
}

// endings are the commonest inflections of some widely written languages, folded. They only help
// the index to choose runs: once read, a word is forgiven any ending.
var endings = [][]string{
	strings.Fields("s es e ed ing y ies ied er ly en n t a o i as os ar ado ee"),
	strings.Fields("а я ы и у ю е о ь ом ем ои еи ов ам ами ах ыи ии ая ое ые ть л ла ли ет ит ен"),
	strings.Fields("α ασ η ησ ο οσ ου οι ων εσ ει ω"),
}

// otherEndings calls visit with a word under the other endings of its script.
func otherEndings(term string, visit func(string)) {
	last, _ := utf8.DecodeLastRuneInString(term)
	for _, list := range endings {
		if first, _ := utf8.DecodeRuneInString(list[0]); first>>7 != last>>7 {
			continue
		}
		stems := []string{term}
		for _, ending := range list {
			if stem, has := strings.CutSuffix(term, ending); has && utf8.RuneCountInString(stem) >= shortestStem-1 {
				stems = append(stems, stem)
			}
		}
		for _, stem := range stems {
			visit(stem)
			for _, ending := range list {
				visit(stem + ending)
			}
		}
	}
}

// alphabets has the first and last folded letter of the scripts whose typos are looked up.
var alphabets = [][2]rune{{'a', 'z'}, {'а', 'я'}, {'α', 'ω'}, {'א', 'ת'}, {'ا', 'ي'}}

// withOwnLetters calls visit with the words that one letter too many, or two swapped, would turn into term.
func withOwnLetters(term string, visit func(string)) {
	for i, r := range term {
		before, after := term[:i], term[i+utf8.RuneLen(r):]
		visit(before + after)
		if _, size := utf8.DecodeRuneInString(after); size > 0 {
			visit(before + after[:size] + string(r) + after[size:])
		}
	}
}

// withAnotherLetter calls visit with the words that one wrong or missing letter would turn into term.
func withAnotherLetter(term string, visit func(string)) {
	first, _ := utf8.DecodeRuneInString(term)
	var letters []string
	for _, alphabet := range alphabets {
		for r := alphabet[0]; r <= alphabet[1] && first >= alphabet[0] && first <= alphabet[1]; r++ {
			letters = append(letters, string(r))
		}
	}
	for i, r := range term {
		before, after := term[:i], term[i+utf8.RuneLen(r):]
		for _, letter := range letters {
			visit(before + letter + after)
			visit(before + letter + term[i:])
		}
	}
	for _, letter := range letters {
		visit(term + letter)
	}
}

// parts calls visit with what a word may have been run together from, as 1299 is from 1,299.
func parts(w *word, visit func(string)) {
	const shortestPart = 3
	var previous rune
	for i, r := range w.term {
		rest := len(w.term) - i
		atDigits := unicode.IsDigit(r) != unicode.IsDigit(previous)
		atThousands := unicode.IsDigit(r) && rest == shortestPart
		previous = r
		if i == 0 || w.kind == identifier && !atDigits && !atThousands {
			continue
		}
		// The longer part tells more.
		if longer := max(i, rest); longer < shortestPart || w.kind == plain && longer <= shortestStem {
			continue
		}
		if rest >= i || atThousands {
			visit(w.term[i:])
		} else {
			visit(w.term[:i])
		}
	}
}
