package enrichtest_test

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/ingest/pricing"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/plugins"
	"github.com/mcpd/mcpd/plugins/models"
	"github.com/mcpd/mcpd/plugins/plugintest"
)

const (
	project = "shop"
	// unwritable is a project whose scores are always refused.
	unwritable = "another-servers"
)

// watchedStore counts the worker's questions, and can refuse its writes or its lease.
type watchedStore struct {
	core.Store
	rounds atomic.Int64
	// writesLeft counts down the derived batches that are taken.
	writesLeft, refusals atomic.Int64
	leasedElsewhere      atomic.Bool
}

func (s *watchedStore) Lease(ctx context.Context, job string, term time.Duration) (bool, error) {
	if s.leasedElsewhere.Load() {
		return false, nil
	}
	return s.Store.Lease(ctx, job, term)
}

func (s *watchedStore) Projects(ctx context.Context) ([]string, error) {
	s.rounds.Add(1)
	return s.Store.Projects(ctx)
}

func (s *watchedStore) Write(ctx context.Context, batch *core.Batch) error {
	if batch.Derived && (batch.Project() == unwritable || s.writesLeft.Add(-1) < 0) {
		s.refusals.Add(1)
		return core.ErrUnavailable
	}
	return s.Store.Write(ctx, batch)
}

// rig is a store, a plugins folder and a service, which can be stopped and started again.
type rig struct {
	testing.TB
	*enrich.Service
	store    *watchedStore
	dir      string
	host     *plugins.Host
	pipeline *ingest.Pipeline
	models   *models.Service
	config   enrich.Config
	stop     func()
}

// newRig takes plugins' names and settings in turn.
func newRig(t testing.TB, config enrich.Config, settings ...string) *rig {
	store, err := badgerstore.Open(badgerstore.Options{Dir: t.TempDir()})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	r := &rig{TB: t, dir: t.TempDir(), store: &watchedStore{Store: store}}
	r.store.writesLeft.Store(1 << 30)
	hostConfig := plugins.Config{Dir: r.dir, Settings: map[string]jsontext.Value{}}
	for i := 0; i < len(settings); i += 2 {
		hostConfig.Settings[settings[i]] = []byte(settings[i+1])
	}
	r.host = plugintest.Open(t, hostConfig)
	r.pipeline, err = ingest.New(t.Context(), ingest.Config{Store: r.store, Redactor: r.host})
	require.NoError(t, err)
	config.Store = r.store
	config.Pipeline = r.pipeline
	config.Plugins = r.host.Enrichers
	config.Poll = cmp.Or(config.Poll, 10*time.Millisecond)
	config.Filter = labelFilter
	r.config = config
	r.models = r.newModels()
	r.host.UseModels(r.models)
	r.start()
	t.Cleanup(func() { r.stop() })
	return r
}

// labelFilter stands in for the API's parser, which lies above this package. It knows only labels.
func labelFilter(_ context.Context, project, query string, _ core.Time) (core.RunFilter, error) {
	key, value, _ := strings.Cut(query, "=")
	return core.RunFilter{Project: project, Conditions: []core.Condition{core.Where(key, value)}}, nil
}

// newModels returns the models of another server on the rig's store.
func (r *rig) newModels() *models.Service {
	book, err := pricing.Load("")
	require.NoError(r, err)
	service := models.New(models.Config{Store: r.store, Redactor: r.host, Hash: r.pipeline.Hash, Price: book.Price})
	r.Cleanup(service.Close)
	return service
}

func (r *rig) start() {
	r.Service = enrich.New(r.config)
	ctx, cancel := context.WithCancel(r.Context())
	var running sync.WaitGroup
	running.Go(func() { r.Run(ctx) })
	r.stop = func() {
		cancel()
		running.Wait()
	}
}

func (r *rig) until(what string, condition func() bool) {
	r.Helper()
	require.Eventually(r, condition, 2*time.Minute, 5*time.Millisecond, what)
}

// rounds waits until the workers have surely looked at the store again, from start to end.
func (r *rig) rounds() {
	r.Helper()
	want := r.store.rounds.Load() + 10
	r.until("the workers go round", func() bool { return r.store.rounds.Load() >= want })
}

// dropIn puts testplugins/obedient in the folder under a name.
func (r *rig) dropIn(name string) {
	r.Helper()
	require.NoError(r, os.WriteFile(filepath.Join(r.dir, name+".wasm"), plugintest.Code(r, "testplugins/obedient"), 0o600))
	r.until("the plugin has a worker", func() bool { return r.Activity(name) != nil })
}

var traceID = coretest.TraceID

// root is the one span of run n.
func root(n int, answer string) core.Span {
	span := enrich.Exchange(project, "Why?", answer)
	span.TraceID = traceID(n)
	return span
}

func (r *rig) send(spans ...core.Span) {
	r.Helper()
	require.NoError(r, r.pipeline.Ingest(r.Context(), &core.Batch{Spans: spans}))
}

func (r *rig) row(n int) core.Run {
	run, _, err := r.store.Run(r.Context(), project, traceID(n), core.Outline)
	require.NoError(r, err)
	return run
}

func (r *rig) scores() []core.Score {
	scores, err := r.store.Scores(r.Context(), core.ScoreFilter{Target: core.Target{Project: project}}, core.Page{Sort: core.SortTime, Limit: 10_000})
	require.NoError(r, err)
	return scores
}

func (r *rig) awaitScore(n int, scorer string, want float64) {
	r.Helper()
	r.until("the run is scored", func() bool {
		value, scored := r.row(n).ScoreSummary[scorer]
		return scored && value == want
	})
}

func (r *rig) words(n int) string { return strings.Join(r.row(n).Facets["word"], ",") }
