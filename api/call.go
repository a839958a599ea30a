package api

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// Caller is who makes a request.
type Caller struct {
	// Name stands for the caller in the audit log.
	Name string
	// Projects are the only ones within reach. Nil is all of them.
	Projects []string
}

// Reaches reports whether the caller may touch a project.
func (c Caller) Reaches(project string) bool {
	return c.Projects == nil || slices.Contains(c.Projects, project)
}

// Call is one request on its way through a route. It is also that request's context.
type Call struct {
	*currentContext
	Route   *Route
	Request *http.Request
	Writer  http.ResponseWriter
	Caller  Caller
	// Project is set, and within reach, on routes that take the project parameter.
	Project string
	Started time.Time
	// Status is the reply's, once it has begun.
	Status int
	// Rejected counts the records of an ingest request that can never be stored.
	Rejected int

	server     *Server
	vocabulary *vocabulary
	// values holds the parameters that were given, parsed.
	values map[string]any
	// now is what relative times count back from. A cursor sets it to that of the first page.
	now      core.Time
	warnings []string
}

// Touched notes for the audit log that the call read count things. target is an id or empty, never
// a user's text.
func (c *Call) Touched(target string, count int) { c.server.Audit.Note(c.auditEntry(target, count)) }

func (c *Call) auditEntry(target string, count int) core.AuditEntry {
	return core.AuditEntry{Project: c.Project, Action: c.Route.Audit, Actor: c.Caller.Name, Target: target, Count: count}
}

// ProjectHeader names the project of a request whose parameters and body name none.
const ProjectHeader = "X-Mcpd-Project"

// ProjectFor returns the project that a request means, given the one that it names or "", and
// refuses one that is out of the caller's reach.
func (c *Call) ProjectFor(named string) (string, error) {
	project := cmp.Or(named, strings.TrimSpace(c.Request.Header.Get(ProjectHeader)))
	if project == "" && len(c.Caller.Projects) == 1 {
		project = c.Caller.Projects[0]
	}
	project = cmp.Or(project, c.server.Project)
	if len(project) > limits.ProjectBytes {
		return "", core.FieldErrorf("project", "a project's name is at most %d bytes", limits.ProjectBytes)
	}
	if !c.Caller.Reaches(project) {
		return "", Refusal(http.StatusForbidden, CodeForbidden, "this key does not reach the project %s", quote(project))
	}
	return project, nil
}

func (s *Server) handler(route Route) http.Handler {
	words := newVocabulary(&route)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &Call{currentContext: newCurrentContext(r.Context()), Route: &route, Request: r, Started: time.Now(), server: s, vocabulary: words}
		c.Writer, c.now = statusWriter{w, c}, core.TimeOf(c.Started)
		if s.Finished != nil {
			defer s.Finished(c)
		}
		if !route.Unhurried {
			defer c.within(s.Timeout)()
		}
		if err := s.serve(c); err != nil {
			s.refuse(c, err)
		}
	})
}

// within bounds the call's work until the function that it returns is called.
func (c *Call) within(limit time.Duration) (release func()) {
	outer := c.load()
	bounded, cancel := context.WithTimeout(outer, limit)
	c.store(bounded)
	return func() {
		cancel()
		c.store(outer)
	}
}

// serve checks the key, then the capability, then the names of the parameters, then their values.
func (s *Server) serve(c *Call) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &panicked{cause, debug.Stack()}
		}
	}()
	if c.Caller, err = s.admit(c); err != nil {
		return err
	}
	if c.Route.LatestPlugins && s.Plugins != nil {
		if err := s.Plugins.CatchUp(c); err != nil {
			return fmt.Errorf("wait for a plugin to load: %w", err)
		}
	}
	if err := s.require(c.Route.Needs); err != nil {
		return err
	}
	if err := c.vocabulary.parse(c); err != nil {
		return err
	}
	// Routes that are audited read payloads, and hold them until their reply is sent.
	if c.Route.Audit != "" && !c.Route.Unhurried {
		select {
		case s.payloadReads <- struct{}{}:
			defer func() { <-s.payloadReads }()
		case <-c.Done():
			return fmt.Errorf("wait for one of %d places to read: %w", limits.PayloadReads, c.Err())
		}
	}
	return c.Route.Handler.serve(c)
}

type panicked struct {
	cause any
	stack []byte
}

func (p *panicked) Error() string { return fmt.Sprintf("panic: %v\n%s", p.cause, p.stack) }

// statusWriter notes the reply's status on its call.
type statusWriter struct {
	http.ResponseWriter
	call *Call
}

func (w statusWriter) WriteHeader(status int) {
	w.call.Status = cmp.Or(w.call.Status, status)
	w.ResponseWriter.WriteHeader(status)
}

func (w statusWriter) Write(b []byte) (int, error) {
	w.call.Status = cmp.Or(w.call.Status, http.StatusOK)
	return w.ResponseWriter.Write(b)
}

// Unwrap lets http.ResponseController flush and set deadlines.
func (w statusWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
