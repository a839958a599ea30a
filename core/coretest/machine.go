package coretest

import (
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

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

// FreePort returns a loopback port for a server that binds it later, or again after a stop. It lies below
// those that the system hands out, any of which another test may be given in the meantime.
func FreePort(t testing.TB) string {
	t.Helper()
	const lowest, firstEphemeral = 20_000, 32_768
	for tries := 1; ; tries++ {
		port := strconv.Itoa(lowest + rand.N(firstEphemeral-lowest))
		listener, err := net.Listen("tcp", "127.0.0.1:"+port)
		if err == nil {
			require.NoError(t, listener.Close())
			return port
		}
		require.Less(t, tries, 100, "no port is free: %v", err)
	}
}

// AvoidMidnight lets midnight UTC pass if it is near, for a test that counts on one day's budget.
func AvoidMidnight() {
	const day, near = 24 * time.Hour, 2 * time.Minute
	if left := time.Until(time.Now().Truncate(day).Add(day)); left < near {
		time.Sleep(left)
	}
}
