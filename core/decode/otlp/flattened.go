package otlp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/transcript"
)

// list is a list that was sent as attributes named PREFIX.N.KEY, where KEY may hold further lists.
type list struct {
	prefix string
	// suffix, if set, selects some of the attributes. The others stay attributes.
	suffix string
	side   slot
	// name says what the list is, where it is stored beside another carrier.
	name string
	// role is given to the messages that state none.
	role string
}

const maxFlattenedDepth = 12

// wrappers are the steps of a flattened key that only name the type of what follows.
var wrappers = []string{"message", "message_content", "tool_call", "document", "embedding"}

func listOf(key string) *list {
	for _, l := range lists {
		if rest, ok := strings.CutPrefix(key, l.prefix); ok && strings.HasSuffix(rest, l.suffix) {
			if index, _, _ := strings.Cut(rest, "."); isIndex(index) {
				return l
			}
		}
	}
	return nil
}

func isIndex(step string) bool { return step != "" && strings.Trim(step, "0123456789") == "" }

// piece is one flattened attribute, with what is left of its path.
type piece struct {
	path []string
	value
}

func (a *attributes) appendLists(carriers []carrier, side slot) []carrier {
	for _, l := range lists {
		var pieces []piece
		for i := range a.all {
			if at := &a.all[i]; at.list == l && l.side == side {
				at.carried, pieces = true, append(pieces, piece{pathOf(at.key[len(l.prefix):]), at.value})
			}
		}
		if pieces != nil {
			slices.SortStableFunc(pieces, func(x, y piece) int { return slices.CompareFunc(x.path, y.path, compareSteps) })
			carriers = append(carriers, carrier{name: l.name, text: alias(appendPieces(nil, pieces, "", l.role))})
		}
	}
	return carriers
}

func pathOf(key string) []string {
	steps := strings.SplitN(key, ".", maxFlattenedDepth)
	path := steps[:0]
	for i, step := range steps {
		switch {
		case step == "contents":
			path = append(path, "content")
		case i == len(steps)-1 || !slices.Contains(wrappers, step):
			path = append(path, step)
		}
	}
	return path
}

// compareSteps puts numbers first and in numeric order, then the role, then the other keys.
func compareSteps(x, y string) int {
	order := func(step string) int {
		switch {
		case isIndex(step):
			return len(step) - 1<<30
		case step == "role":
			return 0
		}
		return 1
	}
	if x == y {
		return 0
	}
	return cmp.Or(cmp.Compare(order(x), order(y)), cmp.Compare(x, y))
}

// appendPieces writes the value that sorted pieces make up. key is the step that led to them.
func appendPieces(dst []byte, pieces []piece, key, role string) []byte {
	final := pieces[len(pieces)-1]
	if len(final.path) == 0 {
		return appendLeaf(dst, key, final.value)
	}
	isArray := isIndex(final.path[0])
	if isArray {
		dst = append(dst, '[')
	} else {
		dst = append(dst, '{')
		if role != "" && !slices.ContainsFunc(pieces, func(p piece) bool { return slices.Equal(p.path, []string{"role"}) }) {
			dst = jsonwalk.AppendQuote(jsonwalk.AppendKey(dst, "role"), role)
		}
	}
	for len(pieces) > 0 {
		step, size := "value", 1 // a value with the very key that others continue
		if len(pieces[0].path) > 0 {
			step, size = pieces[0].path[0], 0
			for ; size < len(pieces) && pieces[size].path[0] == step; size++ {
				pieces[size].path = pieces[size].path[1:]
			}
		}
		if isArray {
			dst = appendPieces(jsonwalk.AppendComma(dst), pieces[:size], step, role)
		} else {
			dst = appendPieces(jsonwalk.AppendKey(dst, step), pieces[:size], step, "")
		}
		pieces = pieces[size:]
	}
	if isArray {
		return append(dst, ']')
	}
	return append(dst, '}')
}

// appendLeaf undoes what flattening does to content that is not text: it arrives as JSON in a string.
func appendLeaf(dst []byte, key string, v value) []byte {
	if key == "content" && v.kind == stringValue && (v.raw == "null" || transcript.IsPartList(v.raw)) {
		return append(dst, v.raw...)
	}
	return new(jsonWriter).value(dst, v)
}
