package jsonwalk

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/reuse"
)

// cutKey holds what was left of an object's member that was cut before its value.
const cutKey = "…"

// CloseCut makes JSON of an object or array that was cut short, and keeps all that it said: a cut
// string ends where the text does, and any other remains become a last string. It reports false
// for any other text.
func CloseCut(text string) (string, bool) {
	start := SkipSpace(text, 0)
	next := SkipSpace(text, start+1)
	if next >= len(text) || strings.IndexByte("{[", text[start]) < 0 || strings.IndexByte(`"{[`, text[next]) < 0 {
		return "", false
	}
	if End(text, start, limits.Nesting) > 0 {
		return "", false
	}
	in := jsontext.NewDecoder(strings.NewReader(text), lenient...)
	for in.StackDepth() < limits.Nesting {
		if _, err := in.ReadToken(); err != nil {
			break
		}
	}
	depth := in.StackDepth()
	if depth == 0 || depth == limits.Nesting {
		return "", false
	}
	doc := []byte(text[:in.InputOffset()])
	rest := strings.TrimLeft(text[len(doc):], " \t\r\n,:")
	if last := text[len(text)-1]; len(doc) == len(text) && last >= '0' && last <= '9' {
		// The number may have lost digits, so it is kept as text that nothing takes for a count.
		digits := len(bytes.TrimRight(doc, "0123456789+-.eE"))
		doc = AppendQuote(doc[:digits], text[digits:]+"…")
	}
	if !isCutEnd(rest) {
		return "", false
	}
	kind, length := in.StackIndex(depth)
	switch {
	case kind == '{' && length%2 == 1:
		doc = AppendQuote(append(doc, ':'), unescape(rest))
	case rest != "" && kind == '{':
		doc = AppendQuote(AppendKey(doc, cutKey), unescape(rest))
	case rest != "":
		doc = AppendQuote(AppendComma(doc), unescape(rest))
	}
	for ; depth > 0; depth-- {
		kind, _ := in.StackIndex(depth)
		doc = append(doc, byte(kind)+2) // ] and } each come two after their opening bracket
	}
	return Compact(reuse.String(doc))
}

// isCutEnd tells the remains of a cut, which may be a sender's mark, from JSON that goes on after a fault.
func isCutEnd(rest string) bool {
	const longestLiteral = len("false")
	mark := strings.IndexAny(rest, ".…[<(")
	return strings.HasPrefix(rest, `"`) || !strings.ContainsAny(rest, `,"}`) || mark >= 0 && mark < longestLiteral
}

// unescape reads the start of a JSON string, in which the last escape may be cut too.
func unescape(rest string) string {
	rest, isString := strings.CutPrefix(rest, `"`)
	if !isString {
		return rest
	}
	quoted := []byte{'"'}
	for i := 0; i < len(rest); i++ {
		size := escapeSize(rest[i:])
		switch {
		case size > 0:
			quoted = append(quoted, rest[i:i+size]...)
			i += size - 1
		case rest[i] < ' ' || rest[i] == '"' || rest[i] == '\\':
			escaped := Quote(rest[i : i+1])
			quoted = append(quoted, escaped[1:len(escaped)-1]...)
		default:
			quoted = append(quoted, rest[i])
		}
	}
	return Unquote(reuse.String(append(quoted, '"')))
}

// escapeSize returns the length of the JSON escape that text starts with, or zero.
func escapeSize(text string) int {
	switch {
	case len(text) < 2 || text[0] != '\\':
		return 0
	case unescaped[text[1]] != 0:
		return 2
	case text[1] == 'u' && len(text) >= 6 && strings.Trim(text[2:6], "0123456789abcdefABCDEF") == "":
		return 6
	}
	return 0
}

// FromPython returns as compact JSON a dict or a list as Python prints them. It reports false for
// any other text, and for one that holds objects of other classes.
func FromPython(text string) (string, bool) {
	if text == "" || text[0] != '{' && text[0] != '[' {
		return "", false
	}
	doc := make([]byte, 0, len(text))
	for text != "" {
		size := 1
		switch c := text[0]; {
		case c == '\'' || c == '"':
			doc, size = appendPythonString(doc, text)
		case c == '(':
			doc = append(doc, '[')
		case c == ')':
			doc = append(bytes.TrimSuffix(doc, []byte(",")), ']')
		case strings.HasPrefix(text, "None"):
			doc, size = append(doc, "null"...), len("None")
		case c == 'T' || c == 'F':
			doc = append(doc, c+'a'-'A')
		default:
			doc = append(doc, c)
		}
		if size == 0 {
			return "", false
		}
		text = text[size:]
	}
	return Compact(reuse.String(doc))
}

// appendPythonString returns how much of text the string took, or zero if it is malformed.
func appendPythonString(doc []byte, text string) ([]byte, int) {
	quote, rest := text[0], text[1:]
	var said strings.Builder
	for rest != "" && rest[0] != quote {
		r, _, tail, err := strconv.UnquoteChar(rest, quote)
		if err != nil {
			return doc, 0
		}
		said.WriteRune(r)
		rest = tail
	}
	if rest == "" {
		return doc, 0
	}
	return AppendQuote(doc, said.String()), len(text) - len(rest) + 1
}
