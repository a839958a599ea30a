package transcript

import (
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
)

// WithInstructions puts system instructions at the head of an input. A list of messages is not
// parsed for that, unless it begins with a system message that may say the same.
func WithInstructions(system, in string) string {
	const glance = 40
	message := systemMessage(system)
	list, isList := strings.CutPrefix(strings.TrimSpace(in), "[")
	switch {
	case in == "" || isList && strings.TrimSpace(list) == "]":
		return "[" + message + "]"
	case (!isList || strings.Contains(list[:min(len(list), glance)], `"system"`)) && covers(in, system):
		return in
	case isList && strings.HasPrefix(strings.TrimSpace(list), "{"):
		return "[" + message + "," + list
	}
	return "[" + message + `,{"role":"user","content":` + jsonwalk.Normalize(in) + "}]"
}

// systemPrefix begins the message that is made of a span's system instructions.
const systemPrefix = `{"role":"system","parts":`

func systemMessage(system string) string {
	if IsPartList(system) {
		return systemPrefix + system + "}"
	}
	return systemPrefix + `[{"type":"text","content":` + jsonwalk.Quote(system) + "}]}"
}

// IsPartList reports whether text is the JSON of a message's parts, and not something that was said.
func IsPartList(text string) bool {
	list, isList := strings.CutPrefix(text, "[")
	return isList && strings.HasPrefix(strings.TrimSpace(list), "{") && strings.Contains(list, `"type"`) &&
		jsonwalk.IsDocument(text)
}
