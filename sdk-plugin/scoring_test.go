package sdk

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

func TestScorersAndFacetsAnswerInTheOrderAsked(t *testing.T) {
	p := &Plugin{
		Scorers: []Scorer{
			{ID: "failed", Reads: Reads{}, Score: func(run *Run, _ []byte) Score { return PassIf(run.ErrorCount > 0, "") }},
			{ID: "echo", Score: func(_ *Run, config []byte) Score { return Skip(string(config)) }},
		},
		Facets: []Facet{{Name: "plan", Reads: Reads{AttributeKey("plan")}, Values: func(run *Run) []string { return run.Attribute("plan") }}},
	}
	call := func(handle handler, request []byte, reply wire.Record) {
		t.Helper()
		answer := p.answer(nil, handle, string(request))
		require.EqualValues(t, wire.StatusOK, answer[0], "%s", answer[1:])
		require.NoError(t, wire.Decode(string(answer[1:]), reply))
	}

	var manifest wire.Manifest
	call((*Plugin).configure, []byte("{}"), &manifest)
	require.Equal(t, []string{wire.Scoring, wire.CustomFacets}, manifest.Abilities)
	require.Empty(t, manifest.Scorers[0].Reads)
	require.Contains(t, manifest.Scorers[1].Reads, Answer, "a scorer that names no fields gets the usual ones")

	run := Run{ErrorCount: 1, Attributes: []Attribute{{Key: "plan", Values: []string{"gold"}}}}
	var scores wire.Scores
	call((*Plugin).score, wire.Append(nil, &wire.ScoreRequest{Run: run, Scorers: []string{"echo", "failed"}}), &scores)
	require.Equal(t, wire.Scores{{Skipped: true, Reason: "{}"}, {Value: 1, Label: "pass"}}, scores)

	var values wire.FacetValues
	call((*Plugin).facetValues, wire.Append(nil, &run), &values)
	require.Equal(t, wire.FacetValues(run.Attributes), values)

	unknown := wire.Append(nil, &wire.ScoreRequest{Scorers: []string{"other"}})
	require.Equal(t, "\x02there is no scorer other", string(p.answer(nil, (*Plugin).score, string(unknown))))
}

func TestAskEndsTheCallUntilItsReplyIsThere(t *testing.T) {
	first, second := Prompt{Instructions: "First?"}, Prompt{Instructions: "Second?"}
	p := &Plugin{Scorers: []Scorer{{ID: "twice", Score: func(run *Run, _ []byte) Score {
		label := Ask(run, first).Choice
		return Score{Label: label, Reason: AskAll(run, second, second)[1].Reason}
	}}}}
	call := func(replies ...Reply) []byte {
		request := wire.ScoreRequest{Run: Run{Replies: replies}, Scorers: []string{"twice"}}
		return p.answer(nil, (*Plugin).score, string(wire.Append(nil, &request)))
	}
	require.Equal(t, wire.Append([]byte{wire.StatusAsks}, &wire.Prompts{first}), call())
	require.Equal(t, wire.Append([]byte{wire.StatusAsks}, &wire.Prompts{second, second}), call(Reply{Choice: "a"}))
	require.Equal(t, wire.Append([]byte{wire.StatusOK}, &wire.Scores{{Label: "a", Reason: "c"}}),
		call(Reply{Choice: "a"}, Reply{Reason: "b"}, Reply{Reason: "c"}))
}
