package main

import (
	"slices"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

const (
	digits   = "0123456789"
	smalls   = "abcdefghijklmnopqrstuvwxyz"
	capitals = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters  = smalls + capitals
)

// only reports whether text has nothing but characters of set.
func only(text, set string) bool { return strings.Trim(text, set) == "" }

func countOf(text, set string) (count int) {
	for i := range len(text) {
		if startsWithAny(text[i:], set) {
			count++
		}
	}
	return count
}

func startsWithAny(text, set string) bool { return text != "" && strings.IndexByte(set, text[0]) >= 0 }

func endsWithAny(text, set string) bool { return text != "" && startsWithAny(text[len(text)-1:], set) }

// among reports whether word is one of a list separated by spaces.
func among(word, list string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

// mentions reports whether text has any of the lower-case words, even inside a longer one.
func mentions(text string, words ...string) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

// digitGroups returns the runs of digits in text.
func digitGroups(text string) (groups []sdk.Range) {
	for i := 0; i < len(text); i++ {
		if text[i] < '0' || text[i] > '9' {
			continue
		}
		if last := len(groups) - 1; last >= 0 && groups[last].End == i {
			groups[last].End++
		} else {
			groups = append(groups, sdk.Range{Start: i, End: i + 1})
		}
	}
	return groups
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// remainder97 reads text as a number in which A is 10 and Z is 35, and skips other characters.
func remainder97(text string) (remainder int) {
	for _, c := range strings.ToUpper(text) {
		switch {
		case c >= '0' && c <= '9':
			remainder = (remainder*10 + int(c-'0')) % 97
		case c >= 'A' && c <= 'Z':
			remainder = (remainder*100 + int(c-'A') + 10) % 97
		}
	}
	return remainder
}

// isPlaceholder recognises what documentation and templates put where a secret would go.
func isPlaceholder(value string) bool {
	lower := strings.ToLower(value)
	name := strings.Trim(value, "$%{}<>[]() ")
	switch {
	case only(lower, "*x.•…-_"):
		return true
	case strings.HasPrefix(value, "${") || strings.HasPrefix(value, "{{") || strings.HasPrefix(value, "$("):
		return true
	case startsWithAny(value, "$%{<[") && only(name, letters+"_-. "):
		return true
	}
	return strings.HasPrefix(lower, "your") && only(lower, smalls+"_- ")
}
