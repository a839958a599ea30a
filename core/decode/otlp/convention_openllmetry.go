package otlp

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest/pricing"
)

var associations = []string{"traceloop.association.properties."}

// openLLMetry is Traceloop's convention. Newer versions use genAI for model calls, and older ones
// flatten the messages.
var openLLMetry = convention{
	kinds: map[string]core.SpanKind{
		"agent": core.KindAgentRun, "tool": core.KindToolCall, "workflow": core.KindWorkflowRun, "task": core.KindWorkflowStep,
		"chat": core.KindModelGeneration, "completion": core.KindModelGeneration,
		"embedding": core.KindRAGEmbedding, "rerank": core.KindRAGAction,
	},
	keys: map[slot][]string{
		kind:  {"llm.request.type", "traceloop.span.kind"},
		input: {"traceloop.entity.input"}, output: {"traceloop.entity.output"}, entityName: {"traceloop.entity.name"},
		sessionID: under(associations, "session_id", "sessionId", "conversation_id"),
		threadID:  under(associations, "thread_id", "threadId"),
		userID:    under(associations, "user_id", "userId"),

		totalTokens: {"llm.usage.total_tokens"}, reasoningTokens: {"llm.usage.reasoning_tokens"},
	},
	lists: []list{
		{prefix: "gen_ai.prompt.", side: input, name: "messages", role: "user"},
		{prefix: "gen_ai.completion.", side: output, name: "messages", role: "assistant"},
	},
}

// openLLMetryCounting goes by scope, because the JavaScript library passes Anthropic's counts on
// as they are, and the Python one adds the cache in.
var openLLMetryCounting = map[string]pricing.Counting{
	"@traceloop/instrumentation-anthropic":    pricing.WithoutCache,
	"opentelemetry.instrumentation.anthropic": pricing.Unstated,
}
