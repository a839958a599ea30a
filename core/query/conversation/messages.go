package conversation

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// maxDepth bounds how far messages are looked for. What lies deeper stays in Rest.
const maxDepth = 12

// reader gathers the messages of one payload.
type reader struct {
	messages []Message
	// open says that the next part may join the last message, and speaker names whoever says it.
	open    bool
	speaker string
	// stated says that the payload itself gave a role or a type of part, so that it is surely a conversation.
	stated bool
	// isOutput says that a request which the payload repeats is not to be shown as said again.
	isOutput bool
	parts    int
	depth    int
	// toolNames has the tools that were called by each call's id, and isCalled has their names.
	toolNames map[string]string
	isCalled  map[string]bool
}

func read(payload core.Payload, how func(*reader, *node)) Side {
	r, root := reader{messages: []Message{}}, &node{raw: payload.JSON()}
	if root.raw != "null" {
		how(&r, root)
	}
	return Side{Messages: r.messages, Rest: root.rest()}
}

func (r *reader) add(role Role, part Part) {
	switch part.Type {
	case Text, Reasoning:
		if part.Text == "" {
			return
		}
		if part.Type == Reasoning {
			role = Assistant
		}
	case ToolCall:
		if role = Assistant; r.toolNames == nil {
			r.toolNames, r.isCalled = map[string]string{}, map[string]bool{}
		}
		r.toolNames[part.ID], r.isCalled[part.Name] = part.Name, true
	case ToolResult:
		if role = Tool; part.Name == "" && part.ID != "" {
			part.Name = r.toolNames[part.ID]
		}
	}
	if !r.open || r.messages[len(r.messages)-1].Role != role {
		r.messages, r.open = append(r.messages, Message{Role: role, Name: r.speaker}), true
	}
	last := &r.messages[len(r.messages)-1]
	last.Parts = append(last.Parts, part)
	r.parts++
}

// payload reads a whole payload. One that says nothing recognisable is shown as it is.
func (r *reader) payload(n *node, role Role) {
	if r.anything(n, role); r.parts == 0 && !r.stated && !n.isEmpty() {
		r.add(role, Part{Type: JSON, Value: n.value()})
	}
}

// anything reads a value of any shape. role is the speaker of whatever names none.
func (r *reader) anything(n *node, role Role) {
	r.depth++
	switch {
	case n == nil, r.depth > maxDepth:
	case n.isString():
		r.text(n, role)
	case n.isArray():
		r.array(n, role)
	case n.isObject() && !r.message(n) && !r.part(n, role):
		r.envelope(n, role)
	}
	r.depth--
}

// text reads a string, which at the top of a payload may be messages that were encoded twice.
func (r *reader) text(n *node, role Role) {
	if r.depth == 1 {
		if inner := n.decoded(); inner != nil {
			trial := reader{depth: 1, isOutput: r.isOutput}
			if trial.anything(inner, role); trial.stated {
				*r = trial
				n.become(inner)
				n.taken = inner.taken
				return
			}
		}
	}
	r.add(role, Part{Type: Text, Text: n.text()})
}

func (r *reader) array(n *node, role Role) {
	items := n.children()
	if len(items) == 2 && r.depth > 1 && items[1].isString() {
		if said, known := roles[items[0].peek()]; known { // LangChain's ["human", "..."]
			items[0].take()
			r.turn("", func() { r.anything(items[1], said) })
			return
		}
	}
	for _, item := range items {
		r.anything(item, role)
	}
}

// turn keeps the parts that read adds apart from those before and after.
func (r *reader) turn(speaker string, read func()) {
	r.open, r.speaker, r.stated = false, speaker, true
	read()
	r.open, r.speaker = false, ""
}

var roles = map[string]Role{
	"system": System, "developer": System,
	"user": User, "human": User,
	"assistant": Assistant, "ai": Assistant, "model": Assistant, "chatbot": Assistant,
	"tool": Tool, "function": Tool,
}

