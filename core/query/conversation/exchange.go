package conversation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// Question returns what a run was asked: the user's last words in the root's input, or else in that
// of the first model call that has any. spans are the run's, in the order of their start.
func Question(run *core.Run, spans []core.Span) string {
	root, structured := rootOf(run, spans), ""
	if root != nil {
		var text string
		if text, structured = spoken(root.Input, User); text != "" {
			return text
		}
	}
	for i := range spans {
		if span := &spans[i]; span != root && span.Kind.IsModel() {
			if text, _ := spoken(span.Input, User); text != "" {
				return text
			}
		}
	}
	return structured
}

// Answer returns what a run replied: the text of the root's output, or else of the last model
// call's. If neither has text, an output that is plain JSON is the answer.
func Answer(run *core.Run, spans []core.Span) string {
	var text, structured string
	if root := rootOf(run, spans); root != nil {
		if text, structured = replied(root); text != "" {
			return text
		}
	}
	for i := range slices.Backward(spans) {
		// A client library's own span repeats a call without its content. A failed call is
		// different: what an earlier one said was not the answer.
		if span := &spans[i]; span.Kind.IsModel() && (!span.Output.IsZero() || span.Status == core.StatusError) {
			text, own := replied(span)
			return cmp.Or(text, structured, own)
		}
	}
	return structured
}

// replied leaves out the JSON of a step that failed, which describes the failure.
func replied(span *core.Span) (text, structured string) {
	if text, structured = spoken(span.Output, Assistant); span.Status == core.StatusError {
		return text, ""
	}
	return text, structured
}

func rootOf(run *core.Run, spans []core.Span) *core.Span {
	for i := range spans {
		if spans[i].SpanID == run.RootSpanID {
			return &spans[i]
		}
	}
	return nil
}

// spoken returns what role said last in a payload. A payload that is no conversation and holds no
// text is returned as structured instead.
func spoken(payload core.Payload, role Role) (text, structured string) {
	root, r := &node{raw: payload.JSON()}, reader{}
	if r.anything(root, role); !r.stated {
		if text = namedText(root, 0); text != "" {
			return text, ""
		}
	}
	for _, message := range slices.Backward(r.messages) {
		if text = message.Text(); message.Role == role && !isBlank(text) {
			return text, ""
		}
		if role == Assistant && message.Role == User {
			break // whatever came before answered an earlier question
		}
	}
	if r.stated || r.toolNames != nil || saysNothing(root) {
		return "", ""
	}
	return "", root.raw
}

// saysNothing tells an empty reply, such as {"text": ""}, from {"answer": 42}. n holds no text.
func saysNothing(n *node) bool {
	if n.member(textKeys...) != nil {
		n = n.get(textKeys...)
	}
	return n.isEmpty() || n.isString()
}

var textKeys = []string{"text", "content", "answer", "output", "message", "question", "prompt", "query", "input", "messages"}

// namedText finds the text in an application's own JSON: under the first of textKeys that has
// any, or in the last item of an array that has.
func namedText(n *node, depth int) string {
	if text := n.peek(); !isBlank(text) || depth > maxDepth {
		return text
	}
	var places []*node
	if n.isArray() {
		places = slices.Clone(n.children())
		slices.Reverse(places)
	} else if n.isObject() {
		for _, key := range textKeys {
			places = append(places, n.get(key))
		}
	}
	for _, place := range places {
		if text := namedText(place, depth+1); !isBlank(text) {
			return text
		}
	}
	return ""
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
