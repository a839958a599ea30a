package analytics

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Scores describes what each scorer gave in a window.
type Scores struct {
	Period
	Filter   string   `json:"filter,omitzero" doc:"With by=run: the query string of the runs whose scores these are."`
	Scorers  []Scorer `json:"scorers" doc:"By id."`
	Warnings []string `json:"warnings,omitempty"`
}

// Scorer describes one scorer's values.
type Scorer struct {
	ScorerID string `json:"scorer_id"`
	ScoreStats
	Series []ScorePoint `json:"series,omitzero" doc:"With bucket: oldest first, without the empty ones."`
	Groups []ScoreGroup `json:"groups,omitzero" doc:"With group_by: the largest first."`
}

// ScorePoint describes one scorer's values in one bucket.
type ScorePoint struct {
	Timestamp core.Time `json:"timestamp"`
	ScoreStats
}

// ScoreGroup describes one scorer's values among the runs that share a value.
type ScoreGroup struct {
	Key string `json:"key"`
	ScoreStats
}

// ScoreStats describes at least one value.
type ScoreStats struct {
	Count      int64   `json:"count"`
	TraceCount int64   `json:"trace_count" doc:"How many runs the scores belong to."`
	Mean       float64 `json:"mean"`
	Min        float64 `json:"min"`
	Max        float64 `json:"max"`
	Link
}

func statsOf(t *core.Tally, runs narrowing) ScoreStats {
	values := &t.Values
	return ScoreStats{
		Count: values.Count, TraceCount: t.Runs, Min: values.Min, Max: values.Max, Link: runs.link(),
		Mean: min(max(mean(values), values.Min), values.Max), // rounding must not take it outside them
	}
}

// scoreReport is a question about scores, with the filter of the scores themselves.
type scoreReport struct {
	Question
	store  core.Store
	scores core.ScoreFilter
	// runs is nil unless a filter can list the runs whose scores count.
	runs narrowing
}

// ScoresOf totals by scorer the scores that both q and a filter select. The window is q's, and the
// filter's scorer and experiment are among q's conditions too.
func ScoresOf(ctx context.Context, store core.Store, q Question, filter core.ScoreFilter) (*Scores, error) {
	line, err := q.Buckets.over(q.Runs.Window)
	if err != nil {
		return nil, err
	}
	r := newScoreReport(store, q, filter)
	byScorer := core.Grouping{By: []string{core.LabelScorer}, ByRunStart: q.ByRun}
	wholes, err := store.TallyScores(ctx, r.scores, byScorer)
	if err != nil {
		return nil, err
	}
	if err := r.checkLinks(ctx, wholes); err != nil {
		return nil, err
	}
	var buckets []core.Tally
	if line.width > 0 {
		if buckets, err = store.TallyScores(ctx, r.scores, line.divide(byScorer)); err != nil {
			return nil, err
		}
	}
	scores := &Scores{Period: line.period()}
	if r.runs != nil {
		scores.Filter = q.filter()
	}
	series := map[string][]core.Tally{}
	for own := range runsOf(buckets, byKeys) {
		series[own[0].Keys[0]] = own
	}
	for i := range wholes {
		id := wholes[i].Keys[0]
		scored := r.runs.labelled(q.Asked, core.LabelScorer, id)
		scorer := Scorer{ScorerID: id, ScoreStats: statsOf(&wholes[i], scored)}
		for _, t := range series[id] {
			runs := scored.during(line.windowOf(t.Start))
			scorer.Series = append(scorer.Series, ScorePoint{t.Start, statsOf(&t, runs)})
		}
		hasMore, err := r.group(ctx, &scorer, scored)
		if err != nil {
			return nil, err
		}
		if hasMore {
			scores.Warnings = moreGroups(true)
		}
		scores.Scorers = append(scores.Scorers, scorer)
	}
	return scores, checkPoints(int64(len(buckets)))
}

func newScoreReport(store core.Store, q Question, filter core.ScoreFilter) *scoreReport {
	r := &scoreReport{Question: q, store: store, scores: filter}
	// A score has its own scorer and experiment, so these alone need no run. A view's are not the scores' own.
	runs := q.Runs
	runs.Conditions = slices.DeleteFunc(slices.Clone(runs.Conditions), func(c core.Condition) bool {
		isScorer := c.Key == core.LabelScorer && slices.Equal(c.Values, []string{filter.ScorerID})
		isExperiment := c.Key == core.LabelExperiment && slices.Equal(c.Values, filter.ExperimentIDs)
		return !c.Absent && (isExperiment || isScorer && !q.ByRun) // by run, the scorer narrows the runs to read
	})
	if q.ByRun {
		r.scores.Window, r.scores.Runs = core.Window{}, &runs
		picksScores := filter.Source != "" || filter.MinValue != nil || filter.MaxValue != nil ||
			!filter.TraceID.IsZero() || !filter.SpanID.IsZero()
		if !picksScores {
			r.runs = narrowing{}
		}
		return r
	}
	r.scores.Window, runs.Window = q.Runs.Window, core.Window{}
	if runs.Narrows() {
		r.scores.Runs = &runs
	}
	return r
}

// checkLinks gives up the links unless an experiment's scores are just those of its runs, since no run filter
// knows the experiment that a score names. wholes are the totals of the scores that count.
func (r *scoreReport) checkLinks(ctx context.Context, wholes []core.Tally) error {
	if r.runs == nil || r.scores.ExperimentIDs == nil {
		return nil
	}
	ofRuns := r.scores
	ofRuns.Runs = &r.Runs
	for _, experiment := range [][]string{r.scores.ExperimentIDs, nil} {
		ofRuns.ExperimentIDs = experiment
		tallies, err := r.store.TallyScores(ctx, ofRuns, core.Grouping{})
		if err != nil || countScores(tallies) != countScores(wholes) {
			r.runs = nil
			return err
		}
	}
	return nil
}

func countScores(tallies []core.Tally) (count int64) {
	for i := range tallies {
		count += tallies[i].Values.Count
	}
	return count
}

// group adds a scorer's groups, and reports whether it has more.
func (r *scoreReport) group(ctx context.Context, scorer *Scorer, scored narrowing) (hasMore bool, err error) {
	if r.GroupBy == "" {
		return false, nil
	}
	if r.GroupBy == core.LabelExperiment {
		scored = nil // a score's own experiment comes before its run's, and no run filter knows it
	}
	own := r.scores
	own.ScorerID = scorer.ScorerID
	tallies, err := r.store.TallyScores(ctx, own, core.Grouping{By: []string{r.label()}, Top: topGroups})
	tallies, hasMore = firstGroups(tallies, false)
	for _, t := range tallies {
		runs := scored.labelled(r.Asked, r.label(), t.Keys[0])
		scorer.Groups = append(scorer.Groups, ScoreGroup{cmp.Or(t.Keys[0], None), statsOf(&t, runs)})
	}
	return hasMore, err
}
