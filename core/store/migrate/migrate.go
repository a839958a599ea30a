// Package migrate copies an embedded store into another Store. It can be stopped at any point and
// run again: writing a record twice changes nothing, and the target remembers how far it has come.
package migrate

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/store/badgerstore"
)

const (
	checkpointKey = "migration"
	// One write takes whole traces until it has this many records, or bytes of payload.
	writeRecords = 2000
	writeBytes   = 32 << 20
)

// Why a copy is refused.
var (
	ErrTargetInUse = errors.New("a server has already used the database, so its pseudonyms would differ from the " +
		"folder's: migrate into an empty database")
	// ErrSourceChanged keeps a resumed copy from missing new steps, or keeping what has been erased.
	ErrSourceChanged = errors.New("the data folder has changed since it was last copied into this database: " +
		"migrate into an empty database")
)

// checkpoint is how far a copy has come.
type checkpoint struct {
	Revision core.Time
	Position uint32
	Done     bool
}

// Summary is what the source holds, and so the target.
type Summary struct {
	Projects    int
	Runs, Spans int64
	// AlreadyDone says that an earlier call had finished, and this one wrote nothing.
	AlreadyDone bool
}

type copier struct {
	from *badgerstore.Store
	to   core.Store
	checkpoint
	// pending is what senders sent, and derived is written after it.
	pending, derived core.Batch
	bytes            int
}

// Copy copies every record with its arrival time, the documents, the audit log, and the state that servers share.
// It calls progress after each write.
func Copy(
	ctx context.Context, from *badgerstore.Store, to core.Store, progress func(done, total uint32),
) (Summary, error) {
	c := &copier{from: from, to: to}
	if err := c.begin(ctx); err != nil {
		return Summary{}, err
	}
	if c.Done {
		return Summary{AlreadyDone: true}, nil
	}
	if err := c.copyRecords(ctx, progress); err != nil {
		return Summary{}, fmt.Errorf("copy the records: %w", err)
	}
	if err := c.copyAudit(ctx); err != nil {
		return Summary{}, fmt.Errorf("copy the audit log: %w", err)
	}
	if err := c.copyDocuments(ctx); err != nil {
		return Summary{}, fmt.Errorf("copy the documents: %w", err)
	}
	summary, err := c.verify(ctx)
	if err != nil {
		return summary, err
	}
	c.Done = true
	return summary, c.save(ctx)
}

// RefuseUnfinished returns an error if a copy into the store has begun and not ended. A server on
// it would give part of each answer as the whole.
func RefuseUnfinished(ctx context.Context, store core.Coordinator) error {
	saved, err := store.State(ctx, checkpointKey)
	if saved == nil || err != nil {
		return err
	}
	var reached checkpoint
	if err := json.Unmarshal(saved, &reached); err != nil || reached.Done {
		return err
	}
	return errors.New("the database holds part of a data folder: run `mcpd migrate` again to copy the rest")
}

// begin finds where to start. The secret goes first, since it is what ties a target to one source.
func (c *copier) begin(ctx context.Context) error {
	states, err := c.from.States(ctx)
	if err != nil {
		return err
	}
	if states[ingest.SecretKey] == nil {
		return errors.New("no server has used the data folder, so there is nothing to copy")
	}
	secret, err := c.to.InitState(ctx, ingest.SecretKey, states[ingest.SecretKey])
	if err != nil {
		return err
	}
	if !bytes.Equal(secret, states[ingest.SecretKey]) {
		return ErrTargetInUse
	}
	revision, err := c.from.Revision()
	if err != nil {
		return err
	}
	c.Revision = revision
	saved, err := c.to.InitState(ctx, checkpointKey, c.encode())
	if err != nil {
		return err
	}
	if err := json.Unmarshal(saved, &c.checkpoint); err != nil {
		return fmt.Errorf("read how far the copy had come: %w", err)
	}
	if c.Revision != revision {
		return ErrSourceChanged
	}
	for key, value := range states {
		if _, err := c.to.InitState(ctx, key, value); err != nil {
			return err
		}
	}
	return nil
}

func (c *checkpoint) encode() []byte {
	doc, _ := json.Marshal(c) // numbers and a time always marshal
	return doc
}

func (c *copier) save(ctx context.Context) error {
	return c.to.SetState(ctx, checkpointKey, c.encode())
}

// verify counts each project's runs and spans on both sides.
func (c *copier) verify(ctx context.Context) (summary Summary, err error) {
	projects, err := c.from.Projects(ctx)
	if err != nil {
		return summary, err
	}
	for _, project := range projects {
		sent, sentErr := total(ctx, c.from, project)
		kept, keptErr := total(ctx, c.to, project)
		if err := errors.Join(sentErr, keptErr); err != nil {
			return summary, fmt.Errorf("count the runs: %w", err)
		}
		if kept.Count < sent.Count || kept.Spans < sent.Spans {
			return summary,
				fmt.Errorf("the project %q has %d runs and %d spans in the folder, but %d and %d in the database",
					project, sent.Count, sent.Spans, kept.Count, kept.Spans)
		}
		summary.Projects++
		summary.Runs += sent.Count
		summary.Spans += sent.Spans
	}
	return summary, nil
}

func total(ctx context.Context, store core.Aggregator, project string) (core.Tally, error) {
	tallies, err := store.TallyRuns(ctx, core.RunFilter{Project: project}, core.Grouping{})
	if len(tallies) == 0 {
		return core.Tally{}, err
	}
	return tallies[0], err
}
