package conventions

import "github.com/mcpd/mcpd/core"

// geminiCLI sends log events. Its spans each stand in a trace of their own.
var geminiCLI = Convention{
	Keys: map[Field][]string{
		Turn: {"prompt_id"}, ToolName: {"function_name"}, PlainInput: {"function_args"}, PlainOutput: {"response_text"},
	},
	OwnVersion: map[string]string{"service.name": "gemini-cli"},
	Logs: &Logs{Prefix: "gemini_cli.", Scope: "gemini-cli", Steps: map[string]core.SpanKind{
		"user_prompt": core.KindAgentRun, "tool_call": core.KindToolCall,
		"api_response": core.KindModelGeneration, "api_error": core.KindModelGeneration,
	}},
}
