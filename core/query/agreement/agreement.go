// Package agreement says whether a scorer can be trusted, by comparing it with what people made of
// the same runs. Each side is reduced to good or bad: a score is good from the middle of its range up.
package agreement

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// Agreement is how a scorer compares with people.
type Agreement struct {
	ScorerID string   `json:"scorer_id"`
	Compared int      `json:"compared" doc:"The runs that both it and a person have judged."`
	Rate     *float64 `json:"rate,omitzero" doc:"The share of them on which they agree."`
	Kappa    *float64 `json:"kappa,omitzero" doc:"Cohen's kappa: 0 is what chance gives, and 1 is full agreement."`

	BothGood     int  `json:"both_good"`
	BothBad      int  `json:"both_bad"`
	TooLenient   int  `json:"too_lenient" doc:"It found them good, and people bad."`
	TooStrict    int  `json:"too_strict" doc:"It found them bad, and people good."`
	PeopleDiffer int  `json:"people_differ" doc:"The runs that are left out, because people differ on them."`
	IsPartial    bool `json:"is_partial,omitzero" doc:"Only the newest runs were compared."`

	Disagreements []Disagreement `json:"disagreements" doc:"The newest first."`
}

// Disagreement is a run that the scorer and people judge differently.
type Disagreement struct {
	TraceID   core.TraceID `json:"trace_id"`
	Name      string       `json:"name"`
	StartTime core.Time    `json:"start_time"`
	// Value, Label and Reason are those of the scorer's lowest score of the run.
	Value      float64 `json:"value"`
	Label      string  `json:"label,omitzero"`
	Reason     string  `json:"reason,omitzero"`
	PeopleGood bool    `json:"people_good" doc:"People found the run good, and the scorer did not."`
	Basis      string  `json:"basis" doc:"What people gave: thumbs, or the id of their scores."`
}

// Of compares a scorer with people on the runs of a filter, and lists up to a number of disagreements.
func Of(ctx context.Context, store core.Reader, filter core.RunFilter, scorer string, listed int) (*Agreement, error) {
	filter.Conditions = append(slices.Clip(filter.Conditions), core.Where(core.LabelScorer, scorer))
	a := &Agreement{ScorerID: scorer}
	runs, err := a.reviewedRuns(ctx, store, filter)
	if err != nil {
		return nil, err
	}
	for i := range runs {
		ofRun := core.ScoreFilter{Target: core.Target{Project: filter.Project, TraceID: runs[i].TraceID}}
		scores, err := store.Scores(ctx, ofRun, core.Page{Sort: core.SortTime, Limit: limits.Attached})
		if err != nil {
			return nil, err
		}
		a.add(&runs[i], scores)
	}
	a.Disagreements = a.Disagreements[:min(len(a.Disagreements), listed)]
	a.conclude()
	return a, nil
}

// reviewedRuns returns the filter's runs that have a thumb or a person's score, newest first.
func (a *Agreement) reviewedRuns(ctx context.Context, store core.Reader, filter core.RunFilter) ([]core.Run, error) {
	newest := core.Page{Sort: core.SortTime, Limit: limits.ComparedRuns + 1}
	thumbed := filter
	thumbed.Conditions = append(slices.Clip(filter.Conditions),
		core.Where(core.LabelFeedback, core.ThumbUp, core.ThumbDown))
	runs, err := store.Runs(ctx, thumbed, newest)
	if err != nil {
		return nil, err
	}
	byPeople := core.ScoreFilter{Target: core.Target{Project: filter.Project}, Source: core.SourceManual, Runs: &filter}
	manual, err := store.Scores(ctx, byPeople, newest)
	if err != nil {
		return nil, err
	}
	if len(manual) > 0 {
		scored := core.RunFilter{Project: filter.Project}
		for i := range manual {
			scored.TraceIDs = append(scored.TraceIDs, manual[i].TraceID)
		}
		more, err := store.Runs(ctx, scored, newest)
		if err != nil {
			return nil, err
		}
		runs = append(runs, more...)
	}
	slices.SortFunc(runs, func(a, b core.Run) int {
		return newest.Compare(a.Position(newest.Sort), b.Position(newest.Sort))
	})
	runs = slices.CompactFunc(runs, func(a, b core.Run) bool { return a.TraceID == b.TraceID })
	a.IsPartial = max(len(runs), len(manual)) > limits.ComparedRuns
	return runs[:min(len(runs), limits.ComparedRuns)], nil
}

func isGood(score *core.Score) bool {
	return score.Value >= (core.OrZero(score.Min)+*cmp.Or(score.Max, new(1.0)))/2
}

func (a *Agreement) add(run *core.Run, scores []core.Score) {
	var own *core.Score
	for i := range scores {
		score := &scores[i]
		isScorers := score.ScorerID == a.ScorerID && score.Source != core.SourceManual
		if isScorers && (own == nil || score.Value < own.Value) {
			own = score
		}
	}
	if own == nil { // only people have used its id
		return
	}
	opinions, basis := opinionsOf(run, scores, a.ScorerID)
	good, bad := slices.Contains(opinions, true), slices.Contains(opinions, false)
	switch {
	case good && bad:
		a.PeopleDiffer++
	case good && isGood(own):
		a.BothGood++
	case bad && !isGood(own):
		a.BothBad++
	case good || bad:
		if good {
			a.TooStrict++
		} else {
			a.TooLenient++
		}
		a.Disagreements = append(a.Disagreements, Disagreement{
			TraceID: run.TraceID, Name: run.Name, StartTime: run.StartTime,
			Value: own.Value, Label: own.Label, Reason: own.Reason, PeopleGood: good, Basis: basis,
		})
	}
}

// opinionsOf returns whether each person found a run good. It takes what comes closest to the
// scorer's own question: their scores under its id, else their other scores, else their thumbs.
func opinionsOf(run *core.Run, scores []core.Score, scorer string) (good []bool, basis string) {
	for _, sameID := range [...]bool{true, false} {
		for i := range scores {
			if score := &scores[i]; score.Source == core.SourceManual && (score.ScorerID == scorer) == sameID {
				good = append(good, isGood(score))
				basis = score.ScorerID
			}
		}
		if good != nil {
			return good, basis
		}
	}
	for _, thumb := range core.LabelsOf(run.Labels, core.LabelFeedback) {
		good = append(good, thumb.Value == core.ThumbUp)
	}
	return good, "thumbs"
}

// conclude gives no kappa where both sides always said the same one thing, since chance would too.
func (a *Agreement) conclude() {
	a.Compared = a.BothGood + a.BothBad + a.TooLenient + a.TooStrict
	if a.Compared == 0 {
		return
	}
	share := func(count int) float64 { return float64(count) / float64(a.Compared) }
	a.Rate = new(share(a.BothGood + a.BothBad))
	scorerGood, peopleGood := share(a.BothGood+a.TooLenient), share(a.BothGood+a.TooStrict)
	if byChance := scorerGood*peopleGood + (1-scorerGood)*(1-peopleGood); byChance < 1 {
		a.Kappa = new((*a.Rate - byChance) / (1 - byChance))
	}
}
