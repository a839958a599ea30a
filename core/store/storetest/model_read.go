package storetest

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
	"github.com/mcpd/mcpd/core/transcript"
	"github.com/mcpd/mcpd/core/words"
)

// run rolls the trace up from nothing, by rollup, whose own tests work each rule out afresh. The spans share memory with the Model.
func (t *trace) run() (core.Run, []core.Span, bool) {
	spans := paged(slices.Collect(maps.Values(t.spans)),
		core.Page{Sort: core.SortTime, Ascending: true, Limit: len(t.spans)})
	rolled := rollup.Of(t.project, t.id, spans)
	var logs []core.LogRecord
	for key, versions := range t.versions {
		for _, version := range versions {
			if key.kind == core.SignalSpan || key.kind == core.SignalLog {
				rolled.Note(version)
			}
		}
	}
	for _, s := range t.signals {
		rolled.Note(s.record)
		if log, ok := s.record.(*core.LogRecord); ok {
			logs = append(logs, *log)
		}
	}
	transcript.Join(spans, logs)
	for _, f := range t.facets {
		rolled.Note(&f)
	}
	run, ok := rolled.Row()
	run.ReceivedAt, run.SpansAt = t.changed, t.spansAt
	return run, spans, ok
}

func paged[T any, P core.Row[T]](rows []T, page core.Page) []T {
	rows = slices.DeleteFunc(rows, func(r T) bool { return !page.Admits(P(&r).Position(page.Sort)) })
	slices.SortFunc(rows,
		func(a, b T) int { return page.Compare(P(&a).Position(page.Sort), P(&b).Position(page.Sort)) })
	return rows[:min(len(rows), page.Limit)]
}

func (m *Model) searchSpans(q *words.Query) func(core.Span) bool {
	if q == nil {
		return func(core.Span) bool { return true }
	}
	searcher := core.NewSearcher(q, m.indexLimit)
	return func(s core.Span) bool { return searcher.MatchesSpan(&s) }
}

func (m *Model) selects(f *core.RunFilter, run *core.Run, spans []core.Span) bool {
	return f.Matches(run) && slices.ContainsFunc(spans, m.searchSpans(f.Query))
}

// rows returns the runs that a filter selects, by their ids.
func (m *Model) rows(f core.RunFilter) map[core.TraceID]*core.Run {
	rows := map[core.TraceID]*core.Run{}
	for _, run := range m.runs(f) {
		rows[run.TraceID] = &run
	}
	return rows
}

func (m *Model) scores(f core.ScoreFilter) []core.Score {
	rows := m.rows(*cmp.Or(f.Runs, &core.RunFilter{Project: f.Project}))
	return signals(m, f.Project, func(s *core.Score) bool {
		return f.Matches(s, rows[s.TraceID]) && (f.Runs == nil || rows[s.TraceID] != nil)
	})
}

func (m *Model) runs(f core.RunFilter) (runs []core.Run) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, t := range m.tracesOf(f.Project) {
		if run, spans, ok := t.run(); ok && m.selects(&f, &run, spans) {
			runs = append(runs, run)
		}
	}
	return runs
}

func (m *Model) spans(f core.SpanFilter) (selected []core.Span) {
	m.mu.Lock()
	defer m.mu.Unlock()
	found := m.searchSpans(f.Query)
	for _, t := range m.tracesOf(f.Project) {
		run, spans, isRun := t.run()
		if !isRun || f.Runs != nil && !m.selects(f.Runs, &run, spans) {
			continue
		}
		selected = append(selected,
			slices.DeleteFunc(spans, func(s core.Span) bool { return !f.Matches(&s) || !found(s) })...)
	}
	return selected
}

// signals returns copies of the project's records of one type that are wanted.
func signals[T any](m *Model, project string, wanted func(*T) bool) (records []T) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, t := range m.tracesOf(project) {
		for _, s := range t.signals {
			if record, ok := any(s.record).(*T); ok && wanted(record) {
				records = append(records, *record)
			}
		}
	}
	return clone(records)
}

func detailed(spans []core.Span, detail core.Detail) []core.Span {
	if detail == core.Outline {
		for i := range spans {
			spans[i].Strip()
		}
	}
	return each(spans, cloneSpan)
}

// Runs implements core.Reader.
func (m *Model) Runs(_ context.Context, f core.RunFilter, page core.Page) ([]core.Run, error) {
	return paged(m.runs(f), page), nil
}

// Run implements core.Reader.
func (m *Model) Run(
	_ context.Context, project string, id core.TraceID, detail core.Detail,
) (core.Run, []core.Span, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	run, spans, ok := m.trace(project, id).run()
	if !ok {
		return core.Run{}, nil, core.ErrNotFound
	}
	return run, detailed(spans, detail), nil
}

// Spans implements core.Reader.
func (m *Model) Spans(_ context.Context, f core.SpanFilter, page core.Page, detail core.Detail) ([]core.Span, error) {
	return detailed(paged(m.spans(f), page), detail), nil
}

// Logs implements core.Reader.
func (m *Model) Logs(_ context.Context, f core.LogFilter, page core.Page) ([]core.LogRecord, error) {
	return paged(signals(m, f.Project, func(l *core.LogRecord) bool {
		return f.Matches(l) && (f.Query == nil || core.NewSearcher(f.Query, m.indexLimit).MatchesLog(l))
	}), page), nil
}

// Scores implements core.Reader.
func (m *Model) Scores(_ context.Context, f core.ScoreFilter, page core.Page) ([]core.Score, error) {
	return paged(m.scores(f), page), nil
}

// Feedback implements core.Reader.
func (m *Model) Feedback(_ context.Context, f core.FeedbackFilter, page core.Page) ([]core.Feedback, error) {
	return paged(signals(m, f.Project, f.Matches), page), nil
}

// Audit implements core.Reader.
func (m *Model) Audit(
	_ context.Context, project string, window core.Window, page core.Page,
) ([]core.AuditEntry, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return paged(slices.DeleteFunc(slices.Clone(m.audit), func(a core.AuditEntry) bool {
		return a.Project != project || !window.Holds(a.Timestamp)
	}), page), nil
}

// Projects implements core.Reader.
func (m *Model) Projects(context.Context) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	projects := map[string]bool{}
	for _, t := range m.traces {
		if len(t.spans)+len(t.signals) > 0 {
			projects[t.project] = true
		}
	}
	return slices.Sorted(maps.Keys(projects)), nil
}

// Discover implements core.Reader.
func (m *Model) Discover(_ context.Context, project, key, prefix string, limit int) ([]core.FacetValue, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	lastSeen := map[string]core.Time{}
	see := func(labels []core.Label, arrived core.Time) {
		for _, l := range labels {
			if l.Key == key && l.Discoverable() && strings.HasPrefix(l.Value, prefix) {
				lastSeen[l.Value] = max(lastSeen[l.Value], arrived)
			}
		}
	}
	for _, t := range m.tracesOf(project) {
		run, _, _ := t.run()
		see(run.Labels, run.ReceivedAt)
		for _, s := range t.signals {
			see(s.record.AppendLabels(nil), s.arrived)
		}
	}
	values := slices.Sorted(maps.Keys(lastSeen))
	return each(values[:min(len(values), limit)], func(v *string) core.FacetValue {
		return core.FacetValue{Value: *v, LastSeen: lastSeen[*v]}
	}), nil
}
