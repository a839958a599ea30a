package plugins

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/limits"
	"github.com/mcpd/mcpd/sdk-plugin/wire"
)

func checkScorers(_ context.Context, p *Plugin) error {
	if err := checkCount("scorer", len(p.Scorers), limits.PluginScorers); err != nil {
		return err
	}
	seen := declared{what: "scorer"}
	for _, scorer := range p.Scorers {
		if err := seen.add(scorer.ID, scorer.Reads); err != nil {
			return err
		}
		if low, high := boundsOf(scorer); !(-limits.Value <= low && low < high && high <= limits.Value) { // NaN fails too
			return fmt.Errorf("the scorer %s has the bounds %v and %v, and needs a min below its max, both within ±%v", scorer.ID, low, high, limits.Value)
		}
	}
	return nil
}

func boundsOf(scorer wire.Scorer) (low, high float64) {
	if scorer.Min == 0 && scorer.Max == 0 {
		return 0, 1
	}
	return scorer.Min, scorer.Max
}

func (e enricher) Score(ctx context.Context, subject *enrich.Subject, scorers []enrich.Scorer, config string) ([]enrich.Verdict, error) {
	p, request := e.plugin, wire.ScoreRequest{Config: config}
	var reads []string
	verdicts := make([]enrich.Verdict, len(scorers))
	for i, asked := range scorers {
		scorer := p.Scorers[slices.IndexFunc(p.Scorers, func(s wire.Scorer) bool { return s.ID == asked.ID })]
		request.Scorers, reads = append(request.Scorers, scorer.ID), append(reads, scorer.Reads...)
		verdicts[i].Min, verdicts[i].Max = boundsOf(scorer)
	}
	request.Run = present(subject, reads)

	var scores wire.Scores
	if err := p.Call(ctx, wire.Scoring, &request, &scores); err != nil {
		return nil, err
	}
	if len(scores) != len(scorers) {
		return nil, p.Reject(fmt.Sprintf("it gave %d scores for %d scorers", len(scores), len(scorers)))
	}
	for i, score := range scores {
		verdict := &verdicts[i]
		if !score.Skipped && !(score.Value >= verdict.Min && score.Value <= verdict.Max) { // NaN fails both
			return nil, p.Reject(fmt.Sprintf("the scorer %s gave a value that is not from %v to %v", scorers[i].ID, verdict.Min, verdict.Max))
		}
		verdict.Value, verdict.Skipped = score.Value, score.Skipped
		verdict.Label, verdict.Reason = bounded(score.Label, limits.NameBytes), bounded(score.Reason, limits.PluginReasonBytes)
	}
	return verdicts, nil
}

// bounded returns a plugin's words as valid UTF-8, cut to a length.
func bounded(text string, most int) string {
	if text = strings.ToValidUTF8(text, "\uFFFD"); len(text) > most {
		return core.Cut(text, most-len("…")) + "…"
	}
	return text
}
