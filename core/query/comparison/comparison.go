// Package comparison says whether one set of runs is worse than another, and how sure that is.
package comparison

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// Question names two sets of runs.
type Question struct {
	// Baseline is nil to describe the candidate alone.
	Baseline  *core.RunFilter
	Candidate core.RunFilter
	// Scorers, if there are any, are the only ones to compare, and each run should have their scores.
	Scorers []string
	// Tolerance, if it is set, takes the place of chance: a fall beyond it is a regression.
	Tolerance *float64
	// Cases is how many to list.
	Cases int
}

// Outcome is what a measure's difference shows.
type Outcome string

// Outcomes.
const (
	Worse   Outcome = "worse"
	Better  Outcome = "better"
	Unclear Outcome = "no_clear_change"
	TooFew  Outcome = "too_few_to_tell"
)

// Values implements core.Enum.
func (Outcome) Values() []string {
	return []string{string(Worse), string(Better), string(Unclear), string(TooFew)}
}

// Comparison is the answer to a Question.
type Comparison struct {
	IsRegression  bool      `json:"is_regression" doc:"One of the measures is, or no case has a scored answer, or more new cases failed than the tolerance allows."`
	BaselineRuns  int       `json:"baseline_runs"`
	CandidateRuns int       `json:"candidate_runs"`
	Pairs         int       `json:"pairs" doc:"The cases that both sides ran. If there are any, only they are compared."`
	Measures      []Measure `json:"measures"`
	Cases         []Case    `json:"cases" doc:"The candidate's cases, the worst first."`
	Warnings      []string  `json:"warnings,omitempty"`
}

// Measure is one mean on both sides.
type Measure struct {
	Name         string   `json:"name" doc:"score:ID, failed (a share), unscored:ID (a share), duration (milliseconds) or cost (USD a run)."`
	Count        int      `json:"count" doc:"The pairs that have it, or else the runs of the smaller side."`
	Baseline     *float64 `json:"baseline,omitzero"`
	Candidate    *float64 `json:"candidate,omitzero"`
	Low          *float64 `json:"low,omitzero" doc:"The interval of the difference, candidate minus baseline."`
	High         *float64 `json:"high,omitzero"`
	Confidence   float64  `json:"confidence,omitzero" doc:"The interval's level, such as 0.97. It rises with the number of measures."`
	Outcome      Outcome  `json:"outcome,omitzero"`
	IsRegression bool     `json:"is_regression" doc:"It is worse by more than chance, or than the tolerance. Duration and cost never are."`
}

// gates reports whether a measure can make a comparison a regression.
func gates(measure string) bool { return measure != measureDuration && measure != measureCost }

// direction is 1 where higher is better, and -1 where lower is.
func direction(measure string) float64 {
	if strings.HasPrefix(measure, scorePrefix) {
		return 1
	}
	return -1
}

// Of answers a question. An empty side is an error, so that a mistyped baseline cannot pass.
func Of(ctx context.Context, store core.Reader, q Question) (*Comparison, error) {
	candidate, err := readSide(ctx, store, q.Candidate, q.Scorers)
	if err != nil {
		return nil, err
	}
	if candidate.runs == 0 {
		return nil, core.FieldErrorf("candidate", "no run matches the candidate's filter")
	}
	baseline := new(side)
	if q.Baseline != nil {
		if baseline, err = readSide(ctx, store, *q.Baseline, q.Scorers); err != nil {
			return nil, err
		}
		if baseline.runs == 0 {
			return nil, core.FieldErrorf("baseline", "no run matches the baseline's filter")
		}
	}
	result := compare(baseline, candidate, q)
	for _, measure := range result.Measures {
		scorer, isScore := strings.CutPrefix(measure.Name, scorePrefix)
		if isScore && slices.Contains(q.Scorers, scorer) && baseline.runs > 0 && baseline.all[measure.Name] == nil {
			return nil, core.FieldErrorf("scorers", "the baseline has no score from %q to compare with", scorer)
		}
	}
	return result, addTexts(ctx, store, q.Candidate.Project, result.Cases)
}

func compare(baseline, candidate *side, q Question) *Comparison {
	result := &Comparison{BaselineRuns: baseline.runs, CandidateRuns: candidate.runs}
	for id, own := range candidate.cases {
		if baseline.pairOf(id, own) != nil {
			result.Pairs++
		}
	}
	names := measuresOf(baseline, candidate, q.Scorers)
	estimates, sharers := make([]estimate, len(names)), 0.0
	for i, name := range names {
		measure := Measure{Name: name}
		estimates[i] = measure.fill(baseline, candidate, result.Pairs > 0)
		sharers += oneIf(gates(name) && estimates[i].canAlarm())
		result.Measures = append(result.Measures, measure)
	}
	for i := 0; baseline.runs > 0 && i < len(names); i++ {
		measure := &result.Measures[i]
		measure.judge(estimates[i], falseAlarms/max(sharers, 1), q.Tolerance)
		result.IsRegression = result.IsRegression || measure.IsRegression
	}
	result.Cases = casesOf(baseline, candidate, names)
	result.judgeCases(q.Tolerance)
	result.Cases = result.Cases[:min(len(result.Cases), q.Cases)]
	result.warn(baseline, candidate)
	return result
}

