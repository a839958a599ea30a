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

const budgetKind = "model-budget"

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

// ledger changes a model's books. Changes that wait together are written together, so that many
// calls cost few commits and do not compete with each other for the document's revision.
type ledger struct {
	store core.DocumentStore
	key   core.DocumentKey
	// unsettled counts this server's holds.
	unsettled atomic.Int64

	// writing is held by the one who writes everybody's changes.
	writing sync.Mutex
	mu      sync.Mutex
	waiting []*change
}

type change struct {
	apply func(*books)
	err   error
}

var errUnchanged = errors.New("nothing to write")

func (l *ledger) read(ctx context.Context) (*books, error) {
	document, err := l.store.Document(ctx, l.key)
	if err != nil && !errors.Is(err, core.ErrNotFound) {
		return nil, err
	}
	return booksOf(&document)
}

// update returns once the change is durable. apply may be called several times, and the last counts.
func (l *ledger) update(ctx context.Context, apply func(*books)) error {
	own := &change{apply: apply}
	l.mu.Lock()
	l.waiting = append(l.waiting, own)
	l.mu.Unlock()

	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	changes := l.waiting
	l.waiting = nil
	l.mu.Unlock()
	if len(changes) > 0 { // otherwise the writer before has taken ours along
		err := l.write(ctx, changes)
		for _, c := range changes {
			c.err = err
		}
	}
	return own.err
}

func (l *ledger) write(ctx context.Context, changes []*change) error {
	err := core.UpdateDocument(ctx, l.store, l.key, func(document *core.Document) error {
		b, err := booksOf(document)
		if err != nil {
			return err
		}
		for _, c := range changes {
			c.apply(b)
		}
		if !b.changed {
			return errUnchanged
		}
		document.Body, err = json.Marshal(b)
		return err
	})
	if errors.Is(err, errUnchanged) {
		return nil
	}
	return err
}
