package sqlstore

import (
	"context"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// Document implements core.DocumentStore.
func (s *Store) Document(ctx context.Context, key core.DocumentKey) (core.Document, error) {
	found, err := peek(ctx, s, key.Project, func(v *view) ([]core.Document, error) {
		return v.documents(ctx, v.where(Build("trace = ? AND id = ?", key.Kind, key.ID)), 1)
	})
	if err != nil {
		return core.Document{}, err
	}
	if len(found) == 0 {
		return core.Document{}, core.ErrNotFound
	}
	return found[0], nil
}

// Documents implements core.DocumentStore.
func (s *Store) Documents(ctx context.Context, filter core.DocumentFilter, limit int) ([]core.Document, error) {
	return peek(ctx, s, filter.Project, func(v *view) ([]core.Document, error) {
		conditions := []SQL{always}
		if !filter.AnyProject {
			conditions = append(conditions, v.where())
		}
		if filter.Kind != "" {
			conditions = append(conditions, Build("trace = ?", filter.Kind))
		}
		if prefix := filter.IDPrefix; prefix != "" {
			conditions = append(conditions, Build("id >= ? AND id < ?", prefix, pastPrefix(prefix)))
		}
		if after := filter.After; after != nil {
			conditions = append(conditions,
				Build("(project, trace, id) > (?, ?, ?)", after.Project, after.Kind, after.ID))
		}
		return v.documents(ctx, and(conditions...), limit)
	})
}

// pastPrefix is above every text that has the prefix, since UTF-8 never holds the byte 0xFF.
func pastPrefix(prefix string) string { return prefix + "\xff" }

func (v *view) documents(ctx context.Context, where SQL, limit int) (documents []core.Document, err error) {
	var key core.DocumentKey
	var revision int64
	var body, owners string
	query := Build("SELECT project, trace, id, version, body, details FROM ? ORDER BY project, trace, id LIMIT ?",
		v.From(Documents, where), int64(limit))
	err = v.querier.Query(ctx, query, []any{&key.Project, &key.Kind, &key.ID, &revision, &body, &owners}, func() error {
		document := core.Document{DocumentKey: key, Revision: revision, Body: []byte(body)}
		var subjects []core.Label
		c := codec.Reader(owners)
		c.Fixed(document.TraceID[:])
		c.Labels(&subjects)
		for _, subject := range subjects {
			document.Subjects = append(document.Subjects, subject.Value)
		}
		documents = append(documents, document)
		return c.Err()
	})
	return documents, err
}

// SwapDocuments implements core.DocumentStore.
func (s *Store) SwapDocuments(ctx context.Context, documents []core.Document) ([]int64, error) {
	revisions := make([]int64, len(documents))
	places := map[string][]int{}
	for i := range documents {
		places[documents[i].Project] = append(places[documents[i].Project], i)
	}
	for project, own := range places {
		err := s.change(ctx, s.sideLane(project), func(c *change) error {
			return c.swap(ctx, documents, own, revisions)
		})
		if err != nil {
			return nil, err
		}
	}
	return revisions, nil
}

// swap swaps the documents at some places, and sets their revisions.
func (c *change) swap(ctx context.Context, documents []core.Document, places []int, revisions []int64) error {
	keys := make([]Key, len(places))
	for i, place := range places {
		keys[i] = Key{documents[place].Kind, documents[place].ID}
	}
	stored := map[Key]int64{}
	var key Key
	var revision int64
	query := c.selectFrom(Documents, "trace, id, version", c.withKeys(keys))
	err := c.querier.Query(ctx, query, []any{&key.Trace, &key.ID, &revision}, func() error {
		stored[key] = revision
		return nil
	})
	if err != nil {
		return err
	}
	var deleted []Key
	for i, place := range places {
		document := &documents[place]
		revisions[place] = int64(c.stamp)
		switch {
		case document.Revision != stored[keys[i]]:
			revisions[place] = 0
		case document.Body == nil:
			deleted = append(deleted, keys[i])
		default:
			c.putDocument(keys[i], document)
		}
	}
	c.deleted.Documents, err = c.removeKeys(ctx, Documents, deleted)
	return err
}

func (c *change) putDocument(key Key, document *core.Document) {
	labels := subjectLabels(document.Subjects)
	var owners codec.Codec
	owners.Fixed(document.TraceID[:])
	owners.Labels(&labels)
	labels = append(labels, traceLabel(traceKey(document.TraceID)))
	c.putOutside(Documents, key, labelHashes(c.project, labels), string(document.Body), string(owners.Out))
}
