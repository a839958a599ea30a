package conventions

// googleADK is Google's Agent Development Kit. It adds to genAI, whose counts it gives without the
// model's thinking: that is only in the response.
var googleADK = Convention{
	Keys: map[Field][]string{
		Input:     {"gcp.vertex.agent.tool_call_args", "gcp.vertex.agent.llm_request"},
		Output:    {"gcp.vertex.agent.tool_response", "gcp.vertex.agent.llm_response"},
		SessionID: {"gcp.vertex.agent.session_id"}, RunID: {"gcp.vertex.agent.invocation_id"},
	},
	NotProviders: []string{"gcp.vertex.agent"},
}
