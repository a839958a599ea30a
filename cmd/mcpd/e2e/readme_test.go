package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestTheReadmesComplaintFindsItsRun(t *testing.T) {
	t.Parallel()
	example := codeBlocks(t, "README.md")[1]
	require.Equal(t, "console", example.language)
	newReader(t, t.TempDir(), startDemo(t)).follow(strings.ReplaceAll(example.text, "bin/mcpd", "mcpd"))
}
