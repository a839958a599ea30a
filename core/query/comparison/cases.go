package comparison

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
)

const (
	// casesWithText is how many of the listed cases have their runs read.
	casesWithText = 100
	textBytes     = 2000
)

// Case is how one case fared.
type Case struct {
	CaseID     string `json:"case_id"`
	IsWorse    bool   `json:"is_worse" doc:"A score fell, or it failed or went unscored more often than in the baseline."`
	IsFailed   bool   `json:"is_failed" doc:"The candidate gave no answer, in at least one run."`
	IsUnscored bool   `json:"is_unscored" doc:"A scorer that was asked for gave the candidate's answer no score."`
	Question   string `json:"question,omitzero" doc:"Texts come with the first 100 cases only, and are cut at 2,000 bytes."`
	Baseline   *Run   `json:"baseline,omitzero"`
	Candidate  Run    `json:"candidate"`

	fall float64
}

// Run is one side of a case. With repeats, the scores are their means and the run is the worst.
type Run struct {
	TraceID core.TraceID       `json:"trace_id"`
	Scores  map[string]float64 `json:"scores"`
	Answer  string             `json:"answer,omitzero"`
	Error   string             `json:"error,omitzero"`
}

func runOf(runs *caseRuns, measures []string) Run {
	run := Run{TraceID: runs.shown, Scores: map[string]float64{}}
	for _, name := range measures {
		if scorer, isScore := strings.CutPrefix(name, scorePrefix); isScore && runs.samples[name] != nil {
			run.Scores[scorer] = runs.samples[name].mean
		}
	}
	return run
}

func casesOf(baseline, candidate *side, measures []string) (cases []Case) {
	for id, own := range candidate.cases {
		c := Case{CaseID: id, Candidate: runOf(own, measures), IsFailed: own.samples[measureFailed].mean > 0}
		pair := baseline.pairOf(id, own)
		if pair != nil {
			c.Baseline = new(runOf(pair, measures))
		}
		for _, name := range measures {
			before, after := core.OrZero(pair).samples[name], own.samples[name]
			c.IsUnscored = c.IsUnscored || strings.HasPrefix(name, unscoredPrefix) && core.OrZero(after).mean > 0
			if gates(name) && before != nil && after != nil {
				c.fall += max(0, (before.mean-after.mean)*direction(name))
			}
		}
		c.IsWorse = c.fall > 0
		cases = append(cases, c)
	}
	slices.SortFunc(cases, func(a, b Case) int {
		byRank := cmp.Compare(candidate.cases[a.CaseID].shownRank, candidate.cases[b.CaseID].shownRank)
		return cmp.Or(cmp.Compare(b.fall, a.fall), byRank, cmp.Compare(a.CaseID, b.CaseID))
	})
	return cases
}

func addTexts(ctx context.Context, store core.Reader, project string, cases []Case) error {
	for i := range cases[:min(len(cases), casesWithText)] {
		for _, side := range []*Run{cases[i].Baseline, &cases[i].Candidate} {
			if side == nil {
				continue
			}
			run, spans, err := store.Run(ctx, project, side.TraceID, core.Whole)
			if errors.Is(err, core.ErrNotFound) {
				continue // deleted since it was listed
			}
			if err != nil {
				return err
			}
			cases[i].Question = core.Cut(conversation.Question(&run, spans), textBytes)
			side.Answer = core.Cut(conversation.Answer(&run, spans), textBytes)
			for _, span := range spans {
				if span.SpanID == run.RootSpanID && span.Error != nil {
					side.Error = core.Cut(span.Error.Message, textBytes)
				}
			}
		}
	}
	return nil
}
