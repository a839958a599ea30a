// Package api is mcpd's HTTP surface. Each route is declared once, as a Route, and that declaration
// drives parsing, refusals, the OpenAPI document and docs/api.md.
package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/mux"
	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/ingest/pricing"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/plugins"
)

// Config is what a Server stands on.
type Config struct {
	Store    core.Store
	Pipeline *ingest.Pipeline
	// Project is the project of a request that names none. The default is "default".
	Project string
	// Counting states, by instrumentation scope, how a sender counts tokens.
	Counting map[string]pricing.Counting
	// MaxBodyBytes and MaxSignals may lower limits.BodyBytes and limits.Signals.
	MaxBodyBytes, MaxSignals int
	// Timeout bounds the work of one request. The default is 30 seconds.
	Timeout time.Duration
	Log     hclog.Logger

	// Admit says who is calling, or refuses. It runs before a parameter or the body is read.
	// Without it, everyone may do everything.
	Admit func(r *http.Request, scope Scope) (Caller, error)
	// Finished sees every call once it has been answered, refused ones included.
	Finished func(*Call)
	// Plugins and Enrich come together. Without them, no plugin is loaded.
	Plugins *plugins.Host
	Enrich  *enrich.Service
	// Page serves "/" and everything under "/ui".
	Page http.Handler
	Operations
}

// Server answers every route.
type Server struct {
	Config
	router *mux.Router
	// draining is done once the server is stopping.
	draining context.Context
	drain    context.CancelFunc
	document func() []byte
}

// Routes lists every route, in the order of the reference.
func (s *Server) Routes() []Route {
	return slices.Concat(
		s.runRoutes(),
		s.openRoutes(),
		s.spanRoutes(),
		s.attachedRoutes(),
		s.verdictRoutes(),
		s.discoveryRoutes(),
		s.deltaRoutes(),
		s.analyticsRoutes(),
		s.exportRoutes(),
		s.otlpRoutes(),
		s.ingestRoutes(),
		s.scoringRoutes(),
		s.pluginRoutes(),
		s.backfillRoutes(),
		s.capabilityRoutes(),
		s.erasureRoutes(),
		s.auditRoutes(),
		s.maintenanceRoutes(),
		s.operationRoutes(),
		s.documentRoutes(),
	)
}

// New returns a Server.
func New(config Config) *Server {
	s := &Server{Config: config, router: mux.NewRouter().SkipClean(true).UseEncodedPath()}
	s.Project = cmp.Or(s.Project, "default")
	s.MaxBodyBytes, s.MaxSignals = cmp.Or(s.MaxBodyBytes, limits.BodyBytes), cmp.Or(s.MaxSignals, limits.Signals)
	s.Timeout = cmp.Or(s.Timeout, 30*time.Second)
	if s.Log == nil {
		s.Log = hclog.NewNullLogger()
	}
	s.fillIn(s.Store)
	s.draining, s.drain = context.WithCancel(context.Background())
	s.document = sync.OnceValue(s.OpenAPI)
	for _, route := range append(s.Routes(), s.grpcRoutes()...) {
		s.router.Handle(route.Path, s.handler(route)).Methods(route.methods()...)
	}
	s.router.NotFoundHandler = http.HandlerFunc(s.serveUnrouted)
	s.router.MethodNotAllowedHandler = s.handler(Route{ID: "unknown", Handler: Raw(s.refuseMethod)})
	return s
}

// Drain ends the polls that are waiting, so that they do not hold up a shutdown.
func (s *Server) Drain() { s.drain() }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// An endpoint that was configured with a slash at its end gives "//v1/traces". A redirect, which
	// is mux's answer, would turn the POST into a GET.
	r.URL.Path, r.URL.RawPath = trimSlashes(r.URL.Path), trimSlashes(r.URL.RawPath)
	s.router.ServeHTTP(w, r)
}

func trimSlashes(path string) string {
	if strings.HasPrefix(path, "//") || strings.HasSuffix(path, "/") {
		return "/" + strings.Trim(path, "/")
	}
	return path
}

func (s *Server) serveUnrouted(w http.ResponseWriter, r *http.Request) {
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

func (s *Server) refusePath(c *Call) error {
	var paths []string
	for _, route := range s.Routes() {
		paths = append(paths, route.Path)
	}
	path := c.Request.URL.Path
	return core.Errorf(core.ErrNotFound, "there is no route %s.%s GET /openapi.json lists them all.", quote(path), suggest(path, paths))
}

func (s *Server) refuseMethod(c *Call) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete} {
		var match mux.RouteMatch
		if s.router.Match(&http.Request{Method: method, URL: c.Request.URL}, &match) && match.MatchErr == nil {
			allowed = append(allowed, method)
		}
	}
	list := strings.Join(allowed, ", ")
	c.Writer.Header().Set("Allow", list)
	return Refusal(http.StatusMethodNotAllowed, CodeMethodNotAllowed, "this route takes %s, not %s", list, quote(c.Request.Method))
}
