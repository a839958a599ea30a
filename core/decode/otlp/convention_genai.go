package otlp

import (
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest/pricing"
)

var genAIUsage = []string{"gen_ai.usage."}

// genAI is OpenTelemetry's GenAI conventions, past and present, with the spellings that libraries
// made up while the conventions had none. Their events are read by Transcript.
var genAI = convention{
	kinds: map[string]core.SpanKind{
		"chat": core.KindModelGeneration, "text_completion": core.KindModelGeneration,
		"generate_content": core.KindModelGeneration, "embeddings": core.KindRAGEmbedding, "embedding": core.KindRAGEmbedding,
		"execute_tool": core.KindToolCall, "invoke_agent": core.KindAgentRun, "create_agent": core.KindAgentRun,
		"invoke_workflow": core.KindWorkflowRun, "retrieval": core.KindRetrieval, "rerank": core.KindRAGAction,
		"agent_step": core.KindModelStep,
	},
	keys: map[slot][]string{
		kind:         {"gen_ai.operation.name"},
		instructions: {"gen_ai.system_instructions"},
		input:        {"gen_ai.input.messages", "gen_ai.tool.call.arguments", "gen_ai.retrieval.query.text", "gen_ai.prompt"},
		output:       {"gen_ai.output.messages", "gen_ai.tool.call.result", "gen_ai.retrieval.documents", "gen_ai.completion"},

		responseModel: {"gen_ai.response.model"}, requestModel: {"gen_ai.request.model"},
		provider: {"gen_ai.provider.name", "gen_ai.system"}, sessionID: {"gen_ai.conversation.id"},
		agentName: {"gen_ai.agent.name"}, toolName: {"gen_ai.tool.name"},
		entityID: {"gen_ai.agent.id"}, entityName: {"gen_ai.workflow.name"},

		temperature: {"gen_ai.request.temperature"}, topP: {"gen_ai.request.top_p"}, topK: {"gen_ai.request.top_k"},
		maxTokens: {"gen_ai.request.max_tokens"}, seed: {"gen_ai.request.seed"}, stopSequences: {"gen_ai.request.stop_sequences"},
		serviceTier: under([]string{"openai.", "gen_ai.openai.", "gen_ai."}, "response.service_tier", "request.service_tier"),

		inputTokens:  under(genAIUsage, "input_tokens", "prompt_tokens"),
		outputTokens: under(genAIUsage, "output_tokens", "completion_tokens"),
		totalTokens:  under(genAIUsage, "total_tokens"),
		cacheReadTokens: under(genAIUsage, "cache_read.input_tokens", "cache_read_input_tokens", "cache_read_tokens",
			"input_cached_tokens", "cached_input_tokens", "cached_tokens", "input_tokens.cached", "details.cache_read_tokens"),
		cacheWriteTokens: under(genAIUsage, "cache_creation.input_tokens", "cache_write.input_tokens",
			"cache_creation_input_tokens", "cache_write_input_tokens", "cache_write_tokens", "cache_creation_tokens",
			"input_cache_creation", "input_tokens.cache_write", "details.cache_write_tokens"),
		reasoningTokens: under(genAIUsage, "reasoning.output_tokens", "reasoning_tokens", "output_reasoning_tokens",
			"output_tokens.reasoning", "details.reasoning_tokens"),
		inputAudioTokens:  under(genAIUsage, "audio.input_tokens", "audio_input_tokens"),
		outputAudioTokens: under(genAIUsage, "audio.output_tokens", "audio_output_tokens"),

		inputCost: {"gen_ai.cost.input_cost"}, outputCost: {"gen_ai.cost.output_cost"},
		totalCost: {"gen_ai.cost.total_cost", "gen_ai.usage.cost"},
	},
	counting: func(a *attributes, s *core.Span, scope string) pricing.Counting {
		if declared, ok := openLLMetryCounting[scope]; ok {
			return declared
		}
		// A sender that copies Anthropic's field names has most likely copied its counts too.
		for _, cached := range [...]*attribute{a.get(cacheReadTokens), a.get(cacheWriteTokens)} {
			if cached != nil && strings.HasPrefix(cached.key, "gen_ai.usage.cache_") && strings.HasSuffix(cached.key, "_input_tokens") &&
				(isAnthropic(s) || s.Provider == "" && s.Model == "") {
				return pricing.LikelyWithoutCache
			}
		}
		return pricing.Unstated
	},
}
