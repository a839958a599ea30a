package redaction

import (
	"html"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mcpd/mcpd/plugins/redaction/patterns"
)

// mostUnescapes bounds how many layers of escapes are taken off a text.
const mostUnescapes = 4

// escapeOpenings matches in every text in which unescape would find something.
var escapeOpenings, _ = patterns.Compile(
	`\\[nrt"'/\\uxe0]|\x1b|\[[\d;]+m|%[2-7][\dA-Fa-f]|%0[9ADad]|&#\w+;|&(?:`+entities+`);|`+
		`[\x{ad}\x{200b}\x{2060}\x{feff}\x{ff0b}\x{ff0d}\x{ff0e}\x{ff10}-\x{ff19}\x{ff1d}\x{ff20}-\x{ff5a}]`,
	"",
)

const entities = "amp|quot|apos|lt|gt|nbsp|commat|period"

var (
	entity = regexp.MustCompile(`^&(?:#\d{1,7}|#[xX][\dA-Fa-f]{1,6}|` + entities + `);`)
	// terminalCode also takes a colour whose escape character was lost on the way.
	terminalCode = regexp.MustCompile(`^(?:\x1b\[[\d;:?]*[A-Za-z]|\x1b\(B|\[[\d;]+m)`)
)

// view is a text with one more layer of escapes decoded: backslashes, a URL's percent signs, HTML's
// entities and full-width letters. A terminal's colour codes and invisible characters are dropped.
// Any of these would hide a secret from a pattern, or glue it to a word.
type view struct {
	text string
	// outer is the view that this one was made from, or nil for the text itself.
	outer *view
	depth int
	// shifts has the end of each escape, in order.
	shifts []shift
}

type shift struct {
	here, outside int
	dropped       bool
}

// nothing is what a dropped escape decodes to.
const nothing rune = -1

// unescape returns nil if text has no escapes.
func unescape(text string, outer *view) *view {
	if outer != nil && outer.depth == mostUnescapes {
		return nil
	}
	var decoded strings.Builder
	var shifts []shift
	copied := 0
	for i := 0; i < len(text); i++ {
		if !opensEscape[text[i]] {
			continue
		}
		r, size := escapeAt(text[i:])
		if size == 0 {
			continue
		}
		decoded.Grow(len(text) - copied)
		decoded.WriteString(text[copied:i])
		if r != nothing {
			decoded.WriteRune(r)
		}
		copied = i + size
		shifts = append(shifts, shift{decoded.Len(), copied, r == nothing})
		i = copied - 1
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

var opensEscape = [256]bool{'\\': true, '%': true, '&': true, '[': true, 0x1b: true, 0xc2: true, 0xe2: true, 0xef: true}

// escapeAt decodes the escape that text starts with. Its size is 0 if there is none.
func escapeAt(text string) (r rune, size int) {
	switch text[0] {
	case '\\':
		return backslashAt(text)
	case '%':
		code, err := strconv.ParseUint(text[1:min(len(text), 3)], 16, 7)
		if err != nil || len(text) < 3 {
			return 0, 0
		}
		return rune(code), 3
	case '&':
		if len(text) < len("&lt;") || text[1] != '#' && !isSmall(text[1]) {
			return 0, 0
		}
		written := entity.FindString(after(text, 0))
		r, _ = utf8.DecodeRuneInString(html.UnescapeString(written))
		return r, len(written)
	case '[', 0x1b:
		if text[0] == '[' && !opensColour(text) {
			return 0, 0
		}
		return nothing, len(terminalCode.FindString(after(text, 0)))
	}
	switch r, size = utf8.DecodeRuneInString(text); {
	case r == 0xad || r == 0x200b || r == 0x2060 || r == 0xfeff:
		return nothing, size
	case r >= '！' && r <= '～':
		return r - '！' + '!', size
	}
	return 0, 0
}

// opensColour tells [1;31m from the far commoner [1].
func opensColour(text string) bool {
	rest := strings.TrimLeft(after(text, 1), "0123456789;")
	return strings.HasPrefix(rest, "m") && isDigit(text[1])
}

func backslashAt(text string) (r rune, size int) {
	for _, escapeCharacter := range [...]string{`\033`, `\e`} {
		if strings.HasPrefix(text, escapeCharacter+"[") {
			return 0x1b, len(escapeCharacter)
		}
	}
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
		m = patterns.Match{Start: v.outside(m.Start, false), End: v.outside(m.End, true)}
	}
	return m
}

// outside leaves what was dropped at either end of a stretch out of it.
func (v *view) outside(at int, isEnd bool) int {
	passed := sort.Search(len(v.shifts), func(i int) bool {
		return v.shifts[i].here > at || v.shifts[i].here == at && isEnd && v.shifts[i].dropped
	})
	if passed == 0 {
		return at
	}
	last := v.shifts[passed-1]
	return last.outside + at - last.here
}
