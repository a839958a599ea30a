package conventions

import "github.com/mcpd/mcpd/core"

// claudeCode sends log events, and spans too if asked. Both have Anthropic's counts under bare keys.
var claudeCode = Convention{
	Kinds: map[string]core.SpanKind{
		"interaction": core.KindAgentRun, "llm_request": core.KindModelGeneration, "tool": core.KindToolCall,
		"tool.execution": core.KindGeneric, "tool.blocked_on_user": core.KindGeneric,
	},
	Keys: map[Field][]string{
		Kind: {"span.type"}, Turn: {"prompt.id"}, OtherUserID: {"user.account_uuid", "user.account_id"},
		PlainInput:  {"user_prompt", "tool_input", "tool_parameters", "full_command"},
		PlainOutput: {"response.model_output"},
	},
	Logs: &Logs{Prefix: "claude_code.", Steps: map[string]core.SpanKind{
		"user_prompt": core.KindAgentRun, "assistant_response": core.KindModelStep, "tool_result": core.KindToolCall,
		"api_request": core.KindModelGeneration, "api_error": core.KindModelGeneration,
	}},
}
