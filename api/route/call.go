package route

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/mcpd/mcpd/api/types"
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
	context.Context
	*exchange
}

// exchange is what a Call shares with its Bounded copies.
type exchange struct {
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

	server     *Router
	vocabulary *vocabulary
	// sent holds the query as it came.
	sent []pair
	// values holds the parameters that were given, parsed.
	values map[string]any
	// now is what relative times count back from. A cursor sets it to that of the first page.
	now      core.Time
	warnings []string
}

// Touched notes for the audit log that the call read count things. target is an id or empty, never
// a user's text.
func (c *Call) Touched(target string, count int) { c.server.Audit(c.AuditEntry(target, count)) }

// AuditEntry says that the call's caller did the route's action.
func (c *Call) AuditEntry(target string, count int) core.AuditEntry {
	return core.AuditEntry{
		Project: c.Project, Action: c.Route.Audit, Actor: c.Caller.Name,
		Target: target, Count: count,
	}
}

// ProjectFor returns the project that a request means, given the one that it names or "", and
// refuses one that is out of the caller's reach.
func (c *Call) ProjectFor(Named string) (string, error) {
	project := cmp.Or(Named, strings.TrimSpace(c.Request.Header.Get(types.ProjectHeader)))
	if project == "" && len(c.Caller.Projects) == 1 {
		project = c.Caller.Projects[0]
	}
	project = cmp.Or(project, c.server.Project)
	if len(project) > limits.ProjectBytes {
		return "", core.FieldErrorf("project", "a project's name is at most %d bytes", limits.ProjectBytes)
	}
	if !c.Caller.Reaches(project) {
		return "", Refusal(http.StatusForbidden, types.CodeForbidden, "this key does not reach the project %s",
			Quote(project))
	}
	return project, nil
}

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

// Bounded returns the same call with the usual deadline, for one piece of an Unhurried route's work.
func (c *Call) Bounded() (*Call, context.CancelFunc) {
	ctx, cancel := context.WithTimeout(c.Context, c.server.Timeout)
	return &Call{ctx, c.exchange}, cancel
}

// Now is what the call's relative times count back from.
func (c *Call) Now() core.Time { return c.now }

// Warnings returns what Warn was given.
func (c *Call) Warnings() []string { return c.warnings }

// Warn notes where the answer may differ from what the caller meant.
func (c *Call) Warn(warning string) {
	if !slices.Contains(c.warnings, warning) {
		c.warnings = append(c.warnings, warning)
	}
}

// TouchedRows notes a list that carried payloads, unless it is empty.
func (c *Call) TouchedRows(count int) {
	if count > 0 {
		c.Touched("", count)
	}
}

// ReachesAll reports whether the caller may touch every one of the projects.
func (c Caller) ReachesAll(projects []string) bool {
	return !slices.ContainsFunc(projects, func(project string) bool { return !c.Reaches(project) })
}

// DefaultProject is the project of the records that name none. If the request does not name it
// either, it may be out of reach: the records may all name another.
func (c *Call) DefaultProject() (string, error) {
	project, err := c.ProjectFor("")
	if err != nil && strings.TrimSpace(c.Request.Header.Get(types.ProjectHeader)) == "" {
		return c.server.Project, nil
	}
	return project, err
}
