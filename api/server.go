// Package api is mcpd's HTTP surface. This package has the server and the handlers that read, one
// file a subject. route is the framework, filters reads them, receive takes records in, and types
// has the bodies.
package api

//go:generate go run ./internal/generate

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/api/export"
	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/receive"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/spec"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/decode/conventions"
	"github.com/mcpd/mcpd/core/decode/usage"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/jobs/alerts"
	"github.com/mcpd/mcpd/core/jobs/dataset"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/jobs/experiment"
	"github.com/mcpd/mcpd/core/jobs/placement"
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
	Counting map[string]usage.Counting
	// Keys gives the meanings of attributes. Without it, the conventions alone do.
	Keys *conventions.Table
	// Placer brings scores that name only a span to their run. Without one that runs, a span must come first.
	Placer *placement.Placer
	// MaxBodyBytes and MaxSignals may lower limits.BodyBytes and limits.Signals.
	MaxBodyBytes, MaxSignals int
	// Timeout bounds the work of one request. The default is 30 seconds.
	Timeout time.Duration
	Log     hclog.Logger

	// Admit says who is calling, or refuses. It runs before a parameter or the body is read.
	// Without it, everyone may do everything.
	Admit func(r *http.Request, scope route.Scope) (route.Caller, error)
	// Finished sees every call once it has been answered, refused ones included.
	Finished func(*route.Call)
	// Plugins and Enrich come together. Without them, no plugin is loaded.
	Plugins *plugins.Host
	Enrich  *enrich.Service
	// Reload puts a changed config file in force, and says why it cannot if it cannot. It may be nil.
	Reload func(context.Context) (problem string)
	// Alerts is given its Filter by the Server. Without it, views are kept and none can alert.
	Alerts *alerts.Service
	// Page serves "/" and everything under "/ui".
	Page http.Handler
	Operations
}

// Server answers every route.
type Server struct {
	Config
	router      *route.Router
	filters     *filters.Reader
	datasets    *dataset.Service
	experiments *experiment.Service
	receiver    *receive.Receiver
	// draining is done once the server is stopping.
	draining context.Context
	drain    context.CancelFunc
	document func() []byte
}

// Routes lists every route, in the order of the reference.
func (s *Server) Routes() []route.Route {
	return slices.Concat(
		s.runRoutes(),
		s.openRoutes(),
		s.sessionRoutes(),
		s.spanRoutes(), s.logRoutes(),
		s.attachedRoutes(),
		s.discoveryRoutes(),
		s.senderRoutes(),
		s.deltaRoutes(),
		s.analyticsRoutes(),
		(&export.Exporter{Store: s.Store, Filters: s.filters, Pipeline: s.Pipeline}).Routes(),
		s.receiver.Routes(),
		s.scoringRoutes(),
		s.pluginRoutes(),
		s.backfillRoutes(),
		s.datasetRoutes(),
		s.experimentRoutes(),
		s.viewRoutes(),
		s.alertRoutes(),
		s.capabilityRoutes(),
		s.erasureRoutes(),
		s.pseudonymRoutes(),
		s.auditRoutes(),
		s.maintenanceRoutes(),
		s.operationRoutes(),
		s.documentRoutes(),
	)
}

// New returns a Server.
func New(config Config) *Server {
	s := &Server{Config: config}
	s.Project = cmp.Or(s.Project, "default")
	s.MaxBodyBytes, s.MaxSignals = cmp.Or(s.MaxBodyBytes, limits.BodyBytes), cmp.Or(s.MaxSignals, limits.Signals)
	s.Timeout = cmp.Or(s.Timeout, 30*time.Second)
	if s.Log == nil {
		s.Log = hclog.NewNullLogger()
	}
	if s.Reload == nil {
		s.Reload = func(context.Context) string { return "" }
	}
	s.fillIn(s.Store)
	s.draining, s.drain = context.WithCancel(context.Background())
	s.document = sync.OnceValue(s.OpenAPI)
	if s.Alerts == nil {
		s.Alerts = &alerts.Service{Store: s.Store, Now: core.Now}
	}
	s.Alerts.Filter = s.RunFilter
	s.datasets = &dataset.Service{Store: s.Store, Pipeline: s.Pipeline}
	s.experiments = &experiment.Service{Service: *s.datasets, Enrich: s.Enrich}
	s.filters = &filters.Reader{Store: s.Store, Pipeline: s.Pipeline, CheckFacet: s.checkFacet}
	s.Keys = cmp.Or(s.Keys, &conventions.Table{})
	s.Placer = cmp.Or(s.Placer, placement.New(s.Store, s.Pipeline, s.Log))
	s.receiver = &receive.Receiver{
		Placer: s.Placer, Keys: s.Keys, Pipeline: s.Pipeline, Counting: s.Counting, MaxSignals: s.MaxSignals,
		Troubles: s.troubles,
	}
	s.router = route.NewRouter(route.Config{
		Project: s.Project, MaxBodyBytes: s.MaxBodyBytes, Timeout: s.Timeout, Log: s.Log, Page: s.Page,
		Admit: s.Admit, Require: s.require, CatchUp: s.awaitPlugins, Audit: s.Audit.Note, Finished: s.Finished,
	}, append(s.Routes(), s.receiver.GRPCRoutes()...))
	return s
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.router.ServeHTTP(w, r) }

// RunFilter reads a query string, such as a saved one, as the run list would at the time now.
func (s *Server) RunFilter(ctx context.Context, project, query string, now core.Time) (core.RunFilter, error) {
	c, err := s.router.ParseQuery(ctx, filters.RunParams, project, query, now)
	if err != nil {
		return core.RunFilter{}, err
	}
	return s.filters.Runs(c)
}

// OpenAPI returns the document that /openapi.json serves.
func (s *Server) OpenAPI() []byte { return spec.OpenAPI(s.Routes()) }

// Reference returns docs/api.md.
func (s *Server) Reference() []byte { return spec.Reference(s.Routes(), filters.RunParams) }

// QueryParameters returns the query's vocabulary on the route with an ID, except for some names.
func QueryParameters(routeID string, except ...string) []types.QueryParameter {
	return spec.QueryParameters(new(Server).Routes(), routeID, except...)
}

// Drain ends the polls that are waiting, so that they do not hold up a shutdown.
func (s *Server) Drain() { s.drain() }
