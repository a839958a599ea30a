package otlp

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// openInference is Arize's convention. Its counts are inclusive. Content comes twice, whole and flattened.
var openInference = convention{
	kinds: map[string]core.SpanKind{
		"llm": core.KindModelGeneration, "chain": core.KindWorkflowRun, "tool": core.KindToolCall, "agent": core.KindAgentRun,
		"retriever": core.KindRetrieval, "embedding": core.KindRAGEmbedding, "reranker": core.KindRAGAction,
		"guardrail": core.KindGuardrail, "evaluator": core.KindScorerRun, "decision": core.KindModelGeneration,
	},
	keys: map[slot][]string{
		kind: {"openinference.span.kind"}, tags: {"tag.tags"}, metadata: {"metadata"},
		input:  {"input.value", "llm.prompts", "reranker.query"},
		output: {"output.value", "llm.function_call"},

		responseModel: {"llm.response.model_name", "llm.model_name", "embedding.model_name", "reranker.model_name", "decision.model_name"},
		requestModel:  {"llm.request.model_name", "decision.request.model_name"},
		provider:      {"llm.provider", "llm.system", "decision.provider"},
		parameters:    {"llm.invocation_parameters", "embedding.invocation_parameters"},
		toolName:      {"tool.name"}, agentName: {"agent.name"},

		inputTokens:       {"llm.token_count.prompt", "decision.token_count.input"},
		outputTokens:      {"llm.token_count.completion", "decision.token_count.output"},
		totalTokens:       {"llm.token_count.total"},
		cacheReadTokens:   {"llm.token_count.prompt_details.cache_read"},
		cacheWriteTokens:  {"llm.token_count.prompt_details.cache_write"},
		inputAudioTokens:  {"llm.token_count.prompt_details.audio"},
		reasoningTokens:   {"llm.token_count.completion_details.reasoning"},
		outputAudioTokens: {"llm.token_count.completion_details.audio"},
		inputCost:         {"llm.cost.prompt"}, outputCost: {"llm.cost.completion"}, totalCost: {"llm.cost.total"},
	},
	lists: []list{
		{prefix: "llm.input_messages.", side: input, name: "messages", role: "user"},
		{prefix: "llm.output_messages.", side: output, name: "messages", role: "assistant"},
		{prefix: "llm.prompts.", side: input, name: "prompts"},
		{prefix: "llm.choices.", side: output, name: "choices"},
		{prefix: "retrieval.documents.", side: output, name: "documents"},
		{prefix: "reranker.input_documents.", side: input, name: "documents"},
		{prefix: "reranker.output_documents.", side: output, name: "documents"},
		// The vectors stay among the attributes, which are stored and not searched.
		{prefix: "embedding.embeddings.", suffix: ".text", side: input, name: "texts"},
	},
	adjust: requestModelFromParameters,
}

// requestModelFromParameters finds the model that was asked for, which OpenInference has no key for.
func requestModelFromParameters(a *attributes, _ *core.Span) {
	if a.get(requestModel) != nil || a.get(parameters) == nil {
		return
	}
	for key, doc := range jsonwalk.Members(jsonwalk.Normalize(a.text(parameters))) {
		if (key == "model" || key == "model_name") && doc[0] == '"' {
			a.supply(requestModel, textValue(unquoted(doc)))
		}
	}
}
