package jsonwalk

import (
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/core/reuse"
)

// Compact returns a copy of doc without spaces or needless escapes, if doc is valid JSON that
// nests no deeper than the limit. Key order and numbers stay as they are.
func Compact(doc string) (string, bool) {
	c := compactor{doc: doc, writes: true, mendsStrings: !utf8.ValidString(doc)}
	switch {
	case !c.document():
		return "", false
	case c.out == nil:
		return strings.Clone(doc), true
	}
	return reuse.String(append(c.out, doc[c.copied:]...)), true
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
	if start == len(text) || text[start] != '{' && text[start] != '[' && text[start] != '"' {
		return false
	}
	c := compactor{doc: text}
	return c.document()
}

// compactor validates a document in one pass, and gives what jsontext.AppendFormat would at several
// times the speed. A string that needs rewriting is left to that function.
// Its methods take the offset at which something starts, and return the offset past it, or -1.
type compactor struct {
	doc          string
	writes       bool
	mendsStrings bool
	// out has the compact form of doc up to copied. It is nil until that differs from doc.
	out    []byte
	copied int
}

func (c *compactor) document() bool {
	end := c.value(c.space(0), 0)
	return end >= 0 && c.space(end) == len(c.doc)
}

func (c *compactor) at(i int) byte {
	if uint(i) < uint(len(c.doc)) {
		return c.doc[i]
	}
	return 0
}

func (c *compactor) value(i, depth int) int {
	switch c.at(i) {
	case '"':
		return c.text(i)
	case '{', '[':
		return c.container(i, depth+1)
	case 't':
		return c.literal(i, "true")
	case 'f':
		return c.literal(i, "false")
	case 'n':
		return c.literal(i, "null")
	}
	return c.number(i)
}

func (c *compactor) container(i, depth int) int {
	if depth > limits.Nesting {
		return -1
	}
	isObject := c.doc[i] == '{'
	closing := c.doc[i] + 2 // ] and } each come two after their opening bracket
	i = c.space(i + 1)
	if c.at(i) == closing {
		return i + 1
	}
	for {
		if isObject {
			i = c.key(i)
		}
		i = c.space(c.value(i, depth))
		switch c.at(i) {
		case closing:
			return i + 1
		case ',':
			i = c.space(i + 1)
		default:
			return -1
		}
	}
}

// key reads a key and its colon.
func (c *compactor) key(i int) int {
	if c.at(i) != '"' {
		return -1
	}
	i = c.space(c.text(i))
	if c.at(i) != ':' {
		return -1
	}
	return c.space(i + 1)
}

func (c *compactor) text(start int) int {
	for i := start + 1; !c.mendsStrings; i += 2 {
		i = nextStop(c.doc, i)
		if c.at(i) == '"' {
			return i + 1
		}
		if escaped := c.at(i + 1); c.at(i) != '\\' || unescaped[escaped] == 0 || escaped == '/' {
			break
		}
	}
	return c.rewriteText(start)
}

func (c *compactor) rewriteText(start int) int {
	end := stringEnd(c.doc, start)
	if end < 0 {
		return -1
	}
	quoted := jsontext.Value(reuse.Bytes(c.doc[start:end]))
	if !c.writes {
		if !quoted.IsValid(lenient...) {
			return -1
		}
		return end
	}
	c.drop(start, end)
	var err error
	c.out, err = jsontext.AppendFormat(c.out, quoted, lenient...)
	if err != nil {
		return -1
	}
	return end
}

func (c *compactor) literal(i int, word string) int {
	if !strings.HasPrefix(c.doc[i:], word) {
		return -1
	}
	return i + len(word)
}

func (c *compactor) number(i int) int {
	if c.at(i) == '-' {
		i++
	}
	if c.at(i) == '0' {
		i++
	} else {
		i = c.digits(i)
	}
	if c.at(i) == '.' {
		i = c.digits(i + 1)
	}
	if c.at(i) != 'e' && c.at(i) != 'E' {
		return i
	}
	if sign := c.at(i + 1); sign == '+' || sign == '-' {
		i++
	}
	return c.digits(i + 1)
}

func (c *compactor) digits(start int) int {
	i := start
	for c.at(i) >= '0' && c.at(i) <= '9' {
		i++
	}
	if i == start {
		return -1
	}
	return i
}

// space passes over white space, if there is any. It hands -1 on.
func (c *compactor) space(i int) int {
	if uint(i) < uint(len(c.doc)) && c.doc[i] <= ' ' {
		return c.dropSpace(i)
	}
	return i
}

func (c *compactor) dropSpace(start int) int {
	end := SkipSpace(c.doc, start)
	if c.writes {
		c.drop(start, end)
	}
	return end
}

// drop leaves a stretch of doc out of the copy.
func (c *compactor) drop(start, end int) {
	if c.out == nil {
		c.out = make([]byte, 0, len(c.doc))
	}
	c.out = append(c.out, c.doc[c.copied:start]...)
	c.copied = end
}
