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
		if err := seen.add(scorer.ID, scorer.Reads, scorer.Sample); err != nil {
			return err
		}
		low, high := boundsOf(scorer)
		if !(-limits.Value <= low && low < high && high <= limits.Value) { // NaN fails too
			return fmt.Errorf("the scorer %s has the bounds %v and %v, and needs a min below its max, both within ±%v",
				scorer.ID, low, high, limits.Value)
		}
		if kind := core.SpanKind(scorer.EachStep); kind != "" && !core.Valid(kind) {
			return fmt.Errorf("the scorer %s scores steps of the unknown kind %.100q: there are %s",
				scorer.ID, kind, strings.Join(kind.Values(), ", "))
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

// scoringCall asks for some scorers' scores of a run, or of one step.
type scoringCall struct {
	call
	scorers []wire.Scorer
	step    core.SpanID
	scores  wire.Scores
	// skipped says why the call is not made, if it is not.
	skipped string
}

// scoringCalls gives each scorer that asks a model, and each step, a call of its own, so that they
// wait side by side and fail alone. The other scorers share one.
func (e enricher) scoringCalls(subject *enrich.Subject, asked []enrich.Scorer, config string) (calls []*scoringCall) {
	add := func(run wire.Run, scorers ...wire.Scorer) *scoringCall {
		request := &wire.ScoreRequest{Run: run, Config: config}
		for _, scorer := range scorers {
			request.Scorers = append(request.Scorers, scorer.ID)
		}
		c := &scoringCall{scorers: scorers}
		c.call = call{ability: wire.Scoring, request: request, run: &request.Run, reply: &c.scores}
		c.mayAsk = scorers[0].AsksModel
		calls = append(calls, c)
		return c
	}
	var plain []wire.Scorer
	var plainReads []string
	for _, scorer := range e.plugin.Scorers {
		switch {
		case !slices.ContainsFunc(asked, func(s enrich.Scorer) bool { return s.ID == scorer.ID }):
		case scorer.EachStep != "":
			addStepCalls(subject, scorer, add)
		case scorer.AsksModel:
			add(present(subject, scorer.Reads), scorer)
		default:
			plain = append(plain, scorer)
			plainReads = append(plainReads, scorer.Reads...)
		}
	}
	if plain != nil {
		add(present(subject, plainReads), plain...)
	}
	return calls
}

func addStepCalls(subject *enrich.Subject, scorer wire.Scorer, add func(wire.Run, ...wire.Scorer) *scoringCall) {
	skip := func(step core.SpanID, reason string) {
		c := add(wire.Run{}, scorer)
		c.step = step
		c.skipped = reason
		c.mayAsk = false
	}
	steps := stepsOfKind(subject.Spans, core.SpanKind(scorer.EachStep))
	if len(steps) == 0 {
		skip(core.SpanID{}, "the run has no step of the kind "+scorer.EachStep)
		return
	}
	run := present(subject, scorer.Reads)
	for i, span := range steps {
		if i == limits.ScoredSteps {
			skip(span.SpanID, fmt.Sprintf("only the first %d of the run's %d such steps are scored", i, len(steps)))
			return
		}
		run.Step = stepOf(span, true)
		add(run, scorer).step = span.SpanID
	}
}

func (e enricher) Score(
	ctx context.Context, subject *enrich.Subject, scorers []enrich.Scorer, config string,
) (results []enrich.Result, _ error) {
	scorings := e.scoringCalls(subject, scorers, config)
	var calls []*call
	for _, c := range scorings {
		if c.skipped == "" {
			calls = append(calls, &c.call)
		}
	}
	e.callAll(ctx, subject, calls)

	var errs []error
	for _, c := range scorings {
		if c.skipped == "" && c.err == nil {
			c.err = e.checkScores(c)
		}
		errs = append(errs, c.err)
		for i := range c.scorers {
			results = append(results, c.result(i))
		}
	}
	return results, joinDistinct(errs)
}

func (e enricher) checkScores(c *scoringCall) error {
	if len(c.scores) != len(c.scorers) {
		return e.plugin.Reject(fmt.Sprintf("it gave %d scores for %d scorers", len(c.scores), len(c.scorers)))
	}
	for i, score := range c.scores {
		low, high := boundsOf(c.scorers[i])
		if !score.Skipped && !(score.Value >= low && score.Value <= high) { // NaN fails both
			return e.plugin.Reject(fmt.Sprintf("the scorer %s gave a value that is not from %v to %v",
				c.scorers[i].ID, low, high))
		}
	}
	return nil
}

// result is that of the call's scorer i.
func (c *scoringCall) result(i int) enrich.Result {
	result := enrich.Result{ScorerID: c.scorers[i].ID, SpanID: c.step}
	switch {
	case c.err != nil:
		result.Skipped = true
		result.Failed = true
		result.Reason = c.err.Error()
	case c.skipped != "":
		result.Skipped = true
		result.Reason = c.skipped
	default:
		score := &c.scores[i]
		result.Value = score.Value
		result.Skipped = score.Skipped
		result.IfNamed = score.IfNamed
		result.Label = bounded(score.Label, limits.NameBytes)
		result.Reason = bounded(score.Reason, limits.PluginReasonBytes)
		result.Min, result.Max = boundsOf(c.scorers[i])
		result.Model, result.Cost = c.spent()
	}
	return result
}

// bounded returns a plugin's words as valid UTF-8, cut to a length.
func bounded(text string, most int) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if len(text) > most {
		return core.Cut(text, most-len("…")) + "…"
	}
	return text
}
