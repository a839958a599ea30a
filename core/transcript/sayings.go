package transcript

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Sayings is the sorted set of strings and numbers in a text, whatever JSON is around them.
type Sayings []string

// SayingsOf reads a text, which may be JSON.
func SayingsOf(text string) Sayings {
	said := appendSayings(make(Sayings, 0, 16), text, 0)
	slices.Sort(said)
	return slices.Compact(said)
}

// Covers reports whether s has everything that part has.
func (s Sayings) Covers(part Sayings) bool {
	for _, saying := range part {
		at, found := slices.BinarySearch(s, saying)
		if !found {
			return false
		}
		s = s[at+1:]
	}
	return true
}

// covers reports whether everything said in part is also in whole.
func covers(whole, part string) bool { return SayingsOf(whole).Covers(SayingsOf(part)) }

// structuralKeys hold words that one form of a message has and another leaves implied.
var structuralKeys = []string{"role", "type", "finish_reason", "index"}

// appendSayings adds the strings and numbers of a text that may be JSON, or JSON within JSON.
func appendSayings(said Sayings, text string, quoting int) Sayings {
	switch {
	case text == "":
		return said
	case quoting == jsonwalk.MaxQuoting || !jsonwalk.IsDocument(text):
		return append(said, text)
	}
	var w jsonwalk.Walker
	for w.Reset(text); w.Next(); {
		if w.Kind != jsonwalk.Key && (len(w.Keys) == 0 || !isStructural(w.Keys[len(w.Keys)-1], w.Text)) {
			said = appendSayings(said, w.Text, quoting+1)
		}
	}
	return said
}

func isStructural(key, text string) bool {
	return slices.Contains(structuralKeys, key) && !strings.Contains(text, " ")
}
