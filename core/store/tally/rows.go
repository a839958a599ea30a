package tally

import (
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// AddRun counts a run.
func (t *Table) AddRun(r *core.Run) {
	values := func(key string) []core.Label { return core.LabelsOf(r.Labels, key) }
	for c := range t.cellsOf(r.StartTime, values) {
		c.countRow(r.Status)
		c.Spans += int64(r.SpanCount)
		c.Unpriced += int64(r.Unpriced)
		c.spend(r.Usage, r.Cost)
		t.measureDuration(c, r.DurationNS, r.TraceID)
	}
}

// AddSpan counts a span of a run that started at runStart. Its outline is enough, with IsBilled set,
// and Agent if the table groups by that. The spans of one run must come one after another.
func (t *Table) AddSpan(s *core.Span, runStart core.Time) {
	at := s.StartTime
	if t.by.ByRunStart {
		at = runStart
	}
	c := t.cellOf(at, s.Field)
	c.countRow(s.Status)
	c.countRun(s.TraceID)
	t.measureDuration(c, s.DurationNS, s.TraceID)
	if !s.IsBilled {
		return
	}
	c.spend(s.Usage, s.Cost)
	if rollup.Unpriced(s) {
		c.Unpriced++
	}
	if t.count >= 0 && s.Usage != nil {
		if tokens := *s.Usage.Counts()[t.count]; tokens != nil {
			t.measure(c, float64(*tokens), 1, s.TraceID)
		}
	}
}

// AddScore counts a score. run is nil if it has none. The scores of one run must come one after another.
func (t *Table) AddScore(s *core.Score, run *core.Run) {
	at := s.Timestamp
	if t.by.ByRunStart && run != nil {
		at = run.StartTime
	}
	values := func(key string) []core.Label {
		switch {
		case key == core.LabelScorer:
			return []core.Label{{Value: s.ScorerID}}
		case key == core.LabelExperiment:
			return []core.Label{{Value: s.Experiment(run)}}
		case run == nil:
			return nil
		}
		return core.LabelsOf(run.Labels, key)
	}
	for c := range t.cellsOf(at, values) {
		c.countRow("")
		if run != nil {
			c.countRun(s.TraceID)
		}
		t.measure(c, s.Value, 1, s.TraceID)
	}
}
