package main

import (
	"testing"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func TestScore(t *testing.T) {
	for choice, want := range map[string]float64{"yes": 1, "no": 0} {
		run := sdk.Run{Answer: "It is in Leeds.", Replies: []sdk.Reply{{Choice: choice}}}
		if got := score(&run, nil); got.Value != want {
			t.Errorf("the model said %s: got %v, want %v", choice, got.Value, want)
		}
	}
}
