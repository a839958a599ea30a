package conventions

import (
	"slices"
	"strings"
)

// MaxPath bounds the steps of a Meaning's Path. The last one has the rest of a longer key.
const MaxPath = 12

// wrappers are the steps of a flattened key that only name the type of what follows.
var wrappers = []string{"message", "message_content", "tool_call", "document", "embedding", "evaluation", "annotation"}

func (l *List) holds(key string) bool {
	rest, ok := strings.CutPrefix(key, l.Prefix)
	index, _, _ := strings.Cut(rest, ".")
	return ok && strings.HasSuffix(rest, l.Suffix) && IsIndex(index)
}

// plainList recognises a piece of a flattened conversation under any prefix, such as acme.messages.0.role.
// Like any guess, the list serves only for a side that is missing, and keeps its key.
func plainList(key string) (*List, []string) {
	for _, name := range [...]string{"messages.", "choices."} {
		before, rest, _ := strings.Cut(key, name)
		list := &List{Prefix: before + name, Field: PlainInput, Role: "user"}
		if !list.holds(key) || !strings.Contains(rest, ".") {
			continue
		}
		list.Name = strings.TrimSuffix(list.Prefix, ".")
		if side, _ := SideOf(list.Prefix); side == Output {
			list.Field, list.Role = PlainOutput, "assistant"
		}
		return list, pathOf(rest)
	}
	return nil, nil
}

// IsIndex reports whether a step of a flattened key is a place in a list.
func IsIndex(step string) bool {
	for _, c := range []byte(step) {
		if c < '0' || c > '9' {
			return false
		}
	}
	return step != ""
}

func pathOf(key string) []string {
	steps := strings.SplitN(key, ".", MaxPath)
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
