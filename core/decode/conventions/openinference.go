package conventions

import "github.com/mcpd/mcpd/core"

// openInference is Arize's convention. Its counts are inclusive. Content comes twice, whole and flattened.
var openInference = Convention{
	Kinds: map[string]core.SpanKind{
		"llm": core.KindModelGeneration, "decision": core.KindModelGeneration, "embedding": core.KindRAGEmbedding,
		"chain": core.KindWorkflowRun, "tool": core.KindToolCall, "agent": core.KindAgentRun,
		"retriever": core.KindRetrieval, "reranker": core.KindRAGAction, "prompt": core.KindGeneric,
		"guardrail": core.KindGuardrail, "evaluator": core.KindScorerRun,
	},
	Keys: map[Field][]string{
		Kind: {"openinference.span.kind"}, Tags: {"tag.tags"}, Metadata: {"metadata"},
		Input:  {"input.value", "llm.prompts", "reranker.query"},
		Output: {"output.value", "llm.function_call"},

		ResponseModel: {
			"llm.response.model_name", "llm.model_name", "embedding.model_name", "reranker.model_name",
			"decision.model_name",
		},
		RequestModel: {"llm.request.model_name", "decision.request.model_name"},
		Provider:     {"llm.provider", "llm.system", "decision.provider"},
		Parameters:   {"llm.invocation_parameters", "embedding.invocation_parameters"},
		ToolName:     {"tool.name"}, AgentName: {"agent.name"},
	},
	Counts: []string{"llm.token_count.", "llm.cost.", "decision.token_count."},
	Lists: []List{
		{Prefix: "llm.input_messages.", Field: Input, Name: "messages", Role: "user"},
		{Prefix: "llm.output_messages.", Field: Output, Name: "messages", Role: "assistant"},
		{Prefix: "llm.prompts.", Field: Input, Name: "prompts"},
		{Prefix: "llm.choices.", Field: Output, Name: "choices"},
		{Prefix: "retrieval.documents.", Field: Output, Name: "documents"},
		{Prefix: "reranker.input_documents.", Field: Input, Name: "documents"},
		{Prefix: "reranker.output_documents.", Field: Output, Name: "documents"},
		// The vectors stay among the attributes, which are stored and not searched.
		{Prefix: "embedding.embeddings.", Suffix: ".text", Field: Input, Name: "texts"},

		{Prefix: "evaluations.", Field: StepScores},
		{Prefix: "annotations.", Field: StepScores},
		{Prefix: "trace.evaluations.", Field: RunScores},
		{Prefix: "trace.annotations.", Field: RunScores},
	},
	Unsaid: []string{"llm.tools.", "llm.prompt_template.", "tool.parameters", "embedding.embeddings."},
}
