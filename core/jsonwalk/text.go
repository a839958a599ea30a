// Package jsonwalk reads JSON in place, so that what is not changed stays byte for byte as it was.
package jsonwalk

import (
	"strings"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core/limits"
)

// lenient accepts what senders' own parsers accept. Half a character becomes U+FFFD.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// AppendQuote appends text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendQuote(dst []byte, text string) []byte {
	dst, _ = jsontext.AppendQuote(dst, readOnly(text)) // the only error reports that replacement
	return dst
}

// Quote returns text as a JSON string.
func Quote(text string) string {
	return owned(AppendQuote(make([]byte, 0, len(text)+len(text)/16+2), text))
}

// Unquote returns the text of a valid JSON string, given with its quotes.
func Unquote(quoted string) string {
	rest := quoted[1 : len(quoted)-1]
	i := strings.IndexByte(rest, '\\')
	if i < 0 {
		return rest
	}
	// Compact leaves little but \n and \", and copying what lies between them is four times faster
	// than the library's loop.
	text := make([]byte, 0, len(rest))
	for ; i >= 0; i = strings.IndexByte(rest, '\\') {
		if rest[i+1] == 'u' {
			text, _ = jsontext.AppendUnquote(text[:0], readOnly(quoted)) // as in AppendQuote
			return owned(text)
		}
		text, rest = append(append(text, rest[:i]...), unescaped[rest[i+1]]), rest[i+2:]
	}
	return owned(append(text, rest...))
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// Compact returns a copy of doc without spaces or needless escapes, if doc is valid JSON that
// nests no deeper than the limit. Key order and numbers stay as they are.
func Compact(doc string) (string, bool) {
	if !plausible(doc) {
		return "", false
	}
	compact, err := jsontext.AppendFormat(make([]byte, 0, len(doc)), readOnly(doc), lenient...)
	return owned(compact), err == nil
}

// Normalize returns text as compact JSON if it is JSON, and otherwise as a JSON string.
func Normalize(text string) string {
	if doc, ok := Compact(text); ok {
		return doc
	}
	return Quote(text)
}

// IsDocument reports whether text, found inside a JSON string, is itself a JSON object, array or string.
func IsDocument(text string) bool {
	start := SkipSpace(text, 0)
	return start < len(text) && strings.IndexByte(`{["`, text[start]) >= 0 &&
		plausible(text) && jsontext.Value(readOnly(text)).IsValid(lenient...)
}

// plausible turns away prose and deep nesting before the real parser spends anything on them.
func plausible(doc string) bool {
	end := End(doc, SkipSpace(doc, 0), limits.Nesting)
	return end > 0 && SkipSpace(doc, end) == len(doc)
}

func readOnly(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }
func owned(b []byte) string    { return unsafe.String(unsafe.SliceData(b), len(b)) }
