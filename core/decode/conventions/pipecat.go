package conventions

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/usage"
)

// pipecat adds to genAI. Its model calls have their content under bare keys.
var pipecat = Convention{
	// These are the steps of a model that hears and speaks by itself. Only a response has counts.
	Kinds: map[string]core.SpanKind{
		"llm_response": core.KindModelGeneration, "llm_request": core.KindModelStep,
		"llm_tool_call": core.KindToolCall, "llm_tool_result": core.KindGeneric, "llm_setup": core.KindGeneric,
	},
	Keys: map[Field][]string{
		Kind: {"service.operation"}, SessionID: {"conversation.id"}, ToolName: {"tool.function_name"},
		PlainInput: {"tool.arguments", "context_messages", "transcript"}, PlainOutput: {"tool.result", "text_output"},
	},
	// Speech to text and text to speech have no tokens.
	Implies: map[string]core.SpanKind{"voice_id": core.KindGeneric, "vad_enabled": core.KindGeneric},
	Fails:   map[string]string{"tool.result_status": "error"},
	// Each provider's counts are passed on as they are, with no total.
	Counting: []CountingRule{
		{Scope: "pipecat", Providers: anthropicHosts, Counting: usage.WithoutCache},
		{Scope: "pipecat", Providers: []string{"gcp.", "google"}, Counting: usage.LikelyWithoutReasoning},
	},
}
