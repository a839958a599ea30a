// Package mcpdtest runs the real mcpd binary for tests.
package mcpdtest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// go.mod declares mcpd as a tool, so that Go's build cache holds one binary for every test package.
var build = sync.OnceValues(func() (string, error) {
	var complaints bytes.Buffer
	cmd := exec.Command("go", "tool", "-n", "github.com/mcpd/mcpd/cmd/mcpd")
	cmd.Stderr = &complaints
	path, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("build mcpd: %w\n%s", err, &complaints)
	}
	return strings.TrimSpace(string(path)), nil
})

// Binary returns the path of mcpd, built from the working tree.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	require.NoError(t, err)
	return path
}

// Command prepares a call of mcpd that sees none of the developer's own MCPD_ variables.
func Command(t testing.TB, args ...string) *exec.Cmd {
	t.Helper()
	cmd := exec.Command(Binary(t), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(),
		func(variable string) bool { return strings.HasPrefix(variable, "MCPD_") })
	return cmd
}

// Result is what a command printed, and how it ended.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Run runs mcpd to its end.
func Run(t testing.TB, args ...string) Result {
	t.Helper()
	return RunCommand(t, Command(t, args...))
}

// RunCommand runs what Command prepared to its end.
func RunCommand(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); !errors.As(err, new(*exec.ExitError)) {
		require.NoError(t, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// Succeeded fails the test unless the command succeeded, and returns its standard output.
func (r Result) Succeeded(t testing.TB) string {
	t.Helper()
	require.Zero(t, r.ExitCode, "%s%s", r.Stdout, r.Stderr)
	return r.Stdout
}

// Failed fails the test unless the command failed, and returns its standard error.
func (r Result) Failed(t testing.TB) string {
	t.Helper()
	require.NotZero(t, r.ExitCode, "%s%s", r.Stdout, r.Stderr)
	return r.Stderr
}
