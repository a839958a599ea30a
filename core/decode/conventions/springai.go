package conventions

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/usage"
)

// springAI adds to genAI, where it calls most of its own spans "framework".
var springAI = Convention{
	Kinds: map[string]core.SpanKind{
		"chat_client": core.KindAgentRun, "advisor": core.KindProcessorRun, "tool_call": core.KindToolCall,
		"vector_store": "rag_vector_operation",
	},
	Keys: map[Field][]string{
		Kind: {"spring.ai.kind"}, SessionID: {"spring.ai.chat.client.conversation.id"},
		ToolName: {"spring.ai.tool.definition.name"},
		Input:    {"spring.ai.tool.call.arguments", "db.vector.query.content"},
		Output:   {"spring.ai.tool.call.result", "db.vector.query.response.documents"},
	},
	// Anthropic's counts are passed on as they are, with their sum as the total.
	Counting: []CountingRule{
		{Scope: "org.springframework.boot", Providers: anthropicHosts, Counting: usage.WithoutCache},
	},
	Unsaid:       []string{"spring.ai.chat.client.advisors", "spring.ai.chat.client.tool.", "spring.ai.advisor."},
	NotProviders: []string{"spring_ai"},
}
