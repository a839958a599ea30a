package conventions

import "github.com/mcpd/mcpd/core"

// pydanticAI adds to genAI. It includes Logfire's own instrumentation of model clients.
var pydanticAI = Convention{
	Keys: map[Field][]string{
		Input:  {"tool_arguments", "pydantic_ai.all_messages", "request_data"},
		Output: {"tool_response", "final_result", "response_data"},
		Events: {"events", "all_messages_events"},
		// A Logfire span is named by a template, and this is the template filled in.
		Name: {"logfire.msg"}, RunID: {"gen_ai.agent.call.id"},
	},
	Implies: map[string]core.SpanKind{
		"final_result": core.KindAgentRun, "pydantic_ai.all_messages": core.KindAgentRun,
		"all_messages_events": core.KindAgentRun,
	},
	Counts: []string{"operation.cost"},
	Unsaid: []string{"logfire.json_schema", "logfire.metrics", "model_request_parameters"},
	Pauses: []string{"ApprovalRequired", "CallDeferred"},
}
