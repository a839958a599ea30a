package dataset

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/conversation"
)

// AddRuns makes a case of each of the newest runs that a filter selects, up to most. A run that has
// its case already changes nothing, so an edited answer stays.
func (s *Service) AddRuns(ctx context.Context, ref Ref, filter core.RunFilter, most int) (saving Saving, err error) {
	page := core.Page{Sort: core.SortTime, Limit: min(most, batchCases)}
	read := func(page core.Page) ([]core.Run, error) { return s.Store.Runs(ctx, filter, page) }
	for runs, err := range core.Walk(page, read) {
		if err != nil {
			return saving, err
		}
		runs = runs[:min(len(runs), most)]
		if err := s.addPage(ctx, ref, runs, &saving); err != nil {
			return saving, err
		}
		if most -= len(runs); most == 0 {
			break
		}
	}
	return saving, nil
}

func (s *Service) addPage(ctx context.Context, ref Ref, runs []core.Run, saving *Saving) error {
	var cases []Case
	for i := range runs {
		_, err := s.Case(ctx, ref, runs[i].TraceID.String())
		if err == nil {
			saving.Unchanged++
			continue
		}
		if !errors.Is(err, core.ErrNotFound) {
			return err
		}
		made, err := s.caseOfRun(ctx, &runs[i])
		switch {
		case err != nil && !errors.Is(err, core.ErrNotFound):
			return err
		case made.Input.IsZero():
			saving.Skipped++
		default:
			cases = append(cases, made)
		}
	}
	if len(cases) == 0 {
		return nil
	}
	if err := s.redact(ctx, cases); err != nil {
		return err
	}
	if err := s.put(ctx, ref, cases, saving); err != nil {
		return err
	}
	return s.dropErased(ctx, ref, cases)
}

// caseOfRun takes a run's question, and its latest correction as the expected answer.
func (s *Service) caseOfRun(ctx context.Context, row *core.Run) (made Case, err error) {
	project := row.Correlation.Project
	run, spans, err := s.Store.Run(ctx, project, row.TraceID, core.Whole)
	if err != nil {
		return made, err
	}
	made.ID, made.TraceID, made.AddedAt, made.Subjects = run.TraceID.String(), run.TraceID, core.Now(), subjectsOfRun(&run)
	if question := conversation.Question(&run, spans); question != "" {
		made.Input = core.TextPayload(question)
	}
	corrections := core.FeedbackFilter{
		Target: core.Target{Project: project, TraceID: run.TraceID},
		Kind:   core.FeedbackCorrection,
	}
	latest, err := s.Store.Feedback(ctx, corrections, core.Page{Sort: core.SortTime, Limit: 1})
	for _, correction := range latest {
		made.Expected = correction.Value
		for _, label := range correction.AppendLabels(nil) {
			if label.Key == core.LabelSubject {
				made.Subjects = append(made.Subjects, label.Value)
			}
		}
	}
	return made, err
}

// dropErased removes the cases whose runs were deleted between being read and their cases being written.
func (s *Service) dropErased(ctx context.Context, ref Ref, cases []Case) error {
	filter, isGone := core.RunFilter{Project: ref.Project}, map[core.TraceID]bool{}
	for _, c := range cases {
		filter.TraceIDs, isGone[c.TraceID] = append(filter.TraceIDs, c.TraceID), true
	}
	left, err := s.Store.Runs(ctx, filter, core.Page{Sort: core.SortTime, Limit: len(cases)})
	if err != nil {
		return err
	}
	for _, run := range left {
		delete(isGone, run.TraceID)
	}
	for id := range isGone {
		if err := s.RemoveCase(ctx, ref, id.String()); err != nil && !errors.Is(err, core.ErrNotFound) {
			return err
		}
	}
	return nil
}
