// Package telemetry is what a server says of itself to Prometheus. /metrics needs no key, so no
// label holds anything that a sender chose, not even a project's name.
package telemetry

import (
	"context"
	"errors"
	"math"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/mcpd/mcpd/api/overload"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/audit"
	"github.com/mcpd/mcpd/core/jobs/upkeep"
)

// Metrics counts one server's work.
type Metrics struct {
	registry *prometheus.Registry
	factory  promauto.Factory

	requests  *prometheus.CounterVec
	durations *prometheus.HistogramVec

	accepted, rejected, duplicates, ingests, queries, faults, tooLarge, unavailable prometheus.Counter
}

// New returns metrics that are all zero.
func New() *Metrics {
	m := &Metrics{registry: prometheus.NewRegistry()}
	m.registry.MustRegister(collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	m.factory = promauto.With(prometheus.WrapRegistererWithPrefix("mcpd_", m.registry))
	counter := func(name, help string) prometheus.Counter {
		return m.factory.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	m.accepted = counter("signals_accepted_total",
		"Spans, logs, metric points, scores and feedback that senders had stored.")
	m.rejected = counter("signals_rejected_total",
		"Records refused for good within requests that were otherwise accepted.")
	m.duplicates = counter("batches_duplicate_total", "Batches whose ingest key had been written before.")
	m.ingests = counter("ingest_requests_total", "Requests that sent data.")
	m.queries = counter("query_requests_total", "Requests that read.")
	m.faults = counter("request_errors_total", "Requests answered with a 5xx other than 501.")
	m.tooLarge = counter("requests_too_large_total", "Requests refused as over a limit. Senders do not retry these.")
	m.unavailable = counter("requests_unavailable_total", "Requests told to come again later.")
	m.requests = m.factory.NewCounterVec(prometheus.CounterOpts{
		Name: "requests_total",
		Help: "Requests, by route and status.",
	}, []string{"route", "status"})
	m.durations = m.factory.NewHistogramVec(prometheus.HistogramOpts{
		Name: "request_duration_seconds", Help: "The time that requests took, by route.", Buckets: prometheus.ExponentialBuckets(0.001, 4, 9),
	}, []string{"route"})
	started := time.Now()
	m.gauge("uptime_seconds", "Time since the server started.", func() float64 { return time.Since(started).Seconds() })
	return m
}

func (m *Metrics) gauge(name, help string, read func() float64) {
	m.factory.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, read)
}

// Watch adds the figures that other parts keep. One that cannot be read is NaN.
func (m *Metrics) Watch(budget *overload.Budget, auditLog *audit.Log, keeper *upkeep.Keeper) {
	m.gauge("inflight_bytes", "Bodies that requests hold now.", func() float64 { return float64(budget.Held()) })
	m.factory.NewCounterFunc(prometheus.CounterOpts{
		Name: "audit_write_failures_total",
		Help: "Failed writes of the audit log, and entries dropped.",
	},
		func() float64 { return float64(auditLog.Failures()) })
	m.gauge("purge_pending_seconds", "The age of the oldest delete that awaits a purge, or 0.", func() float64 {
		ctx, cancel := context.WithTimeout(context.Background(), time.Second)
		defer cancel()
		state, err := keeper.Store.PurgeState(ctx)
		if err != nil || state.PendingSince == 0 {
			return orNaN(0, err)
		}
		return time.Since(state.PendingSince.Go()).Seconds()
	})
	if disk := keeper.Disk; disk != nil {
		m.gauge("disk_used_bytes", "Blocks that the store's files take.",
			func() float64 { return float64(disk.Used()) })
		m.gauge("disk_free_bytes", "Room left on the data folder's file system.",
			func() float64 { return orNaN(disk.Free()) })
	}
}

func orNaN(value int64, err error) float64 {
	if err != nil {
		return math.NaN()
	}
	return float64(value)
}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

// CountOpen returns a handler that counts the requests which are in next.
func (m *Metrics) CountOpen(next http.Handler) http.Handler {
	return promhttp.InstrumentHandlerInFlight(m.factory.NewGauge(prometheus.GaugeOpts{
		Name: "requests_open",
		Help: "Requests being served now.",
	}), next)
}

// CountCall is an api.Config.Finished.
func (m *Metrics) CountCall(c *route.Call) {
	m.requests.WithLabelValues(c.Route.ID, strconv.Itoa(c.Status)).Inc()
	m.durations.WithLabelValues(c.Route.ID).Observe(time.Since(c.Started).Seconds())
	m.rejected.Add(float64(c.Rejected))
	countIf(m.ingests, c.Route.Scope == route.ScopeIngest)
	countIf(m.queries, c.Route.Scope == route.ScopeRead)
	countIf(m.faults, c.Status >= http.StatusInternalServerError && c.Status != http.StatusNotImplemented)
	countIf(m.tooLarge, c.Status == http.StatusRequestEntityTooLarge)
	countIf(m.unavailable, c.Status == http.StatusServiceUnavailable)
}

func countIf(counter prometheus.Counter, happened bool) {
	if happened {
		counter.Inc()
	}
}

// CountWrites returns a store that counts what is written through it.
func (m *Metrics) CountWrites(store core.Store) core.Store { return countedStore{store, m} }

type countedStore struct {
	core.Store
	metrics *Metrics
}

func (s countedStore) Write(ctx context.Context, batch *core.Batch) error {
	err := s.Store.Write(ctx, batch)
	if err == nil && !batch.Derived {
		s.metrics.accepted.Add(float64(batch.Len()))
	}
	countIf(s.metrics.duplicates, errors.Is(err, core.ErrReplayed))
	return err
}
