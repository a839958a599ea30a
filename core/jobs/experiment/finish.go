package experiment

import (
	"context"
	"fmt"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// batchScored is how many runs one call of Finish scores. A judge gets through them within a request.
const batchScored = 50

// Scoring is one step of finishing an experiment.
type Scoring struct {
	Runs    int           `json:"runs" doc:"The runs that this step looked at."`
	Skipped []enrich.Skip `json:"skipped" doc:"Why a scorer gave one of them no score."`
	Next    string        `json:"next,omitzero" doc:"Send it as after. Without it, the experiment is finished."`
}

// Finish scores the next of an experiment's runs, and after the last marks it as finished. Scoring
// comes after all the trials, so that the steps which a program sent late are there to be scored.
func (s *Service) Finish(ctx context.Context, project, id, after string) (step Scoring, err error) {
	plan, err := s.read(ctx, project, id)
	if err != nil {
		return step, err
	}
	page := core.Page{Sort: core.SortTime, Ascending: true, Limit: batchScored}
	if after == "" {
		err = s.requireAllRun(ctx, project, id)
	} else {
		page.After = new(core.Position)
		if _, failure := fmt.Sscanf(after, "%d-%s", &page.After.Key, &page.After.ID); failure != nil {
			err = core.FieldErrorf("after", "after is the next of the reply before")
		}
	}
	if err != nil {
		return step, err
	}
	if len(plan.Scorers) > 0 {
		runs, err := s.Store.Runs(ctx, runsOf(project, id), page)
		if err == nil {
			step.Skipped, err = s.score(ctx, project, plan.Scorers, runs)
		}
		if step.Runs = len(runs); err != nil {
			return step, err
		}
		if len(runs) == page.Limit {
			last := runs[len(runs)-1].Position(page.Sort)
			step.Next = fmt.Sprint(last.Key, "-", last.ID)
			return step, nil
		}
	}
	plan.FinishedAt = core.Now()
	return step, core.UpdateDocument(ctx, s.Store, keyOf(project, id), func(document *core.Document) error {
		return document.Encode(plan)
	})
}

func (s *Service) requireAllRun(ctx context.Context, project, id string) error {
	for after := ""; ; {
		batch, err := s.Pending(ctx, project, id, after)
		if err == nil && len(batch.Trials) > 0 {
			return core.Errorf(core.ErrInvalid, "the case %q has not been run, perhaps because it changed meanwhile: "+
				"start the experiment again to resume it", batch.Trials[0].CaseID)
		}
		if after = batch.Next; err != nil || after == "" {
			return err
		}
	}
}

// score gives the scorers each run that has an answer, with the one that was expected when it ran.
func (s *Service) score(ctx context.Context, project string, scorers []string, runs []core.Run) ([]enrich.Skip, error) {
	request := enrich.Request{
		Project: project, Scorers: scorers, Source: core.SourceExperiment, Expected: map[core.TraceID]core.Payload{},
	}
	for i := range runs {
		run := &runs[i]
		if run.Meta(core.CaseFailedKey) == "true" {
			continue
		}
		filter := core.SpanFilter{Project: project, TraceIDs: []core.TraceID{run.TraceID}, SpanID: run.RootSpanID}
		roots, err := s.Store.Spans(ctx, filter, core.Page{Sort: core.SortTime, Limit: 1}, core.Whole)
		if err != nil {
			return nil, err
		}
		for _, root := range roots {
			request.TraceIDs = append(request.TraceIDs, run.TraceID)
			for key, value := range jsonwalk.Members(root.Attributes.JSON()) {
				if key == expectedKey {
					request.Expected[run.TraceID] = core.SentPayload(value)
				}
			}
		}
	}
	outcome, err := s.Enrich.Score(ctx, request)
	if err != nil {
		return nil, err
	}
	return outcome.Skipped, nil
}
