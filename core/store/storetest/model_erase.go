package storetest

import (
	"context"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// remove deletes the trace's signals that are doomed, and counts them.
func (m *Model) remove(t *trace, deleted *core.Deleted, doomed func(signal) bool) {
	for key, s := range t.signals {
		if !doomed(s) {
			continue
		}
		delete(t.signals, key)
		delete(t.versions, key)
		deleted.Count(key.kind, 1)
		if key.inRow() {
			t.changed = m.tick()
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
	if len(t.spans) > 0 {
		m.deletions[t.project] = append(m.deletions[t.project], core.Deletion{TraceID: t.id, At: m.tick()})
	}
	m.removeDocuments(t.project, deleted, func(d core.Document) bool { return d.TraceID == t.id })
	m.removeTrace(t, deleted)
	m.remove(m.trace(t.project, core.TraceID{}), deleted, func(s signal) bool {
		_, ofRun := t.spans[s.record.Ref().SpanID]
		return ofRun
	})
}

// erase visits each of a project's traces once for each pass, and notes that a purge is owed.
func (m *Model) erase(project string, passes ...func(*trace, *core.Deleted)) (deleted core.Deleted, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.trace(project, core.TraceID{}) // so that every pass runs at least once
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
		if t.id.IsZero() && !id.IsZero() {
			m.removeRun(m.trace(project, id), deleted)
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
		m.removeDocuments(project, deleted, func(d core.Document) bool {
			return slices.ContainsFunc(d.Subjects, func(id string) bool { return slices.Contains(userIDs, id) })
		})
	})
}

// DeleteRecord implements core.Eraser.
func (m *Model) DeleteRecord(_ context.Context, ref core.Ref) (bool, error) {
	deleted, err := m.erase(ref.Project, func(t *trace, deleted *core.Deleted) {
		m.remove(t, deleted, func(s signal) bool {
			own := s.record.Ref()
			return own.Signal == ref.Signal && own.TraceID == ref.TraceID && own.ID == ref.ID
		})
	})
	return deleted.Total() > 0, err
}

// Deletions implements core.Reader.
func (m *Model) Deletions(_ context.Context, project string, page core.Page) ([]core.Deletion, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return paged(slices.Clone(m.deletions[project]), page), nil
}

// Expire implements core.Eraser.
func (m *Model) Expire(_ context.Context, project string, before core.Time) (core.Deleted, error) {
	return m.erase(project, func(t *trace, deleted *core.Deleted) {
		if t.id.IsZero() {
			m.remove(t, deleted, func(s signal) bool { return s.arrived < before })
		} else if t.renewed < before {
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
