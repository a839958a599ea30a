package enrich

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core"
)

// Backfill is the progress of applying a plugin to stored runs. A plugin has one at a time.
type Backfill struct {
	Plugin   string    `json:"plugin"`
	Projects []string  `json:"projects"`
	From     core.Time `json:"from,omitzero"`
	Filtered bool      `json:"filtered,omitzero" doc:"It was started with filters."`
	Scorers  []string  `json:"scorers"`
	Total    int64     `json:"total" doc:"The runs that there were to do at the start."`
	Done     int64     `json:"done" doc:"The runs done so far, failed ones included."`
	Failed   int64     `json:"failed"`
	Skipped  int64     `json:"skipped" doc:"The runs that a scorer declined to score, or that no filter or sample took."`
	Estimate *Estimate `json:"estimate,omitzero" doc:"What it spends, if the plugin asks a model."`

	StartedAt  core.Time `json:"started_at,omitzero" doc:"Absent in a dry run."`
	FinishedAt core.Time `json:"finished_at,omitzero"`
	Stopped    bool      `json:"stopped,omitzero" doc:"It was ended before it was done."`
}

// BackfillRequest says what a backfill is to do.
type BackfillRequest struct {
	Projects []string
	// From is the earliest start of a run, and Filter a query string of the run list. Both may be empty.
	// Filter is stored as it is given, so it must hold nothing that redaction masks.
	From   core.Time
	Filter string
	// Scorers holds ids. Without any, those that are live or need no config are used.
	Scorers []string
}

// Plan is a backfill that has not been started.
type Plan struct {
	Backfill
	request BackfillRequest
}

// job is a Backfill as it is saved.
type job struct {
	Backfill
	// Named says that the scorers were asked for by name.
	Named bool
	// Project is an index into Projects, and After the last run that is done in it.
	Project int
	After   *core.Position
}

func (j *job) running() bool { return j.StartedAt != 0 && j.FinishedAt == 0 }

func (b *Backfill) work(offer *Offer) Work {
	return Work{where(offer.Scorers, func(s Scorer) bool { return slices.Contains(b.Scorers, s.ID) }), offer.Facets}
}

func jobKey(plugin string) string { return "enrich/backfill/" + plugin }

// filterKey names the document with a running job's filter. That may hold an id or words that no
// rule masks, so it is kept apart from the job, and only for as long as it is needed.
func filterKey(plugin string) core.DocumentKey {
	return core.DocumentKey{Kind: "backfill-filter", ID: plugin}
}

func (s *Service) loadJob(ctx context.Context, plugin string) (*job, error) {
	var j job
	return &j, s.loadState(ctx, jobKey(plugin), &j)
}

func (s *Service) saveJob(ctx context.Context, j *job) error {
	j.Total = max(j.Total, j.Done)
	if j.Project == len(j.Projects) || j.Stopped {
		j.FinishedAt = core.Now()
	}
	if err := s.saveState(ctx, jobKey(j.Plugin), j); err != nil || j.running() || !j.Filtered {
		return err
	}
	return s.saveFilter(ctx, j.Plugin, "")
}

func (s *Service) saveFilter(ctx context.Context, plugin, query string) error {
	return core.UpdateDocument(ctx, s.config.Store, filterKey(plugin), func(document *core.Document) (err error) {
		document.Body = nil
		if query != "" {
			document.Body, err = json.Marshal(query)
		}
		return err
	})
}

func (s *Service) loadFilter(ctx context.Context, j *job) (core.RunFilter, error) {
	request := BackfillRequest{From: j.From}
	if j.Filtered {
		document, err := s.config.Store.Document(ctx, filterKey(j.Plugin))
		if err == nil {
			err = json.Unmarshal(document.Body, &request.Filter)
		}
		if err != nil {
			return core.RunFilter{}, err
		}
	}
	return s.filterOf(ctx, &request, j.Projects[j.Project], j.StartedAt)
}

func (s *Service) filterOf(
	ctx context.Context, r *BackfillRequest, project string, now core.Time,
) (core.RunFilter, error) {
	if r.Filter == "" {
		return core.RunFilter{Project: project, Window: core.Window{From: r.From}}, nil
	}
	filter, err := s.config.Filter(ctx, project, r.Filter, now)
	filter.Window.From = max(filter.Window.From, r.From)
	return filter, err
}

// Backfill returns a plugin's latest backfill, or nil if it has had none.
func (s *Service) Backfill(ctx context.Context, plugin string) (*Backfill, error) {
	j, err := s.loadJob(ctx, plugin)
	if err != nil || j.StartedAt == 0 {
		return nil, err
	}
	return &j.Backfill, nil
}

// StartBackfill applies a plugin's facets and scorers to stored runs, newest first. It takes the
// place of the plugin's previous backfill.
func (s *Service) StartBackfill(ctx context.Context, plan *Plan) (*Backfill, error) {
	j := &job{Backfill: plan.Backfill, Named: len(plan.request.Scorers) > 0}
	j.StartedAt = core.Now()
	s.jobs.Lock()
	defer s.jobs.Unlock()
	if err := s.saveFilter(ctx, j.Plugin, plan.request.Filter); err != nil {
		return nil, err
	}
	if err := s.saveJob(ctx, j); err != nil {
		return nil, err
	}
	s.wakeWorker(j.Plugin)
	return &j.Backfill, nil
}

// StopBackfill ends a plugin's latest backfill, if that is under way, and returns it.
func (s *Service) StopBackfill(ctx context.Context, plugin string) (*Backfill, error) {
	s.jobs.Lock()
	defer s.jobs.Unlock()
	j, err := s.loadJob(ctx, plugin)
	if err != nil || !j.running() {
		return &j.Backfill, err
	}
	j.Stopped = true
	defer s.wakeWorker(plugin)
	return &j.Backfill, s.saveJob(ctx, j)
}
