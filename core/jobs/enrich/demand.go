package enrich

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mcpd/mcpd/core"
)

const (
	// A request tries a run so often, and waits so long each time for a plugin whose model has paused.
	demandTries    = 3
	demandPatience = 4 * time.Second
	capacityPoll   = 50 * time.Millisecond
)

// Request asks for scores now.
type Request struct {
	Project  string
	TraceIDs []core.TraceID
	// Scorers holds ids. Without any, all that need no config are used, each within its filter and sample.
	Scorers []string
	// Config is a JSON object for the scorers, or empty.
	Config string
	// Expected holds the right answers of the runs that have one, as from a dataset's cases. It need
	// not be redacted. A value that is not a JSON string is given to the scorers as JSON.
	Expected map[core.TraceID]core.Payload
	Source   core.ScoreSource
	DryRun   bool
}

// Outcome is the answer to a Request.
type Outcome struct {
	TracesScored  int          `json:"traces_scored" doc:"The runs that were found."`
	ScoresWritten int          `json:"scores_written"`
	Skipped       []Skip       `json:"skipped"`
	Scores        []core.Score `json:"scores"`
}

// assignment is a plugin with the scorers that a request wants of it.
type assignment struct {
	plugin  Plugin
	scorers []Scorer
}

// Score scores runs on demand, as many at once as the plugins can take. If a model is down or out
// of budget the error is core.ErrUnavailable. The answers so far are kept, so asking again is cheap.
func (s *Service) Score(ctx context.Context, request Request) (*Outcome, error) {
	plugins, _ := s.config.Plugins()
	if err := checkScorers(request.Scorers, scorersOf(plugins)); err != nil {
		return nil, err
	}
	var assignments []assignment
	atOnce := 1
	for _, plugin := range plugins {
		scorers := where(plugin.Offer().Scorers, func(scorer Scorer) bool {
			return slices.Contains(request.Scorers, scorer.ID) || len(request.Scorers) == 0 && !scorer.NeedsConfig
		})
		if len(scorers) > 0 {
			assignments = append(assignments, assignment{plugin, scorers})
			atOnce = max(atOnce, plugin.Capacity())
		}
	}
	ofRuns := make([]Outcome, len(request.TraceIDs))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, id := range request.TraceIDs {
		group.Go(func() error { return s.scoreRun(groupCtx, &request, id, assignments, &ofRuns[i]) })
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	outcome := &Outcome{}
	for _, own := range ofRuns {
		outcome.TracesScored += own.TracesScored
		outcome.Scores = append(outcome.Scores, own.Scores...)
		outcome.Skipped = append(outcome.Skipped, own.Skipped...)
	}
	batch := &core.Batch{Scores: outcome.Scores, Derived: true}
	if request.DryRun {
		return outcome, s.config.Pipeline.Redact(ctx, batch)
	}
	outcome.ScoresWritten = len(batch.Scores)
	return outcome, s.write(ctx, batch)
}

func (s *Service) scoreRun(ctx context.Context, r *Request, id core.TraceID, all []assignment, into *Outcome) error {
	var work Work
	for _, a := range all {
		work.Scorers = append(work.Scorers, a.scorers...)
	}
	subject, err := s.Read(ctx, r.Project, id, work.Needs())
	if errors.Is(err, core.ErrNotFound) {
		into.Skipped = []Skip{{ScorerID: "*", TraceID: id, Reason: "there is no such run in the project"}}
		return nil
	}
	if err != nil {
		return err
	}
	if err := s.Expect(ctx, subject, r.Expected[id]); err != nil {
		return err
	}
	into.TracesScored = 1
	how := scoring{r.Source, r.Config, len(r.Scorers) > 0}
	for _, a := range all {
		if err := s.scoreAssigned(ctx, a, subject, how, into); err != nil {
			return err
		}
	}
	return nil
}

func (s *Service) scoreAssigned(ctx context.Context, a assignment, subject *Subject, how scoring, into *Outcome) error {
	run, scorers := &subject.Run, a.scorers
	if !how.named {
		chosen, err := s.choose(ctx, run.Correlation.Project, []core.Run{*run}, Work{Scorers: scorers})
		if err != nil {
			return err
		}
		scorers = chosen[0].Scorers
		for _, scorer := range a.scorers {
			if !slices.Contains(scorers, scorer) {
				const reason = "the run is outside its filter or sample: name it to have its score"
				into.Skipped = append(into.Skipped, Skip{ScorerID: scorer.ID, TraceID: run.TraceID, Reason: reason})
			}
		}
	}
	for try := 1; ; try++ {
		scores, skips, err := s.score(ctx, a.plugin, subject, scorers, how)
		// A model that nobody asked for by name does not fail the request: its scorers are skipped.
		if !isPassing(ctx, err) || ctx.Err() == nil && !how.named && (Work{Scorers: scorers}).AsksModel() {
			into.Scores = append(into.Scores, scores...)
			into.Skipped = append(into.Skipped, skips...)
			return nil
		}
		if try == demandTries || !awaitCapacity(ctx, a.plugin) {
			return err
		}
	}
}

// awaitCapacity reports whether the plugin can take work within a short while.
func awaitCapacity(ctx context.Context, plugin Plugin) bool {
	ctx, cancel := context.WithTimeout(ctx, demandPatience)
	defer cancel()
	for plugin.Capacity() == 0 && ctx.Err() == nil {
		sleep(ctx, capacityPoll)
	}
	return ctx.Err() == nil
}
