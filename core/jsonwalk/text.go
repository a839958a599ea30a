// Package jsonwalk reads JSON in place, so that what is not changed stays byte for byte as it was.
package jsonwalk

import (
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core/reuse"
)

// lenient accepts what senders' own parsers accept. Half a character becomes U+FFFD.
var lenient = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// AppendQuote appends text as a JSON string. Invalid UTF-8 becomes U+FFFD.
func AppendQuote(dst []byte, text string) []byte {
	if !utf8.ValidString(text) {
		dst, _ = jsontext.AppendQuote(dst, reuse.Bytes(text)) // the only error reports that replacement
		return dst
	}
	dst = append(dst, '"')
	for {
		stop := nextStop(text, 0)
		dst = append(dst, text[:stop]...)
		if stop == len(text) {
			return append(dst, '"')
		}
		dst = append(dst, escapes[text[stop]]...)
		text = text[stop+1:]
	}
}

// escapes has the library's spelling of each ASCII character inside a string.
var escapes = func() (spellings [utf8.RuneSelf]string) {
	for c := range spellings {
		quoted, _ := jsontext.AppendQuote(nil, []byte{byte(c)})
		spellings[c] = string(quoted[1 : len(quoted)-1])
	}
	return spellings
}()

// Quote returns text as a JSON string.
func Quote(text string) string {
	return reuse.String(AppendQuote(make([]byte, 0, len(text)+len(text)/16+2), text))
}

// Unquote returns the text of a valid JSON string, given with its quotes.
func Unquote(quoted string) string {
	if inside := quoted[1 : len(quoted)-1]; strings.IndexByte(inside, '\\') < 0 {
		return inside
	}
	text, _ := appendUnquoted(make([]byte, 0, len(quoted)), quoted, 0)
	return reuse.String(text)
}

// AppendUnquote is Unquote into a buffer.
func AppendUnquote(dst []byte, quoted string) []byte {
	dst, _ = appendUnquoted(dst, quoted, 0)
	return dst
}
