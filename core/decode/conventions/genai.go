package conventions

import "github.com/mcpd/mcpd/core"

// genAI is OpenTelemetry's GenAI conventions, past and present, with the words that libraries made
// up while the conventions had none. Package transcript reads their events.
var genAI = Convention{
	Kinds: map[string]core.SpanKind{
		"chat": core.KindModelGeneration, "chat.completions": core.KindModelGeneration,
		"chat.streaming_completions": core.KindModelGeneration, "text.completions": core.KindModelGeneration,
		"text_completion": core.KindModelGeneration, "generate_content": core.KindModelGeneration,
		"llm": core.KindModelGeneration, "embeddings": core.KindRAGEmbedding, "embedding": core.KindRAGEmbedding,
		"execute_tool": core.KindToolCall, "tool": core.KindToolCall,
		"invoke_agent": core.KindAgentRun, "create_agent": core.KindAgentRun, "agent": core.KindAgentRun,
		"invoke_workflow": core.KindWorkflowRun, "chain": core.KindWorkflowRun, "agent_step": core.KindModelStep,
		"retrieval": core.KindRetrieval, "retriever": core.KindRetrieval, "rerank": core.KindRAGAction,
	},
	Keys: map[Field][]string{
		Kind:         {"gen_ai.operation.name", "gen_ai.span.kind"},
		Instructions: {"gen_ai.system_instructions"},
		Input: {
			"gen_ai.input.messages", "gen_ai.tool.call.arguments", "gen_ai.retrieval.query.text", "gen_ai.prompt",
		},
		Output: {
			"gen_ai.output.messages", "gen_ai.tool.call.result", "gen_ai.retrieval.documents", "gen_ai.completion",
		},

		ResponseModel: {"gen_ai.response.model"}, RequestModel: {"gen_ai.request.model"},
		ResponseID: {"gen_ai.response.id"}, Provider: {"gen_ai.provider.name", "gen_ai.system"},
		SessionID: {"gen_ai.conversation.id"}, AgentName: {"gen_ai.agent.name"}, ToolName: {"gen_ai.tool.name"},
		EntityID: {"gen_ai.agent.id"}, EntityName: {"gen_ai.workflow.name"},

		Temperature: {"gen_ai.request.temperature"}, TopP: {"gen_ai.request.top_p"}, TopK: {"gen_ai.request.top_k"},
		MaxTokens: {"gen_ai.request.max_tokens"}, Seed: {"gen_ai.request.seed"},
		StopSequences: {"gen_ai.request.stop_sequences"},
		ServiceTier: under([]string{"openai.", "gen_ai.openai.", "gen_ai."}, "response.service_tier",
			"request.service_tier"),
	},
	Counts: []string{"gen_ai.usage", "gen_ai.cost", "gen_ai.response.usage"},
	Unsaid: []string{
		"gen_ai.evaluation.", "gen_ai.response.finish_reason", "gen_ai.tool.definitions", "gen_ai.output.type",
	},
}
