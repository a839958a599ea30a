package main

import (
	"strings"
	"testing"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func TestALongAnswerScoresLess(t *testing.T) {
	for words, want := range map[int]float64{0: 0, 50: 1, 100: 0.5} {
		if got := score(&sdk.Run{Answer: strings.Repeat("word ", words)}, nil); got.Value != want {
			t.Errorf("%d words score %v, not %v", words, got.Value, want)
		}
	}
}
