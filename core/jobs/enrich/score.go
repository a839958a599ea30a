package enrich

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Request asks for scores now.
type Request struct {
	Project  string
	TraceIDs []core.TraceID
	// Scorers holds ids. Without any, all that need no config are used.
	Scorers []string
	// Config is a JSON object for the scorers, or empty.
	Config string
	Source core.ScoreSource
	DryRun bool
}

// Outcome is the answer to a Request.
type Outcome struct {
	TracesScored  int          `json:"traces_scored" doc:"The runs that were found."`
	ScoresWritten int          `json:"scores_written"`
	Skipped       []Skip       `json:"skipped"`
	Scores        []core.Score `json:"scores"`
}

// Skip says why a scorer gave a run no score.
type Skip struct {
	ScorerID string       `json:"scorer_id" doc:"* for a run that was not found."`
	TraceID  core.TraceID `json:"trace_id"`
	Reason   string       `json:"reason"`
}

// Score scores runs on demand.
func (s *Service) Score(ctx context.Context, request Request) (*Outcome, error) {
	plugins, _ := s.config.Plugins()
	if err := checkScorers(request.Scorers, scorersOf(plugins)); err != nil {
		return nil, err
	}
	chosen := make([][]Scorer, len(plugins))
	for i, plugin := range plugins {
		chosen[i] = plugin.Offer().scorersWhere(func(scorer Scorer) bool {
			return slices.Contains(request.Scorers, scorer.ID) || len(request.Scorers) == 0 && !scorer.NeedsConfig
		})
	}
	outcome, detail := &Outcome{}, detailFor(slices.Concat(chosen...), nil)
	for _, id := range request.TraceIDs {
		subject, err := s.Read(ctx, request.Project, id, detail)
		if errors.Is(err, core.ErrNotFound) {
			outcome.Skipped = append(outcome.Skipped, Skip{"*", id, "there is no such run in the project"})
			continue
		}
		if err != nil {
			return nil, err
		}
		outcome.TracesScored++
		for i, scorers := range chosen {
			if len(scorers) == 0 {
				continue
			}
			scores, skipped, err := s.score(ctx, plugins[i], subject, scorers, request.Source, request.Config)
			if isPassing(ctx, err) {
				return nil, err
			}
			outcome.Scores, outcome.Skipped = append(outcome.Scores, scores...), append(outcome.Skipped, skipped...)
		}
	}
	batch := &core.Batch{Scores: outcome.Scores, Derived: true}
	if request.DryRun {
		return outcome, s.config.Pipeline.Redact(ctx, batch)
	}
	outcome.ScoresWritten = len(batch.Scores)
	return outcome, s.write(ctx, batch)
}

// Try returns what all of a plugin's scorers make of a run, and stores nothing.
func (s *Service) Try(ctx context.Context, plugin Plugin, subject *Subject, config string) ([]core.Score, []Skip, error) {
	return s.score(ctx, plugin, subject, plugin.Offer().Scorers, core.SourceOffline, config)
}

// score calls one plugin. If it fails, every scorer is also skipped for that reason.
func (s *Service) score(ctx context.Context, plugin Plugin, subject *Subject, scorers []Scorer, source core.ScoreSource, config string) (scores []core.Score, skipped []Skip, err error) {
	run, offer := &subject.Run, plugin.Offer()
	verdicts, err := plugin.Score(ctx, subject, scorers, config)
	for i, scorer := range scorers {
		switch {
		case err != nil:
			skipped = append(skipped, Skip{scorer.ID, run.TraceID, err.Error()})
		case verdicts[i].Skipped:
			skipped = append(skipped, Skip{scorer.ID, run.TraceID, verdicts[i].Reason})
		default:
			verdict := &verdicts[i]
			scores = append(scores, core.Score{
				ScoreID: s.scoreID(run.TraceID, scorer.ID, config),
				TraceID: run.TraceID, ScorerID: scorer.ID, ScorerVersion: offer.Version, Source: source,
				Value: verdict.Value, Min: &verdict.Min, Max: &verdict.Max, Label: verdict.Label, Reason: verdict.Reason,
				Metadata:  core.SentPayload(`{"plugin":` + jsonwalk.Quote(offer.Name) + `}`),
				Timestamp: core.Now(),
				Correlation: core.Correlation{
					Project: run.Correlation.Project, Environment: run.Correlation.Environment, ExperimentID: run.Correlation.ExperimentID,
				},
			})
		}
	}
	return scores, skipped, err
}

// scoreID gives the same question about the same run one answer, which a later one replaces.
func (s *Service) scoreID(run core.TraceID, scorer, config string) string {
	return s.config.Pipeline.Hash(strings.Join([]string{"score", run.String(), scorer, config}, "\x00"))
}

func scorersOf(plugins []Plugin) (scorers []Scorer) {
	for _, plugin := range plugins {
		scorers = append(scorers, plugin.Offer().Scorers...)
	}
	return scorers
}

func idsOf(scorers []Scorer) (ids []string) {
	for _, scorer := range scorers {
		ids = append(ids, scorer.ID)
	}
	return ids
}

func checkScorers(ids []string, known []Scorer) error {
	names := idsOf(known)
	for _, id := range ids {
		if !slices.Contains(names, id) {
			return core.FieldErrorf("scorers", "there is no scorer %.100q. There are: %s", id, strings.Join(names, ", "))
		}
	}
	return nil
}
