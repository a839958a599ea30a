package conventions

import "github.com/mcpd/mcpd/core"

// codex sends log events that name their conversation and not their turn, so a conversation is one run.
var codex = Convention{
	Logs: &Logs{Prefix: "codex.", Scope: "codex_", Steps: map[string]core.SpanKind{
		"user_prompt": core.KindAgentRun, "tool_result": core.KindToolCall, "agent_response": core.KindModelStep,
		"sse_event": core.KindModelGeneration, "api_request": core.KindModelGeneration,
	}},
}
