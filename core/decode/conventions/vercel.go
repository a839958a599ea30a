package conventions

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/usage"
)

// vercel is the AI SDK's ai.* format. Version 7 uses genAI, unless it is in legacy mode.
var vercel = Convention{
	Kinds: map[string]core.SpanKind{
		"ai.generatetext": core.KindAgentRun, "ai.generatetext.dogenerate": core.KindModelGeneration,
		"ai.streamtext": core.KindAgentRun, "ai.streamtext.dostream": core.KindModelGeneration,
		"ai.generateobject": core.KindAgentRun, "ai.generateobject.dogenerate": core.KindModelGeneration,
		"ai.streamobject": core.KindAgentRun, "ai.streamobject.dostream": core.KindModelGeneration,
		"ai.embed": core.KindRAGEmbedding, "ai.embed.doembed": core.KindRAGEmbedding,
		"ai.embedmany": core.KindRAGEmbedding, "ai.embedmany.doembed": core.KindRAGEmbedding,
		"ai.rerank": core.KindRAGAction, "ai.rerank.dorerank": core.KindRAGAction,
		"ai.toolcall": core.KindToolCall,
	},
	Keys: map[Field][]string{
		Kind:        {"ai.operationId"},
		Input:       {"ai.prompt.messages", "ai.prompt", "ai.toolCall.args", "ai.toolCall.input", "ai.value"},
		InputValues: {"ai.values", "ai.documents"},
		Output: {
			"ai.toolCall.result", "ai.toolCall.output", "ai.response.object", "ai.result.object", "ai.result.text",
		},
		OutputText: {"ai.response.text"}, OutputReasoning: {"ai.response.reasoning"},
		OutputToolCalls: {"ai.response.toolCalls"},

		ResponseModel: {"ai.response.model"}, RequestModel: {"ai.model.id"}, Provider: {"ai.model.provider"},
		ResponseID: {"ai.response.id"}, ProviderObject: {"ai.response.providerMetadata"},
		ToolName: {"ai.toolCall.name"}, AgentName: {"ai.telemetry.functionId"},
	},
	Counts: []string{"ai.usage."},
	// An app's own keys go under the first up to version 6, and under the second from version 7.
	Metadata: []string{"ai.telemetry.metadata.", "ai.settings.context."},
	// Version 5 passes Anthropic's counts on as they are. Later ones add the cache in.
	Counting: []CountingRule{
		{
			Key: "ai.request.headers.user-agent", Prefix: "ai/5.", Providers: anthropicHosts,
			Counting: usage.WithoutCache,
		},
		{Key: "ai.request.headers.user-agent", Counting: usage.LikelyInclusive},
		{Key: "ai.operationId", Providers: anthropicHosts, Counting: usage.LikelyWithoutCache},
	},
	Unsaid: []string{"ai.request.", "ai.settings.", "ai.schema", "ai.prompt.", "ai.embedding"},
}

var anthropicHosts = []string{"anthropic", "bedrock"}
