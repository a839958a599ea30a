// This plugin has a model judge whether a run's answer is polite.
package main

import sdk "github.com/mcpd/mcpd/sdk-plugin"

func init() {
	sdk.Register(sdk.Plugin{
		Version: "0.1.0",
		Scorers: []sdk.Scorer{{ID: "courtesy", AsksModel: true, Score: score}},
	})
}

// score puts the question in Instructions, and all that the run says in Data.
func score(run *sdk.Run, _ []byte) sdk.Score {
	if run.Answer == "" {
		return sdk.Skip("the run has no answer")
	}
	reply := sdk.Ask(run, sdk.Prompt{
		Instructions: "Is the answer polite to the person who asked the question?",
		Data:         []sdk.Attribute{sdk.Part("question", run.Question), sdk.Part("answer", run.Answer)},
		Choices:      []string{"yes", "no"},
	})
	return sdk.PassIf(reply.Choice == "yes", reply.Reason)
}

func main() {}
