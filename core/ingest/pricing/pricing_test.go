package pricing_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest/pricing"
)

// The property tests are seeded. -rapid.seed picks another seed.
func init() { _ = flag.Set("rapid.seed", "1") }

func load(t *testing.T, text string) (*pricing.Book, error) {
	path := filepath.Join(t.TempDir(), "prices.json")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return pricing.Load(path)
}

// price takes a span as JSON.
func price(t *testing.T, book *pricing.Book, text string) *core.Cost {
	var s core.Span
	require.NoError(t, json.Unmarshal([]byte(text), &s))
	book.Price(&s)
	return s.Cost
}

func TestBuiltinPrices(t *testing.T) {
	book, err := pricing.Load("")
	require.NoError(t, err)
	for text, dollars := range map[string]float64{
		`{"model":"claude-sonnet-4","usage":{"input_tokens":1000000,"input_details":{"cache_read":900000}}}`:                                          0.57,
		`{"model":"gpt-4o","usage":{"input_tokens":1000,"input_details":{"cache_read":900}}}`:                                                         0.001375,
		`{"model":"gpt-4o","usage":{"input_tokens":1000,"input_details":{"cache_write":900}}}`:                                                        0.0025,
		`{"model":"claude-haiku-4-5","usage":{"input_tokens":4000,"input_details":{"cache_write":1000,"cache_write_5m":1000,"cache_write_1h":1000}}}`: 0.0055,
		`{"model":"gpt-5","usage":{"output_tokens":1000,"output_details":{"text":400,"reasoning":600}}}`:                                              0.01,
		`{"model":"gemini-2.5-flash","usage":{"input_tokens":2000,"input_details":{"audio":1000}}}`:                                                   0.0013,
		`{"model":"gemini-2.5-pro","usage":{"input_tokens":200000,"output_tokens":1000}}`:                                                             0.26,
		`{"model":"gemini-2.5-pro","usage":{"input_tokens":300000,"output_tokens":1000,"input_details":{"cache_read":200000}}}`:                       0.315,
		`{"model":"gpt-5.4","usage":{"input_tokens":1000000},"model_parameters":{"service_tier":"batch"}}`:                                            2.5,
		`{"model":"deepseek-v4-pro","usage":{"input_tokens":1000000},"start_time":"2026-12-01T12:00:00Z"}`:                                            0.66,
		`{"model":"deepseek-v4-pro","usage":{"input_tokens":1000000},"start_time":"2026-12-01T09:59:00Z"}`:                                            1.32,
		`{"model":"gpt-4o","usage":{"input_tokens":1000},"cost":{"currency":"USD","total_cost":7}}`:                                                   7,
	} {
		require.InDelta(t, dollars, price(t, book, text).TotalCost, 1e-12, text)
	}
	require.Nil(t, price(t, book, `{"model":"gpt-4o","usage":{"total_tokens":10}}`))
	require.Nil(t, price(t, book, `{"model":"gpt-4o"}`))
}

func TestWhoServesACallAndHowDecidesItsPrice(t *testing.T) {
	book, err := pricing.Load("")
	require.NoError(t, err)
	const unpriced = -1
	for fields, perMillion := range map[string]float64{
		`"provider":"groq.chat","model":"openai/gpt-oss-20b"`:                                                                     0.075,
		`"provider":"openai","model":"groq/openai/gpt-oss-20b"`:                                                                   0.075,
		`"provider":"openai","model":"openai/gpt-oss-20b","attributes":{"server.address":"api.groq.com"}`:                         0.075,
		`"provider":"groq","model":"mistral-nemo"`:                                                                                unpriced,
		`"provider":"azure.ai.openai","model":"gpt-35-turbo"`:                                                                     0.5,
		`"provider":"openrouter","model":"anthropic/claude-4.5-sonnet-20250929"`:                                                  3,
		`"provider":"aws.bedrock","model":"us.amazon.nova-pro-v1:0"`:                                                              0.8,
		`"provider":"x_ai","model":"grok-4"`:                                                                                      3,
		`"provider":"ollama","model":"mistral-nemo"`:                                                                              0,
		`"model":"ollama_chat/mistral-nemo"`:                                                                                      0,
		`"provider":"openai","model":"mistral-nemo","attributes":{"server.address":"localhost","server.port":11434}`:              0,
		`"provider":"openai","model":"gpt-4o","attributes":{"server.address":"localhost","server.port":4000}`:                     2.5,
		`"model":"gpt-4o","model_parameters":{"service_tier":"priority"}`:                                                         4.25,
		`"model":"gpt-4o","model_parameters":{"service_tier":"priority"},"attributes":{"openai.response.service_tier":"default"}`: 2.5,
		`"model":"gpt-4","model_parameters":{"service_tier":"priority"}`:                                                          unpriced,
		`"model":"o3","start_time":"2025-06-09T23:59:00Z"`:                                                                        10,
		`"model":"o3","start_time":"2025-06-10T00:00:00Z"`:                                                                        2,
	} {
		cost := price(t, book, `{`+fields+`,"usage":{"input_tokens":1000}}`)
		if perMillion == unpriced {
			require.Nil(t, cost, fields)
		} else {
			require.NotNil(t, cost, fields)
			require.InDelta(t, perMillion/1000, cost.TotalCost, 1e-12, fields)
		}
	}
}

