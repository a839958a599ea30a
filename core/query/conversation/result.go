package conversation

import (
	"cmp"
	"slices"
	"strings"
)

func holdsResults(content *node) bool {
	return slices.ContainsFunc(content.list(), func(item *node) bool {
		kind, _ := classify(item)
		return kind == ToolResult
	})
}

// result adds what a tool returned, without the wrapping that its library put around it. Images and
// files follow it as parts of their own.
func (r *reader) result(part Part, content *node) {
	part.Type = ToolResult
	content = withoutMessage(&part, opened(content))
	content = withoutStatus(&part, opened(content))
	files := takeMedia(content, 0)
	if files != nil {
		content = &node{raw: content.rest().JSON()}
	}
	r.add(Tool, filled(part, onlyBlock(content)))
	for _, file := range files {
		r.add(Tool, file)
	}
}

// opened turns a string that holds an object or an array into that.
func opened(n *node) *node {
	if inner := n.decoded(); inner.isObject() || inner.isArray() {
		n.become(inner)
	}
	return n
}

// withoutMessage unwraps LangChain's ToolMessage, which some senders put under "output" too.
func withoutMessage(part *Part, content *node) *node {
	message := content
	if len(content.children()) == 1 {
		message = content.inside("output")
	}
	written, from, body := speakerOf(message)
	if roles[strings.ToLower(written)] != Tool || body.get("content") == nil {
		return content
	}
	from.take()
	takeType(message)
	message.get("lc").take()
	part.ID = cmp.Or(part.ID, body.get("tool_call_id").peek())
	part.IsError = part.IsError || body.get("status").peek() == "error"
	return body.get("content")
}

// withoutStatus unwraps Vercel's {"type", "value"} and MCP's {"content", "isError"}.
func withoutStatus(part *Part, content *node) *node {
	if wrapping := content.get("type"); len(content.children()) == 2 && content.member("value") != nil {
		how, failed := strings.CutPrefix(wrapping.peek(), "error-")
		if how == "text" || how == "json" || how == "content" {
			wrapping.take()
			part.IsError = part.IsError || failed
			return content.member("value")
		}
	}
	if blocks := content.get("content"); areBlocks(blocks) && blocks.children()[0].get("type") != nil {
		part.IsError = content.get("isError", "is_error").flag() || part.IsError
		return blocks
	}
	return content
}

// onlyBlock returns what the one block of a list holds, and any other value as it is.
func onlyBlock(content *node) *node {
	items := content.children()
	if !content.isArray() || len(items) != 1 {
		return content
	}
	block := items[0]
	text := block.get("text", "content")
	if text.isString() && len(block.children()) == 2 && block.get("type").peek() == "text" {
		block.get("type").take()
		return text
	}
	if held := block.get("json", "text"); held != nil && len(block.children()) == 1 { // Bedrock's blocks
		return held
	}
	return content
}
