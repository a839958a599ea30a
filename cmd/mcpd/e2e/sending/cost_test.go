package sending

import (
	"fmt"
	"maps"
	"math"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/apitest"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/usage"
	"github.com/mcpd/mcpd/core/query/senders"
)

func call(operation string, input, output any, more ...attrs) attrs {
	all := attrs{
		"gen_ai.operation.name": operation, "gen_ai.request.model": "test-model",
		"gen_ai.usage.input_tokens": input, "gen_ai.usage.output_tokens": output,
	}
	for _, extra := range more {
		maps.Copy(all, extra)
	}
	return all
}

func TestWrapperAddsNothingInAnyOrder(t *testing.T) {
	s := start(t)
	for i, order := range [][][]int{{{0, 1, 2}}, {{0}, {1}, {2}}, {{1, 2}, {0}}, {{2}, {0}, {1}, {0, 2}}} {
		trace := uint64(i + 1)
		spans := []span{
			{trace: trace, id: 1, attrs: call("invoke_agent", 14426, 771)},
			{trace: trace, id: 2, parent: 1, attrs: call("chat", 7000, 400)},
			{trace: trace, id: 3, parent: 1, attrs: call("chat", 7426, 371)},
		}
		for _, request := range order {
			var batch []span
			for _, place := range request {
				batch = append(batch, spans[place])
			}
			s.send(batch...)
		}
		run, _ := s.run(trace)
		requireBill(t, run, 14426, 771, 0.054843)
	}

	s.send(span{trace: 9, attrs: call("invoke_agent", 14426, 771)}, span{trace: 9, id: 2, parent: 1})
	run, _ := s.run(9)
	requireBill(t, run, 14426, 771, 0.054843)
}

func TestModelBeneathAModelsToolIsASecondBill(t *testing.T) {
	s := start(t)
	s.send(span{trace: 1, id: 3, parent: 2, attrs: call("chat", 100, 10)})
	s.send(span{trace: 1, id: 1, attrs: call("chat", 1000, 100)})
	s.send(span{trace: 1, id: 2, parent: 1, attrs: attrs{"ai.operationId": "ai.toolCall"}})
	run, _ := s.run(1)
	requireBill(t, run, 1100, 110, 0.00495)
}

func TestInclusiveCacheUnderEverySpellingAndType(t *testing.T) {
	s, trace := start(t), uint64(0)
	for _, keys := range [][2]string{
		{"cache_read_tokens", "cache_write_tokens"},
		{"cache_read.input_tokens", "cache_creation.input_tokens"},
		{"input_cached_tokens", "input_cache_creation"},
		{"cache_read.input_tokens", "cache_write.input_tokens"},
		{"cache_read_input_tokens", "cache_creation_input_tokens"},
	} {
		for _, as := range []func(int) any{
			func(n int) any { return n }, func(n int) any { return float64(n) }, func(n int) any { return fmt.Sprint(" ", n) },
		} {
			trace++
			s.send(span{trace: trace, attrs: call("chat", as(130213), 0, attrs{"gen_ai.usage." + keys[0]: as(128955), "gen_ai.usage." + keys[1]: as(1253)})})
			got := s.only(trace)
			require.EqualValues(t, 130213, *got.Usage.InputTokens, keys)
			require.InDelta(t, 0.04340025, *got.Cost.InputCost, 1e-12, keys)
		}
	}
}

