package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func scorerOf(t *testing.T, settings string) sdk.Scorer {
	t.Helper()
	var plugin sdk.Plugin
	require.NoError(t, configure(&plugin, []byte(`{"scorers":[`+settings+`]}`)))
	return plugin.Scorers[0]
}

func TestChoicesMapToValues(t *testing.T) {
	scorer := scorerOf(t, `{"id":"tone","question":"How is the tone?","choices":{"rude":-1,"flat":0,"warm":2}}`)
	require.Equal(t, []float64{-1, 2}, []float64{scorer.Min, scorer.Max})
	run := sdk.Run{Answer: "Go away", Replies: []sdk.Reply{{Choice: "rude", Reason: "It is."}}}
	require.Equal(t, sdk.Score{Value: -1, Label: "rude", Reason: "It is."}, scorer.Score(&run, []byte("{}")))
}

func TestAReadyQuestionSkipsARunThatLacksItsSubject(t *testing.T) {
	for name, lack := range map[string]string{
		"groundedness": "documents", "relevance": "question", "correctness": "expected answer", "frustration": "question",
	} {
		scorer := scorerOf(t, `{"ready":"`+name+`"}`)
		require.Equal(t, name, scorer.ID)
		require.Equal(t, sdk.Skip("the run has no "+lack), scorer.Score(&sdk.Run{Answer: "Yes"}, []byte("{}")))

		run := sdk.Run{Question: "So?", Answer: "Yes", Documents: []string{"Yes"}, Replies: []sdk.Reply{{Choice: "yes"}}}
		require.Equal(t, name != "frustration", scorer.Score(&run, []byte(`{"expected":"Yes"}`)).Value == 1, name)
	}
	require.True(t, scorerOf(t, `{"id":"a","question":"So?"}`).Score(&sdk.Run{}, []byte("{}")).Skipped)
}

func TestSettingsThatCannotWorkAreRefused(t *testing.T) {
	for settings, cause := range map[string]string{
		`{"model":"judge"}`:                                                "needs scorers or facets",
		`{"scorer":[]}`:                                                    `unknown field "scorer"`,
		`{"scorers":[{"id":"a"}]}`:                                         "the scorer a needs a question",
		`{"scorers":[{"ready":"truth"}]}`:                                  "none of correctness, frustration",
		`{"scorers":[{"ready":"relevance","sample":0}]}`:                   "needs a sample above 0",
		`{"scorers":[{"ready":"relevance","reads":["prompt"]}]}`:           "reads prompt",
		`{"scorers":[{"ready":"relevance","choices":{"a":1,"b":1}}]}`:      "the same value",
		`{"facets":[{"name":"topic","question":"What?"}]}`:                 "the facet topic needs two or more choices",
		`{"facets":[{"name":"t","question":"What?","choices":["a","a"]}]}`: "choices that differ",
	} {
		require.ErrorContains(t, configure(new(sdk.Plugin), []byte(settings)), cause)
	}
}
