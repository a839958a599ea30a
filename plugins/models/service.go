// Package models puts plugins' prompts to the language models that the operator granted them. It
// holds the keys, keeps the budgets, and remembers answers so that none is paid for twice.
package models

import (
	"context"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"
	"golang.org/x/sync/singleflight"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// closingGrace is how long a server that stops waits for the answers that it has paid for.
const closingGrace = 3 * time.Second

// Config is what a Service stands on.
type Config struct {
	Store core.Store
	// Redactor is applied to every prompt and every reason.
	Redactor core.Redactor
	// Hash is a keyed hash that all the servers on the store share.
	Hash func(string) string
	// Price gives a span its cost, if the model has a price.
	Price func(*core.Span)
	Log   hclog.Logger
}

// Service holds the configured models. It is safe for concurrent use.
type Service struct {
	config Config
	client *http.Client
	// flights joins those who ask the same at the same time.
	flights singleflight.Group
	// calls outlive those who made them, until Close cancels lifetime.
	calls    sync.WaitGroup
	lifetime context.Context
	cancel   context.CancelFunc

	mu     sync.Mutex
	models map[string]*Model
}

// New returns a Service without models. The caller closes it.
func New(config Config) *Service {
	if config.Log == nil {
		config.Log = hclog.NewNullLogger()
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns = limits.ModelCalls
	transport.MaxIdleConnsPerHost = limits.ModelCalls
	s := &Service{config: config, client: &http.Client{
		Transport: transport,
		// A redirect would take the key and the run's text where the operator did not send them.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	s.lifetime, s.cancel = context.WithCancel(context.Background())
	return s
}

// Configure puts settings that have passed Check in force. A budget goes by the model's name, so it
// carries over.
func (s *Service) Configure(all map[string]Settings) {
	s.mu.Lock()
	defer s.mu.Unlock()
	before := s.models
	s.models = make(map[string]*Model, len(all))
	for name, settings := range all {
		model := before[name]
		if model == nil || !reflect.DeepEqual(model.settings, settings.withDefaults()) {
			model = s.newModel(name, settings)
		}
		s.models[name] = model
	}
	for name, model := range before {
		if s.models[name] != model {
			model.gate.shut()
		}
	}
}

// Any reports whether there is a model. s may be nil.
func (s *Service) Any() bool {
	if s == nil {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.models) > 0
}

// For returns the model of that name if it lists the plugin, or without a name the only one that
// does. Otherwise the error is core.ErrUnavailable, since the config file may yet grant it. s may be nil.
func (s *Service) For(plugin, name string) (*Model, error) {
	if !s.Any() {
		return nil, core.Errorf(core.ErrUnavailable, `%s asks a model, and the config file has no "models"`, plugin)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	granted := slices.DeleteFunc(slices.Sorted(maps.Keys(s.models)), func(other string) bool {
		return !slices.Contains(s.models[other].settings.Plugins, plugin) || name != "" && other != name
	})
	switch {
	case len(granted) == 1:
		return s.models[granted[0]], nil
	case len(granted) > 1:
		return nil, core.Errorf(core.ErrUnavailable, "the models %s all list %s, which does not say which to ask",
			strings.Join(granted, ", "), plugin)
	case name == "":
		return nil, core.Errorf(core.ErrUnavailable, `%s asks a model, and none lists it in its "plugins"`, plugin)
	case s.models[name] == nil:
		return nil, core.Errorf(core.ErrUnavailable, "%s asks the model %q, which the config file lacks", plugin, name)
	}
	return nil, core.Errorf(core.ErrUnavailable, `%s asks the model %s, which does not list it in its "plugins"`,
		plugin, name)
}

// Close gives the calls under way a moment to end. Nobody may ask meanwhile.
func (s *Service) Close() {
	impatience := time.AfterFunc(closingGrace, s.cancel)
	s.calls.Wait()
	impatience.Stop()
	s.cancel()
	s.client.CloseIdleConnections()
}

// redact applies the rules in force to JSON documents.
func (s *Service) redact(ctx context.Context, docs []string) error {
	if rules := s.config.Redactor.Rules(); rules != nil {
		_, err := rules.Redact(ctx, docs)
		return err
	}
	return nil
}
