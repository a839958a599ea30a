package enrich

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// Skip says why a scorer gave a run no score.
type Skip struct {
	ScorerID string       `json:"scorer_id" doc:"* for a run that was not found."`
	TraceID  core.TraceID `json:"trace_id"`
	SpanID   core.SpanID  `json:"span_id,omitzero" doc:"The step, for a scorer of single steps."`
	Reason   string       `json:"reason"`
	Failed   bool         `json:"failed,omitzero" doc:"The plugin or its model failed, rather than declined."`
}

// scoring is how scorers are called.
type scoring struct {
	source core.ScoreSource
	config string
	// named says that the scorers were asked for by name. One that is live always counts as named.
	named bool
}

// Try returns what all of a plugin's scorers make of a run, and stores nothing.
func (s *Service) Try(
	ctx context.Context, plugin Plugin, subject *Subject, config string,
) ([]core.Score, []Skip, error) {
	return s.score(ctx, plugin, subject, plugin.Offer().Scorers, scoring{core.SourceOffline, config, true})
}

// score calls one plugin. The scorers that fail are also skipped for that reason.
func (s *Service) score(
	ctx context.Context, plugin Plugin, subject *Subject, scorers []Scorer, how scoring,
) (scores []core.Score, skips []Skip, err error) {
	run := &subject.Run
	results, err := plugin.Score(ctx, subject, scorers, how.config)
	for i := range results {
		result := &results[i]
		isLive := func(s Scorer) bool { return s.ID == result.ScorerID && s.Live }
		skip := Skip{result.ScorerID, run.TraceID, result.SpanID, result.Reason, result.Failed}
		switch {
		case result.Skipped:
			skips = append(skips, skip)
		case result.IfNamed && !how.named && !slices.ContainsFunc(scorers, isLive):
			skip.Reason = "it does not seem to apply to this run: name it to have its score"
			skips = append(skips, skip)
		default:
			scores = append(scores, s.scoreOf(run, plugin, result, how))
		}
	}
	return scores, skips, err
}

func (s *Service) scoreOf(run *core.Run, plugin Plugin, result *Result, how scoring) core.Score {
	offer := plugin.Offer()
	metadata := `{"plugin":` + jsonwalk.Quote(offer.Name)
	if result.Model != "" {
		metadata += `,"model":` + jsonwalk.Quote(result.Model)
	}
	return core.Score{
		ScoreID: s.scoreID(run.TraceID, result.SpanID, result.ScorerID, how.config),
		TraceID: run.TraceID, SpanID: result.SpanID,
		ScorerID: result.ScorerID, ScorerVersion: offer.Version, Source: how.source,
		Value: result.Value, Min: &result.Min, Max: &result.Max, Label: result.Label, Reason: result.Reason,
		Cost: result.Cost, Metadata: core.SentPayload(metadata + "}"), Timestamp: core.Now(),
		Correlation: core.Correlation{
			Project: run.Correlation.Project, Environment: run.Correlation.Environment,
			ExperimentID: run.Correlation.ExperimentID,
		},
	}
}

// scoreID gives the same question about the same run or step one answer, which a later one replaces.
func (s *Service) scoreID(run core.TraceID, step core.SpanID, scorer, config string) string {
	parts := []string{"score", run.String(), scorer, config}
	if !step.IsZero() {
		parts = append(parts, step.String())
	}
	return s.config.Pipeline.Hash(strings.Join(parts, "\x00"))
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
			return core.FieldErrorf("scorers", "there is no scorer %.100q. There are: %s", id,
				strings.Join(names, ", "))
		}
	}
	return nil
}
