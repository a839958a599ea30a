package otlp

import (
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest/pricing"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// vercelContext is where an app's own keys go: up to version 6, and from version 7.
var vercelContext = []string{"ai.telemetry.metadata.", "ai.settings.context."}

// vercel is the AI SDK's ai.* format. Version 7 uses genAI, unless it is in legacy mode.
var vercel = convention{
	kinds: map[string]core.SpanKind{
		"ai.generatetext": core.KindAgentRun, "ai.generatetext.dogenerate": core.KindModelGeneration,
		"ai.streamtext": core.KindAgentRun, "ai.streamtext.dostream": core.KindModelGeneration,
		"ai.generateobject": core.KindAgentRun, "ai.generateobject.dogenerate": core.KindModelGeneration,
		"ai.streamobject": core.KindAgentRun, "ai.streamobject.dostream": core.KindModelGeneration,
		"ai.embed": core.KindRAGEmbedding, "ai.embed.doembed": core.KindRAGEmbedding,
		"ai.embedmany": core.KindRAGEmbedding, "ai.embedmany.doembed": core.KindRAGEmbedding,
		"ai.rerank": core.KindRAGAction, "ai.rerank.dorerank": core.KindRAGAction,
		"ai.toolcall": core.KindToolCall,
	},
	keys: map[slot][]string{
		kind:   {"ai.operationId"},
		input:  {"ai.prompt.messages", "ai.prompt", "ai.toolCall.args", "ai.toolCall.input", "ai.value"},
		output: {"ai.toolCall.result", "ai.toolCall.output", "ai.response.object", "ai.result.object", "ai.result.text"},
		telltale: {
			"ai.values", "ai.documents", "ai.response.text", "ai.response.toolCalls", "ai.response.reasoning",
		},

		responseModel: {"ai.response.model"}, requestModel: {"ai.model.id"}, provider: {"ai.model.provider"},
		toolName: {"ai.toolCall.name"}, agentName: {"ai.telemetry.functionId"},
		sessionID: under(vercelContext, "sessionId", "session_id", "conversationId", "chatId"),
		threadID:  under(vercelContext, "threadId", "thread_id"),
		userID:    under(vercelContext, "userId", "user_id"),
		tags:      under(vercelContext, "tags"),

		inputTokens:      {"ai.usage.inputTokens", "ai.usage.promptTokens", "ai.usage.tokens"},
		outputTokens:     {"ai.usage.outputTokens", "ai.usage.completionTokens"},
		totalTokens:      {"ai.usage.totalTokens"},
		freshTokens:      {"ai.usage.inputTokenDetails.noCacheTokens"},
		cacheReadTokens:  {"ai.usage.inputTokenDetails.cacheReadTokens", "ai.usage.cachedInputTokens"},
		cacheWriteTokens: {"ai.usage.inputTokenDetails.cacheWriteTokens"},
		outputTextTokens: {"ai.usage.outputTokenDetails.textTokens"},
		reasoningTokens:  {"ai.usage.outputTokenDetails.reasoningTokens", "ai.usage.reasoningTokens"},
	},
	adjust: func(a *attributes, _ *core.Span) {
		vercelResponse(a)
		vercelValues(a, a.find("ai.values"))
		vercelValues(a, a.find("ai.documents"))
		eachNumber(a.find("ai.response.providerMetadata").text(), func(path string, count float64) {
			if s, ok := vercelProviderCounts[path]; ok {
				a.supply(s, numberValue(count))
			}
		})
	},
	// Up to version 5, Anthropic's counts are passed on as they are. Later versions add the cache in,
	// and send the fresh tokens too, which settles the matter.
	counting: func(a *attributes, s *core.Span, _ string) pricing.Counting {
		agent := a.find("ai.request.headers.user-agent").text()
		isOld := agent == "" || strings.HasPrefix(agent, "ai/5.")
		if isOld && a.get(kind) != nil && a.get(kind).key == "ai.operationId" &&
			(strings.Contains(s.Provider, "anthropic") || strings.Contains(s.Provider, "bedrock")) {
			return pricing.WithoutCache
		}
		return pricing.Unstated
	},
}

// vercelProviderCounts are the counts that version 5 gives only in ai.response.providerMetadata.
var vercelProviderCounts = map[string]slot{
	"anthropic.usage.input_tokens":                             freshTokens,
	"anthropic.usage.cache_read_input_tokens":                  cacheReadTokens,
	"anthropic.usage.cache_creation_input_tokens":              cacheWriteTokens,
	"anthropic.usage.cache_creation.ephemeral_5m_input_tokens": cacheWrite5mTokens,
	"anthropic.usage.cache_creation.ephemeral_1h_input_tokens": cacheWrite1hTokens,
	"anthropic.cacheReadInputTokens":                           cacheReadTokens,
	"anthropic.cacheCreationInputTokens":                       cacheWriteTokens,
	"bedrock.usage.cacheWriteInputTokens":                      cacheWriteTokens,
	"openai.cachedPromptTokens":                                cacheReadTokens,
	"openai.reasoningTokens":                                   reasoningTokens,
	"google.usageMetadata.cachedContentTokenCount":             cacheReadTokens,
	"google.usageMetadata.thoughtsTokenCount":                  reasoningTokens,
	"google.usageMetadata.totalTokenCount":                     totalTokens,
}

// vercelResponse makes one output of the attributes that a response is spread over.
func vercelResponse(a *attributes) {
	text, reasoning, calls := a.find("ai.response.text"), a.find("ai.response.reasoning"), a.find("ai.response.toolCalls")
	text.carried, reasoning.carried, calls.carried = true, true, true
	response := text.value
	if !reasoning.isEmpty() || !calls.isEmpty() {
		doc := []byte{'{'}
		if !reasoning.isEmpty() {
			doc = jsonwalk.AppendQuote(jsonwalk.AppendKey(doc, "reasoning"), reasoning.text())
		}
		doc = jsonwalk.AppendQuote(jsonwalk.AppendKey(doc, "text"), text.text())
		if !calls.isEmpty() {
			doc = append(jsonwalk.AppendKey(doc, "toolCalls"), jsonwalk.Normalize(calls.text())...)
		}
		response = textValue(alias(append(doc, '}')))
	}
	if !response.isEmpty() {
		a.replace(output, response)
	}
}

// vercelValues reads an array in which each item is JSON text.
func vercelValues(a *attributes, values *attribute) {
	if values.isEmpty() {
		return
	}
	values.carried = true
	if values.kind != arrayValue {
		a.replace(input, values.value)
		return
	}
	doc := []byte{'['}
	for item := range each(readOnly(values.raw), listValues) {
		doc = append(jsonwalk.AppendComma(doc), jsonwalk.Normalize(readValue(item).text())...)
	}
	a.replace(input, textValue(alias(append(doc, ']'))))
}
