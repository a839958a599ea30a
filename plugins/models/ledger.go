package models

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core"
)

const (
	budgetKind = "model-budget"
	// After a commit the ledger rests restFactor times as long as that took, up to longestRest. Each is
	// synced, and ingest shares the store's writer.
	restFactor  = 20
	longestRest = 200 * time.Millisecond
)

// books is what a model has been used for, by plugin. It is one document that all servers share.
type books struct {
	// Day is the date of Today, in UTC.
	Day   string           `json:"day"`
	Today map[string]Usage `json:"today"`
	Total map[string]Usage `json:"total"`

	changed bool
}

// booksOf reads a document, which may be empty, as of today. The day only moves forward, so a
// server whose clock is behind cannot start it again.
func booksOf(document *core.Document) (*books, error) {
	b := &books{Today: map[string]Usage{}, Total: map[string]Usage{}}
	if document.Body != nil {
		if err := json.Unmarshal(document.Body, b); err != nil {
			return nil, err
		}
	}
	if today := time.Now().UTC().Format(time.DateOnly); today > b.Day {
		b.Day = today
		clear(b.Today)
	}
	return b, nil
}

func (b *books) add(plugin, day string, amount Usage) {
	b.changed = true
	b.Total[plugin] = b.Total[plugin].plus(amount)
	if day == b.Day {
		b.Today[plugin] = b.Today[plugin].plus(amount)
	}
}

func (b *books) allToday() (all Usage) {
	for _, usage := range b.Today {
		all = all.plus(usage)
	}
	return all
}

// ledger changes a model's books. Changes that wait together are written together, with the answers
// that they paid for, so that many calls cost few commits and do not compete for the document's revision.
type ledger struct {
	store core.DocumentStore
	key   core.DocumentKey
	// unsettled counts this server's holds.
	unsettled atomic.Int64

	// writing is held by the one who writes everybody's changes. It guards restUntil.
	writing   chan struct{}
	restUntil time.Time

	mu      sync.Mutex
	waiting []*change
}

func newLedger(store core.DocumentStore, model string) *ledger {
	return &ledger{store: store, key: core.DocumentKey{Kind: budgetKind, ID: model}, writing: make(chan struct{}, 1)}
}

type change struct {
	apply func(*books)
	along []core.Document
	// written is closed once err is set.
	written chan struct{}
	err     error
}

func (l *ledger) document(ctx context.Context) (core.Document, error) {
	document, err := l.store.Document(ctx, l.key)
	if errors.Is(err, core.ErrNotFound) {
		return core.Document{DocumentKey: l.key}, nil
	}
	return document, err
}

func (l *ledger) read(ctx context.Context) (*books, error) {
	document, err := l.document(ctx)
	if err != nil {
		return nil, err
	}
	return booksOf(&document)
}

// update returns once the change is durable, and with it some other documents. apply may be called
// several times, and the last counts.
func (l *ledger) update(ctx context.Context, apply func(*books), along ...core.Document) error {
	own := &change{apply: apply, along: along, written: make(chan struct{})}
	l.mu.Lock()
	l.waiting = append(l.waiting, own)
	l.mu.Unlock()

	select {
	case <-own.written:
		return own.err
	case l.writing <- struct{}{}:
	}
	defer func() { <-l.writing }()
	select {
	case <-own.written: // by the writer before
		return own.err
	case <-time.After(time.Until(l.restUntil)):
	}
	l.mu.Lock()
	changes := l.waiting
	l.waiting = nil
	l.mu.Unlock()

	began := time.Now()
	err := l.write(ctx, changes)
	l.restUntil = time.Now().Add(min(restFactor*time.Since(began), longestRest))
	for _, c := range changes {
		c.err = err
		close(c.written)
	}
	return err
}

// write tries until no other server comes in between.
func (l *ledger) write(ctx context.Context, changes []*change) error {
	var along []core.Document
	for _, c := range changes {
		along = append(along, c.along...)
	}
	for ctx.Err() == nil {
		document, err := l.document(ctx)
		if err != nil {
			return err
		}
		b, err := booksOf(&document)
		if err != nil {
			return err
		}
		for _, c := range changes {
			c.apply(b)
		}
		if !b.changed {
			return nil
		}
		if document.Body, err = json.Marshal(b); err != nil {
			return err
		}
		revisions, err := l.store.SwapDocuments(ctx, append([]core.Document{document}, along...))
		if err != nil || revisions[0] != 0 {
			return err
		}
		along = nil // each document stands alone, so these have been written
	}
	return ctx.Err()
}
