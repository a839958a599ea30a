package enrich

import (
	"context"
	"errors"
	"math/rand/v2"

	"github.com/mcpd/mcpd/core"
)

const (
	// An estimate prices pricedRuns that are drawn from the newest surveyedRuns of each project.
	pricedRuns   = 100
	surveyedRuns = 50_000
	surveyPage   = 1000
)

// PlanBackfill counts the runs that a backfill would cover, and estimates what it would spend.
func (s *Service) PlanBackfill(ctx context.Context, plugin Plugin, request BackfillRequest) (*Plan, error) {
	offer := plugin.Offer()
	if err := checkScorers(request.Scorers, offer.Scorers); err != nil {
		return nil, err
	}
	plan := &Plan{request: request, Backfill: Backfill{
		Plugin: offer.Name, Projects: request.Projects, From: request.From, Filtered: request.Filter != "",
		Scorers: request.Scorers,
	}}
	if len(request.Scorers) == 0 {
		plan.Scorers = idsOf(where(offer.Scorers, func(s Scorer) bool { return s.Live || !s.NeedsConfig }))
	}
	work := plan.work(offer)
	if work.isEmpty() {
		return nil, core.FieldErrorf("scorers",
			"every scorer of %s needs config, which a backfill does not take", offer.Name)
	}
	if work.AsksModel() {
		plan.Estimate = &Estimate{}
	}
	for _, project := range request.Projects {
		if err := s.planProject(ctx, plugin, plan, project); err != nil {
			return nil, err
		}
	}
	return plan, nil
}

func (s *Service) planProject(ctx context.Context, plugin Plugin, plan *Plan, project string) error {
	filter, err := s.filterOf(ctx, &plan.request, project, core.Now())
	if err != nil {
		return err
	}
	tallies, err := s.config.Store.TallyRuns(ctx, filter, core.Grouping{})
	if err != nil || len(tallies) == 0 {
		return err
	}
	total := tallies[0].Count
	plan.Total += total
	if plan.Estimate == nil {
		return nil
	}
	drawn, standsFor, err := s.draw(ctx, filter, total, plan.work(plugin.Offer()))
	if err != nil {
		return err
	}
	var sum Estimate
	for _, t := range drawn {
		subject, err := s.Read(ctx, project, t.run, t.work.Needs())
		if errors.Is(err, core.ErrNotFound) {
			continue
		}
		if err != nil {
			return err
		}
		estimate, err := plugin.Estimate(ctx, subject, t.work)
		if err != nil {
			return err
		}
		sum.Add(estimate, 1)
	}
	plan.Estimate.Add(sum, standsFor)
	return nil
}

// draw returns a random few of the tasks that a backfill would have, and how many each stands for.
// The newest few would not do: they are the ones that have been judged already.
func (s *Service) draw(ctx context.Context, filter core.RunFilter, total int64, work Work) ([]task, float64, error) {
	var drawn []task
	var surveyed, tasks int
	for page := (core.Page{Sort: core.SortTime, Limit: surveyPage}); surveyed < surveyedRuns; {
		runs, err := s.config.Store.Runs(ctx, filter, page)
		if err != nil {
			return nil, 0, err
		}
		chosen, err := s.choose(ctx, filter.Project, runs, work)
		if err != nil {
			return nil, 0, err
		}
		for i := range runs {
			if chosen[i].isEmpty() {
				continue
			}
			tasks++
			t := task{run: runs[i].TraceID, work: chosen[i]}
			if len(drawn) < pricedRuns {
				drawn = append(drawn, t)
			} else if place := rand.N(tasks); place < pricedRuns {
				drawn[place] = t
			}
		}
		surveyed += len(runs)
		if len(runs) < page.Limit {
			break
		}
		page.After = new(runs[len(runs)-1].Position(page.Sort))
	}
	if tasks == 0 {
		return nil, 0, nil
	}
	return drawn, float64(tasks) / float64(len(drawn)) * float64(total) / float64(surveyed), nil
}
