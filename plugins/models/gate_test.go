package models

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func isGivenUp(g *gate, prompt string) bool {
	_, final := errors.AsType[failure](g.failed(prompt, time.Now(), &trouble{message: "500", suspect: true}))
	return final
}

func TestAPromptIsGivenUpOnlyIfOthersAreAnsweredMeanwhile(t *testing.T) {
	down := newGate(4)
	down.answered("earlier")
	for range 10 * mostStrikes {
		require.False(t, isGivenUp(down, "a"))
		require.False(t, isGivenUp(down, "b"))
	}
	require.Greater(t, time.Until(down.until), longestPause/2)
	down.until = time.Time{}
	require.Equal(t, 1, down.capacity(), "one call tests the model")
	down.answered("a")
	require.Equal(t, 12, down.capacity())

	choking := newGate(4)
	for strike := 1; strike <= mostStrikes; strike++ {
		choking.answered("other")
		require.Equal(t, strike == mostStrikes, isGivenUp(choking, "a"))
	}
}
