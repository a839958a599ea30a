package jsonwalk

import (
	"iter"
	"strings"

	"github.com/mcpd/mcpd/core/limits"
)

// Members yields the keys and values of a compact JSON object, and nothing for any other value.
func Members(doc string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i := 1; strings.HasPrefix(doc, "{") && i < len(doc)-1; {
			colon := End(doc, i, limits.Nesting)
			end := End(doc, colon+1, limits.Nesting)
			if colon < 0 || end < 0 || !yield(Unquote(doc[i:colon]), doc[colon+1:end]) {
				return
			}
			i = end + 1
		}
	}
}

// AppendKey starts the next member of the object that dst is in the middle of.
func AppendKey(dst []byte, key string) []byte {
	return append(AppendQuote(AppendComma(dst), key), ':')
}

// AppendComma separates the next item of an open array or object from the one before, if there is one.
func AppendComma(dst []byte) []byte {
	if c := dst[len(dst)-1]; c == '[' || c == '{' {
		return dst
	}
	return append(dst, ',')
}

// Items yields the values of a compact JSON array, and nothing for any other value.
func Items(doc string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := 1; strings.HasPrefix(doc, "[") && i < len(doc)-1; {
			end := End(doc, i, limits.Nesting)
			if end < 0 || !yield(doc[i:end]) {
				return
			}
			i = end + 1
		}
	}
}
