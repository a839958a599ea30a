package otlp

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/reuse"
)

// guesses gathers what a sender said under keys that no table lists. Each side is an object with
// those keys, since redaction may need a value's key and a reader should see where it came from.
type guesses struct {
	// sides has the open objects of the input and the output, or nil for one that is known.
	sides [2][]byte
	keys  map[string]bool
}

// guess fills the sides that are missing. Prose whose key names no side counts only if both are,
// or if it may be a model's answer.
func (a *attributes) guess(kind core.SpanKind, in, out string, events [][]byte) (string, string) {
	var g guesses
	lacksAnswer := kind.IsModel() && in != "" && !a.failed
	for side, known := range [...]string{in, out} {
		if known == "" {
			g.sides[side] = []byte{}
			a.offerLists(&g, conventions.Field(side)) //nolint:gosec // 0 or 1
		}
	}
	for i := range a.all {
		at := &a.all[i]
		if at.meaning.MayBeSaid && at.meaning.List == nil && !at.carried {
			side := at.meaning.Side
			if side == conventions.Unknown && lacksAnswer && at.meaning.Convention == nil && !at.isObject() {
				side = conventions.Output
			}
			at.carried = g.offer(at.key, at.value, side, at.meaning.IsNamed)
		}
	}
	for _, event := range events {
		g.offerEvent(event, a.keys)
	}
	a.isGuessed = [2]bool{len(g.sides[0]) > 0, len(g.sides[1]) > 0}
	return g.close(0, in), g.close(1, out)
}

// offerLists takes the flattened lists that no table has, for the input at place 0 or the output at 1.
func (a *attributes) offerLists(g *guesses, place conventions.Field) {
	for _, list := range a.appendLists(nil, conventions.PlainInput+place) {
		g.offer(list.name, textValue(list.text), conventions.Input+place, true)
	}
}

// offerEvent goes by the event's name where a key does not tell. The event keeps its attributes.
func (g *guesses) offerEvent(event []byte, keys *conventions.Reader) {
	name := reuse.String(last(event, eventName))
	for pair := range each(event, eventAttributes) {
		key, v := readPair(pair)
		m, whole := keys.Meaning(key), name+"."+key
		switch m.Field {
		case conventions.Input, conventions.PlainInput:
			g.offer(whole, v, conventions.Input, true)
		case conventions.Output, conventions.PlainOutput:
			g.offer(whole, v, conventions.Output, true)
		case conventions.Unknown:
			if named := keys.Meaning(whole); m.MayBeSaid || m.List != nil {
				g.offer(whole, v, named.Side, named.IsNamed)
			}
		}
	}
}

// offer reports whether it took the value.
func (g *guesses) offer(key string, v value, side conventions.Field, isNamed bool) bool {
	place := 0
	if side == conventions.Output {
		place = 1
	}
	isWanted := g.sides[place] != nil && (side != conventions.Unknown || g.sides[1] != nil)
	isText := v.kind == stringValue || v.kind == arrayValue || v.kind == objectValue
	if !isWanted || !isText || v.isEmpty() {
		return false
	}
	if _, isNumber := v.number(); isNumber || !isNamed && !hasProse(v.text()) {
		return false
	}
	if g.keys == nil {
		g.keys = map[string]bool{}
	}
	if g.keys[key] { // an event that came again
		key += "." + strconv.Itoa(len(g.keys))
	}
	g.keys[key] = true
	if len(g.sides[place]) == 0 {
		g.sides[place] = append(g.sides[place], '{')
	}
	if closed, wasCut := jsonwalk.CloseCut(v.raw); wasCut && v.kind == stringValue {
		v = textValue(closed)
	}
	g.sides[place] = appendDecoded(jsonwalk.AppendKey(g.sides[place], key), v)
	return true
}

func (g *guesses) close(place int, known string) string {
	if len(g.sides[place]) == 0 {
		return known
	}
	return reuse.String(append(g.sides[place], '}'))
}

// hasProse looks for two words in a row, for a script that is written without spaces, or for a message.
func hasProse(text string) bool {
	afterWord, afterSpace := false, false
	for _, r := range text {
		switch {
		case unicode.IsLetter(r) && afterSpace, r >= utf8.RuneSelf && unicode.Is(unicode.Lo, r):
			return true
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			afterWord, afterSpace = true, false
		case unicode.IsSpace(r):
			afterSpace = afterWord
		case !strings.ContainsRune(",.:;!?", r):
			afterWord, afterSpace = false, false
		}
	}
	return strings.Contains(text, `"role"`) || strings.Contains(text, `'role'`)
}
