package conversation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// Question returns what a run was asked: the user's last words in the root's input, or else in that
// of the first model call that has any, or else of the first agent. spans are the run's, in the
// order of their start.
func Question(run *core.Run, spans []core.Span) string {
	root, structured := rootOf(run, spans), ""
	if root != nil {
		var text string
		text, structured = spoken(root.Input, User)
		if text != "" {
			return text
		}
	}
	for _, speakers := range Speakers(run, spans) {
		for _, span := range speakers {
			if text, _ := spoken(span.Input, User); text != "" {
				return text
			}
		}
	}
	return structured
}

// Answer returns what a run replied: the text of the root's output, or else of the last model
// call's, or else of the last step around such calls. If none has text, an output that is plain
// JSON is the answer.
func Answer(run *core.Run, spans []core.Span) string {
	var text, structured string
	root := rootOf(run, spans)
	if root != nil {
		text, structured = replied(root)
		if text != "" {
			return text
		}
	}
	for _, speakers := range Speakers(run, spans) {
		for _, span := range slices.Backward(speakers) {
			if IsLastWord(span) {
				text, own := replied(span)
				return cmp.Or(text, structured, own)
			}
		}
	}
	return structured
}

// IsLastWord reports whether Answer looks no further back than a step. A client library's own span
// repeats a call without its content. A failed call is different: what came before was not the answer.
func IsLastWord(span *core.Span) bool {
	return !span.Output.IsZero() || span.Status == core.StatusError
}

// Speakers returns the steps besides the root that Question and Answer read: the model calls, and
// then the steps around such calls. Outlines are enough.
//
// Those that speak with a tool, a guardrail or a judge are left out, unless the run has no other
// call. So is a failed call that the next one tried again.
func Speakers(run *core.Run, spans []core.Span) [2][]*core.Span {
	var calls, around, aside []*core.Span
	isAside := map[core.SpanID]bool{}
	for i := range spans {
		span := &spans[i]
		switch kind := span.Kind; {
		case span.SpanID == run.RootSpanID:
		case isAside[span.ParentSpanID] || kind.IsTool() || kind == core.KindGuardrail || kind == core.KindScorerRun:
			isAside[span.SpanID] = true
			if kind.IsModel() {
				aside = append(aside, span)
			}
		case kind.IsModel():
			if last := len(calls) - 1; last >= 0 && isRetry(span, calls[last]) {
				calls = calls[:last]
			}
			calls = append(calls, span)
		case kind == core.KindAgentRun || kind == core.KindModelStep:
			around = append(around, span)
		}
	}
	if calls == nil {
		calls = aside
	}
	return [2][]*core.Span{calls, around}
}

func isRetry(call, before *core.Span) bool {
	return before.Status == core.StatusError && call.Status == core.StatusOK && call.ParentSpanID == before.ParentSpanID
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
	root, r := &node{raw: payload.JSON()}, reader{isOutput: role == Assistant}
	r.anything(root, role)
	if !r.stated {
		if text = namedText(root, textKeys[role], 0); text != "" {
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
	if keys := slices.Concat(textKeys[Assistant], textKeys[User]); n.member(keys...) != nil && len(n.children()) == 1 {
		n = n.get(keys...)
	} else if n.member(textKeys[Assistant]...) != nil {
		n = n.get(textKeys[Assistant]...)
	}
	return n.isEmpty() || n.isString()
}

// textKeys are where an application's own JSON keeps each side's text. An output often repeats the question.
var textKeys = map[Role][]string{
	User:      {"text", "content", "message", "question", "prompt", "query", "input", "messages"},
	Assistant: {"text", "content", "answer", "output", "message", "messages"},
}

// namedText finds the text in an application's own JSON: under the first of the keys that has
// any, or in the last item of an array that has.
func namedText(n *node, keys []string, depth int) string {
	if text := n.peek(); !isBlank(text) || depth > maxDepth {
		return text
	}
	var places []*node
	if n.isArray() {
		places = slices.Clone(n.children())
		slices.Reverse(places)
	} else if n.isObject() {
		for _, key := range keys {
			places = append(places, n.get(key))
		}
	}
	for _, place := range places {
		if text := namedText(place, keys, depth+1); !isBlank(text) {
			return text
		}
	}
	return ""
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }
