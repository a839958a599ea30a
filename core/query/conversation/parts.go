package conversation

import (
	"cmp"
	"slices"
	"strings"
)

// partTypes maps what libraries call a part, with hyphens as underscores, to what it is.
// Image stands for any file.
var partTypes = map[string]PartType{
	"text": Text, "input_text": Text, "output_text": Text, "refusal": Text,
	"reasoning": Reasoning, "thinking": Reasoning, "reasoning_text": Reasoning, "summary_text": Reasoning,
	"tool_call": ToolCall, "tool_use": ToolCall, "function_call": ToolCall, "custom_tool_call": ToolCall,
	"server_tool_call": ToolCall, "server_tool_use": ToolCall, "mcp_tool_use": ToolCall,
	"tool_result": ToolResult, "tool_call_response": ToolResult, "function_call_output": ToolResult,
	"custom_tool_call_output": ToolResult, "server_tool_call_response": ToolResult, "mcp_tool_result": ToolResult,
	"web_search_tool_result": ToolResult, "tool_error": ToolResult,
	"document": Document, "search_result": Document,
	"image": Image, "image_url": Image, "input_image": Image, "blob": Image, "uri": Image, "file": Image,
	"input_file": Image, "audio": Image, "input_audio": Image, "video": Image, "media": Image, "resource": Image,
	"image_data": Image, "file_data": Image,
	"toolUse": ToolCall, "toolUseBlock": ToolCall, "toolResult": ToolResult, "toolResultBlock": ToolResult,
	"function_call_result": ToolResult, "textBlock": Text,
}

func typeOf(n *node) string { return strings.ReplaceAll(n.get("type").peek(), "-", "_") }

// takeType takes a "type" that only says what the view says too.
func takeType(n *node) {
	if word := typeOf(n); partTypes[word] != "" || word == "message" || word == "function" || word == "constructor" {
		n.get("type").take()
	}
}

// Gemini, Bedrock and Genkit name a part by its only key.
var (
	callWrappers   = []string{"functionCall", "toolUse", "toolRequest"}
	resultWrappers = []string{"functionResponse", "function_response", "toolResult", "toolResponse"}
	imageWrappers  = []string{"inlineData", "inline_data", "fileData", "file_data"}
)

// classify says what sort of part an object is, if it is one, and which object holds its fields.
func classify(n *node) (PartType, *node) {
	if kind, known := partTypes[typeOf(n)]; known {
		return kind, n
	}
	if inner := n.get(callWrappers...); inner.isObject() {
		return ToolCall, inner
	}
	if inner := n.get(resultWrappers...); inner.isObject() {
		return ToolResult, inner
	}
	switch {
	case n.get(imageWrappers...).isObject(), n.get("media").get("url") != nil,
		n.get("image", "document", "video").get("source").get("bytes") != nil:
		return Image, n
	case n.get("function_call").isObject() && n.get(contentKeys...) == nil:
		return ToolCall, n.get("function_call")
	case n.get("function").member("arguments") != nil:
		return ToolCall, n
	case n.get("toolName") != nil && n.member("result", "output") != nil:
		return ToolResult, n
	case n.get("toolName") != nil:
		return ToolCall, n
	case n.get("thought").is('t'):
		return Reasoning, n
	case n.get("reasoningContent").get("reasoningText") != nil:
		return Reasoning, n.get("reasoningContent").get("reasoningText")
	case n.inside("kwargs").get("page_content", "pageContent") != nil:
		return Document, n
	}
	return "", nil
}

// part reads an object that is a piece of a message, and reports whether it is one.
func (r *reader) part(n *node, role Role) bool {
	kind, body := classify(n)
	switch kind {
	case Text:
		text := cmp.Or(body.get("text", "content", "refusal"), body.member("text", "content"))
		if !text.isString() {
			return false
		}
		r.add(role, Part{Type: Text, Text: text.text()})
	case Reasoning:
		body.get("thought").flag()
		r.reasoning(body)
	case ToolCall:
		r.toolCall(body)
	case ToolResult:
		failed := body.get("is_error", "isError").flag() || body.get("error") != nil ||
			body.get("status").peek() == "error"
		r.result(Part{ID: callID(body), Name: body.get("name", "toolName").text(), IsError: failed},
			body.get("response", "result", "output", "content", "error"))
	case Document, Image:
		part, isMedia := media(body)
		if !isMedia && kind == Image {
			return false
		}
		takeType(body)
		if !isMedia {
			part = document(body)
		}
		r.add(role, part)
	default:
		return false
	}
	takeType(n)
	r.stated = true
	return true
}

// thoughts reads the reasoning that lies beside a message's content.
func (r *reader) thoughts(n *node) {
	for _, item := range n.get(thoughtKeys...).list() {
		r.reasoning(item)
	}
}

func (r *reader) reasoning(n *node) {
	if n.isObject() {
		n = n.get("text", "thinking", "reasoning", "content", "summary")
	}
	for _, item := range n.list() {
		r.add(Assistant, Part{Type: Reasoning, Text: cmp.Or(item.text(), item.get("text").text())})
	}
}

func (r *reader) toolCalls(n *node) {
	for _, item := range n.list() {
		if item.isObject() {
			r.toolCall(item.inside("tool_call"))
		}
	}
}

func (r *reader) toolCall(n *node) {
	takeType(n)
	function := n.inside("function", "custom")
	r.add(Assistant, filled(Part{Type: ToolCall, ID: callID(n), Name: function.get("name", "toolName").text()},
		function.member("arguments", "args", "input", "toolInput")))
}

func callID(n *node) string {
	return n.get("call_id", "callId", "tool_call_id", "toolCallId", "tool_use_id", "toolUseId", "ref", "id").text()
}

// arguments unpacks a call that was recorded as {"args": [...], "kwargs": {...}}.
func arguments(n *node) *node {
	args, kwargs := n.member("args"), n.member("kwargs")
	switch {
	case len(n.children()) != 2 || !args.isArray() || !kwargs.isObject():
	case args.isEmpty():
		return kwargs
	case kwargs.isEmpty() && len(args.children()) == 1:
		return args.children()[0]
	}
	return n
}

// filled gives a tool's call or result its content: as JSON if it is JSON, even inside a string.
func filled(part Part, content *node) Part {
	if inner := content.decoded(); inner != nil {
		content.take()
		content = inner
	}
	if content.isString() {
		part.Text = content.text()
	} else {
		part.Value = content.value()
	}
	return part
}

// documents reads what a search returned.
func (r *reader) documents(n *node) {
	if inner := n.get("documents", "docs", "results", "matches", "nodes", "output", "outputs"); inner.isArray() {
		n = inner
	}
	items := n.list()
	if !slices.ContainsFunc(items, func(item *node) bool { return item.isString() || item.isObject() }) {
		items = []*node{n}
	}
	for _, item := range items {
		if !item.isEmpty() {
			r.add(Tool, document(item))
		}
	}
}

func document(n *node) Part {
	if n.isString() {
		return Part{Type: Document, Text: n.text()}
	}
	body := n.inside("document", "kwargs", "node")
	text := cmp.Or(body.get("page_content", "pageContent", "content", "text", "chunk", "snippet"),
		body.get("source").get("data"))
	if text.isArray() && len(text.children()) == 1 {
		text = text.children()[0].get("text")
	}
	if !text.isString() || body.get("source").get("type").peek() == "base64" {
		return Part{Type: JSON, Value: n.value()}
	}
	part := Part{Type: Document, Text: text.text(), ID: body.get("id").text(), Name: body.get("title").text()}
	part.Value = body.rest()
	return part
}
