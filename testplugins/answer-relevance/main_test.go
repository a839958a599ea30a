package main

import (
	"testing"

	"github.com/stretchr/testify/require"

	sdk "github.com/mcpd/mcpd/sdk-plugin"
)

func TestScore(t *testing.T) {
	const question = "Why was I charged twice for the parcels?"
	of := func(answer string) sdk.Score { return score(&sdk.Run{Question: question, Answer: answer}, nil) }

	require.InDelta(t, 1, of("The parcel's charge was taken twice by mistake.").Value, 0)
	require.Equal(t, sdk.Score{Value: 1.0 / 3, Reason: "By word overlap: the answer uses 1 of the question's 3 content words. It lacks: charged, twice."},
		of("Your parcel is in Leeds."))
	require.Zero(t, of("Thank you for your message!").Value)
	require.True(t, of("").Skipped)
	require.True(t, score(&sdk.Run{Question: "荷物はどこですか", Answer: "東京です"}, nil).Skipped)
}
