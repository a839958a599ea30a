// Package experiment runs a dataset's cases through a program that lives elsewhere.
//
// The server hands out trials, records each result as a run, and then has those runs scored. What
// is left to do always follows from the stored runs, so a runner keeps no state: it can be written
// in a few lines of any language, and stopped at any moment.
package experiment

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/dataset"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/limits"
)

const kind = "experiment"

// Service keeps the experiments of one store.
type Service struct {
	dataset.Service
	// Enrich may be nil where no experiment has scorers.
	Enrich *enrich.Service
}

// Plan says what an experiment is to do.
type Plan struct {
	ExperimentID string   `json:"experiment_id"`
	Dataset      string   `json:"dataset"`
	Scorers      []string `json:"scorers,omitempty"`
	Repeat       int      `json:"repeat,omitzero" doc:"How often each case is run. The default is 1."`
	Program      string   `json:"program,omitzero" doc:"Anything that identifies the program. Only a hash is kept, so that another does not resume this one."`
}

// record is an experiment's document.
type record struct {
	Plan
	StartedAt  core.Time `json:"started_at"`
	FinishedAt core.Time `json:"finished_at,omitzero"`
}

func keyOf(project, id string) core.DocumentKey {
	return core.DocumentKey{Project: project, Kind: kind, ID: core.DocumentID(id)}
}

func (s *Service) read(ctx context.Context, project, id string) (found record, err error) {
	document, err := s.Store.Document(ctx, keyOf(project, id))
	if errors.Is(err, core.ErrNotFound) {
		return found, core.Errorf(core.ErrNotFound, "the project %q has not started an experiment %q", project, id)
	}
	if err == nil {
		err = document.Decode(&found)
	}
	return found, err
}

func runsOf(project, id string, more ...core.Condition) core.RunFilter {
	return core.RunFilter{Project: project, Conditions: append(more, core.Where(core.LabelExperiment, id))}
}

// Progress says how far an experiment has come.
type Progress struct {
	Done  int64 `json:"done" doc:"The trials that were recorded before."`
	Total int64 `json:"total" doc:"The dataset's cases, times repeat."`
}

// Start begins an experiment, or resumes one with the same plan that did not finish. It refuses a
// finished one unless told to replace it, since old answers must not pass for today's program's.
func (s *Service) Start(ctx context.Context, project string, plan Plan, replace bool) (progress Progress, err error) {
	plan.Repeat, plan.Program = cmp.Or(plan.Repeat, 1), s.Pipeline.Hash(plan.Program)
	if plan.Repeat < 1 || plan.Repeat > limits.Repeats {
		return progress, core.FieldErrorf("repeat", "repeat is from 1 to %d", limits.Repeats)
	}
	ref := dataset.Ref{Project: project, Name: plan.Dataset}
	if err := s.Require(ctx, ref); err != nil {
		return progress, err
	}
	cases, err := s.Count(ctx, ref)
	if err != nil {
		return progress, err
	}
	if cases == 0 {
		return progress, core.FieldErrorf("dataset", "the dataset %q has no cases", plan.Dataset)
	}
	if replace {
		if err := s.remove(ctx, project, plan.ExperimentID); err != nil {
			return progress, err
		}
	}
	progress.Total = int64(cases * plan.Repeat)
	if progress.Done, err = core.CountRuns(ctx, s.Store, runsOf(project, plan.ExperimentID)); err != nil {
		return progress, err
	}
	return progress, core.UpdateDocument(ctx, s.Store, keyOf(project, plan.ExperimentID),
		func(document *core.Document) error {
			if progress.Done > 0 {
				if err := mayResume(document, plan); err != nil {
					return err
				}
			}
			return document.Encode(record{Plan: plan, StartedAt: core.Now()})
		})
}

func mayResume(document *core.Document, plan Plan) error {
	refuse := func(why string) error {
		return core.FieldErrorf("experiment_id", "the experiment %q %s: choose another id, or ask to replace it",
			plan.ExperimentID, why)
	}
	if document.Body == nil {
		return core.FieldErrorf("experiment_id", "an application has sent runs with the id %q: choose another",
			plan.ExperimentID)
	}
	var earlier record
	err := document.Decode(&earlier)
	switch {
	case err != nil:
		return err
	case earlier.FinishedAt != 0:
		return refuse("is finished")
	case earlier.Dataset != plan.Dataset || earlier.Program != plan.Program || earlier.Repeat > plan.Repeat:
		return refuse("was begun with another dataset, program or repeat")
	}
	return nil
}

// CheckBaseline refuses, before any case is run, a baseline that a plan cannot be compared with.
// A plan without scorers gets the baseline's.
func (s *Service) CheckBaseline(ctx context.Context, project string, plan *Plan, baseline string) error {
	if baseline == plan.ExperimentID {
		return core.FieldErrorf("baseline", "an experiment cannot be its own baseline")
	}
	runs, err := core.CountRuns(ctx, s.Store,
		runsOf(project, baseline, core.Where(core.MetaPrefix+core.CaseDatasetKey, plan.Dataset)))
	if err != nil {
		return err
	}
	if runs == 0 {
		return core.FieldErrorf("baseline", "there is no experiment %q with runs of the dataset %q",
			baseline, plan.Dataset)
	}
	earlier, err := s.read(ctx, project, baseline)
	if err != nil && !errors.Is(err, core.ErrNotFound) {
		return err
	}
	if err == nil && earlier.FinishedAt == 0 {
		return core.FieldErrorf("baseline", "the experiment %q did not finish: run it again to resume it", baseline)
	}
	if len(plan.Scorers) == 0 {
		plan.Scorers = earlier.Scorers
	}
	for _, scorer := range plan.Scorers {
		scored, err := core.CountRuns(ctx, s.Store, runsOf(project, baseline, core.Where(core.LabelScorer, scorer)))
		if err != nil {
			return err
		}
		if scored == 0 {
			return core.FieldErrorf("baseline", "the experiment %q has no score from %s to compare with",
				baseline, scorer)
		}
	}
	return nil
}

