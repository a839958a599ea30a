package storetest

import (
	"context"
	"errors"

	"github.com/mcpd/mcpd/core"
)

var errPending = errors.New("this store does not keep documents or deletions yet")

// Document implements core.DocumentStore.
func (*Model) Document(context.Context, core.DocumentKey) (core.Document, error) {
	return core.Document{}, errPending
}

// Documents implements core.DocumentStore.
func (*Model) Documents(context.Context, core.DocumentFilter, int) ([]core.Document, error) {
	return nil, errPending
}

// SwapDocuments implements core.DocumentStore.
func (*Model) SwapDocuments(context.Context, []core.Document) ([]int64, error) {
	return nil, errPending
}

// Deletions implements core.Reader.
func (*Model) Deletions(context.Context, string, core.Page) ([]core.Deletion, error) {
	return nil, errPending
}
