package conversation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core/decode/conventions"
)

var (
	systemKeys = []string{
		"system", "instructions", "system_instruction", "system_instructions", "systemInstruction", "system_prompt",
	}
	replyKeys = []string{
		"choices", "candidates", "generations", "replies", "outputs", "output", "message", "delta", "parts", "content",
		"response", "result", "completion", "answer", "output_text", "text",
	}
)

// envelopeKeys lists, in the order of a conversation, where requests, replies and frameworks'
// states keep what was said. The speaker is that of the step's side unless one is given.
var envelopeKeys = []struct {
	role Role
	keys []string
}{
	{System, systemKeys},
	{"", []string{"chat_history", "history", "args", "kwargs", "inputs", "messages", "contents", "prompts"}},
	{User, []string{"input", "prompt", "query", "question"}},
	{"", replyKeys},
}

func (r *reader) envelope(n *node, role Role) {
	before := r.parts
	r.thoughts(n)
	repeatsRequest := r.isOutput && n.member(replyKeys...) != nil
	if !r.isOutput {
		r.anything(n.get("config").get(systemKeys...), System) // where Gemini's clients keep it
	}
	for _, group := range envelopeKeys {
		if repeatsRequest && group.role != "" {
			continue
		}
		speaker := cmp.Or(group.role, role)
		if role == "" && group.role == User {
			speaker = ""
		}
		for _, key := range group.keys {
			switch inner := n.get(key); {
			case inner.isString() && r.parts > before && r.justSaid(speaker, inner.peek()):
				inner.take()
			case inner != nil:
				r.anything(inner, speaker)
			}
		}
	}
	if items := n.get("items"); slices.ContainsFunc(items.children(), isMessage) { // LiveKit's history
		r.anything(items, role)
	}
	r.toolCalls(n.get(toolCallKeys...))
	if found := n.get("documents", "source_documents", "sourceDocuments"); found != nil {
		r.documents(found)
	}
	if r.depth == 1 && r.parts == before {
		r.namedMembers(n, role)
	}
}

func isMessage(n *node) bool {
	_, from, _ := speakerOf(n)
	return from != nil
}

// namedMembers reads the members whose keys name this side's content in any sender's words, such as
// acme.user_prompt. It is how the decoder keeps content that came under keys which it does not know.
func (r *reader) namedMembers(n *node, role Role) {
	wanted := conventions.Input
	if r.isOutput {
		wanted = conventions.Output
	}
	for _, speaker := range [...]Role{System, role} {
		for _, member := range n.children() {
			key := strings.ToLower(member.key)
			isSystem := !r.isOutput && (strings.Contains(key, "system") || strings.Contains(key, "instruction"))
			side, isNamed := conventions.SideOf(member.key)
			if side == wanted && isNamed && isSystem == (speaker == System) && !member.isEmpty() {
				r.open = false
				r.anything(member, speaker)
			}
		}
	}
}

// justSaid spots the copy of a reply that many libraries put beside it for convenience.
func (r *reader) justSaid(role Role, text string) bool {
	last := r.messages[len(r.messages)-1]
	return last.Role == role && last.Parts[len(last.Parts)-1].Text == text
}
