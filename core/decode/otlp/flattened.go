package otlp

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/transcript"
)

// leaf is one flattened attribute, with what is left of its path.
type leaf struct {
	list *conventions.List
	path []string
	value
}

// appendLists puts together each flattened list of a field.
func (a *attributes) appendLists(carriers []carrier, field conventions.Field) []carrier {
	a.leaves = a.leaves[:0]
	for i := range a.all {
		if at := &a.all[i]; at.meaning.List != nil && at.meaning.List.Field == field {
			at.carried = true
			a.leaves = append(a.leaves, leaf{at.meaning.List, at.meaning.Path, at.value})
		}
	}
	slices.SortStableFunc(a.leaves, func(x, y leaf) int {
		if x.list.Prefix != y.list.Prefix {
			return cmp.Compare(y.list.Prefix, x.list.Prefix)
		}
		return slices.CompareFunc(x.path, y.path, compareSteps)
	})
	for rest := a.leaves; len(rest) > 0; {
		list := rest[0].list
		size := slices.IndexFunc(rest, func(l leaf) bool { return l.list.Prefix != list.Prefix })
		if size < 0 {
			size = len(rest)
		}
		text := a.keep(appendLeaves(a.scratch, rest[:size], "", list.Role))
		carriers, rest = append(carriers, carrier{name: list.Name, text: text}), rest[size:]
	}
	return carriers
}

// compareSteps puts numbers first and in numeric order, then the role, then the other keys.
func compareSteps(x, y string) int {
	order := func(step string) int {
		switch {
		case conventions.IsIndex(step):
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

// appendLeaves writes the value that sorted leaves make up. key is the step that led to them.
func appendLeaves(dst []byte, leaves []leaf, key, role string) []byte {
	final := leaves[len(leaves)-1]
	if len(final.path) == 0 {
		return appendLeaf(dst, key, final.value)
	}
	isArray := conventions.IsIndex(final.path[0])
	if isArray {
		dst = append(dst, '[')
	} else {
		dst = append(dst, '{')
		isRole := func(l leaf) bool { return len(l.path) == 1 && l.path[0] == "role" }
		if role != "" && !slices.ContainsFunc(leaves, isRole) {
			dst = jsonwalk.AppendQuote(jsonwalk.AppendKey(dst, "role"), role)
		}
	}
	for len(leaves) > 0 {
		step, size := "value", 1 // a value with the very key that others continue
		if len(leaves[0].path) > 0 {
			step, size = leaves[0].path[0], 0
			for ; size < len(leaves) && leaves[size].path[0] == step; size++ {
				leaves[size].path = leaves[size].path[1:]
			}
		}
		if isArray {
			dst = appendLeaves(jsonwalk.AppendComma(dst), leaves[:size], step, role)
		} else {
			dst = appendLeaves(jsonwalk.AppendKey(dst, step), leaves[:size], step, "")
		}
		leaves = leaves[size:]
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
