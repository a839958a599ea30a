package transcript

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Sayings is the set of strings and numbers in a text, whatever JSON is around them.
type Sayings map[string]struct{}

// SayingsOf reads a text, which may be JSON.
func SayingsOf(text string) Sayings {
	said := Sayings{}
	eachSaying(text, 0, func(saying string) { said[saying] = struct{}{} })
	return said
}

// Covers reports whether s has everything that part has.
func (s Sayings) Covers(part Sayings) bool {
	for saying := range part {
		if _, found := s[saying]; !found {
			return false
		}
	}
	return true
}

// covers reports whether everything said in part is also in whole.
func covers(whole, part string) bool { return SayingsOf(whole).Covers(SayingsOf(part)) }

// structuralKeys hold words that one form of a message has and another leaves implied.
var structuralKeys = []string{"role", "type", "finish_reason", "index"}

// eachSaying visits the strings and numbers of a text that may be JSON, or JSON within JSON.
func eachSaying(text string, quoting int, visit func(string)) {
	if quoting == jsonwalk.MaxQuoting || !jsonwalk.IsDocument(text) {
		if text != "" {
			visit(text)
		}
		return
	}
	var w jsonwalk.Walker
	for w.Reset(text); w.Next(); {
		if w.Kind != jsonwalk.Key && (len(w.Keys) == 0 || !isStructural(w.Keys[len(w.Keys)-1], w.Text)) {
			eachSaying(w.Text, quoting+1, visit)
		}
	}
}

func isStructural(key, text string) bool {
	return slices.Contains(structuralKeys, key) && !strings.Contains(text, " ")
}
