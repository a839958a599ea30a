package otlp

import "github.com/mcpd/mcpd/core"

// frameworks is where Pydantic AI, Google's Agent Development Kit and MLflow put content. The first
// two use genAI for the rest.
var frameworks = convention{
	kinds: map[string]core.SpanKind{
		"llm": core.KindModelGeneration, "chat_model": core.KindModelGeneration, "embedding": core.KindRAGEmbedding,
		"tool": core.KindToolCall, "agent": core.KindAgentRun, "chain": core.KindWorkflowRun,
		"retriever": core.KindRetrieval, "reranker": core.KindRAGAction,
	},
	keys: map[slot][]string{
		kind: {"mlflow.spanType"},
		input: {
			"tool_arguments", "pydantic_ai.all_messages", "gcp.vertex.agent.tool_call_args", "gcp.vertex.agent.llm_request", "mlflow.spanInputs",
		},
		output: {
			"tool_response", "final_result", "gcp.vertex.agent.tool_response", "gcp.vertex.agent.llm_response", "mlflow.spanOutputs",
		},
		sessionID: {"gcp.vertex.agent.session_id"},
	},
}
