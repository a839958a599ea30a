package badgerstore

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// A document has a pointer under its key, which holds no users' text, and a body under its revision.
// No two versions share a body's keys, so a purge can drop the one that was replaced.

// documentPointer says where a document's current body is.
type documentPointer struct {
	revision int64
	chunks   uint32
	trace    core.TraceID
}

func codePointer(c *codec.Codec, p *documentPointer) {
	codec.Integer(c, &p.revision)
	codec.Integer(c, &p.chunks)
	c.Fixed(p.trace[:])
}

func pointerOf(value []byte) (p documentPointer) {
	codePointer(codec.Reader(frozen(value)), &p)
	return p
}

func codeBody(c *codec.Codec, subjects *[]string, body *string) {
	c.Texts(subjects)
	codec.Text(c, body)
}

// documentKey sorts as core.DocumentKey.Compare does, since no project or kind holds a zero byte.
func documentKey(key core.DocumentKey) []byte {
	return append([]byte{documentPrefix}, key.Project+"\x00"+key.Kind+"\x00"+key.ID...)
}

func parseDocumentKey(key []byte) core.DocumentKey {
	fields := strings.SplitN(string(key[1:]), "\x00", 3)
	return core.DocumentKey{Project: fields[0], Kind: fields[1], ID: fields[2]}
}

func documentsPrefix(filter core.DocumentFilter) []byte {
	switch {
	case filter.AnyProject:
		return []byte{documentPrefix}
	case filter.Kind == "":
		return append([]byte{documentPrefix}, filter.Project+"\x00"...)
	}
	return documentKey(core.DocumentKey{Project: filter.Project, Kind: filter.Kind, ID: filter.IDPrefix})
}

func bodyKeys(revision int64) []byte {
	return binary.BigEndian.AppendUint64([]byte{bodyPrefix}, uint64(revision))
}

func (v *snapshot) document(key core.DocumentKey, p documentPointer) (core.Document, error) {
	var stored []byte
	for chunk := range p.chunks {
		var err error
		stored, err = v.appendValue(stored, binary.BigEndian.AppendUint32(bodyKeys(p.revision), chunk))
		if err != nil {
			return core.Document{}, err
		}
	}
	document := core.Document{DocumentKey: key, Revision: p.revision, TraceID: p.trace}
	var body string
	c := codec.Reader(frozen(stored))
	codeBody(c, &document.Subjects, &body)
	document.Body = []byte(body)
	return document, c.Err()
}

// Document implements core.DocumentStore.
func (s *Store) Document(_ context.Context, key core.DocumentKey) (core.Document, error) {
	return reading(s, func(v *snapshot) (core.Document, error) {
		value, err := v.value(documentKey(key))
		if err != nil {
			return core.Document{}, err
		}
		if value == nil {
			return core.Document{}, core.Errorf(core.ErrNotFound, "there is no such %s", key.Kind)
		}
		return v.document(key, pointerOf(value))
	})
}

var errEnough = errors.New("the page is full")

// Documents implements core.DocumentStore.
func (s *Store) Documents(ctx context.Context, filter core.DocumentFilter, limit int) ([]core.Document, error) {
	return reading(s, func(v *snapshot) (documents []core.Document, err error) {
		err = v.scan(documentsPrefix(filter), func(key, value []byte) error {
			if len(documents) >= limit {
				return errEnough
			}
			if name := parseDocumentKey(key); filter.Matches(name) {
				document, err := v.document(name, pointerOf(value))
				if err != nil {
					return err
				}
				documents = append(documents, document)
			}
			return ctx.Err()
		})
		if err != nil && !errors.Is(err, errEnough) {
			return nil, err
		}
		return documents, nil
	})
}

// SwapDocuments implements core.DocumentStore.
func (s *Store) SwapDocuments(ctx context.Context, documents []core.Document) ([]int64, error) {
	revisions := make([]int64, len(documents))
	err := s.update(ctx, func(c *commit) error {
		for i := range documents {
			document := &documents[i]
			key := documentKey(document.DocumentKey)
			value, err := c.snapshot.value(key)
			if err != nil {
				return err
			}
			old := pointerOf(value)
			if old.revision != document.Revision {
				continue
			}
			if value != nil {
				c.removeDocument(key, old)
			}
			c.lastRevision++
			revisions[i] = c.lastRevision
			if document.Body != nil {
				c.putDocument(document, c.lastRevision)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return revisions, nil
}

func (c *commit) putDocument(document *core.Document, revision int64) {
	var body, pointer codec.Codec
	codeBody(&body, &document.Subjects, new(frozen(document.Body)))
	p := documentPointer{revision: revision, trace: document.TraceID}
	for chunk := range slices.Chunk(body.Out, chunkBytes) {
		c.extras[string(binary.BigEndian.AppendUint32(bodyKeys(revision), p.chunks))] = chunk
		p.chunks++
	}
	codePointer(&pointer, &p)
	c.extras[string(documentKey(document.DocumentKey))] = pointer.Out
}

func (c *commit) removeDocument(key []byte, p documentPointer) {
	c.extras[string(key)] = nil
	c.discard(bodyKeys(p.revision))
}

// removeDocuments removes the documents that go with the erased traces, or that name one of userIDs.
func (e *erasure) removeDocuments(userIDs []string) error {
	isErased := func(subject string) bool { return slices.Contains(userIDs, subject) }
	return e.snapshot.scan(documentsPrefix(core.DocumentFilter{Project: e.project}), func(key, value []byte) error {
		p := pointerOf(value)
		doomed := !p.trace.IsZero() && e.traces[p.trace]
		if !doomed && len(userIDs) > 0 {
			document, err := e.snapshot.document(parseDocumentKey(key), p)
			if err != nil {
				return err
			}
			doomed = slices.ContainsFunc(document.Subjects, isErased)
		}
		if doomed {
			e.removeDocument(key, p)
			e.deleted.Documents++
		}
		return nil
	})
}
