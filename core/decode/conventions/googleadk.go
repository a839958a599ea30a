package conventions

import "github.com/mcpd/mcpd/core/decode/usage"

// googleADK is Google's Agent Development Kit. It adds to genAI, whose counts it gives without the
// model's thinking: that is in the response, and in Python also under a key of its own.
var googleADK = Convention{
	Keys: map[Field][]string{
		Input:     {"gcp.vertex.agent.tool_call_args", "gcp.vertex.agent.llm_request"},
		Output:    {"gcp.vertex.agent.tool_response", "gcp.vertex.agent.llm_response"},
		SessionID: {"gcp.vertex.agent.session_id"}, RunID: {"gcp.vertex.agent.invocation_id"},
	},
	Counting: []CountingRule{
		{Key: "gen_ai.usage.experimental.reasoning_tokens", Counting: usage.LikelyWithoutReasoning},
	},
	Repeats:      []string{"execute_tool (merged)"}, // the results of the tools that ran side by side
	NotProviders: []string{"gcp.vertex.agent"},
}
