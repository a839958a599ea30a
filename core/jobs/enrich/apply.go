package enrich

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// outcome is what came of one try at a task.
type outcome struct {
	scores []core.Score
	facets []core.FacetSet
	// skipped says that a scorer gave no score.
	skipped bool
	failure error
	// passing says that the failure is worth another try.
	passing bool
}

func isPassing(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, core.ErrUnavailable))
}

// apply reads a task's run as it is now, and gives it to the plugin.
func (w *worker) apply(ctx context.Context, t *task) (o outcome) {
	started := time.Now()
	subject, err := w.Read(ctx, t.lane.project, t.run, t.work.Needs())
	if errors.Is(err, core.ErrNotFound) {
		return o
	}
	if err == nil {
		subject.Live = t.source == core.SourceLive
		err = errors.Join(w.addScores(ctx, t, subject, &o), w.addFacets(ctx, t, subject, &o))
	}
	o.failure = err
	o.passing = isPassing(ctx, err)
	if err != nil && !o.passing && !t.work.AsksModel() {
		// Resting as long keeps a plugin that loops on every run from taking a whole core.
		sleep(ctx, time.Since(started))
	}
	return o
}

func sleep(ctx context.Context, span time.Duration) {
	select {
	case <-time.After(span):
	case <-ctx.Done():
	}
}

func (w *worker) addScores(ctx context.Context, t *task, subject *Subject, o *outcome) error {
	scores, skips, err := w.score(ctx, w.plugin, subject, t.work.Scorers, scoring{source: t.source, named: t.named})
	o.scores = scores
	o.skipped = len(skips) > 0
	// A failure withdraws a score only when the run has changed, so a broken plugin's backfill loses nothing.
	if isPassing(ctx, err) || err != nil && !t.replaces {
		return err
	}
	for _, scorer := range w.live.Scorers {
		if t.replaces && !slices.Contains(t.work.Scorers, scorer) { // the run has left its filter
			skips = append(skips, Skip{ScorerID: scorer.ID})
		}
	}
	return errors.Join(err, w.withdraw(ctx, &subject.Run, skips))
}

// withdraw deletes the earlier scores of scorers that now give none, which would otherwise pass for current.
func (w *worker) withdraw(ctx context.Context, run *core.Run, skips []Skip) error {
	skips = where(skips, func(skip Skip) bool { return isScored(run, skip.ScorerID) })
	if len(skips) == 0 {
		return nil
	}
	ofRun := core.ScoreFilter{Target: core.Target{Project: run.Correlation.Project, TraceID: run.TraceID}}
	scores, err := w.config.Store.Scores(ctx, ofRun, core.Page{Sort: core.SortTime, Limit: limits.Attached})
	if err != nil {
		return err
	}
	for i := range scores {
		score := &scores[i]
		isOwn := score.ScoreID == w.scoreID(run.TraceID, score.SpanID, score.ScorerID, "")
		isSkipped := slices.ContainsFunc(skips, func(skip Skip) bool {
			return skip.ScorerID == score.ScorerID && (skip.SpanID.IsZero() || skip.SpanID == score.SpanID)
		})
		if isOwn && isSkipped {
			if _, err := w.config.Store.DeleteRecord(ctx, score.Ref()); err != nil {
				return err
			}
		}
	}
	return nil
}

// addFacets gives the run a whole new set, in which a facet that was not worked out keeps its values
// unless the run has changed.
func (w *worker) addFacets(ctx context.Context, t *task, subject *Subject, o *outcome) error {
	run := &subject.Run
	fresh, err := w.plugin.FacetValues(ctx, subject, t.work.Facets)
	before, after := map[string][]string{}, map[string][]string{}
	for _, facet := range w.offer.Facets {
		values, workedOut := fresh[facet.Name]
		if old := run.Facets[facet.Name]; len(old) > 0 {
			before[facet.Name] = old
		}
		if !workedOut && !t.replaces {
			values = before[facet.Name]
		}
		if len(values) > 0 {
			after[facet.Name] = values
		}
	}
	if !maps.EqualFunc(before, after, slices.Equal) {
		o.facets = []core.FacetSet{{Project: t.lane.project, TraceID: run.TraceID, Plugin: w.offer.Name, Values: after}}
	}
	return err
}
