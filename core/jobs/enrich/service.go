// Package enrich gives stored runs their scores and facets: as they arrive, on demand, and in a
// backfill. It reads what has been committed and redacted, so ingest never waits for it.
package enrich

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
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
	// Filter reads a query string as the run list would at the time now. That may name another project.
	Filter func(ctx context.Context, project, query string, now core.Time) (core.RunFilter, error)
	Log    hclog.Logger

	// Quiet is how long a run that is not complete must go without a span before it is scored.
	// The default is 30 seconds.
	Quiet time.Duration
	// Poll is how often a live plugin looks for runs. The default is half a second.
	Poll time.Duration
}

// Service is safe for concurrent use.
type Service struct {
	config Config
	// jobs keeps a worker's progress from being saved over a backfill that has just been started.
	jobs sync.Mutex

	mu      sync.Mutex
	workers map[string]*worker
}

// New returns a Service. Live scoring and backfills go on only during Run.
func New(config Config) *Service {
	config.Quiet = cmp.Or(config.Quiet, 30*time.Second)
	config.Poll = cmp.Or(config.Poll, 500*time.Millisecond)
	if config.Log == nil {
		config.Log = hclog.NewNullLogger()
	}
	return &Service{config: config, workers: map[string]*worker{}}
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
		name := plugin.Offer().Name
		w := before[name]
		if w == nil || w.plugin != plugin {
			w = newWorker(s, plugin)
			hired = append(hired, w)
		}
		after[name] = w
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

// wakeWorker has a plugin's worker look at its backfill. One that is yet to be hired does so when it starts.
func (s *Service) wakeWorker(plugin string) {
	if w := s.worker(plugin); w != nil {
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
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

// loadState leaves into as it is if the key was never set.
func (s *Service) loadState(ctx context.Context, key string, into any) error {
	saved, err := s.config.Store.State(ctx, key)
	if err != nil || saved == nil {
		return err
	}
	if err := json.Unmarshal(saved, into); err != nil {
		return fmt.Errorf("read %s: %w", key, err)
	}
	return nil
}

func (s *Service) saveState(ctx context.Context, key string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return s.config.Store.SetState(ctx, key, encoded)
}
