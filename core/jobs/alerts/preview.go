package alerts

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
)

const (
	previewLength = 7 * 24 * time.Hour
	// A preview's windows overlap, as an alert's do, by up to previewOverlap, within previewPoints in all.
	previewOverlap = 4
	previewPoints  = 2000
	// shortestPreviewWindow keeps a week of windows within limits.SeriesPoints.
	shortestPreviewWindow = time.Minute
)

// Preview is what an alert would have done in the last week.
type Preview struct {
	Points []PreviewPoint `json:"points"`
	Fired  int            `json:"fired" doc:"How many messages would have said firing."`
}

// PreviewPoint is the figure over the window that ends at a time.
type PreviewPoint struct {
	At       core.Time `json:"at"`
	Value    *float64  `json:"value" doc:"Null where there were too few runs to tell."`
	IsFiring bool      `json:"is_firing,omitzero"`
}

// Preview plays an alert over the last week. It places runs by their start, since the past
// arrivals of a run that has grown are not kept.
func (s *Service) Preview(ctx context.Context, alert *core.Alert, runs core.RunFilter) (*Preview, error) {
	over, now := time.Duration(alert.Over), s.Now()
	if over < shortestPreviewWindow {
		return nil, core.FieldErrorf("over", "a preview needs a window of a minute or more")
	}
	windows := int(previewLength / over)
	overlap := min(max(previewPoints/windows, 1), previewOverlap)
	readings := map[core.Time]reading{}
	preview := new(Preview)
	for shift := range overlap {
		end := now.Add(-over / time.Duration(overlap) * time.Duration(shift))
		starts := make([]core.Time, windows)
		for i := range starts {
			starts[i] = end.Add(-over * time.Duration(windows-i))
			readings[starts[i].Add(over)] = readingOf(alert, core.Tally{})
			preview.Points = append(preview.Points, PreviewPoint{At: starts[i].Add(over)})
		}
		runs.Window = core.Window{From: starts[0], To: end}
		tallies, err := s.tally(ctx, alert, runs, starts)
		if err != nil {
			return nil, err
		}
		for _, tally := range tallies {
			readings[tally.Start.Add(over)] = readingOf(alert, tally)
		}
	}
	slices.SortFunc(preview.Points, func(a, b PreviewPoint) int { return cmp.Compare(a.At, b.At) })
	var status core.AlertStatus
	for i := range preview.Points {
		point, wasOpen := &preview.Points[i], status.IsOpen
		advance(&status, alert, readings[point.At], point.At)
		point.Value, point.IsFiring = readings[point.At].value, status.IsOpen
		if status.IsOpen && !wasOpen {
			preview.Fired++
		}
	}
	return preview, nil
}

// Figures returns each measure that a view has over the window that ends now: the four that all
// runs have, and the mean of each scorer.
func (s *Service) Figures(ctx context.Context, project, view string, over core.Period) (map[string]float64, error) {
	now := s.Now()
	runs, err := s.Filter(ctx, project, arrivals(view, over, now).Encode(), now)
	if err != nil {
		return nil, err
	}
	tallies, err := s.tally(ctx, &core.Alert{Measure: core.AlertDurationP95}, runs, nil)
	if err != nil {
		return nil, err
	}
	figures := map[string]float64{}
	add := func(measure string, tally core.Tally) {
		alert := &core.Alert{Measure: measure}
		if value, runs := figureOf(alert, tally); runs > 0 || isTotal(alert) {
			figures[measure] = value
		}
	}
	for _, measure := range measures {
		add(measure, only(tallies))
	}
	scores := core.ScoreFilter{Target: core.Target{Project: project}, Runs: &runs}
	tallies, err = s.Store.TallyScores(ctx, scores, core.Grouping{By: []string{core.LabelScorer}})
	for _, tally := range tallies {
		add(core.AlertScorePrefix+tally.Keys[0], tally)
	}
	return figures, err
}
