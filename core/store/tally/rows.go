package tally

import (
	"cmp"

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

// AddSpan counts a span of a run that started at runStart. Its outline is enough. The spans of one
// run must come one after another.
func (t *Table) AddSpan(s *core.Span, share *rollup.Share, runStart core.Time) {
	at := s.StartTime
	if t.by.ByRunStart {
		at = runStart
	}
	entity := s.EntityName
	field := func(key string) string {
		if key == core.LabelEntityName {
			return entity
		}
		return spanField(s, share, key)
	}
	if share.IsCall || !t.by.CountsCalls() {
		c := t.cellOf(at, field)
		c.countRow(s.Status)
		c.countRun(s.TraceID)
		t.measureDuration(c, s.DurationNS, s.TraceID)
	}
	if share.Usage == nil && share.Cost == nil {
		return
	}
	entity = cmp.Or(share.Agent, entity)
	c := t.cellOf(at, field)
	c.countRun(s.TraceID)
	c.spend(share.Usage, share.Cost)
	if share.Unpriced() {
		c.Unpriced++
	}
	if t.count >= 0 && share.Usage != nil {
		if tokens := *share.Usage.Counts()[t.count]; tokens != nil {
			t.measure(c, float64(*tokens), 1, s.TraceID)
		}
	}
}

func spanField(s *core.Span, share *rollup.Share, key string) string {
	switch key {
	case core.LabelName:
		return s.Name
	case core.LabelStatus:
		return string(s.Status)
	case core.LabelKind:
		return string(s.Kind)
	case core.LabelModel:
		return share.Model
	case core.LabelProvider:
		return share.Provider
	case core.LabelAgent:
		return share.Agent
	}
	return ""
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
