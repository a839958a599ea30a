package sqlstore

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/core"
)

var errPending = errors.New("this store does not keep documents or deletions yet")

// Document implements core.DocumentStore.
func (*Store) Document(context.Context, core.DocumentKey) (core.Document, error) {
	return core.Document{}, errPending
}

// Documents implements core.DocumentStore.
func (*Store) Documents(context.Context, core.DocumentFilter, int) ([]core.Document, error) {
	return nil, errPending
}

// SwapDocuments implements core.DocumentStore.
func (*Store) SwapDocuments(context.Context, []core.Document) ([]int64, error) {
	return nil, errPending
}

// Deletions implements core.Reader.
func (*Store) Deletions(context.Context, string, core.Page) ([]core.Deletion, error) {
	return nil, errPending
}

// Sessions implements core.Reader.
func (*Store) Sessions(context.Context, core.RunFilter, core.Page) ([]core.Session, error) {
	return nil, errors.New("this store does not list sessions yet")
}
