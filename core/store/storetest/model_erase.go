package storetest

import (
	"context"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// remove deletes the trace's signals that are doomed, and counts them.
func (m *Model) remove(t *trace, deleted *core.Deleted, doomed func(signal) bool) {
	counts := map[string]*int{"log": &deleted.Logs, "point": &deleted.Metrics, "score": &deleted.Scores, "feedback": &deleted.Feedback}
	for key, s := range t.signals {
		if doomed(s) {
			delete(t.signals, key)
			if *counts[key.kind]++; key.inRow() {
				t.changed = m.tick()
			}
		}
	}
}

func (m *Model) removeTrace(t *trace, deleted *core.Deleted) {
	m.remove(t, deleted, func(signal) bool { return true })
	deleted.Traces += min(len(t.spans), 1)
	deleted.Spans += len(t.spans)
	delete(m.traces, t.traceKey)
}

func (m *Model) removeRun(t *trace, deleted *core.Deleted) {
	m.removeTrace(t, deleted)
	m.remove(m.trace(t.project, core.TraceID{}), deleted, func(s signal) bool {
		_, ofRun := t.spans[s.span]
		return ofRun
	})
}

// erase visits each of a project's traces once for each pass, and notes that a purge is owed.
func (m *Model) erase(project string, passes ...func(*trace, *core.Deleted)) (deleted core.Deleted, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, pass := range passes {
		for _, t := range m.tracesOf(project) {
			pass(t, &deleted)
		}
	}
	if deleted.Total() > 0 && m.purge.PendingSince == 0 {
		m.purge.PendingSince = m.tick()
	}
	return deleted, nil
}

func (m *Model) tracesOf(project string) []*trace {
	return slices.DeleteFunc(slices.Collect(maps.Values(m.traces)), func(t *trace) bool { return t.project != project })
}

// DeleteRun implements core.Eraser.
func (m *Model) DeleteRun(_ context.Context, project string, id core.TraceID) (core.Deleted, error) {
	return m.erase(project, func(t *trace, deleted *core.Deleted) {
		if t.id == id && !id.IsZero() {
			m.removeRun(t, deleted)
		}
	})
}

// DeleteSubject implements core.Eraser.
func (m *Model) DeleteSubject(_ context.Context, project string, userIDs []string) (core.Deleted, error) {
	isSubject := func(l core.Label) bool { return l.Key == core.LabelSubject && slices.Contains(userIDs, l.Value) }
	return m.erase(project, func(t *trace, deleted *core.Deleted) {
		if run, _, _ := t.run(); slices.ContainsFunc(run.Labels, isSubject) {
			m.removeRun(t, deleted)
		}
	}, func(t *trace, deleted *core.Deleted) {
		m.remove(t, deleted, func(s signal) bool { return slices.ContainsFunc(s.record.AppendLabels(nil), isSubject) })
	})
}

// DeleteRecord implements core.Eraser.
func (m *Model) DeleteRecord(context.Context, core.Ref) (bool, error) { return false, errPending }

// Expire implements core.Eraser.
func (m *Model) Expire(_ context.Context, project string, before core.Time) (core.Deleted, error) {
	return m.erase(project, func(t *trace, deleted *core.Deleted) {
		if t.id.IsZero() {
			m.remove(t, deleted, func(s signal) bool { return s.arrived < before })
		} else if t.arrived < before {
			m.removeTrace(t, deleted)
		}
	})
}

// Purge implements core.Eraser.
func (m *Model) Purge(context.Context) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.purge = core.PurgeState{LastPurge: m.tick()}
	return nil
}

// PurgeState implements core.Eraser.
func (m *Model) PurgeState(context.Context) (core.PurgeState, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.purge, nil
}
