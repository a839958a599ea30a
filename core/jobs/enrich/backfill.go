package enrich

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Backfill is the progress of applying a plugin to stored runs. A plugin has one at a time.
type Backfill struct {
	Plugin   string    `json:"plugin"`
	Projects []string  `json:"projects"`
	From     core.Time `json:"from,omitzero"`
	Scorers  []string  `json:"scorers"`
	Total    int64     `json:"total" doc:"The runs that there were to do at the start."`
	Done     int64     `json:"done" doc:"The runs done so far, failed ones included."`
	Failed   int64     `json:"failed"`
	Skipped  int64     `json:"skipped" doc:"The runs that a scorer declined to score, as for lack of config."`

	StartedAt  core.Time `json:"started_at"`
	FinishedAt core.Time `json:"finished_at,omitzero"`
}

// job is a Backfill as it is saved.
type job struct {
	Backfill
	// Project is an index into Projects, and After the last run that is done in it.
	Project int
	After   *core.Position
}

func (j *job) running() bool { return j.StartedAt != 0 && j.FinishedAt == 0 }

func (j *job) filter(project string) core.RunFilter {
	return core.RunFilter{Project: project, Window: core.Window{From: j.From}}
}

func jobKey(plugin string) string { return "enrich/backfill/" + plugin }

func (s *Service) loadJob(ctx context.Context, plugin string) (*job, error) {
	var j job
	return &j, s.loadState(ctx, jobKey(plugin), &j)
}

func (s *Service) saveJob(ctx context.Context, j *job) error {
	if j.Total = max(j.Total, j.Done); j.Project == len(j.Projects) {
		j.FinishedAt = core.Now()
	}
	return s.saveState(ctx, jobKey(j.Plugin), j)
}

// Backfill returns a plugin's latest backfill, or nil if it has had none.
func (s *Service) Backfill(ctx context.Context, plugin string) (*Backfill, error) {
	j, err := s.loadJob(ctx, plugin)
	if err != nil || j.StartedAt == 0 {
		return nil, err
	}
	return &j.Backfill, nil
}

// StartBackfill applies a plugin's facets and scorers to the projects' runs that started from a time
// on, newest first. It takes the place of the plugin's previous backfill. Without scorerIDs, it uses
// the scorers that are live or need no config.
func (s *Service) StartBackfill(ctx context.Context, plugin Plugin, projects []string, from core.Time, scorerIDs []string) (*Backfill, error) {
	offer := plugin.Offer()
	if err := checkScorers(scorerIDs, offer.Scorers); err != nil {
		return nil, err
	}
	j := &job{Backfill: Backfill{Plugin: offer.Name, Projects: projects, From: from, Scorers: scorerIDs, StartedAt: core.Now()}}
	if len(scorerIDs) == 0 {
		j.Scorers = idsOf(offer.scorersWhere(func(scorer Scorer) bool { return scorer.Live || !scorer.NeedsConfig }))
	}
	if len(j.Scorers)+len(offer.Facets) == 0 {
		return nil, core.FieldErrorf("scorers", "every scorer of %s needs config, which a backfill does not take", offer.Name)
	}
	for _, project := range projects {
		tallies, err := s.config.Store.TallyRuns(ctx, j.filter(project), core.Grouping{})
		if err != nil {
			return nil, err
		}
		for _, tally := range tallies {
			j.Total += tally.Count
		}
	}
	s.jobs.Lock()
	defer s.jobs.Unlock()
	if err := s.saveJob(ctx, j); err != nil {
		return nil, err
	}
	if w := s.worker(offer.Name); w != nil { // one that is yet to be hired reads the job when it starts
		select {
		case w.wake <- struct{}{}:
		default:
		}
	}
	return &j.Backfill, nil
}

// advance does a page of the plugin's backfill, if it has one.
func (w *worker) advance(ctx context.Context) (running, advanced bool, err error) {
	j, err := w.loadJob(ctx, w.offer.Name)
	// A worker that is about to be replaced leaves the job to the new version, for which it may be meant.
	if err != nil || !j.running() || w.Plugin(w.offer.Name) != w.plugin {
		return false, false, err
	}
	advanced, err = w.underLease(ctx, j.Projects[j.Project], func() error {
		if err := w.backfillPage(ctx, j); err != nil {
			return err
		}
		w.jobs.Lock()
		defer w.jobs.Unlock()
		if latest, err := w.loadJob(ctx, j.Plugin); err != nil || latest.StartedAt != j.StartedAt {
			return err // another has taken its place
		}
		return w.saveJob(ctx, j)
	})
	return true, advanced, err
}

func (w *worker) backfillPage(ctx context.Context, j *job) error {
	rows, err := w.config.Store.Runs(ctx, j.filter(j.Projects[j.Project]), core.Page{Sort: core.SortTime, After: j.After, Limit: pageRuns})
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		j.Project, j.After = j.Project+1, nil
		return nil
	}
	p, scorers := newPage(), w.offer.scorersWhere(func(scorer Scorer) bool { return slices.Contains(j.Scorers, scorer.ID) })
	for i := 0; i < len(rows) && !p.overdue(); i++ {
		if err := w.apply(ctx, p, &rows[i], scorers, core.SourceOffline); err != nil {
			return err
		}
		j.Done, j.After = j.Done+1, new(rows[i].Position(core.SortTime))
	}
	j.Failed, j.Skipped = j.Failed+p.failed, j.Skipped+p.skipped
	return w.write(ctx, &p.batch)
}
