package enrich

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mcpd/mcpd/core"
)

const (
	// pageRuns and pageTime bound the work between two saves of a cursor.
	pageRuns = 200
	pageTime = 2 * time.Second
	// leaseTerm outlasts a page many times over. If it does run out, some runs are done twice, to the same effect.
	leaseTerm = 20 * time.Second
)

// worker applies one plugin. Its live runs and its backfill take turns, so that neither can write
// an older result over the other's. With neither to do, it sleeps and asks the store nothing.
type worker struct {
	*Service
	plugin Plugin
	offer  *Offer
	live   []Scorer
	wake   chan struct{}
	stop   func()

	// since is where the cursors of a project start.
	since core.Time
	// yielded holds until when a project is left to other servers.
	yielded map[string]time.Time

	mu       sync.Mutex
	activity Activity
}

func newWorker(s *Service, plugin Plugin) *worker {
	offer := plugin.Offer()
	return &worker{
		Service: s, plugin: plugin, offer: offer, wake: make(chan struct{}, 1), yielded: map[string]time.Time{},
		live: offer.scorersWhere(func(scorer Scorer) bool { return scorer.Live }),
	}
}

func (w *worker) start(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { w.run(ctx) })
	w.stop = func() {
		cancel()
		running.Wait()
	}
}

func (w *worker) run(ctx context.Context) {
	isLive := len(w.live)+len(w.offer.Facets) > 0
	for failing := false; ; {
		backfilling, more, err := w.advance(ctx)
		if isLive {
			moreLive, trouble := w.follow(ctx)
			more, err = more || moreLive, errors.Join(err, trouble)
		}
		if ctx.Err() != nil {
			return
		}
		if err != nil && !failing {
			w.config.Log.Warn("scores and facets are held up, and will catch up", "plugin", w.offer.Name, "error", err)
		}
		if failing = err != nil; more {
			continue
		}
		var soon <-chan time.Time
		if isLive || backfilling || failing {
			soon = time.After(w.config.Poll)
		}
		select {
		case <-soon:
		case <-w.wake:
		case <-ctx.Done():
			return
		}
	}
}

// underLease does some of a project's work unless another server on the same store is doing it,
// and reports whether the work was done.
func (w *worker) underLease(ctx context.Context, project string, work func() error) (bool, error) {
	if time.Now().Before(w.yielded[project]) {
		return false, nil
	}
	held, err := w.config.Store.Lease(ctx, "enrich/"+w.offer.Name+"/"+project, leaseTerm)
	if !held {
		return false, err
	}
	if err = work(); err != nil && w.config.Store.Traits().Writers == "one_server_per_project" {
		// Another server may be the project's writer. It gets the lease once this one's has run out.
		w.yielded[project] = time.Now().Add(2 * leaseTerm)
	}
	return err == nil, err
}

// page is the results of some runs, to be written together.
type page struct {
	batch           core.Batch
	until           time.Time
	failed, skipped int64
}

func newPage() *page { return &page{batch: core.Batch{Derived: true}, until: time.Now().Add(pageTime)} }

func (p *page) overdue() bool { return time.Now().After(p.until) }

func (s *Service) write(ctx context.Context, batch *core.Batch) error {
	if len(batch.Scores)+len(batch.Facets) == 0 {
		return nil
	}
	return s.config.Pipeline.Ingest(ctx, batch)
}

// apply adds a run's scores and facets to a page. It returns an error only when another try could
// succeed; a failure is recorded and passed over, so that one run cannot hold up all the others.
func (w *worker) apply(ctx context.Context, p *page, row *core.Run, scorers []Scorer, source core.ScoreSource) error {
	started := time.Now()
	subject, failure := w.Read(ctx, row.Correlation.Project, row.TraceID, detailFor(scorers, w.offer.Facets))
	if errors.Is(failure, core.ErrNotFound) {
		return nil
	}
	if failure == nil {
		failure = errors.Join(w.addScores(ctx, p, subject, scorers, source), w.addFacets(ctx, p, subject))
	}
	if isPassing(ctx, failure) {
		return failure
	}
	if w.record(row.TraceID, failure); failure != nil {
		p.failed++
		// Resting as long keeps a plugin that loops on every run from taking a whole core.
		select {
		case <-time.After(time.Since(started)):
		case <-ctx.Done():
		}
	}
	return nil
}

func isPassing(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, core.ErrUnavailable))
}

func (w *worker) addScores(ctx context.Context, p *page, subject *Subject, scorers []Scorer, source core.ScoreSource) error {
	if len(scorers) == 0 {
		return nil
	}
	scores, skips, err := w.score(ctx, w.plugin, subject, scorers, source, "")
	if err == nil && len(skips) > 0 {
		p.skipped++
	}
	p.batch.Scores = append(p.batch.Scores, scores...)
	// A failure withdraws a score only when the run has changed, so a broken plugin's backfill loses nothing.
	if err == nil || source == core.SourceLive && !isPassing(ctx, err) {
		err = errors.Join(err, w.withdraw(ctx, &subject.Run, skips))
	}
	return err
}

// withdraw deletes the earlier scores of scorers that now give none, which would otherwise pass for current.
func (w *worker) withdraw(ctx context.Context, run *core.Run, skips []Skip) error {
	for _, skip := range skips {
		if _, scored := run.ScoreSummary[skip.ScorerID]; !scored {
			continue
		}
		withdrawn := core.Ref{Signal: core.SignalScore, Project: run.Correlation.Project, TraceID: run.TraceID}
		withdrawn.ID = w.scoreID(run.TraceID, skip.ScorerID, "")
		if _, err := w.config.Store.DeleteRecord(ctx, withdrawn); err != nil {
			return err
		}
	}
	return nil
}

func (w *worker) addFacets(ctx context.Context, p *page, subject *Subject) error {
	if len(w.offer.Facets) == 0 {
		return nil
	}
	values, err := w.plugin.FacetValues(ctx, subject)
	if err != nil || len(values) == 0 && len(subject.Run.Facets) == 0 {
		return err
	}
	set := core.FacetSet{Project: subject.Run.Correlation.Project, TraceID: subject.Run.TraceID, Plugin: w.offer.Name, Values: values}
	if err := w.cap.apply(ctx, &set); err != nil {
		return err
	}
	p.batch.Facets = append(p.batch.Facets, set)
	return nil
}

func (w *worker) record(run core.TraceID, failure error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.activity.Runs++; failure == nil {
		return
	}
	w.activity.FailedRuns++
	w.activity.LastFailedRun, w.activity.LastError = run, failure.Error()
	if failures := w.activity.FailedRuns; failures&(failures-1) == 0 { // the 1st, 2nd, 4th, 8th...
		w.config.Log.Warn("a plugin failed on a run", "plugin", w.offer.Name, "trace_id", run, "failed_runs", failures, "error", failure)
	}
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
