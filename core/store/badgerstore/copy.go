package badgerstore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"github.com/dgraph-io/badger/v4"
	"github.com/go-json-experiment/json"

	"github.com/mcpd/mcpd/core"
)

// copier writes what another store holds into a new one, as an upgrade and a salvage both do. Records
// pass through the writer, so rows, text and index are made as for any others, and keep their arrivals.
type copier struct {
	ctx  context.Context
	from *snapshot
	into *Store
	// readPartition reads the format of from.
	readPartition func(number uint32) (copiedPartition, error)
	// unreadable decides about a partition that is damaged. The head is nil if that is.
	unreadable func(number uint32, h *head, damage error) error

	// heads stands for the partitions whose heads were read. runs counts those copied that have spans.
	heads digest
	runs  int

	pending      []func(*commit) error
	pendingBytes int
}

// copiedPartition is what a partition holds. Later versions of a record come after earlier ones.
type copiedPartition struct {
	head    *head
	spans   []core.Span
	records []storedRecord
	bytes   int
}

// copyStepBytes is about how much one commit of a copy takes. Each write counts for leastWriteBytes.
const (
	copyStepBytes   = 4 << 20
	leastWriteBytes = 1 << 10
)

// snapshotOf reads a Badger directory that is not an open store, and so has no catalog to check against.
func snapshotOf(txn *badger.Txn, options Options) *snapshot {
	return &snapshot{catalog: new(catalog), store: &Store{options: options}, txn: txn, resident: newResident()}
}

func (c *copier) add(bytes int, write func(*commit) error) error {
	c.pending = append(c.pending, write)
	c.pendingBytes += max(bytes, leastWriteBytes)
	if c.pendingBytes < copyStepBytes {
		return c.ctx.Err()
	}
	return c.flush()
}

func (c *copier) flush() error {
	writes := c.pending
	c.pending, c.pendingBytes = nil, 0
	return c.into.update(c.ctx, func(next *commit) error {
		for _, write := range writes {
			if err := write(next); err != nil {
				return err
			}
		}
		return nil
	})
}

// continueFrom keeps the new store's commits and revisions above those of the old one.
func (c *copier) continueFrom(old ledger) error {
	return c.into.exclusively(c.ctx, func(w *writer) error {
		w.lastCommit = max(w.lastCommit, old.lastCommit)
		w.lastRevision = max(w.lastRevision, old.lastRevision)
		return nil
	})
}

const progressInterval = 2 * time.Second

// copyPartitions copies those that have no tombstone, of which the last has about the number end.
func (c *copier) copyPartitions(end uint32) error {
	told := time.Now()
	return c.from.scanHeads(0, math.MaxUint32, func(number uint32, _ []byte) error {
		if time.Since(told) > progressInterval {
			told = time.Now()
			c.into.options.Log.Info("copying the records", "percent", 100*uint64(number)/uint64(max(end, number+1)))
		}
		if c.from.isRemoved(number) {
			return nil
		}
		old, err := c.readPartition(number)
		if old.head != nil {
			c.heads.add(partitionHash(number, old.head.changed))
		}
		if errors.Is(err, core.ErrDamaged) {
			return c.unreadable(number, old.head, err)
		} else if err != nil {
			return err
		}
		if len(old.spans) > 0 {
			c.runs++
		}
		return c.add(old.bytes, func(next *commit) error { return next.adopt(old) })
	})
}

func (c *commit) adopt(old copiedPartition) (err error) {
	var f *partition
	if old.head.isUntraced() {
		f = c.newPartition(old.head.project, core.TraceID{})
	} else if f, err = c.tracePartition(old.head.project, old.head.trace, true); err != nil {
		return err
	}
	if f.isNew() && !f.dirty {
		f.created = old.head.created // arrivals are coded as their distance from it
	}
	f.rollup.Keep(old.head.runLabels()...)
	return c.refill(f, old.head, old.spans, old.records)
}

// copyKeys copies the audit log, the ingest keys and the state, which every format keeps alike.
func (c *copier) copyKeys() error {
	err := c.from.scan([]byte{auditPrefix}, func(_, value []byte) error {
		entry := make([]core.AuditEntry, 1)
		if err := json.Unmarshal(value, &entry[0]); err != nil {
			return err
		}
		return c.add(len(value), func(next *commit) error { return next.addAudit(entry) })
	})
	if err != nil {
		return err
	}
	err = c.from.scan([]byte{ingestKeyPrefix}, func(key, value []byte) error {
		kept := keyValue{bytes.Clone(key), bytes.Clone(value)}
		return c.add(0, func(next *commit) error {
			l, err := next.lookup(kept.key)
			if err == nil {
				l.set(kept.value)
			}
			return err
		})
	})
	return cmp.Or(err, c.from.scan([]byte{statePrefix}, c.setResident))
}

func (c *copier) setResident(key, value []byte) error {
	kept := keyValue{bytes.Clone(key), append([]byte{}, value...)}
	return c.add(len(value), func(next *commit) error {
		next.set(kept.key, kept.value)
		return nil
	})
}