func TestEachTokenIsOnOneMeter(t *testing.T) {
	book, err := pricing.Load("")
	require.NoError(t, err)
	for text, dollars := range map[string]float64{
		`{"model":"gpt-realtime","usage":{"input_tokens":10000,"input_details":{"audio":1000,"cache_read":9000,"cache_read_audio":8000}}}`: 0.0356,
		`{"model":"gpt-realtime","usage":{"input_tokens":10000,"input_details":{"audio":9000,"cache_read":9000}}}`:                         0.0356,
		`{"model":"gemini-2.5-flash","usage":{"input_tokens":2000,"input_details":{"cache_read":2000,"cache_read_audio":1000}}}`:           0.00013,
		`{"model":"claude-sonnet-4-5","usage":{"input_tokens":300000,"output_tokens":1000}}`:                                               1.8225,
	} {
		require.InDelta(t, dollars, price(t, book, text).TotalCost, 1e-12, text)
	}
}

func TestASpanWithoutCountsGetsItsModelsRates(t *testing.T) {
	book, err := pricing.Load("")
	require.NoError(t, err)
	s := core.Span{Model: "claude-sonnet-4-5"}
	book.Price(&s)
	require.Equal(t, &core.Rates{
		Input: 3, Output: 15, CacheRead: 0.3, CacheWrite: 3.75, UpTo: 200000,
		PriceBook: "builtin",
	}, s.Rates)
}

func TestModelIDs(t *testing.T) {
	book, err := pricing.Load("")
	require.NoError(t, err)
	for model, perMillion := range map[string]float64{
		"GPT-4o": 2.5, "openai/gpt-4o": 2.5, "openai:gpt-4o": 2.5, "gpt-4o-2024-08-06": 2.5, "azure/gpt-4o-2024-05-13": 5,
		"gpt-4.1-mini-2025-04-14": 0.4, "models/gemini-2.5-flash": 0.3, "openrouter/anthropic/claude-sonnet-4.5": 3,
		"claude-sonnet-4-5@20250929": 3, "claude-3-5-sonnet-v2@20241022": 3, "anthropic.claude-3-5-haiku-20241022-v1:0": 0.8,
		"global.anthropic.claude-haiku-4-5-20251001-v1:0": 1, "bedrock/eu.anthropic.claude-haiku-4-5-20251001-v1:0": 1.1,
		"arn:aws:bedrock:us-east-1:1:inference-profile/us.anthropic.claude-opus-4-1-20250805-v1:0": 15,
		"devstral-latest": 0.4, "mistral-small-2506": 0.1, "mistral-large-latest": 0.5, "eu.anthropic.claude-fable-5-1": 11,

		"house-model-7": 0, "gpt-5-turbo": 0, "my-gpt-4o": 0, "gpt-4o-mini-max": 0, "claude-opus-4-9": 0,
		"ft:gpt-4o": 0, "ft:gpt-4o-mini-2024-07-18:acme::a1b2": 0, "gpt-4.7": 0, ".": 0,
	} {
		s := core.Span{Model: model, Usage: &core.Usage{InputTokens: new(int64(1000))}}
		if book.Price(&s); perMillion == 0 {
			require.Nil(t, s.Cost, model)
		} else {
			require.NotNil(t, s.Cost, model)
			require.InDelta(t, perMillion/1000, s.Cost.TotalCost, 1e-12, model)
		}
	}
}

func TestFileIsLaidOverTheBuiltinBook(t *testing.T) {
	book, err := load(t, "\uFEFF"+`{"id":"ours","extends":"builtin","provider_aliases":{"Azure.AI":"azure"},
		"providers":{"azure":{"gpt-4o":{"input":2,"output":8}}},"service_tier_multipliers":{"priority":2},
		"models":{"Claude-Opus-4-6":{"input":4},"thinker":{"input":1,"output":2,"reasoning":10}}}`)
	require.NoError(t, err)
	for text, want := range map[string]core.Cost{
		`{"model":"gpt-4o-2024-08-06","provider":"azure.ai","usage":{"input_tokens":1000000}}`:               {TotalCost: 2, PriceBook: "ours@azure"},
		`{"model":"gpt-4o","usage":{"input_tokens":1000000},"model_parameters":{"service_tier":"priority"}}`: {TotalCost: 5, PriceBook: "builtin+priority"},
		`{"model":"us.anthropic.claude-opus-4-6-v1","usage":{"input_tokens":1000000}}`:                       {TotalCost: 4, PriceBook: "ours"},
		`{"model":"thinker","usage":{"output_tokens":2000000,"output_details":{"reasoning":1000000}}}`:       {TotalCost: 12, PriceBook: "ours"},
	} {
		got := price(t, book, text)
		require.Equal(t, want, core.Cost{TotalCost: got.TotalCost, PriceBook: got.PriceBook}, text)
	}
	require.Nil(t, price(t, book, `{"model":"claude-opus-4-6","usage":{"output_tokens":1}}`),
		"output without a rate is not free")
}

func TestWrongFileIsRefusedWithItsPlace(t *testing.T) {
	for text, cause := range map[string]string{
		"{\"models\":{\n\"m\":{\"inptu\":1}}}":         "line 2: the key /models/m/inptu is unknown",
		`{"models":{"m":{"input":"1,5"}}}`:             "/models/m/input has the wrong type",
		`{"models":{"m":{"output":1}}}`:                `model "m": it has no input rate`,
		`{"models":{"m":{"input":-1}}}`:                "the rate -1",
		`{"models":{"m":{"input":1,"tiers":[{}]}}}`:    "above_input_tokens",
		`{"models":{"m":{"input":1},"m":{"input":2}}}`: "duplicate",
		`{"currency":"EUR"}`:                           "convert the rates",
		"{\n\n\"models\":{},}":                         "line 3",
	} {
		_, err := load(t, text)
		require.ErrorContains(t, err, cause)
	}
}