// remove deletes the runs that an experiment recorded, and no other.
func (s *Service) remove(ctx context.Context, project, id string) error {
	_, err := s.deleteRuns(ctx, runsOf(project, id, core.Where(core.LabelMetaKey, core.CaseVersionKey)))
	return err
}

// DeleteRunsFrom deletes the runs of the cases that were made from some runs, since they repeat their questions.
func (s *Service) DeleteRunsFrom(ctx context.Context, project string, sources ...core.TraceID) (core.Deleted, error) {
	fromSources := core.Where(core.MetaPrefix + core.CaseSourceKey)
	for _, source := range sources {
		fromSources.Values = append(fromSources.Values, source.String())
	}
	return s.deleteRuns(ctx, core.RunFilter{Project: project, Conditions: []core.Condition{fromSources}})
}

// DeleteRunsFromUser is DeleteRunsFrom for a user's runs. One may have named the user only after its case was made.
func (s *Service) DeleteRunsFromUser(ctx context.Context, project string, ids []string) (all core.Deleted, err error) {
	ofUser := core.RunFilter{Project: project, Conditions: []core.Condition{core.Where(core.LabelSubject, ids...)}}
	read := func(page core.Page) ([]core.Run, error) { return s.Store.Runs(ctx, ofUser, page) }
	for runs, err := range core.Walk(core.Page{Sort: core.SortTime, Limit: batchTrials}, read) {
		if err != nil || len(runs) == 0 {
			return all, err
		}
		sources := make([]core.TraceID, len(runs))
		for i := range runs {
			sources[i] = runs[i].TraceID
		}
		deleted, err := s.DeleteRunsFrom(ctx, project, sources...)
		if all.Add(deleted); err != nil {
			return all, err
		}
	}
	return all, nil
}

func (s *Service) deleteRuns(ctx context.Context, filter core.RunFilter) (all core.Deleted, err error) {
	filter.Conditions = append(filter.Conditions, core.Where("environment", core.EvaluationEnvironment))
	read := func(page core.Page) ([]core.Run, error) { return s.Store.Runs(ctx, filter, page) }
	for runs, err := range core.Walk(core.Page{Sort: core.SortTime, Limit: batchTrials}, read) {
		for i := 0; err == nil && i < len(runs); i++ {
			var deleted core.Deleted
			deleted, err = s.Store.DeleteRun(ctx, filter.Project, runs[i].TraceID)
			all.Add(deleted)
		}
		if err != nil {
			return all, err
		}
	}
	return all, nil
}

// Experiment is a row of the list of experiments.
type Experiment struct {
	ExperimentID string             `json:"experiment_id"`
	Dataset      string             `json:"dataset,omitzero" doc:"Absent if an application sent the runs."`
	StartedAt    core.Time          `json:"started_at,omitzero"`
	FinishedAt   core.Time          `json:"finished_at,omitzero"`
	RunCount     int64              `json:"run_count"`
	ErrorCount   int64              `json:"error_count"`
	Scores       map[string]float64 `json:"scores" doc:"Each scorer's mean."`
}

// List returns every experiment that has runs, the latest first.
func (s *Service) List(ctx context.Context, project string) (all []Experiment, err error) {
	runs, err := s.Store.TallyRuns(ctx, core.RunFilter{Project: project},
		core.Grouping{By: []string{core.LabelExperiment}})
	if err != nil {
		return nil, err
	}
	scores, ids := map[string]map[string]float64{}, []string{}
	for _, tally := range runs {
		id := tally.Keys[0]
		if id == "" {
			continue
		}
		planned, err := s.read(ctx, project, id)
		if err != nil && !errors.Is(err, core.ErrNotFound) {
			return nil, err
		}
		scores[id], ids = map[string]float64{}, append(ids, id)
		all = append(all, Experiment{
			id, planned.Dataset, planned.StartedAt, planned.FinishedAt, tally.Count,
			tally.Errors, scores[id],
		})
	}
	if len(all) == 0 {
		return nil, nil
	}
	ofRuns := &core.RunFilter{Project: project, Conditions: []core.Condition{core.Where(core.LabelExperiment, ids...)}}
	means, err := s.Store.TallyScores(ctx, core.ScoreFilter{Target: core.Target{Project: project}, Runs: ofRuns},
		core.Grouping{By: []string{core.LabelExperiment, core.LabelScorer}})
	for _, tally := range means {
		if own := scores[tally.Keys[0]]; own != nil {
			own[tally.Keys[1]] = tally.Values.Sum / float64(tally.Values.Count)
		}
	}
	slices.SortStableFunc(all, func(a, b Experiment) int { return cmp.Compare(b.StartedAt, a.StartedAt) })
	return all, err
}