func TestHowCountsAreRead(t *testing.T) {
	const read, reasoning, total = "gen_ai.usage.cache_read.input_tokens", "gen_ai.usage.reasoning_tokens", "gen_ai.usage.total_tokens"
	langfuse := func(usage string) attrs {
		return attrs{"langfuse.observation.type": "generation", "langfuse.observation.model.name": "test-model", "langfuse.observation.usage_details": usage}
	}
	vercel := func(more attrs) attrs {
		return call("", 100, 10, attrs{"ai.operationId": "ai.streamText.doStream", "ai.model.provider": "anthropic.messages", "ai.usage.cachedInputTokens": 75}, more)
	}
	s := startWith(t, apitest.Options{Configure: func(c *api.Config) {
		c.Counting = map[string]usage.Counting{"house": usage.WithoutCache, "careful": usage.Inclusive}
	}})
	for i, c := range []struct {
		name, scope   string
		attrs         attrs
		input, output int64
		dollars       float64
		reading       string
	}{
		{"cache above input", "", call("chat", 25, 0, attrs{read: 75}), 100, 0, 0.0000975, "cache_added"},
		{"cache within input", "", call("chat", 100, 0, attrs{read: 75}), 100, 0, 0.0000975, "inclusive"},
		{"the scope's override", "house", call("chat", 100, 0, attrs{read: 75}), 175, 0, 0.0003225, "cache_added"},
		{"an override beats the total", "careful", call("chat", 100, 0, attrs{read: 75, total: 175}), 100, 0, 0.0000975, "inclusive"},
		{"the total shows cache apart", "", call("chat", 100, 10, attrs{read: 75, total: 185}), 175, 10, 0.0004725, "cache_added"},
		{"reasoning within output", "", call("chat", 22118, 1970, attrs{"ai.usage.reasoningTokens": 956, "ai.usage.totalTokens": 24088}), 22118, 1970, 0.095904, "inclusive"},
		{"the same as strings", "", call("chat", "22118", "1970", attrs{"ai.usage.reasoningTokens": "956", "ai.usage.totalTokens": "24088"}), 22118, 1970, 0.095904, "inclusive"},
		{"reasoning above output", "", call("chat", 0, 10, attrs{reasoning: 90}), 0, 100, 0.0015, "reasoning_added"},
		{"the total shows reasoning apart", "", call("chat", 100, 90, attrs{read: 20, reasoning: 10, total: 200}), 100, 100, 0.001746, "reasoning_added"},
		{"Anthropic's own names", "", call("chat", 100, 0, attrs{"gen_ai.system": "anthropic", "gen_ai.usage.cache_read_input_tokens": 75}), 175, 0, 0.0003225, "cache_added"},
		{"OpenLLMetry for JavaScript", "@traceloop/instrumentation-anthropic", call("chat", 100, 10, attrs{read: 75, total: 110}), 175, 10, 0.0004725, "cache_added"},
		{"OpenLLMetry for Python", "opentelemetry.instrumentation.anthropic", call("chat", 100, 0, attrs{"gen_ai.system": "Anthropic", "gen_ai.usage.cache_read_input_tokens": 75}), 100, 0, 0.0000975, "inclusive"},
		{"Vercel 5", "ai", vercel(attrs{"ai.usage.totalTokens": 110, "ai.request.headers.user-agent": "ai/5.0.1"}), 175, 10, 0.0004725, "cache_added"},
		{"Vercel 5 with the provider's counts", "ai", vercel(attrs{"ai.usage.totalTokens": 110, "ai.response.providerMetadata": `{"anthropic":{"usage":{"input_tokens":100,"cache_read_input_tokens":75}}}`}), 175, 10, 0.0004725, "cache_added"},
		{"a stream of Vercel 6", "ai", vercel(attrs{"ai.usage.totalTokens": 110}), 100, 10, 0.0002475, "inclusive"},
		{"Vercel 6", "ai", vercel(attrs{"ai.usage.inputTokenDetails.noCacheTokens": 25}), 100, 10, 0.0002475, "inclusive"},
		{"Langfuse's buckets", "", langfuse(`{"input":100,"input_cached_tokens":75,"output":6,"output_reasoning_tokens":3,"output_accepted_prediction_tokens":1}`), 175, 10, 0.0004725, "cache_and_reasoning_added"},
		{"Langfuse with a total that says otherwise", "", langfuse(`{"input":100,"input_cached_tokens":75,"output":10,"total":110}`), 100, 10, 0.0002475, "inclusive"},
		{"Langfuse with OpenAI's object", "", langfuse(`{"prompt_tokens":100,"completion_tokens":10,"prompt_tokens_details":{"cached_tokens":75}}`), 100, 10, 0.0002475, "inclusive"},
		{"Langfuse with Anthropic's object", "", langfuse(`{"input_tokens":100,"output_tokens":10,"cache_read_input_tokens":75}`), 175, 10, 0.0004725, "cache_added"},
		{"counts that are none", "", call("chat", -5, math.NaN(), attrs{"llm.token_count.prompt": 1e300, "gen_ai.usage.prompt_tokens": 100, "gen_ai.usage.completion_tokens": 10, read: "many"}), 100, 10, 0.00045, ""},
		{"the sender's own cost", "", call("chat", 100, 10, attrs{"gen_ai.cost.total_cost": 0.5}), 100, 10, 0.5, ""},
		{"a cost that is none", "", call("chat", 100, 10, attrs{"llm.cost.total": math.Inf(1)}), 100, 10, 0.00045, ""},
		{"the flex tier", "", call("chat", 100, 10, attrs{"openai.response.service_tier": "flex"}), 100, 10, 0.000225, ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := s.in(t)
			s.send(span{trace: uint64(i + 1), scope: c.scope, attrs: c.attrs})
			run, spans := s.run(uint64(i + 1))
			requireBill(t, run, c.input, c.output, c.dollars)
			require.Equal(t, c.reading, spans[0].Usage.Reading)
			if stated := spans[0].Usage.TotalTokens; stated != nil && c.scope != "careful" {
				require.Equal(t, c.input+c.output, *stated)
			}
		})
	}
}

