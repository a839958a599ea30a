package core

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/mcpd/mcpd/core/limits"
)

// DocumentStore keeps the small things that are not signals, such as views, budgets and a dataset's
// cases. A new one of those needs a Kind, and no change to any store.
//
// Documents never expire. They are in backups and migrations, and erasure takes them along: see
// Eraser. The bytes of a replaced or deleted document leave the disk with the next Purge.
type DocumentStore interface {
	// Document returns one document, or ErrNotFound.
	Document(ctx context.Context, key DocumentKey) (Document, error)
	// Documents lists up to limit documents, in the order of DocumentKey.Compare.
	Documents(ctx context.Context, filter DocumentFilter, limit int) ([]Document, error)
	// SwapDocuments writes each document whose Revision is the stored one's, zero standing for none,
	// and deletes it instead if its Body is nil. Each stands alone, and no key comes twice. It returns
	// each one's new revision, or zero where another writer came first, on any server. A key never
	// has the same revision twice.
	SwapDocuments(ctx context.Context, documents []Document) (revisions []int64, err error)
}

// DocumentKey names a document. It must hold no users' text, since a store may keep keys longer.
type DocumentKey struct {
	// Project is empty for what belongs to the whole deployment.
	Project, Kind, ID string
}

// Compare orders keys by project, kind and id, bytewise.
func (k DocumentKey) Compare(other DocumentKey) int {
	return cmp.Or(cmp.Compare(k.Project, other.Project), cmp.Compare(k.Kind, other.Kind), cmp.Compare(k.ID, other.ID))
}

// Document is a JSON value under a key.
type Document struct {
	DocumentKey
	Revision int64
	// Body has been redacted by whoever writes it.
	Body []byte
	// TraceID is the run that the document goes with when that is deleted. It may be zero.
	TraceID TraceID
	// Subjects are the users, as LabelSubject values, whose erasure takes the document along even
	// after its run has expired.
	Subjects []string
}

// DocumentFilter selects documents.
type DocumentFilter struct {
	Project string
	// AnyProject takes the place of Project.
	AnyProject bool
	// Kind is empty for all kinds.
	Kind     string
	IDPrefix string
	// After is the last key of the page before.
	After *DocumentKey
}

// Matches applies the filter.
func (f *DocumentFilter) Matches(key DocumentKey) bool {
	return (f.AnyProject || f.Project == key.Project) && wanted(f.Kind, key.Kind) &&
		strings.HasPrefix(key.ID, f.IDPrefix) && (f.After == nil || f.After.Compare(key) < 0)
}

// UpdateDocument reads a document, lets change alter it, and writes it back, until no other writer
// comes in between. A document that does not exist has no Body. An error from change writes nothing.
func UpdateDocument(ctx context.Context, store DocumentStore, key DocumentKey, change func(*Document) error) error {
	for ctx.Err() == nil {
		document, err := store.Document(ctx, key)
		if errors.Is(err, ErrNotFound) {
			document, err = Document{DocumentKey: key}, nil
		}
		if err != nil {
			return err
		}
		if err := change(&document); err != nil {
			return err
		}
		revisions, err := store.SwapDocuments(ctx, []Document{document})
		if err != nil || revisions[0] != 0 {
			return err
		}
	}
	return ctx.Err()
}

// WalkDocuments visits every document that a filter selects, and ends at the first error.
func WalkDocuments(ctx context.Context, store DocumentStore, filter DocumentFilter, visit func(Document) error) error {
	const pageSize = 200
	for {
		page, err := store.Documents(ctx, filter, pageSize)
		if err != nil {
			return err
		}
		for _, document := range page {
			if err := visit(document); err != nil {
				return err
			}
		}
		if len(page) < pageSize {
			return nil
		}
		filter.After = &page[len(page)-1].DocumentKey
	}
}

// DocumentID makes an id of a name, which may be a user's text.
func DocumentID(name string) string {
	sum := sha256.Sum256([]byte(name))
	return hex.EncodeToString(sum[:16])
}

// Decode reads the document's body.
func (d *Document) Decode(into any) error {
	if err := json.Unmarshal(d.Body, into, jsontext.AllowDuplicateNames(true)); err != nil {
		return fmt.Errorf("read the %s %s: %w", d.Kind, d.ID, err)
	}
	return nil
}

// Encode sets the document's body. A sender's JSON in it may repeat a key.
func (d *Document) Encode(value any) (err error) {
	d.Body, err = json.Marshal(value, jsontext.AllowDuplicateNames(true))
	if len(d.Body) > limits.DocumentBytes {
		return Errorf(ErrTooLarge, "a %s is at most %d bytes", d.Kind, limits.DocumentBytes)
	}
	return err
}

// DeleteDocument deletes a document, or returns ErrNotFound.
func DeleteDocument(ctx context.Context, store DocumentStore, key DocumentKey) error {
	return UpdateDocument(ctx, store, key, func(document *Document) error {
		if document.Body == nil {
			return ErrNotFound
		}
		document.Body = nil
		return nil
	})
}