var (
	contentKeys  = []string{"parts", "content", "contents", "blocks", "text", "message"}
	toolCallKeys = []string{"tool_calls", "toolCalls", "function_call"}
	thoughtKeys  = []string{"reasoning", "reasoning_content", "reasoningText", "thinking"}
)

// speakerOf recognises a message. It returns the role as it is written, the node that says so,
// and the object that holds the content.
func speakerOf(n *node) (role string, from, body *node) {
	if path := n.get("id"); n.get("lc") != nil && path.isArray() { // LangChain's serialised classes
		class := path.children()[len(path.children())-1].peek()
		role, isMessage := strings.CutSuffix(strings.TrimSuffix(class, "Chunk"), "Message")
		if body = n.get("kwargs"); isMessage && body.isObject() {
			return cmp.Or(body.get("role").peek(), role), path, body
		}
	}
	if from = n.get("role"); from.isString() && (n.member(contentKeys...) != nil || n.member(toolCallKeys...) != nil) {
		return from.peek(), from, n
	}
	from, body = n.get("type"), n.inside("data") // LangChain's dumped classes
	role = strings.TrimSuffix(from.peek(), "MessageChunk")
	if _, known := roles[strings.ToLower(role)]; known && body.member("content") != nil {
		return role, from, body
	}
	return "", nil, nil
}

func (r *reader) message(n *node) bool {
	written, from, body := speakerOf(n)
	if from == nil {
		return false
	}
	role, known := roles[strings.TrimPrefix(strings.ToLower(written), "messagerole.")] // as LlamaIndex prints it
	if known {
		from.take()
	}
	if n.get("type").peek() == "constructor" {
		n.get("lc").take()
	}
	takeType(n)
	content := body.get(contentKeys...)
	if blocks := content.decoded(); areBlocks(blocks) {
		content.become(blocks)
	}
	isToolsName := !known && r.isCalled[written] // Langfuse's LangChain handler gives that as the role
	if (role == Tool || isToolsName) && !holdsResults(content) {
		part := Part{ID: body.get("tool_call_id", "toolCallId", "id").text(), Name: body.get("name").text()}
		if isToolsName && part.Name == "" {
			part.Name = from.text()
		}
		r.turn("", func() { r.result(part, content) })
		return true
	}
	speaker := written
	if known {
		speaker = body.get("name").peek()
	}
	before := r.parts
	r.turn(speaker, func() {
		r.thoughts(body)
		if content.get("format") != nil && content.get("parts") != nil { // Mastra's stored messages
			content = content.get("parts")
		}
		r.content(content, role)
		r.add(role, Part{Type: Text, Text: body.get("refusal").text()})
		r.toolCalls(cmp.Or(body.get(toolCallKeys...), body.get("additional_kwargs").get(toolCallKeys...)))
	})
	switch {
	case r.parts == before:
	case known:
		body.get("name").text()
	default:
		from.take()
	}
	return true
}

// areBlocks recognises the parts of a message, which some senders write as JSON text.
func areBlocks(n *node) bool {
	return n.isArray() && !n.isEmpty() && !slices.ContainsFunc(n.children(), func(item *node) bool {
		kind, _ := classify(item)
		isBare := len(item.children()) == 1 && (item.get("text").isString() || item.get("json") != nil)
		return (kind == "" || kind == Document) && !isBare
	})
}

// content reads what a message says. Nothing in it can start another message, so that a user
// who pastes a transcript remains its speaker.
func (r *reader) content(n *node, role Role) {
	for _, item := range n.list() {
		switch {
		case item.isString():
			r.add(role, Part{Type: Text, Text: item.text()})
		case item.isEmpty(), r.part(item.inside("message_content"), role):
		case item.get("text").isString() && item.get("type") == nil:
			r.add(role, Part{Type: Text, Text: item.get("text").text()})
		default:
			r.add(role, Part{Type: JSON, Value: item.value()})
		}
	}
}
