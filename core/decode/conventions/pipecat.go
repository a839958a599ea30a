package conventions

import "github.com/mcpd/mcpd/core"

// pipecat adds to genAI. Its model calls have their content under bare keys.
var pipecat = Convention{
	Keys: map[Field][]string{
		SessionID: {"conversation.id"}, ToolName: {"tool.function_name"},
		PlainInput: {"tool.arguments", "context_messages", "transcript"}, PlainOutput: {"tool.result", "text_output"},
	},
	Implies: map[string]core.SpanKind{"voice_id": core.KindGeneric, "vad_enabled": core.KindGeneric}, // speech, which has no tokens
	Fails:   map[string]string{"tool.result_status": "error"},
}
