// Package transcript puts a model call's messages together from GenAI events. The decoder uses it
// for the events that come on a span, and the stores for those that come as logs.
package transcript

import (
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/jsonwalk"
	"github.com/mcpd/mcpd/core/limits"
)

// Transcript puts a model call's messages together from GenAI events, whether these came on the span
// or as logs. The zero value is empty.
type Transcript struct {
	input, output []string
	// Instructions are the system instructions, which are sent apart from the input.
	Instructions string
}

// BodyKey is the field that holds a log's body when that is not its message.
const BodyKey = "body"

const choiceEvent = "gen_ai.choice"

// messageEvents hold one message each, of this role unless it states another.
var messageEvents = map[string]string{
	"gen_ai.system.message": "system", "gen_ai.user.message": "user", "gen_ai.assistant.message": "assistant",
	"gen_ai.tool.message": "tool", choiceEvent: "assistant",
}

// detailEvents hold whole inputs and outputs, under the keys that spans use.
var detailEvents = []string{
	"gen_ai.client.inference.operation.details", "gen_ai.content.prompt", "gen_ai.content.completion",
}

// IsConversationEvent reports whether events of this name carry their span's messages.
func IsConversationEvent(name string) bool {
	return strings.HasPrefix(name, "gen_ai.") && (messageEvents[name] != "" || slices.Contains(detailEvents, name))
}

// Add takes the next event. fields is a compact JSON object: the event's attributes, with a log's
// body under "body". Add returns the fields that carried no message, or "" if there are none.
func (t *Transcript) Add(name, fields string) string {
	role := messageEvents[name]
	rest, message := []byte{'{'}, []byte{'{'}
	for key, doc := range jsonwalk.Members(fields) {
		switch {
		case role == "" && t.addDetail(key, doc):
		case role == "" && key == BodyKey:
			for key, doc := range jsonwalk.Members(unwrap(doc)) {
				t.addDetail(key, doc)
			}
		case role != "" && (key == BodyKey || key == "gen_ai.event.content"):
			message = appendMessageMembers(message, "message", doc, 0)
		case role != "" && !strings.Contains(key, "."):
			message = appendMessageMembers(message, key, doc, 1)
		default:
			rest = append(jsonwalk.AppendKey(rest, key), doc...)
		}
	}
	if len(message) > 1 {
		t.addMessage(name == choiceEvent, role, string(append(message, '}')))
	}
	if len(rest) == 1 {
		return ""
	}
	return string(append(rest, '}'))
}

// appendMessageMembers lifts the members of a body, and of the "message" in it, up beside the others.
func appendMessageMembers(dst []byte, key, doc string, depth int) []byte {
	if key != "message" || depth > 1 {
		return append(jsonwalk.AppendKey(dst, key), doc...)
	}
	inner := unwrap(doc)
	if !isMessage(inner) {
		return append(jsonwalk.AppendKey(dst, "content"), doc...)
	}
	for key, doc := range jsonwalk.Members(inner) {
		dst = appendMessageMembers(dst, key, doc, depth+1)
	}
	return dst
}

var messageKeys = []string{"role", "content", "parts", "message", "tool_calls", "finish_reason", "id", "index"}

// isMessage tells a message from JSON that is a message's content.
func isMessage(doc string) bool {
	for key := range jsonwalk.Members(doc) {
		if slices.Contains(messageKeys, key) {
			return true
		}
	}
	return doc == "{}"
}

func (t *Transcript) addMessage(isOutput bool, role, message string) {
	if roleOf(message) == "" {
		message = `{"role":"` + role + `",` + message[1:]
	}
	if isOutput {
		t.output = append(t.output, message)
	} else {
		t.input = append(t.input, message)
	}
}

func (t *Transcript) addDetail(key, doc string) bool {
	side, role := &t.input, "user"
	switch key {
	case "gen_ai.system_instructions":
		if t.Instructions = doc; doc[0] == '"' {
			t.Instructions = jsonwalk.Unquote(doc)
		}
		return true
	case "gen_ai.output.messages", "gen_ai.completion":
		side, role = &t.output, "assistant"
	case "gen_ai.input.messages", "gen_ai.prompt":
	default:
		return false
	}
	messages := messagesOf(unwrap(doc))
	if messages == nil && unwrap(doc) != "[]" {
		messages = []string{`{"role":"` + role + `","content":` + doc + "}"}
	}
	// A sender may state the input when the call starts and again when it ends.
	if !slices.Equal(*side, messages) {
		*side = append(*side, messages...)
	}
	return true
}

// Input returns the messages that the model was given as a JSON list, or "" if there are none.
func (t *Transcript) Input() string { return joinMessages(t.input) }

// Output is Input for what the model said.
func (t *Transcript) Output() string { return joinMessages(t.output) }

// ToolContent returns the arguments and the result of a tool's step, which some senders write as
// the content of one message each.
func (t *Transcript) ToolContent() (arguments, result string) {
	return contentOf(t.input), contentOf(t.output)
}

func contentOf(messages []string) string {
	if len(messages) == 1 {
		for key, doc := range jsonwalk.Members(messages[0]) {
			if key == "content" {
				return unwrap(doc)
			}
		}
	}
	return joinMessages(messages)
}

func joinMessages(messages []string) string {
	if len(messages) == 0 {
		return ""
	}
	return "[" + strings.Join(messages, ",") + "]"
}

// messagesOf returns the items of a compact JSON list, or nil if doc is anything else.
func messagesOf(doc string) (items []string) {
	for i := 1; strings.HasPrefix(doc, "[") && i < len(doc)-1; {
		end := jsonwalk.End(doc, i, limits.Nesting)
		if end < 0 {
			return nil
		}
		items, i = append(items, doc[i:end]), end+1
	}
	return items
}

// roleOf returns the role that a message in compact JSON states.
func roleOf(message string) string {
	for key, doc := range jsonwalk.Members(message) {
		if key == "role" {
			return strings.Trim(doc, `"`)
		}
	}
	return ""
}

// unwrap returns the JSON inside a JSON string if it holds any, and otherwise doc.
func unwrap(doc string) string {
	if doc[0] != '"' {
		return doc
	}
	inner, ok := jsonwalk.Compact(jsonwalk.Unquote(doc))
	if !ok {
		return doc
	}
	return inner
}
