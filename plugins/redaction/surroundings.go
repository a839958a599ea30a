package redaction

import (
	"strings"
	"unicode/utf8"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

// leadIn returns the whole words shortly before an offset and after any marker, as spacedWords does.
func leadIn(text string, at int) string {
	lead := before(text, at)
	if marker := strings.LastIndex(lead, markerOpening); marker >= 0 {
		_, lead, _ = strings.Cut(lead[marker:], "]")
		return spacedWords(lead)
	}
	words := spacedWords(lead)
	if len(lead) < at { // the first word may be the tail of a longer one
		words = words[1+strings.IndexByte(words[1:], ' '):]
	}
	return words
}

func before(text string, at int) string {
	start := max(0, at-wire.Surroundings)
	for start < at && !utf8.RuneStart(text[start]) {
		start++
	}
	return text[start:at]
}

func after(text string, at int) string {
	end := min(len(text), at+wire.Surroundings)
	for end > at && !isBoundary(text, end) {
		end--
	}
	return text[at:end]
}

func isBoundary(text string, at int) bool { return at == len(text) || utf8.RuneStart(text[at]) }
