// Package enrich gives stored runs their scores and facets: as they arrive, on demand, and in a
// backfill. It reads what has been committed and redacted, so ingest never waits for it.
package enrich

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// Pipeline is the way into the store. Going through it redacts what plugins write.
type Pipeline interface {
	Ingest(ctx context.Context, batch *core.Batch) error
	Redact(ctx context.Context, batch *core.Batch) error
	Hash(text string) string
}

// Config is what a Service stands on.
type Config struct {
	Store    core.Store
	Pipeline Pipeline
	// Plugins returns those that are loaded now, and a channel that is closed when that changes.
	Plugins func() ([]Plugin, <-chan struct{})
	Log     hclog.Logger

	// Quiet is how long a run that is not complete must go without a span before it is scored.
	// The default is 30 seconds.
	Quiet time.Duration
	// Poll is how often a live plugin looks for runs. The default is half a second.
	Poll time.Duration
	// FacetValues bounds the different values of a facet in a project. The default is limits.FacetValues.
	FacetValues int
}

// Service is safe for concurrent use.
type Service struct {
	config Config
	cap    facetCap
	// jobs keeps a worker's progress from being saved over a backfill that has just been started.
	jobs sync.Mutex

	mu      sync.Mutex
	workers map[string]*worker
}

// New returns a Service. Live scoring and backfills go on only during Run.
func New(config Config) *Service {
	config.Quiet = cmp.Or(config.Quiet, 30*time.Second)
	config.Poll = cmp.Or(config.Poll, 500*time.Millisecond)
	config.FacetValues = cmp.Or(config.FacetValues, limits.FacetValues)
	if config.Log == nil {
		config.Log = hclog.NewNullLogger()
	}
	return &Service{
		config: config, workers: map[string]*worker{},
		cap: facetCap{store: config.Store, log: config.Log, most: config.FacetValues, known: map[facetKey]*facetValues{}},
	}
}

// Run keeps a worker going for each loaded plugin, so that a slow one holds up only itself.
// It returns once ctx is done and they have all stopped.
func (s *Service) Run(ctx context.Context) {
	defer s.employ(ctx, nil)
	for {
		plugins, replaced := s.config.Plugins()
		s.employ(ctx, plugins)
		select {
		case <-replaced:
		case <-ctx.Done():
			return
		}
	}
}

// employ makes the workers match plugins. Only Run calls it.
func (s *Service) employ(ctx context.Context, plugins []Plugin) {
	s.mu.Lock()
	before := s.workers
	after := make(map[string]*worker, len(plugins))
	var hired []*worker
	for _, plugin := range plugins {
		offer := plugin.Offer()
		if after[offer.Name] = before[offer.Name]; after[offer.Name] == nil || after[offer.Name].plugin != plugin {
			after[offer.Name] = newWorker(s, plugin)
			hired = append(hired, after[offer.Name])
		}
	}
	s.workers = after
	s.mu.Unlock()

	for name, w := range before {
		if after[name] != w {
			w.stop()
		}
	}
	for _, w := range hired {
		w.start(ctx)
	}
}

func (s *Service) worker(plugin string) *worker {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.workers[plugin]
}

// Activity is what a plugin has done by itself on this server, since it was loaded.
type Activity struct {
	Runs       int64 `json:"runs" doc:"The runs that it was given, live or in a backfill."`
	FailedRuns int64 `json:"failed_runs"`
	// LastFailedRun can be given to a dry run, which shows what the plugin said.
	LastFailedRun core.TraceID `json:"last_failed_run,omitzero"`
	LastError     string       `json:"last_error,omitzero"`
}

// Activity returns nil unless the plugin scores or gives facets.
func (s *Service) Activity(plugin string) *Activity {
	w := s.worker(plugin)
	if w == nil {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return new(w.activity)
}

// Plugin returns nil unless a plugin of that name is loaded, and scores or gives facets.
func (s *Service) Plugin(name string) Plugin {
	plugins, _ := s.config.Plugins()
	for _, plugin := range plugins {
		if plugin.Offer().Name == name {
			return plugin
		}
	}
	return nil
}

// Scorers lists every loaded scorer.
func (s *Service) Scorers() []Scorer {
	plugins, _ := s.config.Plugins()
	return scorersOf(plugins)
}

// Read returns a run as plugins are given it.
func (s *Service) Read(ctx context.Context, project string, id core.TraceID, detail core.Detail) (*Subject, error) {
	run, spans, err := s.config.Store.Run(ctx, project, id, detail)
	return &Subject{run, spans}, err
}
