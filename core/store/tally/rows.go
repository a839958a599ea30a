package tally

import (
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// AddRun counts a run.
func (t *Table) AddRun(r *core.Run) {
	c := t.countRow(r.StartTime, r.Status, func(name string) string {
		switch name {
		case core.LabelName:
			return r.Name
		case core.LabelStatus:
			return string(r.Status)
		case core.LabelKind:
			return string(r.Kind)
		}
		if i := slices.Index(core.CorrelationKeys[:], name); i >= 0 {
			return *r.Correlation.Fields()[i]
		}
		return ""
	})
	c.Spans += int64(r.SpanCount)
	c.Unpriced += int64(r.Unpriced)
	c.spend(r.Usage, r.Cost)
	t.measureDuration(c, r.DurationNS, r.TraceID)
}

// AddSpan counts a span, whose IsBilled must be set. Its outline is enough.
func (t *Table) AddSpan(s *core.Span) {
	c := t.countRow(s.StartTime, s.Status, func(name string) string {
		switch name {
		case core.LabelName:
			return s.Name
		case core.LabelStatus:
			return string(s.Status)
		case core.LabelKind:
			return string(s.Kind)
		case core.LabelModel:
			return s.Model
		case core.LabelProvider:
			return s.Provider
		case core.LabelEntityName:
			return s.EntityName
		}
		return ""
	})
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

// AddScore counts a score.
func (t *Table) AddScore(s *core.Score) {
	t.measure(t.countRow(s.Timestamp, "", func(string) string { return s.ScorerID }), s.Value, 1, s.TraceID)
}
