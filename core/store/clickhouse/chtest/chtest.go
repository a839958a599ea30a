// Package chtest gives tests ClickHouse: a real server if one is named, else its engine behind front.js.
package chtest

import (
	"bufio"
	"crypto/rand"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/coretest"
)

// Server is a server on which tests may make databases.
type Server struct {
	url *url.URL
	// Cluster is the value of MCPD_TEST_CLICKHOUSE_CLUSTER, for a server that was named.
	Cluster string

	dir     string
	process *exec.Cmd
}

// Any returns the server that MCPD_TEST_CLICKHOUSE_URL names, or else starts one.
func Any(t testing.TB) *Server {
	named := os.Getenv("MCPD_TEST_CLICKHOUSE_URL")
	if named == "" {
		return Start(t)
	}
	address, err := url.Parse(named)
	require.NoError(t, err)
	return &Server{url: address, Cluster: os.Getenv("MCPD_TEST_CLICKHOUSE_CLUSTER")}
}

// Start starts the engine on loopback, for as long as the test lasts.
func Start(t testing.TB) *Server {
	t.Helper()
	s := &Server{dir: t.TempDir(), url: &url.URL{Host: ":" + coretest.FreePort(t)}}
	t.Cleanup(s.Crash)
	s.Restart(t)
	return s
}

// Crash kills the engine.
func (s *Server) Crash() {
	if s.process != nil {
		_ = s.process.Process.Kill()
		_ = s.process.Wait()
		s.process = nil
	}
}

// Restart starts a stopped engine on the port that it had, and waits until it listens.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	here := coretest.Path(t, "core/store/clickhouse/chtest")
	_, err := os.Stat(filepath.Join(here, "node_modules", "chdb"))
	coretest.Need(t, err, "ClickHouse's engine is not installed: "+
		"run npm install in core/store/clickhouse/chtest, or set MCPD_TEST_CLICKHOUSE_URL")
	process := exec.Command(coretest.Tool(t, "node"), filepath.Join(here, "front.js"), s.dir, s.url.Port())
	process.Stderr = t.Output()
	output, err := process.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())
	s.process = process
	line, err := bufio.NewReader(output).ReadString('\n')
	require.NoError(t, err, "the engine did not start")
	s.url, err = url.Parse(strings.TrimSpace(line))
	require.NoError(t, err)
}

// NewDatabase returns the URL of a database that does not exist yet.
func (s *Server) NewDatabase(t testing.TB) string {
	name := "mcpd_test_" + strings.ToLower(rand.Text())
	if s.dir == "" {
		t.Cleanup(func() { s.drop(t, name) })
	}
	address := *s.url
	address.Path = name
	return address.String()
}

func (s *Server) drop(t testing.TB, name string) {
	statement := "DROP DATABASE IF EXISTS " + name
	if s.Cluster != "" {
		statement += " ON CLUSTER '" + s.Cluster + "'"
	}
	address := *s.url
	address.Path = "/"
	answer, err := http.Post(address.String(), "text/plain", strings.NewReader(statement))
	require.NoError(t, err)
	require.NoError(t, answer.Body.Close())
	require.Equal(t, http.StatusOK, answer.StatusCode)
}