// measuresOf lists the scores first. It leaves out that every run was scored, which is the usual thing.
func measuresOf(baseline, candidate *side, scorers []string) []string {
	names := slices.Concat(slices.Collect(maps.Keys(baseline.all)), slices.Collect(maps.Keys(candidate.all)))
	for _, scorer := range scorers {
		names = append(names, scorePrefix+scorer)
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		if scorer, isScore := strings.CutPrefix(name, scorePrefix); isScore {
			return len(scorers) > 0 && !slices.Contains(scorers, scorer)
		}
		both := core.OrZero(baseline.all[name]).mean + core.OrZero(candidate.all[name]).mean
		return strings.HasPrefix(name, unscoredPrefix) && both == 0
	})
	slices.SortFunc(names, func(a, b string) int {
		return cmp.Or(
			cmp.Compare(direction(b), direction(a)),
			cmp.Compare(oneIf(gates(b)), oneIf(gates(a))),
			cmp.Compare(a, b),
		)
	})
	return slices.Compact(names)
}

// fill sets the measure's means. Repeats of a case count once, by their mean.
func (m *Measure) fill(baseline, candidate *side, isPaired bool) estimate {
	before, after := core.OrZero(baseline.all[m.Name]), core.OrZero(candidate.all[m.Name])
	e := unpaired(before, after)
	if isPaired {
		var differences sample
		var changed float64
		before, after = sample{}, sample{}
		for _, id := range slices.Sorted(maps.Keys(candidate.cases)) {
			own := candidate.cases[id]
			a, b := core.OrZero(baseline.pairOf(id, own)).samples[m.Name], own.samples[m.Name]
			if a != nil && b != nil {
				before.add(a.mean)
				after.add(b.mean)
				differences.add(b.mean - a.mean)
				changed += oneIf(b.mean != a.mean)
			}
		}
		e = paired(differences, changed)
	}
	m.Count = int(e.count)
	if baseline.runs == 0 {
		m.Count = int(after.count)
	}
	if before.count > 0 {
		m.Baseline = &before.mean
	}
	if after.count > 0 {
		m.Candidate = &after.mean
	}
	return e
}

func (m *Measure) judge(e estimate, alarms float64, tolerance *float64) {
	difference := e.difference
	e.difference *= direction(m.Name)
	var margin float64
	margin, m.Outcome = e.judge(alarms)
	if !math.IsNaN(margin) {
		m.Low, m.High, m.Confidence = new(difference-margin), new(difference+margin), 1-2*alarms
	}
	m.IsRegression = gates(m.Name) && m.Outcome == Worse
	if tolerance != nil {
		const rounding = 1e-9
		m.IsRegression = gates(m.Name) && e.count > 0 && -e.difference > *tolerance+rounding
	}
}

// judgeCases fails what no pair can show: a program that answers nothing, and new cases that fail.
func (c *Comparison) judgeCases(tolerance *float64) {
	var answered, newFailures float64
	for _, one := range c.Cases {
		answered += oneIf(!one.IsFailed && !one.IsUnscored || len(one.Candidate.Scores) > 0)
		newFailures += oneIf(one.Baseline == nil && (one.IsFailed || one.IsUnscored))
	}
	switch {
	case len(c.Cases) > 0 && answered == 0:
		c.IsRegression, c.Warnings = true, append(c.Warnings, "every case failed or went unscored")
	case tolerance != nil && newFailures > *tolerance*float64(len(c.Cases)):
		c.IsRegression = true
		c.Warnings = append(c.Warnings,
			"more cases without a pair failed or went unscored than the tolerance allows")
	}
}

func (c *Comparison) warn(baseline, candidate *side) {
	warn := func(count int, format string) {
		if count > 0 {
			c.Warnings = append(c.Warnings, fmt.Sprintf(format, count))
		}
	}
	if len(baseline.cases) > 0 {
		warn(len(candidate.cases)-c.Pairs,
			"cases that are new, or were edited since the baseline ran, and so are not paired: %d")
		warn(len(baseline.cases)-c.Pairs, "cases of the baseline that the candidate did not run as they were: %d")
	}
	warn(baseline.unpriced+candidate.unpriced, "runs that are left out of the cost, since a call has no price: %d")
}
