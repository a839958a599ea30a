package route

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/gorilla/mux"
	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// Config is what a Router needs from the server around it.
type Config struct {
	// Project is the project of a request that names none.
	Project      string
	MaxBodyBytes int
	// Timeout bounds the work of one request.
	Timeout time.Duration
	Log     hclog.Logger
	// Admit says who is calling, or refuses. It runs before a parameter or the body is read.
	// Without it, everyone may do everything.
	Admit func(r *http.Request, scope Scope) (Caller, error)
	// Require refuses with a named 501 unless the deployment has the capability, or it is empty.
	Require func(types.Capability) error
	// CatchUp waits for the plugins that are loading.
	CatchUp func(context.Context) error
	Audit   func(core.AuditEntry)
	// Finished, if set, sees every call once it has been answered, refused ones included.
	Finished func(*Call)
	// Page, if set, serves "/" and everything under "/ui".
	Page http.Handler
}

// Router answers requests by a list of routes.
type Router struct {
	Config
	routes []Route
	mux    *mux.Router
	// payloadReads has a place for each read that may run.
	payloadReads chan struct{}
}

// NewRouter returns a Router.
func NewRouter(config Config, routes []Route) *Router {
	s := &Router{Config: config, routes: routes, payloadReads: make(chan struct{}, limits.PayloadReads)}
	s.mux = mux.NewRouter().SkipClean(true).UseEncodedPath()
	for _, route := range routes {
		s.mux.Handle(route.Path, s.handler(route)).Methods(route.methods()...)
	}
	s.mux.NotFoundHandler = http.HandlerFunc(s.serveUnrouted)
	s.mux.MethodNotAllowedHandler = s.handler(Route{ID: "unknown", Handler: Raw(s.refuseMethod)})
	return s
}

// ParseQuery reads a query string that did not come in a request's address, such as a saved filter,
// as a route with these parameters would. The Call that it returns has no request and no writer.
func (s *Router) ParseQuery(
	ctx context.Context, params []Parameter, project, query string, now core.Time,
) (*Call, error) {
	route := &Route{Params: params}
	c := &Call{ctx, &exchange{Route: route, Project: project, now: now, server: s, vocabulary: newVocabulary(route)}}
	return c, c.vocabulary.parseValues(c, strings.TrimPrefix(query, "?"))
}

// Parse is ParseQuery in the call's project, and at its time.
func (c *Call) Parse(params []Parameter, query string) (*Call, error) {
	return c.server.ParseQuery(c, params, c.Project, query, c.now)
}

func (s *Router) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// An endpoint that was configured with a slash at its end gives "//v1/traces". A redirect, which
	// is mux's answer, would turn the POST into a GET.
	r.URL.Path, r.URL.RawPath = trimSlashes(r.URL.Path), trimSlashes(r.URL.RawPath)
	s.mux.ServeHTTP(w, r)
}

func trimSlashes(path string) string {
	if strings.HasPrefix(path, "//") || strings.HasSuffix(path, "/") {
		return "/" + strings.Trim(path, "/")
	}
	return path
}

func (s *Router) serveUnrouted(w http.ResponseWriter, r *http.Request) {
	route := Route{ID: "unknown", Handler: Raw(s.refusePath)}
	if s.Page != nil && isForPage(r) {
		route = Route{ID: "page", Handler: Raw(func(c *Call) error {
			s.Page.ServeHTTP(c.Writer, c.Request)
			return nil
		})}
	}
	s.handler(route).ServeHTTP(w, r)
}

func isForPage(r *http.Request) bool {
	path := r.URL.Path
	return (r.Method == http.MethodGet || r.Method == http.MethodHead) &&
		(path == "/" || path == "/ui" || strings.HasPrefix(path, "/ui/"))
}

func (s *Router) refusePath(c *Call) error {
	var paths []string
	for _, route := range s.routes {
		paths = append(paths, route.Path)
	}
	path := c.Request.URL.Path
	return core.Errorf(core.ErrNotFound, "there is no route %s.%s GET /openapi.json lists them all.", Quote(path),
		Suggest(path, paths))
}

func (s *Router) refuseMethod(c *Call) error {
	var allowed []string
	for _, method := range []string{
		http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut,
		http.MethodDelete,
	} {
		var match mux.RouteMatch
		if s.mux.Match(&http.Request{Method: method, URL: c.Request.URL}, &match) && match.MatchErr == nil {
			allowed = append(allowed, method)
		}
	}
	list := strings.Join(allowed, ", ")
	c.Writer.Header().Set("Allow", list)
	return Refusal(http.StatusMethodNotAllowed, types.CodeMethodNotAllowed, "this route takes %s, not %s", list,
		Quote(c.Request.Method))
}
