package badgerstore

import (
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
	return e.snapshot.newSearch(e.ctx, projectID(e.project), anyStream)
}

// removePartition removes a partition whole.
func (e *erasure) removePartition(h *head) error {
	records, err := e.snapshot.records(h, recordStreams[:]...)
	if err != nil {
		return err
	}
	for i := range records {
		if err := e.removeRecord(&records[i].record); err != nil {
			return err
		}
	}
	if h.run != nil {
		e.deleted.Traces++
		e.deleted.Spans += h.run.SpanCount
	}
	e.gone[h.number] = true
	e.remove(h)
	return nil
}

func (e *erasure) removeRecord(r *record) error {
	e.deleted.Count(r.Signal, 1)
	if !r.TraceID.IsZero() {
		return nil
	}
	return e.deleteLookup(untracedKey(r.Ref))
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
		e.set(deletionKey(e.project, core.Deletion{TraceID: h.trace, At: e.now}), []byte{})
	}
	return e.removePartition(h)
}

func (e *erasure) namesRemovedSpan(r *record) bool { return r.TraceID.IsZero() && e.spans[r.SpanID] }

// removeRecords removes the records that doomed selects from the partitions that a search chooses.
func (e *erasure) removeRecords(s *search, doomed func(*record) bool) error {
	return s.each(func(c candidate) error { return e.removeRecordsOf(c.number, doomed, false) })
}

// removeRecordsOf removes the records that doomed selects from one partition. What is left moves to a new
// one, so that the old can be purged whole. mustMove has that happen even if no current record is selected.
func (e *erasure) removeRecordsOf(number uint32, doomed func(*record) bool, mustMove bool) error {
	if e.gone[number] {
		return nil
	}
	h, err := e.snapshot.headStart(number)
	if err != nil {
		return err
	}
	records, err := e.snapshot.records(h, recordStreams[:]...)
	if err != nil {
		return err
	}
	var kept []storedRecord
	rowChanged := false
	for i := range records {
		r := &records[i].record
		if !doomed(r) {
			kept = append(kept, records[i])
			continue
		}
		rowChanged = rowChanged || r.Signal.ShowsInRow()
		if err := e.removeRecord(r); err != nil {
			return err
		}
	}
	if len(kept) == len(records) && !mustMove {
		return nil
	}
	all, err := e.snapshot.contents(number)
	if err != nil {
		return err
	}
	e.gone[number] = true
	f, err := e.move(all.head, all.spans, kept)
	if f != nil {
		f.rollup.Keep(all.head.runLabels()...)
		if rowChanged {
			f.rowAt = e.now
		}
	}
	return err
}

// removeUntraced removes the records that doomed selects from the untraced partitions that may name an erased span.
func (e *erasure) removeUntraced(doomed func(*record) bool) error {
	if len(e.spans) == 0 {
		return nil
	}
	s := e.search()
	s.accept(func(partition entry) bool { return partition.has(namesSpans) })
	return e.removeRecords(s, doomed)
}

// DeleteRun implements core.Eraser.
func (s *Store) DeleteRun(ctx context.Context, project string, id core.TraceID) (core.Deleted, error) {
	return s.erase(ctx, project, func(e *erasure) error {
		number, known := e.numberOfTrace(project, id)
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
	isErased := func(l core.Label) bool { return isSubject(l) && slices.Contains(userIDs, l.Value) }
	return s.erase(ctx, project, func(e *erasure) error {
		runs := e.search()
		runs.requireLabel(runLabelTerm, subject)
		err := runs.each(func(c candidate) error {
			h, err := e.snapshot.head(c.number)
			if err != nil || !slices.ContainsFunc(h.runLabels(), isErased) {
				return err
			}
			return e.removeRun(h)
		})
		if err != nil {
			return err
		}
		doomed := func(r *record) bool { return e.namesRemovedSpan(r) || slices.ContainsFunc(r.labels(), isErased) }
		others := e.search()
		others.requireLabel(recordLabelTerm, subject)
		err = others.each(func(c candidate) error {
			h, err := e.snapshot.head(c.number)
			if err != nil {
				return err
			}
			// The head also names the users of versions that have been replaced.
			return e.removeRecordsOf(c.number, doomed, slices.ContainsFunc(h.recordLabels, isErased))
		})
		if err != nil {
			return err
		}
		if err := e.removeDocuments(userIDs); err != nil {
			return err
		}
		return e.removeUntraced(doomed)
	})
}
