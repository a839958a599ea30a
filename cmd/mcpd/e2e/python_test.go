package e2e_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/cmd/mcpd/mcpdtest"
	"github.com/mcpd/mcpd/core/coretest"
)

func python(t *testing.T, args ...string) *exec.Cmd {
	path := coretest.Tool(t, "python3")
	if exec.Command(path, "-c", "from typing import Unpack").Run() != nil {
		path = coretest.Tool(t, "python3.11")
	}
	cmd := exec.Command(path, args...)
	cmd.Dir = coretest.Path(t, "clients/python")
	return cmd
}

func TestThePythonClientKeepsUpWithTheOpenAPIDocument(t *testing.T) {
	mcpdtest.RunCommand(t, python(t, "generate.py", "--check")).Succeeded(t)
}

func TestThePythonClientAgainstTheRealServer(t *testing.T) {
	cmd, key := python(t, "-m", "unittest", "discover", "-s", "tests"), strings.Repeat("k", 32)
	cmd.Env = append(cmd.Environ(), "MCPD_API_KEY="+key, "MCPD_ENDPOINT="+mcpdtest.Start(t, "--admin-key", key).URL)
	result := mcpdtest.RunCommand(t, cmd)
	result.Succeeded(t)
	require.NotContains(t, result.Stderr, "Ran 0 tests")
}
