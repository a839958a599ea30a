package api

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/audit"
	"github.com/mcpd/mcpd/core/jobs/upkeep"
	"github.com/mcpd/mcpd/core/limits"
)

// Operations is the part of Config that a deployment is run with. All of it is optional.
type Operations struct {
	Version string
	Audit   *audit.Log
	Keeper  *upkeep.Keeper
	// Maintainer is nil unless the store is the embedded one.
	Maintainer Maintainer
	// Degraded lists what is wrong besides the store.
	Degraded func() []string
	// Metrics serves /metrics.
	Metrics http.Handler

	started time.Time
	// payloadReads has a place for each read that may run.
	payloadReads chan struct{}
}

func (o *Operations) fillIn(store core.Store) {
	o.started, o.payloadReads = time.Now(), make(chan struct{}, limits.PayloadReads)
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
	specVersion = "1.0.0"
	// readyTimeout is below the patience of the usual probes.
	readyTimeout = 3 * time.Second
)

// Health is the answer to a probe.
type Health struct {
	Status        string `json:"status" doc:"ok, or degraded."`
	Version       string `json:"version"`
	SpecVersion   string `json:"spec_version"`
	UptimeSeconds int64  `json:"uptime_seconds"`
	Storage       string `json:"storage"`
	Detail        string `json:"detail,omitzero" doc:"What is wrong."`
}

func (s *Server) health() *Health {
	return &Health{
		Status: "ok", Version: s.Version, SpecVersion: specVersion,
		UptimeSeconds: int64(time.Since(s.started).Seconds()), Storage: s.Store.Traits().Backend,
	}
}

func (s *Server) serveReadiness(c *Call) error {
	ctx, cancel := context.WithTimeout(c, readyTimeout)
	defer cancel()
	health, troubles := s.health(), s.Degraded()
	if err := s.Store.Ready(ctx); err != nil {
		troubles = append(troubles, err.Error())
	}
	if len(troubles) == 0 {
		return c.JSON(http.StatusOK, health)
	}
	health.Status, health.Detail = "degraded", strings.Join(troubles, "; ")
	return c.JSON(http.StatusServiceUnavailable, health)
}

func (s *Server) operationRoutes() []Route {
	return []Route{{
		Method: http.MethodGet, Path: "/healthz", ID: "getHealth",
		Summary: "Whether the process is alive",
		Doc:     "It never touches the store.",
		Handler: Replies(func(*Call) (*Health, error) { return s.health(), nil }),
	}, {
		Method: http.MethodGet, Path: "/readyz", ID: "getReadiness",
		Summary: "Whether the server takes data",
		Doc:     "The same body comes with a 503 when the store takes no writes, the disk is nearly full, or a redactor failed to reload.",
		Handler: Raw(s.serveReadiness).Gives(mediaJSON, Health{}),
	}, {
		Method: http.MethodGet, Path: "/metrics", ID: "getPrometheusMetrics",
		Summary: "The server's own metrics, for Prometheus",
		Handler: Raw(func(c *Call) error {
			s.Metrics.ServeHTTP(c.Writer, c.Request)
			return nil
		}).Gives("text/plain", nil),
	}}
}
