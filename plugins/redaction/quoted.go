package redaction

import (
	"regexp"
	"strings"

	"github.com/mcpd/mcpd/plugins/redaction/patterns"
)

// Keys also count in text that is nearly JSON: JSON that was cut short or has prose around it, the
// way Python and Ruby print a dictionary, or headers["Authorization"] = "...".

// keyEndGroup runs from a key's closing quote to the start of its value.
const keyEndGroup = "end"

// quotedKeyPattern finds the end of what may be one of the keys. lookUp has the last word.
func quotedKeyPattern(keys []string) string {
	spelling := func(key string) string {
		expression := strings.Join(wordsOf(key), `[-_. ]?`)
		if isKeyPart(key) {
			expression += `[\w.-]*`
		}
		return expression
	}
	// After a comma, the key is the name in a pair.
	return anyOf(keys, spelling) +
		`[-_.\d]*(?P<` + keyEndGroup + `>["'](?:\]?\s*(?::|=>?)|,(?:\s*["']?[Vv]alue["']?\s*[:=])?)\s*)`
}

// opensPair and closesPair surround ('name', 'value') in a list.
var (
	opensPair  = regexp.MustCompile(`(?:\[|[)\]],)\s*[(\[]b?$`)
	closesPair = regexp.MustCompile(`^["']\s*(?:[)\]]|$)|^$`)
)

func (j *job) findQuotedKeys(text string, v *view, keyEnds []patterns.Match) {
	covered := 0
	for _, keyEnd := range keyEnds {
		if keyEnd.Start < covered {
			continue
		}
		lead := text[max(0, keyEnd.Start-longestRecentKey):keyEnd.Start]
		opening := strings.LastIndexByte(lead, text[keyEnd.Start])
		if opening < 0 || !looksLikeKey(lead[opening+1:]) {
			continue
		}
		m := j.keys.lookUp(lead[opening+1:])
		if m == nil || len(m.masks) == 0 {
			continue
		}
		inList := strings.HasSuffix(trimEnd(text[keyEnd.Start:keyEnd.End]), ",")
		if inList && (!opensPair.MatchString(lead[:opening]) || !startsString(text[keyEnd.End:])) {
			continue
		}
		value := valueAt(text, keyEnd.End)
		if inList && !closesPair.MatchString(after(text, value.End)) {
			continue
		}
		if value.End > value.Start && !printedSchema.MatchString(text[value.Start:value.End]) {
			for _, r := range m.masks {
				j.hits = append(j.hits, hit{Match: value, rule: r, view: v})
			}
			covered = value.End
		}
	}
}

// looksLikeKey turns away a sentence in quotes.
func looksLikeKey(text string) bool {
	return strings.Count(text, " ") < 4 && !strings.Contains(text, "\n")
}

// valueAt returns the inside of the string, or the number, list or object, that starts at i.
// One that is cut short runs to the end. Anything else, such as None or a variable, is no value.
func valueAt(text string, i int) patterns.Match {
	rest := text[i:]
	if len(rest) > 1 && (rest[0] == 'b' || rest[0] == 'u') && isQuote(rest[1]) {
		i, rest = i+1, rest[1:]
	}
	switch {
	case rest == "":
		return patterns.Match{}
	case isQuote(rest[0]):
		return patterns.Match{Start: i + 1, End: closingQuote(text, i)}
	case rest[0] == '[' || rest[0] == '{':
		if end := closingBracket(text, i); strings.ContainsAny(text[i:end], `"'0123456789`) {
			return patterns.Match{Start: i, End: end}
		}
		return patterns.Match{}
	}
	return patterns.Match{Start: i, End: len(text) - len(strings.TrimLeft(rest, "0123456789+-."))}
}

func startsString(text string) bool {
	text = strings.TrimPrefix(text, "b")
	return text != "" && isQuote(text[0])
}

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// closingQuote returns where the string that opens at i closes, or else where its line ends.
func closingQuote(text string, i int) int {
	quote := text[i]
	for i++; i < len(text) && text[i] != quote && text[i] != '\n'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return min(i, len(text))
}

// closingBracket returns the offset past the bracket that closes the one at i.
func closingBracket(text string, i int) int {
	for depth := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'':
			i = closingQuote(text, i)
		case '[', '{':
			depth++
		case ']', '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
