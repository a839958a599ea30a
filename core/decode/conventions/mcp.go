package conventions

import "github.com/mcpd/mcpd/core"

// mcp is OpenTelemetry's conventions for the Model Context Protocol.
var mcp = Convention{
	Kinds: map[string]core.SpanKind{"tools/call": core.KindMCPToolCall, "resources/read": core.KindRetrieval},
	Keys: map[Field][]string{
		Kind: {"mcp.method.name", "mcp.method"}, ToolName: {"mcp.tool.name"},
		Ignored: {"mcp.session.id"}, // a connection, not a conversation
	},
	Implies: map[string]core.SpanKind{"mcp.tool.name": core.KindMCPToolCall},
	Fails:   map[string]string{"mcp.tool.result.is_error": "true"},
}
