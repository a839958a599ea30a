package coretest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

// Need takes the outcome of looking for something that a test needs besides Go. Without that thing
// the test is skipped, except in CI, where it fails.
func Need(t testing.TB, err error, lack string) {
	t.Helper()
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip(lack)
	}
	require.NoError(t, err, lack)
}

// Tool returns the path of a program that a test needs. See Need.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	Need(t, err, name+" is not installed")
	return path
}

var moduleFile = sync.OnceValues(func() ([]byte, error) { return exec.Command("go", "env", "GOMOD").Output() })

// Path returns where a file of this repository lies, given its path from the root.
func Path(t testing.TB, fromRoot string) string {
	t.Helper()
	goMod, err := moduleFile()
	require.NoError(t, err)
	return filepath.Join(filepath.Dir(strings.TrimSpace(string(goMod))), fromRoot)
}
