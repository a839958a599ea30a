// This plugin scores how brief a run's answer is.
package main

import (
	"strconv"
	"strings"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func init() {
	sdk.Register(sdk.Plugin{
		Version: "0.1.0",
		Scorers: []sdk.Scorer{{ID: "brevity", Description: "1 up to 50 words, and less above.", Score: score}},
	})
}

// score is given the run's Question, Answer, Steps, ToolCalls, Documents and totals.
func score(run *sdk.Run, _ []byte) sdk.Score {
	words := len(strings.Fields(run.Answer))
	if words == 0 {
		return sdk.Score{Value: 0, Reason: "There is no answer."}
	}
	return sdk.Score{Value: min(1, 50/float64(words)), Reason: "Words in the answer: " + strconv.Itoa(words) + "."}
}

func main() {}
