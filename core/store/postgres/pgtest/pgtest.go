//go:build unix

// Package pgtest gives tests a real PostgreSQL server.
package pgtest

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core/coretest"
)

// Server is a server on which tests may make databases.
type Server struct {
	url string

	programs, dir, port string
	user                *syscall.Credential
	process             *exec.Cmd
}

// Any returns the server that MCPD_TEST_POSTGRES_URL names, or else starts one.
func Any(t testing.TB) *Server {
	if named := os.Getenv("MCPD_TEST_POSTGRES_URL"); named != "" {
		return &Server{url: named}
	}
	return Start(t)
}

// Start starts a server on loopback that lasts as long as the test.
func Start(t testing.TB) *Server {
	t.Helper()
	initdb := "initdb"
	// Debian keeps the server's programs off the PATH.
	if installed, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); len(installed) > 0 {
		initdb = installed[len(installed)-1]
	}
	s := &Server{programs: filepath.Dir(coretest.Tool(t, initdb))}

	var err error
	s.dir, err = os.MkdirTemp("", "mcpd-postgres") //nolint:usetesting // another user must be able to reach it
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, os.RemoveAll(s.dir)) })
	if os.Geteuid() == 0 { // which Postgres refuses to run as
		nobody, err := user.Lookup("nobody")
		require.NoError(t, err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		require.NoError(t, os.Chown(s.dir, uid, gid))
		s.user = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
	}
	output, err := s.command("initdb", "-D", s.dir, "-U", "mcpd", "-A", "trust", "-E", "UTF8", "--no-locale",
		"--no-sync").CombinedOutput()
	require.NoError(t, err, "%s", output)

	s.port = coretest.FreePort(t)
	s.url = fmt.Sprintf("postgres://mcpd@127.0.0.1:%s/postgres?sslmode=disable", s.port)
	t.Cleanup(s.Crash)
	s.Restart(t)
	return s
}

func (s *Server) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.programs, program), args...)
	cmd.Dir, cmd.SysProcAttr = s.dir, &syscall.SysProcAttr{Credential: s.user}
	return cmd
}

// Crash stops the server at once, so that its next start must recover from the write-ahead log.
func (s *Server) Crash() {
	if s.process != nil {
		_ = s.process.Process.Signal(syscall.SIGQUIT)
		_ = s.process.Wait()
		s.process = nil
	}
}

// Restart starts a stopped server, and waits until it answers.
func (s *Server) Restart(t testing.TB) {
	t.Helper()
	// Only the server is ever stopped, not the machine, so what it wrote need not reach the disk.
	process := s.command("postgres", "-D", s.dir, "-h", "127.0.0.1", "-p", s.port, "-k", "", "-F")
	require.NoError(t, process.Start())
	s.process = process
	require.Eventually(t, func() bool { return run(s.url, "SELECT") == nil }, time.Minute, 20*time.Millisecond,
		"Postgres did not start")
}

// NewDatabase returns the URL of an empty database.
func (s *Server) NewDatabase(t testing.TB) string {
	t.Helper()
	name := "mcpd_test_" + strings.ToLower(rand.Text())
	require.NoError(t, run(s.url, "CREATE DATABASE "+name))
	if s.dir == "" {
		t.Cleanup(func() { require.NoError(t, run(s.url, "DROP DATABASE "+name+" WITH (FORCE)")) })
	}
	address, err := url.Parse(s.url)
	require.NoError(t, err)
	address.Path = name
	return address.String()
}

func run(url, statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close(ctx) }()
	_, err = conn.Exec(ctx, statement)
	return err
}
