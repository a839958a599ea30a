package mcpdtest

import (
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	client "github.com/mcpd/mcpd/clients/go"
)

// Patience is how long a test waits for what should happen at once. It allows for a busy machine.
const Patience = 2 * time.Minute

// Server is an mcpd process. It is killed when its test ends.
type Server struct {
	// URL is the first address that it listens on.
	URL string
	// Dir is its data folder, if Start made it.
	Dir string

	t      testing.TB
	cmd    *exec.Cmd
	output output
	exited chan struct{}
}

// Start runs `mcpd serve` with more arguments, on a free port and a new data folder unless they
// name others, and returns once it listens.
func Start(t testing.TB, args ...string) *Server {
	t.Helper()
	args = append([]string{"serve"}, args...)
	if !slices.Contains(args, "--listen") {
		args = append(args, "--listen", "127.0.0.1:0")
	}
	if !slices.Contains(args, "--data") {
		args = append(args, "--data", t.TempDir())
	}
	server := Launch(t, Command(t, args...))
	server.Dir = args[slices.Index(args, "--data")+1]
	return server.Await()
}

// Launch starts what Command prepared, and does not wait for it to listen.
func Launch(t testing.TB, cmd *exec.Cmd) *Server {
	t.Helper()
	s := &Server{t: t, cmd: cmd, exited: make(chan struct{})}
	s.output.listening = make(chan string, 1)
	cmd.Stdout, cmd.Stderr = &s.output, &s.output
	require.NoError(t, cmd.Start())
	go func() {
		_ = cmd.Wait() // Stop reads the exit code
		close(s.exited)
	}()
	t.Cleanup(func() {
		if s.Kill(); t.Failed() {
			t.Logf("mcpd printed:\n%s", s.Output())
		}
	})
	return s
}

// Await returns once the server listens.
func (s *Server) Await() *Server {
	s.t.Helper()
	select {
	case s.URL = <-s.output.listening:
	case <-s.exited:
		s.t.Fatal("mcpd ended before it listened")
	case <-time.After(Patience):
		s.t.Fatal("mcpd did not start to listen")
	}
	return s
}

// Again starts another process with the same arguments. This one must have ended.
func (s *Server) Again() *Server {
	s.t.Helper()
	cmd := exec.Command(s.cmd.Path, s.cmd.Args[1:]...)
	cmd.Env = s.cmd.Env
	next := Launch(s.t, cmd)
	next.Dir = s.Dir
	return next.Await()
}

// Stop sends SIGTERM, and fails the test unless the server then ends cleanly.
func (s *Server) Stop() {
	s.t.Helper()
	require.NoError(s.t, s.cmd.Process.Signal(syscall.SIGTERM))
	select {
	case <-s.exited:
		require.Zero(s.t, s.cmd.ProcessState.ExitCode(), "exit code after SIGTERM")
	case <-time.After(Patience):
		s.t.Fatal("mcpd did not stop on SIGTERM")
	}
}

// Kill is kill -9. It returns once the process has ended.
func (s *Server) Kill() {
	_ = s.cmd.Process.Kill() // it may have ended already
	<-s.exited
}

// PID is the server's process id.
func (s *Server) PID() int { return s.cmd.Process.Pid }

// Output is all that the server has printed and logged.
func (s *Server) Output() string { return s.output.String() }

// Client calls the server with a key, which may be empty.
func (s *Server) Client(key string) *client.Client {
	s.t.Helper()
	c, err := client.New(client.Config{Endpoint: s.URL, APIKey: key})
	require.NoError(s.t, err)
	return c
}

// Get decodes the answer to a path and its query into reply, and fails the test on a refusal.
func (s *Server) Get(target string, reply any) {
	s.t.Helper()
	path, rawQuery, _ := strings.Cut(target, "?")
	query, err := url.ParseQuery(rawQuery)
	require.NoError(s.t, err)
	require.NoError(s.t, s.Client("").Call(s.t.Context(), http.MethodGet, path, query, nil, reply), target)
}

// Send makes one request, with headers as names and values in turn, and returns the status and the
// body. A body is JSON unless the headers say otherwise.
func (s *Server) Send(method, target, body string, headers ...string) (int, string) {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+target, strings.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("Content-Type", "application/json")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return response.StatusCode, string(reply)
}

// Run runs a command that calls this server, such as `mcpd purge`.
func (s *Server) Run(args ...string) Result {
	s.t.Helper()
	cmd := Command(s.t, args...)
	cmd.Env = append(cmd.Env, "MCPD_ENDPOINT="+s.URL)
	return RunCommand(s.t, cmd)
}

var listeningLine = regexp.MustCompile(`listening.*?(https?://[^\s"]+)["\s]`)

// output keeps what a server prints, and reports the first address that it logs.
type output struct {
	listening chan string

	mu    sync.Mutex
	text  strings.Builder
	found bool
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.text.Write(p)
	if !o.found {
		if match := listeningLine.FindStringSubmatch(o.text.String()); match != nil {
			o.found = true
			o.listening <- match[1]
		}
	}
	return len(p), nil
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}
