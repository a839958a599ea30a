package conversation

import (
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// node is a JSON value that is opened on demand and remembers what has been taken from it.
// Whatever no reader takes becomes Side.Rest, which is why nothing can be lost.
// A nil node is an absent value, and every method accepts one.
type node struct {
	key   string
	raw   string // valid and compact
	items []*node
	taken bool
}

func (n *node) is(first byte) bool { return n != nil && n.raw[0] == first }
func (n *node) isObject() bool     { return n.is('{') }
func (n *node) isArray() bool      { return n.is('[') }
func (n *node) isString() bool     { return n.is('"') }

func (n *node) isEmpty() bool {
	return n == nil || n.raw == "null" || n.raw == `""` || n.raw == "[]" || n.raw == "{}"
}

// children returns an array's items or an object's members.
func (n *node) children() []*node {
	if !n.isObject() && !n.isArray() {
		return nil
	}
	if n.items == nil {
		for at := 1; at < len(n.raw)-1; {
			child := new(node)
			if n.isObject() {
				end := jsonwalk.End(n.raw, at, 0)
				child.key, at = jsonwalk.Unquote(n.raw[at:end]), end+1
			}
			end := jsonwalk.End(n.raw, at, 2*limits.Nesting)
			child.raw, at = n.raw[at:end], end+1
			n.items = append(n.items, child)
		}
	}
	return n.items
}

// list returns an array's items, and any other value as a list of one.
func (n *node) list() []*node {
	if n.isArray() || n.isEmpty() {
		return n.children()
	}
	return []*node{n}
}

// member returns the first of the keys that the object has, even if its value is empty.
func (n *node) member(keys ...string) *node { return n.find(keys, true) }

// get returns the first of the keys that has a value.
func (n *node) get(keys ...string) *node { return n.find(keys, false) }

func (n *node) find(keys []string, evenEmpty bool) *node {
	if !n.isObject() {
		return nil
	}
	for _, key := range keys {
		for _, child := range n.children() {
			if child.key == key && (evenEmpty || !child.isEmpty()) {
				return child
			}
		}
	}
	return nil
}

// inside returns the object under one of the keys, or else n itself.
func (n *node) inside(keys ...string) *node {
	if inner := n.get(keys...); inner.isObject() {
		return inner
	}
	return n
}

// peek returns a string's text, and "" for any other value.
func (n *node) peek() string {
	if !n.isString() {
		return ""
	}
	return jsonwalk.Unquote(n.raw)
}

// text takes a string. It leaves any other value where it is.
func (n *node) text() string {
	if n.isString() {
		n.take()
	}
	return n.peek()
}

func (n *node) flag() bool {
	if !n.is('t') && !n.is('f') {
		return false
	}
	n.take()
	return n.is('t')
}

func (n *node) take() {
	if n != nil {
		n.taken = true
	}
}

// value takes the whole value.
func (n *node) value() core.Payload {
	if n == nil || n.raw == "null" {
		return core.Payload{}
	}
	n.take()
	return core.PayloadOf(core.NewPart(n.raw))
}

// decoded returns what a string holds as JSON, even cut short, or as Python text. It is nil
// for prose. It takes nothing.
func (n *node) decoded() *node {
	text := n.peek()
	if jsonwalk.IsDocument(text) {
		return &node{raw: jsonwalk.Normalize(text)}
	}
	if doc, ok := jsonwalk.FromPython(text); ok {
		return &node{raw: doc}
	}
	if doc, ok := jsonwalk.CloseCut(text); ok {
		return &node{raw: doc}
	}
	return nil
}

// become puts a decoded value in its string's place, so that what is not taken from it stays in the rest.
func (n *node) become(decoded *node) { n.raw, n.items = decoded.raw, decoded.items }

// rest takes all that has not been taken yet.
func (n *node) rest() core.Payload {
	var left strings.Builder
	n.writeRest(&left)
	n.take()
	if left.Len() == 0 {
		return core.Payload{}
	}
	return core.PayloadOf(core.NewPart(left.String()))
}

func (n *node) hasRest() bool {
	if n.isEmpty() || n.taken {
		return false
	}
	for _, child := range n.items {
		if child.hasRest() {
			return true
		}
	}
	return n.items == nil
}

func (n *node) writeRest(to *strings.Builder) {
	if !n.hasRest() {
		return
	}
	if n.items == nil {
		to.WriteString(n.raw)
		return
	}
	before := n.raw[0]
	for _, child := range n.items {
		if child.hasRest() {
			to.WriteByte(before)
			if before = ','; n.isObject() {
				to.WriteString(jsonwalk.Quote(child.key) + ":")
			}
			child.writeRest(to)
		}
	}
	to.WriteByte(n.raw[len(n.raw)-1])
}
