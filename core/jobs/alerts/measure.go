package alerts

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// usualMinRuns keeps a rate quiet until one run can no longer move it by more than a twentieth.
const usualMinRuns = 20

// measures are those that need no scorer.
var measures = []string{core.AlertRuns, core.AlertErrorRate, core.AlertCost, core.AlertDurationP95}

// Check refuses an alert that cannot be watched. It leaves the channel to the caller.
func Check(alert *core.Alert) error {
	over := time.Duration(alert.Over)
	switch {
	case !slices.Contains(measures, alert.Measure) && alert.Scorer() == "":
		return core.FieldErrorf("measure", "measure is runs, error_rate, cost, duration_p95, or score:ID for a scorer")
	case (alert.Above == nil) == (alert.Below == nil):
		return core.FieldErrorf("above", "give either above or below")
	case over < limits.AlertLeastSeconds*time.Second || over > limits.AlertMostDays*24*time.Hour:
		return core.FieldErrorf("over", "over is from %ds to %dd, such as 10m",
			limits.AlertLeastSeconds, limits.AlertMostDays)
	case alert.MinRuns < 0:
		return core.FieldErrorf("min_runs", "min_runs cannot be negative")
	case alert.Measure == core.AlertErrorRate && alert.Above != nil && *alert.Above >= 1:
		return core.FieldErrorf("above", "error_rate is a share from 0 to 1, so this would never fire: 5 %% is 0.05")
	case alert.Scorer() == "" && alert.Below != nil && *alert.Below <= 0:
		return core.FieldErrorf("below",
			"%s is never negative, so this would never fire: below 1 finds no runs at all", alert.Measure)
	}
	return nil
}

// reading is an alert's figure over one window.
type reading struct {
	// value is nil where there is no figure.
	value *float64
	runs  int64
	// doubt says why the figure cannot clear the alert. It may still fire it.
	doubt string
}

// isTotal reports whether a measure adds runs up, and so is a true zero without any.
func isTotal(alert *core.Alert) bool {
	return alert.Measure == core.AlertRuns || alert.Measure == core.AlertCost
}

// tally totals what an alert measures, in the buckets that start at starts, or in one.
func (s *Service) tally(
	ctx context.Context, alert *core.Alert, runs core.RunFilter, starts []core.Time,
) ([]core.Tally, error) {
	by := core.Grouping{Starts: starts}
	if scorer := alert.Scorer(); scorer != "" {
		by.ByRunStart = true
		scores := core.ScoreFilter{Target: core.Target{Project: runs.Project}, ScorerID: scorer, Runs: &runs}
		return s.Store.TallyScores(ctx, scores, by)
	}
	if alert.Measure == core.AlertDurationP95 {
		by.Measure, by.Quantiles = core.MeasureDuration, true
	}
	return s.Store.TallyRuns(ctx, runs, by)
}

// figureOf returns a tally's figure, and how many runs it covers. Only a total has a figure without runs.
func figureOf(alert *core.Alert, tally core.Tally) (value float64, runs int64) {
	switch alert.Measure {
	case core.AlertRuns:
		return float64(tally.Count), tally.Count
	case core.AlertCost:
		return tally.Cost, tally.Count
	case core.AlertErrorRate:
		return float64(tally.Errors) / float64(tally.Count), tally.Count
	case core.AlertDurationP95:
		return tally.Values.Quantiles[slices.Index(core.Quantiles[:], 95)], tally.Values.Count
	}
	return tally.Values.Sum / float64(tally.Values.Count), tally.Runs
}

func readingOf(alert *core.Alert, tally core.Tally) reading {
	value, runs := figureOf(alert, tally)
	least := alert.MinRuns
	if !isTotal(alert) {
		least = cmp.Or(least, usualMinRuns)
	}
	if runs < least {
		return reading{runs: runs, doubt: fmt.Sprintf("fewer than %d runs have this measure", least)}
	}
	if alert.Measure == core.AlertCost && tally.Unpriced > 0 {
		return partial(alert, reading{value: &value, runs: runs}, "some calls have no price")
	}
	return reading{value: &value, runs: runs}
}

// partial marks a reading that leaves something out. A total can only be higher than it shows, so
// it may still fire an alert that watches from below. Any other figure says nothing.
func partial(alert *core.Alert, r reading, why string) reading {
	if !isTotal(alert) || alert.Above == nil {
		r.value = nil
	}
	r.doubt = why
	return r
}

func (r reading) breaches(alert *core.Alert) bool {
	if r.value == nil {
		return false
	}
	return alert.Above != nil && *r.value > *alert.Above || alert.Below != nil && *r.value < *alert.Below
}
