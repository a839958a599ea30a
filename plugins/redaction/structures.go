package redaction

import (
	"strings"

	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/plugins/redaction/patterns"
)

// Some values are known by something that is neither above them nor next to them: a cell by its
// column's heading (tables.go), a Kubernetes Secret's data by the object's kind (manifests.go), an
// argument by its command (commands.go). This file reads the lists and objects that they lie in. It
// takes JSON, whole or cut short or set in prose, and what Python and JavaScript print.

// item is one value of a list or an object.
type item struct {
	// Match is the inside of a string, and the whole of anything else.
	patterns.Match
	shape shape
	key   string
	// name is what the item would call a column: a string's text, a list's first string, an object's name.
	name string
	// isCell is true of a plain value, and of an object that only wraps one, as {"stringValue":"…"} does.
	isCell bool
}

type shape uint8

const (
	bareShape shape = iota
	stringShape
	listShape
	objectShape
)

// mostItems is more than a row has cells, or a command arguments. The items past it are not kept.
const mostItems = 1024

// container is a list or an object that has just been read.
type container struct {
	item
	items []item
	depth int
	// isCall says that it is the arguments of a function.
	isCall bool
	// parent is the shape of what holds it, and isFirst says that nothing comes before it there.
	parent  shape
	isFirst bool
}

// structureReader calls closed for each container of a text, inner ones first.
type structureReader struct {
	text   string
	closed func(container)
	// open has the items so far of each container that is open.
	open []item
	// isTooDeep ends every open container. Brackets that are never closed would otherwise use up the depth,
	// and hide all that follows them.
	isTooDeep bool
}

// readAll treats the text as an object without brackets, since names = […] may stand anywhere in code.
// That object closes without its items, which go to outside a stretch at a time.
func (r *structureReader) readAll(outside func([]item)) {
	whole := container{item: item{shape: objectShape}}
	for whole.End < len(r.text) {
		whole.End = r.readItems(&whole, whole.End)
		outside(r.open)
		r.open, r.isTooDeep = r.open[:0], false
	}
	r.closed(whole)
}

// read returns the container that opens at start. Its items are valid until the next is read.
func (r *structureReader) read(start int, c container) container {
	c.Start = start
	c.shape = listShape
	c.isCall = start > 0 && isNameByte(r.text[start-1])
	if r.text[start] == '{' {
		c.shape = objectShape
	}
	first := len(r.open)
	c.End = r.readItems(&c, start+1)
	c.items = r.open[first:]
	r.open = r.open[:first]
	for _, it := range c.items {
		if it.shape == stringShape && c.name == "" && (c.shape == listShape || namesColumn(it.key)) {
			c.name = it.name
		}
		c.isCell = c.isCell || c.shape == objectShape && (len(c.items) == 1 || it.key == "value")
	}
	return c
}

// readItems returns the offset past the next closing bracket of this depth, or the end of the text.
func (r *structureReader) readItems(c *container, i int) int {
	first := len(r.open)
	key := ""
	for i < len(r.text) && !r.isTooDeep {
		var it item
		switch b := r.text[i]; {
		case b == ']' || b == '}' || b == ')':
			return i + 1
		case b == '[' || b == '{' || b == '(':
			inner := container{item: item{key: key}, depth: c.depth + 1, parent: c.shape, isFirst: len(r.open) == first}
			if r.isTooDeep = inner.depth > limits.Nesting; !r.isTooDeep {
				inner = r.read(i, inner)
			}
			// The inner half may be the start of a sound structure, so it is read again from the top.
			if r.isTooDeep && inner.depth > limits.Nesting/2 {
				return i
			}
			r.closed(inner)
			it = inner.item
			i = it.End
		case isQuote(b) && opensString(r.text, i):
			inside := patterns.Match{Start: i + 1, End: closingQuote(r.text, i)}
			if !closesString(r.text, inside.End) {
				i++
				continue
			}
			it = item{Match: inside, shape: stringShape, key: key, name: r.text[inside.Start:inside.End], isCell: true}
			i = min(it.End+1, len(r.text))
		case isNameByte(b) && !isStringPrefix(r.text, i):
			start := i
			i = bareEnd(r.text, i)
			isProse := c.depth == 0 && key == "" && !isKeyEnd(r.text, i)
			if isProse || strings.HasPrefix(r.text[i:], "(") { // date(2024, 5, 15) is one item
				continue
			}
			it = item{Match: patterns.Match{Start: start, End: i}, key: key, isCell: true}
		default:
			i++
			continue
		}
		key = ""
		if it.shape <= stringShape && isKeyEnd(r.text, i) {
			key = r.text[it.Start:it.End]
		} else if len(r.open)-first < mostItems {
			r.open = append(r.open, it)
		}
		if c.depth == 0 && len(r.open) == mostItems {
			break
		}
	}
	return i
}

// opensString tells a string's quote from an apostrophe, and from one that follows a value.
func opensString(text string, i int) bool {
	if i > 0 && isStringPrefix(text, i-1) {
		i--
	}
	return i == 0 || !isNameByte(text[i-1]) && strings.IndexByte(`\"')]}`, text[i-1]) < 0
}

// closesString is false of the second quote in "{"kind": …}", which is what decoding the escapes of
// JSON inside a string leaves. That JSON is then read as if the string's quotes were not there.
func closesString(text string, i int) bool {
	return i+1 >= len(text) || text[i] == '\n' || text[i+1] <= ' ' || strings.IndexByte(",:=)]}", text[i+1]) >= 0
}

// isStringPrefix recognises the letter of Python's b'…' and u'…'.
func isStringPrefix(text string, i int) bool {
	return (text[i] == 'b' || text[i] == 'u') && i+1 < len(text) && isQuote(text[i+1])
}

func bareEnd(text string, i int) int {
	for i < len(text) && (isNameByte(text[i]) || text[i] == '+') {
		i++
	}
	return i
}

func isKeyEnd(text string, i int) bool {
	if i < len(text) && text[i] == ' ' {
		i++
	}
	return i < len(text) && (text[i] == ':' || text[i] == '=')
}
