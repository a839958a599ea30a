package e2e_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/coretest"
)

func TestTheReadmesCurlFindsItsRun(t *testing.T) {
	coretest.Tool(t, "curl")
	readme, err := os.ReadFile("../../../README.md")
	require.NoError(t, err)
	script := regexp.MustCompile("(?s)```sh\n(curl .*?)```").FindSubmatch(readme)
	require.NotNil(t, script)

	server := mcpdtest.Start(t)
	commands := strings.ReplaceAll(string(script[1]), "localhost:4317", server.URL)
	printed := mcpdtest.RunCommand(t, exec.CommandContext(t.Context(), coretest.Tool(t, "sh"), "-ec", commands)).Succeeded(t)
	require.Contains(t, printed, `"trace_id":"4bf92f3577b34da6a3ce929d0e0e4736"`)
	require.Contains(t, printed, "Leeds depot. We wrote to [redacted email]")
}
