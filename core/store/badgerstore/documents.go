package badgerstore

import (
	"cmp"
	"context"
	"encoding/binary"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/codec"
)

// A document has a pointer under its key, which holds no users' text, and a body under its revision.
// No two versions share a body's keys, so a purge can drop the one that was replaced.

// documentPointer says where a document's current body is.
type documentPointer struct {
	revision int64
	chunks   uint32
	trace    core.TraceID
	// inline is the body of a document that belongs to no project, and so to no user. Such a one may change
	// many times a second, and leaves nothing to purge.
	inline string
}

func codePointer(c *codec.Codec, p *documentPointer) {
	codec.Integer(c, &p.revision)
	codec.Integer(c, &p.chunks)
	c.Fixed(p.trace[:])
	codec.Text(c, &p.inline)
}

func pointerOf(value []byte) (p documentPointer) {
	codePointer(codec.Reader(reuse.String(value)), &p)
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

func bodyKey(revision int64, chunk uint32) []byte {
	return binary.BigEndian.AppendUint32(bodyKeys(revision), chunk)
}

func (v *snapshot) unreadableDocument() error { return v.store.damaged("a document cannot be read") }

func (v *snapshot) document(key core.DocumentKey, p documentPointer) (core.Document, error) {
	stored := []byte(p.inline)
	for chunk := range p.chunks {
		longer, sound, err := v.appendChunk(stored, bodyKey(p.revision, chunk))
		if err != nil {
			return core.Document{}, err
		}
		if !sound {
			return core.Document{}, v.unreadableDocument()
		}
		stored = longer
	}
	document := core.Document{DocumentKey: key, Revision: p.revision, TraceID: p.trace}
	var body string
	c := codec.Reader(reuse.String(stored))
	codeBody(c, &document.Subjects, &body)
	if c.Failed {
		return core.Document{}, v.unreadableDocument()
	}
	document.Body = []byte(body)
	return document, nil
}

// Document implements core.DocumentStore.
func (s *Store) Document(_ context.Context, key core.DocumentKey) (core.Document, error) {
	return reading(s, func(v *snapshot) (core.Document, error) {
		value := v.resident.get(documentKey(key))
		if value == nil {
			return core.Document{}, core.Errorf(core.ErrNotFound, "there is no such %s", key.Kind)
		}
		return v.document(key, pointerOf(value))
	})
}

// Documents implements core.DocumentStore.
func (s *Store) Documents(ctx context.Context, filter core.DocumentFilter, limit int) ([]core.Document, error) {
	var first []byte
	if filter.After != nil {
		first = documentKey(*filter.After)
	}
	return reading(s, func(v *snapshot) (documents []core.Document, err error) {
		for key, value := range v.resident.from(documentsPrefix(filter), first) {
			if len(documents) >= limit {
				break
			}
			name := parseDocumentKey(key)
			if !filter.Matches(name) {
				continue
			}
			document, err := v.document(name, pointerOf(value))
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return nil, err
			}
			documents = append(documents, document)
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
			if strings.Contains(document.Project+document.Kind, "\x00") {
				return core.Errorf(core.ErrInvalid, "a document's project and kind cannot hold a zero byte")
			}
			key := documentKey(document.DocumentKey)
			if pointerOf(c.resident.get(key)).revision != document.Revision {
				continue
			}
			c.lastRevision++
			revisions[i] = c.lastRevision
			if document.Body == nil {
				c.setDocument(key, nil, nil)
			} else {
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
	var body codec.Codec
	codeBody(&body, &document.Subjects, new(reuse.String(document.Body)))
	p := &documentPointer{revision: revision, trace: document.TraceID}
	var chunks []keyValue
	if document.Project == "" && len(body.Out) < chunkBytes {
		p.inline = reuse.String(body.Out)
	} else {
		for _, value := range c.workers[0].room.cut(body.Out) {
			chunks = append(chunks, keyValue{bodyKey(revision, p.chunks), value})
			p.chunks++
		}
	}
	c.setDocument(documentKey(document.DocumentKey), p, chunks)
}

// setDocument replaces a document, or deletes it if p is nil. The old body is left to the next purge.
func (c *commit) setDocument(key []byte, p *documentPointer, chunks []keyValue) {
	c.step(func(out *transactions) {
		old := pointerOf(out.resident.get(key))
		var pointer codec.Codec
		if p != nil {
			out.setChunks(&newChunks{inBadger: chunks}, garbageKey(bodyKeys(p.revision)))
			codePointer(&pointer, p)
		}
		out.setResident(key, pointer.Out)
		if old.chunks > 0 {
			out.markRemoved(garbageKey(bodyKeys(old.revision)))
		}
	})
}

// removeDocuments removes the documents that go with the erased traces, or that name one of userIDs.
func (e *erasure) removeDocuments(userIDs []string) error {
	isErased := func(subject string) bool { return slices.Contains(userIDs, subject) }
	for key, value := range e.resident.withPrefix(documentsPrefix(core.DocumentFilter{Project: e.project})...) {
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
			e.setDocument(key, nil, nil)
			e.deleted.Documents++
		}
	}
	return nil
}
