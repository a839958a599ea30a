package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/spec"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/audit"
	"github.com/mcpd/mcpd/core/jobs/upkeep"
)

// Operations is the part of Config that a deployment is run with. All of it is optional.
type Operations struct {
	Version string
	Audit   *audit.Log
	Keeper  *upkeep.Keeper
	// Maintainer is nil unless the store is the embedded one.
	Maintainer Maintainer
	Rewriter   Rewriter
	// Degraded lists what is wrong besides the store.
	Degraded func() []string
	// Metrics serves /metrics.
	Metrics http.Handler

	started time.Time
}

func (o *Operations) fillIn(store core.Store) {
	o.started = time.Now()
	if o.Audit == nil {
		o.Audit = audit.New(store)
	}
	if o.Keeper == nil {
		o.Keeper = &upkeep.Keeper{Store: store, Log: hclog.NewNullLogger()}
	}
	if o.Degraded == nil {
		o.Degraded = func() []string { return nil }
	}
	if o.Metrics == nil {
		o.Metrics = http.NotFoundHandler()
	}
}

const (
	// readyTimeout is below the patience of the usual probes.
	readyTimeout = 3 * time.Second
)

func (s *Server) health() *types.Health {
	return &types.Health{
		Status: "ok", Version: s.Version, SpecVersion: spec.Version,
		UptimeSeconds: int64(time.Since(s.started).Seconds()), Storage: s.Store.Traits().Backend,
	}
}

// troubles lists what keeps the server from being ready.
func (s *Server) troubles(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, readyTimeout)
	defer cancel()
	troubles := s.Degraded()
	if err := s.Store.Ready(ctx); err != nil {
		troubles = append(troubles, err.Error())
	}
	return troubles
}

func (s *Server) serveReadiness(c *route.Call) error {
	health, troubles := s.health(), s.troubles(c)
	if len(troubles) == 0 {
		return c.JSON(http.StatusOK, health)
	}
	health.Status, health.Detail = "degraded", strings.Join(troubles, "; ")
	return c.JSON(http.StatusServiceUnavailable, health)
}

func (s *Server) operationRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/healthz", ID: "getHealth",
		Summary: "Whether the process is alive",
		Doc:     "It never touches the store.",
		Handler: route.Replies(func(*route.Call) (*types.Health, error) { return s.health(), nil }),
	}, {
		Method: http.MethodGet, Path: "/readyz", ID: "getReadiness",
		Summary: "Whether the server takes data",
		Doc:     "The same body comes with a 503 when the store takes no writes, the disk is nearly full, or a redactor failed to reload.",
		Handler: route.Raw(s.serveReadiness).Gives(route.MediaJSON, types.Health{}),
	}, {
		Method: http.MethodGet, Path: "/metrics", ID: "getPrometheusMetrics",
		Summary: "The server's own metrics, for Prometheus",
		Handler: route.Raw(func(c *route.Call) error {
			s.Metrics.ServeHTTP(c.Writer, c.Request)
			return nil
		}).Gives("text/plain", nil),
	}}
}

func (s *Server) documentRoutes() []route.Route {
	return []route.Route{{
		Method: http.MethodGet, Path: "/openapi.json", ID: "getOpenAPI", Summary: "This API as an OpenAPI 3.0 document",
		Handler: route.Raw(func(c *route.Call) error {
			c.Writer.Header().Set("Content-Type", route.MediaJSON)
			_, err := c.Writer.Write(s.document())
			return err
		}).Gives(route.MediaJSON, nil),
	}}
}
