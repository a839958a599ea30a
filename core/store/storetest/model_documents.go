package storetest

import (
	"context"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Document implements core.DocumentStore.
func (m *Model) Document(_ context.Context, key core.DocumentKey) (core.Document, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	document, found := m.documents[key]
	if !found {
		return core.Document{}, core.ErrNotFound
	}
	return clone(document), nil
}

// Documents implements core.DocumentStore.
func (m *Model) Documents(_ context.Context, filter core.DocumentFilter, limit int) (found []core.Document, _ error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range slices.SortedFunc(maps.Keys(m.documents), core.DocumentKey.Compare) {
		if filter.Matches(key) && len(found) < limit {
			found = append(found, clone(m.documents[key]))
		}
	}
	return found, nil
}

// SwapDocuments implements core.DocumentStore.
func (m *Model) SwapDocuments(_ context.Context, documents []core.Document) ([]int64, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	revisions := make([]int64, len(documents))
	for i, document := range documents {
		if m.documents[document.DocumentKey].Revision != document.Revision {
			continue
		}
		document.Revision = int64(m.tick())
		revisions[i] = document.Revision
		if document.Body == nil {
			delete(m.documents, document.DocumentKey)
		} else {
			m.documents[document.DocumentKey] = clone(document)
		}
	}
	return revisions, nil
}

func (m *Model) removeDocuments(project string, deleted *core.Deleted, doomed func(core.Document) bool) {
	for key, document := range m.documents {
		if key.Project == project && doomed(document) {
			delete(m.documents, key)
			deleted.Documents++
		}
	}
}
