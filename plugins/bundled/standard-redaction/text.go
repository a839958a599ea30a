package main

import (
	"slices"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

const (
	digits    = "0123456789"
	smalls    = "abcdefghijklmnopqrstuvwxyz"
	capitals  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	letters   = smalls + capitals
	hexDigits = digits + "abcdefABCDEF"
	quotes    = "\"'`"
)

// only reports whether text has nothing but characters of set.
func only(text, set string) bool { return strings.TrimLeft(text, set) == "" }

func countOf(text, set string) (count int) {
	var isMember [256]bool
	for i := range len(set) {
		isMember[set[i]] = true
	}
	for i := range len(text) {
		if isMember[text[i]] {
			count++
		}
	}
	return count
}

func startsWithAny(text, set string) bool { return text != "" && strings.IndexByte(set, text[0]) >= 0 }

func endsWithAny(text, set string) bool { return text != "" && startsWithAny(text[len(text)-1:], set) }

func startsWithOne(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

func endsWithOne(text string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(text, suffix) })
}

// wordSet takes words separated by spaces.
func wordSet(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}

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
