package otlp

import (
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest/pricing"
)

const (
	langfuseUsage = "langfuse.observation.usage_details"
	langfuseCost  = "langfuse.observation.cost_details"
	langfuseLevel = "langfuse.observation.level"
)

// langfuse is the convention of Langfuse's SDKs. Its plain type, "span", leaves the kind to others.
var langfuse = convention{
	kinds: map[string]core.SpanKind{
		"generation": core.KindModelGeneration, "embedding": core.KindRAGEmbedding, "tool": core.KindToolCall,
		"agent": core.KindAgentRun, "chain": core.KindWorkflowRun, "retriever": core.KindRetrieval,
		"guardrail": core.KindGuardrail, "evaluator": core.KindScorerRun,
	},
	keys: map[slot][]string{
		kind:   {"langfuse.observation.type"},
		input:  {"langfuse.observation.input", "langfuse.trace.input"},
		output: {"langfuse.observation.output", "langfuse.trace.output"},

		responseModel: {"langfuse.observation.model.name", "langfuse.observation.model"},
		parameters:    {"langfuse.observation.model.parameters"},
		metadata:      {"langfuse.observation.metadata", "langfuse.trace.metadata"},
		sessionID:     {"langfuse.session.id"}, userID: {"langfuse.user.id"}, tags: {"langfuse.trace.tags", "langfuse.tags"},
		environment:  {"langfuse.environment"},
		release:      {"langfuse.release"},
		errorMessage: {"langfuse.observation.status_message"},
		telltale:     {langfuseUsage, langfuseCost, langfuseLevel},
	},
	adjust: func(a *attributes, s *core.Span) {
		if strings.EqualFold(a.find(langfuseLevel).text(), "error") {
			s.Status = core.StatusError // the OpenTelemetry status stays unset
		}
		langfuseCounts(a)
		langfuseCosts(a)
	},
	counting: func(a *attributes, _ *core.Span, _ string) pricing.Counting {
		switch usage := a.find(langfuseUsage).text(); {
		case strings.Contains(usage, `"input"`):
			return pricing.LikelyDisjoint
		case strings.Contains(usage, `"input_tokens"`) && strings.Contains(usage, `"cache_read_input_tokens"`):
			return pricing.LikelyWithoutCache // Anthropic's own usage object
		}
		return pricing.Unstated
	},
}

var langfuseBuckets = map[string]slot{
	"input": inputTokens, "output": outputTokens, "total": totalTokens,
	"input_cached_tokens": cacheReadTokens, "input_cache_read": cacheReadTokens, "cached_tokens": cacheReadTokens,
	"input_cache_creation": cacheWriteTokens, "input_cache_write": cacheWriteTokens, "input_cache_write_tokens": cacheWriteTokens,
	"input_audio_tokens": inputAudioTokens, "input_audio": inputAudioTokens,
	"output_reasoning_tokens": reasoningTokens, "output_reasoning": reasoningTokens, "reasoning_tokens": reasoningTokens,
	"output_audio_tokens": outputAudioTokens, "output_audio": outputAudioTokens,
}

// langfuseCounts reads buckets that do not overlap. One that mcpd has no meter for is plain input
// or output, if the total does not show that it was counted there already.
func langfuseCounts(a *attributes) {
	var others [2]float64
	eachNumber(a.find(langfuseUsage).text(), func(name string, count float64) {
		s := max(langfuseBuckets[name], providerUsage[name])
		switch {
		case s != unmapped:
			a.supply(s, numberValue(count))
		case strings.Contains(name, "."):
		case strings.HasPrefix(name, "input_"):
			others[0] += count
		case strings.HasPrefix(name, "output_"):
			others[1] += count
		}
	})
	in, _ := a.number(inputTokens)
	out, _ := a.number(outputTokens)
	if total, ok := a.number(totalTokens); ok && total == in+out {
		return
	}
	for i, sum := range [...]float64{in + others[0], out + others[1]} {
		if s := inputTokens + slot(i); others[i] > 0 && s.takes("", numberValue(sum)) {
			a.replace(s, numberValue(sum))
		}
	}
}

func langfuseCosts(a *attributes) {
	sums := map[slot]float64{}
	eachNumber(a.find(langfuseCost).text(), func(name string, amount float64) {
		switch {
		case strings.HasPrefix(name, "total"):
			a.supply(totalCost, numberValue(amount))
			return
		case strings.Contains(name, "input"):
			sums[inputCost] += amount
		case strings.Contains(name, "output"):
			sums[outputCost] += amount
		}
		sums[totalCost] += amount
	})
	for s, sum := range sums {
		a.supply(s, numberValue(sum))
	}
}
