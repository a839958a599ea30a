// Package apitest runs a real server in a test's own process, and checks every JSON reply against
// the OpenAPI document.
package apitest

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

// Options changes what a server stands on. The zero value is an empty store, without keys,
// redaction or prices.
type Options struct {
	// Store stays the caller's to close.
	Store    core.Store
	Redactor core.Redactor
	Price    func(*core.Span)
	// Configure sees the Config once its Store and Pipeline are set.
	Configure func(*api.Config)
}

// Server is a running server. It stops with its test.
type Server struct {
	*api.Server
	URL  string
	http *httptest.Server
	t    testing.TB
}

// NewStore returns an empty Badger store that is closed with its test.
func NewStore(t testing.TB) core.Store {
	store, err := badgerstore.Open(badgerstore.Options{Dir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return store
}

// Start serves on a free loopback port.
func Start(t testing.TB, options Options) *Server {
	t.Helper()
	if options.Store == nil {
		options.Store = NewStore(t)
	}
	pipeline, err := ingest.New(t.Context(),
		ingest.Config{Store: options.Store, Redactor: options.Redactor, Price: options.Price})
	require.NoError(t, err)
	// A database on a busy test machine may need more time than a server gives by default.
	config := api.Config{Store: options.Store, Pipeline: pipeline, Timeout: 5 * time.Minute}
	if options.Configure != nil {
		options.Configure(&config)
	}
	s := &Server{Server: api.New(config), t: t}
	s.http = httptest.NewServer(s.Server)
	s.URL = s.http.URL
	t.Cleanup(s.Stop)
	return s
}

// Stop returns once every request has been answered.
func (s *Server) Stop() {
	s.Drain()
	s.http.Close()
}

// For returns the same server, reporting failures to a subtest.
func (s *Server) For(t testing.TB) *Server {
	view := *s
	view.t = t
	return &view
}

// Write sends valid records through the ingest pipeline.
func (s *Server) Write(batch core.Batch) {
	s.t.Helper()
	require.NoError(s.t, s.Pipeline.Ingest(s.t.Context(), &batch))
}

// Get asks for a path with its query. Spaces in it are escaped. headers are names and values in turn.
func (s *Server) Get(target string, headers ...string) *Reply {
	s.t.Helper()
	return s.Do(http.MethodGet, target, nil, headers...)
}

// Post sends JSON.
func (s *Server) Post(target, body string, headers ...string) *Reply {
	s.t.Helper()
	return s.Do(http.MethodPost, target, []byte(body),
		append([]string{"Content-Type", "application/json"}, headers...)...)
}

// Do sends any request.
func (s *Server) Do(method, target string, body []byte, headers ...string) *Reply {
	s.t.Helper()
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.URL+strings.ReplaceAll(target, " ", "%20"),
		bytes.NewReader(body))
	require.NoError(s.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := s.http.Client().Do(request)
	require.NoError(s.t, err)
	reply := &Reply{Status: response.StatusCode, Header: response.Header, t: s.t, asked: method + " " + target}
	reply.Body, err = io.ReadAll(response.Body)
	require.NoError(s.t, errors.Join(err, response.Body.Close()))
	require.NoError(s.t, conforms(request, reply), "the reply to %s differs from the OpenAPI document", reply.asked)
	return reply
}

// Reply is a whole response.
type Reply struct {
	Status int
	Header http.Header
	Body   []byte
	t      testing.TB
	asked  string
}

// OK requires a 200.
func (r *Reply) OK() *Reply {
	r.t.Helper()
	require.Equal(r.t, http.StatusOK, r.Status, "%s: %s", r.asked, r.Body)
	return r
}

// Refused requires a refusal with a status and a code, and returns it.
func (r *Reply) Refused(status int, code types.ErrorCode) (problem types.Problem) {
	r.t.Helper()
	require.Equal(r.t, status, r.Status, "%s: %s", r.asked, r.Body)
	require.NoError(r.t, json.Unmarshal(r.Body, &problem), "%s: %s", r.asked, r.Body)
	require.Equal(r.t, code, problem.Code, "%s: %s", r.asked, r.Body)
	return problem
}

// BadParameter requires a refusal that names a field, and returns its message.
func (r *Reply) BadParameter(field string) string {
	r.t.Helper()
	problem := r.Refused(http.StatusBadRequest, types.CodeBadParameter)
	require.Equal(r.t, field, problem.Field, "%s: %s", r.asked, r.Body)
	return problem.Message
}

// As requires a 200, and decodes it.
func As[T any](r *Reply) (value T) {
	r.t.Helper()
	require.NoError(r.t, json.Unmarshal(r.OK().Body, &value), "%s: %s", r.asked, r.Body)
	return value
}
