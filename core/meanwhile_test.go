package core_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

func TestAPanicMeanwhileIsTheWaiters(t *testing.T) {
	started := make(chan struct{})
	wait := core.Meanwhile(func() (int, error) {
		close(started)
		panic("damaged")
	})
	<-started
	require.PanicsWithValue(t, "damaged", func() { _, _ = wait() })
}