func TestUnknownModelIsNotPricedAndMakesTheTotalPartial(t *testing.T) {
	s := start(t)
	var spans []span
	for i, model := range []string{"anthropic.claude-opus-4-6-v1", "anthropic.claude-opus-4-6-v1:0", "us.anthropic.claude-opus-4-6-v1", "house-model-7"} {
		spans = append(spans, span{trace: 1, id: uint64(i + 1), attrs: call("chat", 1000, 100, attrs{"gen_ai.request.model": model})})
	}
	s.send(spans...)
	run, stored := s.run(1)
	for i, dollars := range []float64{0.0075, 0.0075, 0.00825} { // only the third names a region
		require.InDelta(t, dollars, stored[i].Cost.TotalCost, 1e-12)
	}
	require.Equal(t, (*core.Cost)(nil), stored[3].Cost)
	require.True(t, run.Cost.IsPartial)
}

func TestZerosForAnAnsweredCallAreNoCounts(t *testing.T) {
	s := start(t)
	for i, c := range []struct {
		name      string
		attrs     attrs
		isPartial bool
	}{
		{"a stream", nil, true},
		{"a stream with a cost of zero", attrs{"gen_ai.usage.cost": 0}, true},
		{"a failure", attrs{"error.type": "timeout", "gen_ai.usage.cost": 0}, false},
		{"a cache's answer", attrs{"gen_ai.usage.cost": 0, "x.cache_hit": true}, false},
		{"a local model", attrs{"gen_ai.provider.name": "ollama", "gen_ai.request.model": "mistral-nemo"}, false},
	} {
		trace := uint64(i + 1)
		s.send(span{trace: trace, id: 1, attrs: call("chat", 1000, 100)},
			span{trace: trace, id: 2, attrs: call("chat", 0, 0, c.attrs)})
		run, stored := s.run(trace)
		require.InDelta(t, 0.0045, run.Cost.TotalCost, 1e-12, c.name)
		require.Equal(t, c.isPartial, run.Cost.IsPartial, c.name)
		require.Equal(t, c.isPartial, stored[1].Cost == nil, c.name)
	}
}

func TestACallWithACountOfOneSideIsNotPriced(t *testing.T) {
	s := start(t)
	for i, missing := range []string{"gen_ai.usage.input_tokens", "gen_ai.usage.output_tokens"} {
		trace := uint64(i + 1)
		oneSided := call("chat", 1000, 100, attrs{"input.value": "Where is it?", "output.value": "In Leeds."})
		delete(oneSided, missing)
		s.send(span{trace: trace, id: 1, attrs: call("chat", 1000, 100)}, span{trace: trace, id: 2, attrs: oneSided},
			span{trace: trace, id: 3, attrs: call("chat", 0, 0)}, span{trace: trace, id: 4, parent: 3, attrs: oneSided})
		run, stored := s.run(trace)
		require.Nil(t, stored[1].Cost, missing)
		require.InDelta(t, 0.0045, run.Cost.TotalCost, 1e-12, missing)
		require.True(t, run.Cost.IsPartial, missing)
	}
	sender := apitest.As[senders.Report](s.Get("/v1/api/senders")).Senders[0]
	require.Equal(t, 4, sender.WithoutCounts)
	require.Empty(t, sender.UnpricedModels, "the price book is not the cause")
}
