package tally

import (
	"cmp"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// Row is a run or a call as plain numbers, for a store that keeps them so.
type Row struct {
	Trace core.TraceID
	// Counts is false for a span that adds only to what was spent. IsOfRun counts its Trace among the Runs.
	Counts, IsOfRun, Failed bool
	// DurationNS is core.NoKey for a row without one.
	DurationNS                                 int64
	Spans, InputTokens, OutputTokens, Unpriced int64
	Dollars                                    float64
	IsPriced                                   bool
}

// AddRow counts a row in a group.
func (t *Table) AddRow(g *Group, at core.Time, row *Row) { t.addRow(t.cellAt(g, at), row) }

func (t *Table) addRow(c *cell, row *Row) {
	if row.Counts {
		c.Count++
		if row.Failed {
			c.Errors++
		}
		if t.hasDuration && row.DurationNS != core.NoKey {
			t.measure(c, float64(row.DurationNS)/1e6, 1, row.Trace)
		}
	}
	if row.IsOfRun {
		c.countRun(row.Trace)
	}
	c.Spans += row.Spans
	c.InputTokens += row.InputTokens
	c.OutputTokens += row.OutputTokens
	c.Unpriced += row.Unpriced
	if row.IsPriced {
		c.cost.Add(row.Dollars)
		c.Priced++
	}
}

// AddRun counts a run.
func (t *Table) AddRun(r *core.Run) {
	row := Row{
		Trace: r.TraceID, Counts: true, Failed: r.Status == core.StatusError, DurationNS: r.Key(core.SortDuration),
		Spans: int64(r.SpanCount), Unpriced: int64(r.Unpriced),
	}
	row.InputTokens, row.OutputTokens = r.Usage.Tokens()
	row.Dollars, row.IsPriced = r.Cost.Dollars()
	values := func(key string) []core.Label { return core.LabelsOf(r.Labels, key) }
	for c := range t.cellsOf(r.StartTime, values) {
		t.addRow(c, &row)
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
	if !share.Spends() {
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
		t.addValue(c, s.Value, s.TraceID, run != nil)
	}
}

// AddValue counts a score's value in a group. isOfRun counts its trace among the Runs.
func (t *Table) AddValue(g *Group, at core.Time, value float64, trace core.TraceID, isOfRun bool) {
	t.addValue(t.cellAt(g, at), value, trace, isOfRun)
}

func (t *Table) addValue(c *cell, value float64, trace core.TraceID, isOfRun bool) {
	c.Count++
	if isOfRun {
		c.countRun(trace)
	}
	t.measure(c, value, 1, trace)
}
