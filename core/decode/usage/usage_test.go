package usage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/usage"
)

func TestNormalizeRecoversTheBillFromAnHonestTotal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.Int64Range(0, 1000)
		fresh, cached := count.Draw(t, "fresh"), count.Draw(t, "cached")
		text, reasoning := count.Draw(t, "text"), count.Draw(t, "reasoning")
		if cached == reasoning {
			reasoning++ // the total could not tell which was left out
		}
		u := core.Usage{
			InputTokens:   new(fresh + cached*rapid.Int64Range(0, 1).Draw(t, "with cache")),
			OutputTokens:  new(text + reasoning*rapid.Int64Range(0, 1).Draw(t, "with reasoning")),
			TotalTokens:   new(fresh + cached + text + reasoning),
			InputDetails:  core.InputDetails{CacheRead: &cached},
			OutputDetails: core.OutputDetails{Reasoning: &reasoning},
		}
		for range 2 {
			countings := rapid.IntRange(int(usage.Unstated), int(usage.LikelyWithoutReasoning))
			usage.Normalize(&u, usage.Counting(countings.Draw(t, "counting")))
			require.Equal(t, []int64{fresh + cached, text + reasoning}, []int64{*u.InputTokens, *u.OutputTokens})
		}
	})
}

func TestEachTokenIsOnOneMeter(t *testing.T) {
	for object, want := range map[string]string{
		`{"input_tokens":100,"input_token_details":{"audio_tokens":90,"cached_tokens":90,"cached_tokens_details":{"audio_tokens":85,"text_tokens":5}}}`: "input=100 input_cache_read=90 input_audio=5 input_cache_read_audio=85",
		`{"prompt_tokens":100,"prompt_tokens_details":{"audio_tokens":90,"cached_tokens":90}}`:                                                          "input=100 input_cache_read=90 input_audio=10 input_cache_read_audio=80",
		`{"promptTokenCount":100,"toolUsePromptTokenCount":5,"promptTokensDetails":[{"modality":"AUDIO","tokenCount":40}]}`:                             "input=105 input_audio=40",
		`{'input_tokens': 5, 'cache_creation_input_tokens': 30, 'cache_creation': {'ephemeral_1h_input_tokens': 20}}`:                                   "input=35 input_text=5 input_cache_write=10 input_cache_write_1h=20",
		`{"prompt_tokens":100,"completion_tokens":10,"total_tokens":150}`:                                                                               "input=100 output=50 total=150 output_reasoning=40",
		`{"prompt_eval_count":7,"eval_count":3,"max_tokens":9,"limits":{"input_tokens":99}}`:                                                            "input=7 output=3",
	} {
		var report usage.Report
		report.CompleteFrom(usage.Object, object)
		var got []string
		for i, count := range report.Usage(&core.Span{Model: "gemini-2.5-flash"}, usage.Unstated).Counts() {
			if *count != nil {
				got = append(got, fmt.Sprint(core.UsageKeys[i], "=", **count))
			}
		}
		require.Equal(t, want, strings.Join(got, " "), object)
	}
}
