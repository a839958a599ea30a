package usage_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/usage"
)

func TestNormalizeRecoversTheBillFromAnHonestTotal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.Int64Range(0, 1000)
		fresh, cached, text, reasoning := count.Draw(t, "fresh"), count.Draw(t, "cached"), count.Draw(t, "text"), count.Draw(t, "reasoning")
		if cached == reasoning {
			reasoning++ // the total could not tell which was left out
		}
		u := core.Usage{
			InputTokens:  new(fresh + cached*rapid.Int64Range(0, 1).Draw(t, "with cache")),
			OutputTokens: new(text + reasoning*rapid.Int64Range(0, 1).Draw(t, "with reasoning")),
			TotalTokens:  new(fresh + cached + text + reasoning),
			InputDetails: core.InputDetails{CacheRead: &cached}, OutputDetails: core.OutputDetails{Reasoning: &reasoning},
		}
		for range 2 {
			usage.Normalize(&u, usage.Counting(rapid.IntRange(int(usage.Unstated), int(usage.LikelyWithoutReasoning)).Draw(t, "counting")))
			require.Equal(t, []int64{fresh + cached, text + reasoning}, []int64{*u.InputTokens, *u.OutputTokens})
		}
	})
}
