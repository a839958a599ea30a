// Command go is the polyglot plugin in Go: one rule, two scorers and one facet. The folders beside
// this one hold the same plugin in Rust and in AssemblyScript.
package main

import (
	"strconv"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func init() {
	sdk.Register(sdk.Plugin{
		Version: "1.0.0",
		Rules:   []sdk.Rule{{Name: "voucher", Pattern: `\bVC-\d{6}\b`, Check: digitsSumToTens}},
		Scorers: []sdk.Scorer{
			{ID: "concise", Reads: sdk.Reads{sdk.Answer}, Score: concise},
			{ID: "polite", Reads: sdk.Reads{sdk.Answer}, AsksModel: true, Score: polite},
		},
		Facets: []sdk.Facet{{Name: "tool", Reads: sdk.Reads{sdk.ToolCalls}, Values: toolNames}},
	})
}

func main() {}

func digitsSumToTens(hit sdk.Hit) bool {
	sum := 0
	for _, c := range hit.Text {
		if c >= '0' && c <= '9' {
			sum += int(c - '0')
		}
	}
	return sum%10 == 0
}

func concise(run *sdk.Run, _ []byte) sdk.Score {
	size := len(run.Answer)
	if size == 0 {
		return sdk.Skip("no answer")
	}
	return sdk.Score{Value: min(1, 16/float64(size)), Reason: strconv.Itoa(size) + " bytes"}
}

func polite(run *sdk.Run, _ []byte) sdk.Score {
	reply := sdk.Ask(run, sdk.Prompt{
		Instructions: "Is the answer polite?",
		Data:         []sdk.Attribute{sdk.Part("answer", run.Answer)},
		Choices:      []string{"yes", "no"},
	})
	if reply.Choice == "yes" {
		return sdk.Score{Value: 1, Reason: reply.Reason}
	}
	return sdk.Score{Reason: reply.Reason}
}

func toolNames(run *sdk.Run) (names []string) {
	for _, call := range run.ToolCalls {
		names = append(names, call.Name)
	}
	return names
}
