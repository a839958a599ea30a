package jsonwalk

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mcpd/mcpd/core/limits"
)

// ReadLeniently calls read with a decoder of a sender's JSON. If the JSON is broken only by a bare
// NaN or Infinity, as Python writes them, or by a control character inside a string, read is called
// again on a mended copy, so that one odd value does not cost a whole batch.
// A syntax error gives its line and column, and quotes nothing but the character at fault.
func ReadLeniently(body []byte, read func(*jsontext.Decoder) error) error {
	if len(bytes.TrimSpace(body)) == 0 {
		return errors.New("it is empty")
	}
	err := read(jsontext.NewDecoder(bytes.NewBuffer(body), lenient...))
	if _, broken := errors.AsType[*jsontext.SyntacticError](err); broken {
		if mended := mend(body); len(mended) != len(body) {
			body, err = mended, read(jsontext.NewDecoder(bytes.NewBuffer(mended), lenient...))
		}
	}
	syntax, broken := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the JSON is cut short")
	case !broken:
		return err
	case strings.Count(string(syntax.JSONPointer), "/") > limits.Nesting:
		return fmt.Errorf("the JSON nests deeper than the limit of %d levels", limits.Nesting)
	}
	before := body[:min(int(syntax.ByteOffset), len(body))]
	return fmt.Errorf("line %d, column %d: %w",
		bytes.Count(before, []byte("\n"))+1, len(before)-bytes.LastIndexByte(before, '\n'), syntax.Err)
}

// WithoutBOM returns as plain UTF-8 a text that was saved with a byte order mark, as Windows tools do.
func WithoutBOM(body []byte) []byte {
	if len(body) == 0 || body[0] < utf8.RuneSelf {
		return body
	}
	plain, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), body) // it replaces what it cannot read
	return plain
}

// mend returns body itself if there is nothing to mend.
func mend(body []byte) []byte {
	var mended []byte
	done, inString := 0, false
	for i := 0; i < len(body); i++ {
		switch c := body[i]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			i++
		case inString && c < ' ':
			mended, done = fmt.Appendf(append(mended, body[done:i]...), `\u%04x`, c), i+1
		case !inString && (c == 'N' || c == 'I' || c == '-'):
			for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
				if bytes.HasPrefix(body[i:], []byte(word)) {
					mended, done = AppendQuote(append(mended, body[done:i]...), word), i+len(word)
					i = done - 1
					break
				}
			}
		}
	}
	if done == 0 {
		return body
	}
	return append(mended, body[done:]...)
}
