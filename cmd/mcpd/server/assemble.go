package server

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/api"
	"github.com/mcpd/mcpd/api/access"
	"github.com/mcpd/mcpd/api/overload"
	"github.com/mcpd/mcpd/api/telemetry"
	"github.com/mcpd/mcpd/api/ui"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/jobs/alerts"
	"github.com/mcpd/mcpd/core/jobs/audit"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/jobs/placement"
	"github.com/mcpd/mcpd/core/jobs/upkeep"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/models"
)

// busyPatience is how long a request waits for memory. It leaves time for the work within the ten
// seconds after which exporters give up.
const busyPatience = 3 * time.Second

// daemon is the parts of a running server.
type daemon struct {
	log     hclog.Logger
	api     *api.Server
	handler http.Handler
	// closers run last to first.
	closers []func() error
}

// assemble opens the parts and joins them. The caller closes the daemon even if it fails.
func (d *daemon) assemble(ctx context.Context, s *Settings) error {
	backend, err := s.OpenBackend(ctx, d.log.Named("store"))
	if err != nil {
		return err
	}
	d.closers = append(d.closers, backend.Close)

	host, err := plugins.Open(ctx, s.PluginConfig(d.log.Named("plugins")))
	if err != nil {
		return err
	}
	d.closers = append(d.closers, func() error { host.Close(); return nil })

	metrics := telemetry.New()
	store := metrics.CountWrites(backend.Store)
	pipeline, err := ingest.New(ctx, ingest.Config{Store: store, Redactor: host, Price: s.prices.Price})
	if err != nil {
		return err
	}

	asked := models.New(models.Config{
		Store: store, Redactor: host, Hash: pipeline.Hash, Price: s.prices.Price, Log: d.log.Named("models"),
	})
	d.closers = append(d.closers, func() error { asked.Close(); return nil })
	asked.Configure(s.File.Models)
	host.UseModels(asked)

	auditLog := audit.New(store)
	d.background(ctx, func(ctx context.Context) { auditLog.Run(ctx, d.log) })
	keeper := &upkeep.Keeper{
		Store: store, Retention: s.retention(), PurgeDelay: s.PurgeWithin, Disk: backend.Disk,
		Forget: pipeline.Forget, Sweep: asked.Sweep, Log: d.log.Named("upkeep"),
	}
	d.background(ctx, keeper.Run)
	enricher := enrich.New(enrich.Config{
		Store: store, Pipeline: pipeline, Plugins: host.Enrichers, Log: d.log.Named("enrich"),
		Filter: func(ctx context.Context, project, query string, now core.Time) (core.RunFilter, error) {
			return d.api.PluginFilter(ctx, project, query, now)
		},
	})

	watcher := &alerts.Service{
		Store: store, Behind: enricher.Behind, TimeShare: alerts.UsualTimeShare,
		Now: core.Now, Log: d.log.Named("alerts"),
	}
	watcher.SetChannels(s.File.Channels)
	metrics.WatchChannels(watcher)

	placer := placement.New(store, pipeline, d.log.Named("placement"))
	d.background(ctx, placer.Run)

	budget := overload.NewBudget(int64(s.MaxInflightBytes), busyPatience)
	paceCollector(budget)
	metrics.Watch(budget, auditLog, keeper)
	sites := &access.Sites{AnyHost: s.NoAuth}
	sites.Allow(s.CORSOrigin)
	d.api = api.New(api.Config{
		Store: store, Pipeline: pipeline, Project: s.Project, Log: d.log.Named("api"), Page: ui.Handler(),
		Plugins: host, Enrich: enricher, Alerts: watcher, Counting: s.TokenCounting,
		Keys: s.AttributeKeys(), Placer: placer,
		MaxBodyBytes: int(s.MaxBodyBytes), MaxSignals: int(s.MaxBatchSignals),
		Timeout: time.Duration(s.RequestTimeoutSeconds) * time.Second,
		Admit:   api.AdmitBy(s.Keys, sites), Finished: metrics.CountCall,
		Operations: api.Operations{
			Version: Version, Audit: auditLog, Keeper: keeper, Maintainer: backend.Maintainer, Rewriter: backend.Rewriter,
			Degraded: host.Degraded, Metrics: metrics.Handler(),
		},
	})
	if err := d.followFile(ctx, s); err != nil {
		return err
	}
	d.background(ctx, enricher.Run)
	pace := overload.Pace{
		Stall: limits.StallSeconds * time.Second, BytesPerSecond: limits.SlowestBytesPerSecond,
		Body: limits.BodySeconds * time.Second,
	}
	d.handler = metrics.CountOpen(budget.Handler(pace, sites.Handler(d.api)))
	return nil
}

// background runs work until the daemon closes, and before what was opened earlier is closed.
func (d *daemon) background(ctx context.Context, work func(context.Context)) {
	ctx, cancel := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		work(ctx)
	}()
	d.closers = append(d.closers, func() error {
		cancel()
		<-done
		return nil
	})
}

func (d *daemon) close() (err error) {
	for _, closer := range slices.Backward(d.closers) {
		err = errors.Join(err, closer())
	}
	return err
}
