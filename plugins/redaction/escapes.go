package redaction

import (
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpd/mcpd/plugins/redaction/patterns"
)

// mostUnescapes bounds how many layers of backslashes are taken off a text that is not JSON.
const mostUnescapes = 4

// view is a text with one more layer of backslash escapes decoded. JSON that was cut short and
// Python's repr are only text to a parser, and their "\n" or "\u0040" would hide what follows.
type view struct {
	text string
	// outer is the view that this one was made from, or nil for the text itself.
	outer *view
	depth int
	// shifts has the end of each escape, in order.
	shifts []shift
}

type shift struct{ here, outside int }

// unescape returns nil if text has no escapes.
func unescape(text string, outer *view) *view {
	i := strings.IndexByte(text, '\\')
	if i < 0 || outer != nil && outer.depth == mostUnescapes {
		return nil
	}
	var decoded strings.Builder
	var shifts []shift
	copied := 0
	for {
		r, size := escapeAt(text[i:])
		if size > 0 {
			decoded.Grow(len(text) - copied)
			decoded.WriteString(text[copied:i])
			decoded.WriteRune(r)
			copied = i + size
			shifts = append(shifts, shift{decoded.Len(), copied})
		}
		i += max(size, 1)
		next := strings.IndexByte(text[i:], '\\')
		if next < 0 {
			break
		}
		i += next
	}
	if shifts == nil {
		return nil
	}
	decoded.WriteString(text[copied:])
	v := &view{text: decoded.String(), outer: outer, depth: 1, shifts: shifts}
	if outer != nil {
		v.depth += outer.depth
	}
	return v
}

// escapeAt decodes the escape that text starts with. Its size is 0 if the backslash begins none.
func escapeAt(text string) (r rune, size int) {
	if len(text) < 2 {
		return 0, 0
	}
	if i := strings.IndexByte(`nrt"'/\`, text[1]); i >= 0 {
		return rune("\n\r\t\"'/\\"[i]), 2
	}
	if size = len(`\x00`); text[1] == 'u' {
		size = len(`\u0000`)
	} else if text[1] != 'x' {
		return 0, 0
	}
	if len(text) < size {
		return 0, 0
	}
	code, err := strconv.ParseUint(text[2:size], 16, 16)
	if err != nil {
		return 0, 0
	}
	if r = rune(code); !utf8.ValidRune(r) {
		r = utf8.RuneError
	}
	return r, size
}

// inOriginal returns where a stretch of the view lies in the text itself. A nil view is that text.
func (v *view) inOriginal(m patterns.Match) patterns.Match {
	for ; v != nil; v = v.outer {
		m = patterns.Match{Start: v.outside(m.Start), End: v.outside(m.End)}
	}
	return m
}

func (v *view) outside(at int) int {
	passed := sort.Search(len(v.shifts), func(i int) bool { return v.shifts[i].here > at })
	if passed == 0 {
		return at
	}
	last := v.shifts[passed-1]
	return last.outside + at - last.here
}
