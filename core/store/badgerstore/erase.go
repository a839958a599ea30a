package badgerstore

import (
	"bytes"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// erasure removes partitions and records from one project in one commit.
type erasure struct {
	*commit
	ctx     context.Context
	project string
	deleted core.Deleted
	gone    map[uint32]bool
	// traces and spans are those of the runs that have been erased.
	traces map[core.TraceID]bool
	spans  map[core.SpanID]bool
}

func (s *Store) erase(ctx context.Context, project string, remove func(*erasure) error) (core.Deleted, error) {
	e := &erasure{
		ctx: ctx, project: project,
		gone: map[uint32]bool{}, traces: map[core.TraceID]bool{}, spans: map[core.SpanID]bool{},
	}
	err := s.update(ctx, func(c *commit) error {
		e.commit = c
		return remove(e)
	})
	if err != nil {
		return core.Deleted{}, err
	}
	return e.deleted, nil
}

func (e *erasure) search() *search {
	return &search{snapshot: e.snapshot, ctx: e.ctx, project: hashName(e.project), stream: anyStream}
}

// removePartition removes a partition whole.
func (e *erasure) removePartition(h *head) error {
	records, err := e.snapshot.records(h, recordStreams[:]...)
	for i := range records {
		e.removeRecord(&records[i].record)
	}
	if h.run != nil {
		e.deleted.Traces++
		e.deleted.Spans += h.run.SpanCount
	}
	e.gone[h.number] = true
	e.remove(h)
	return err
}

func (e *erasure) removeRecord(r *record) {
	e.deleted.Count(r.Signal, 1)
	if r.TraceID.IsZero() {
		e.extras[string(untracedKey(r))] = nil
	}
}

// removeRun is removePartition, and notes the spans that untraced records may name.
func (e *erasure) removeRun(h *head) error {
	list, err := e.snapshot.spans(h)
	if err != nil {
		return err
	}
	for i := range list.spans {
		e.spans[list.spans[i].SpanID] = true
	}
	e.traces[h.trace] = true
	if h.run != nil {
		e.extras[string(deletionKey(e.project, core.Deletion{TraceID: h.trace, At: e.now}))] = []byte{}
	}
	return e.removePartition(h)
}

func (e *erasure) namesRemovedSpan(r *record) bool { return r.TraceID.IsZero() && e.spans[r.SpanID] }

// removeRecords removes the records that doomed selects from the partitions that a search chooses. What
// is left of such a partition moves to a new one, so that the old can be purged whole.
func (e *erasure) removeRecords(s *search, doomed func(*record) bool) error {
	return s.each(func(c candidate) error {
		if e.gone[c.number] {
			return nil
		}
		all, err := e.snapshot.contents(c.number)
		if err != nil {
			return err
		}
		rowChanged := false
		kept := slices.DeleteFunc(slices.Clone(all.records), func(r storedRecord) bool {
			if !doomed(&r.record) {
				return false
			}
			e.removeRecord(&r.record)
			rowChanged = rowChanged || r.Signal.ShowsInRow()
			return true
		})
		if len(kept) < len(all.records) {
			e.gone[c.number] = true
			if f := e.move(all.head, all.spans, kept); f != nil {
				f.rollup.Keep(all.head.runLabels()...)
				if rowChanged {
					f.rowAt = e.now
				}
			}
		}
		return nil
	})
}

// removeUntraced removes the untraced records that name a removed span, and others in their partitions that doomed selects.
func (e *erasure) removeUntraced(doomed func(*record) bool) error {
	if len(e.spans) == 0 {
		return nil
	}
	s := e.search()
	s.accept(func(partition *entry) bool { return partition.flags&namesSpans != 0 })
	return e.removeRecords(s, doomed)
}

// DeleteRun implements core.Eraser.
func (s *Store) DeleteRun(ctx context.Context, project string, id core.TraceID) (core.Deleted, error) {
	return s.erase(ctx, project, func(e *erasure) error {
		number, known := s.registry.traces[traceKey{hashName(project), id}]
		e.traces[id] = true
		if err := e.removeDocuments(nil); err != nil || !known {
			return err
		}
		h, err := e.snapshot.head(number)
		if err != nil {
			return err
		}
		if err := e.removeRun(h); err != nil {
			return err
		}
		return e.removeUntraced(e.namesRemovedSpan)
	})
}

// DeleteSubject implements core.Eraser.
func (s *Store) DeleteSubject(ctx context.Context, project string, userIDs []string) (core.Deleted, error) {
	subject := core.Where(core.LabelSubject, userIDs...)
	isSubject := func(l core.Label) bool { return l.Key == subject.Key && slices.Contains(userIDs, l.Value) }
	return s.erase(ctx, project, func(e *erasure) error {
		runs := e.search()
		runs.requireLabel(runLabelTerm, subject)
		err := runs.each(func(c candidate) error {
			h, err := e.snapshot.head(c.number)
			if err != nil || !slices.ContainsFunc(h.runLabels(), isSubject) {
				return err
			}
			return e.removeRun(h)
		})
		if err != nil {
			return err
		}
		doomed := func(r *record) bool { return e.namesRemovedSpan(r) || slices.ContainsFunc(r.labels(), isSubject) }
		others := e.search()
		others.requireLabel(recordLabelTerm, subject)
		if err := e.removeRecords(others, doomed); err != nil {
			return err
		}
		if err := e.removeDocuments(userIDs); err != nil {
			return err
		}
		return e.removeUntraced(doomed)
	})
}

// DeleteRecord implements core.Eraser.
func (s *Store) DeleteRecord(ctx context.Context, ref core.Ref) (bool, error) {
	deleted, err := s.erase(ctx, ref.Project, func(e *erasure) error {
		number, known := s.registry.traces[traceKey{hashName(ref.Project), ref.TraceID}]
		if ref.TraceID.IsZero() {
			var err error
			if number, known, err = e.holderOf(untracedKey(&record{Ref: ref})); err != nil {
				return err
			}
		}
		if !known {
			return nil
		}
		partition := e.search()
		partition.only = []uint32{number}
		return e.removeRecords(partition, func(r *record) bool { return r.Signal == ref.Signal && r.ID == ref.ID })
	})
	return deleted.Total() > 0, err
}

// expiryStep bounds one commit of an expiry, so that ingest goes on in between.
const expiryStep = 4096

// Expire implements core.Eraser.
func (s *Store) Expire(ctx context.Context, project string, before core.Time) (total core.Deleted, err error) {
	for more := true; more && err == nil; {
		var deleted core.Deleted
		deleted, err = s.erase(ctx, project, func(e *erasure) error {
			err := e.expire(before)
			more = len(e.gone) >= expiryStep
			return err
		})
		total.Add(deleted)
	}
	if err != nil {
		return total, err
	}
	return total, s.expireIngestKeys(ctx, project, before)
}

func (e *erasure) expire(before core.Time) error {
	whole := e.search()
	whole.within(colRenewedAt, colRenewedAt, core.Window{To: max(before, 1)})
	err := whole.each(func(c candidate) error {
		if len(e.gone) >= expiryStep {
			return nil
		}
		h, err := e.snapshot.head(c.number)
		if err != nil {
			return err
		}
		return e.removePartition(h)
	})
	if err != nil || len(e.gone) >= expiryStep {
		return err
	}
	partly := e.search()
	partly.within(colFirstArrival, colFirstArrival, core.Window{To: max(before, 1)})
	partly.accept(func(partition *entry) bool { return partition.trace.IsZero() })
	return e.removeRecords(partly, func(r *record) bool { return r.ReceivedAt < before })
}

func (s *Store) expireIngestKeys(ctx context.Context, project string, before core.Time) error {
	owner := hashedKey(0, project)
	expired, err := reading(s, func(v *snapshot) (map[string][]byte, error) {
		expired := map[string][]byte{}
		return expired, v.scan([]byte{ingestKeyPrefix}, func(key, value []byte) error {
			if written, owned := bytes.CutPrefix(value, owner); owned && timeOfValue(written) < before {
				expired[string(key)] = nil
			}
			return ctx.Err()
		})
	})
	if err != nil {
		return err
	}
	return s.setKeys(ctx, expired)
}
