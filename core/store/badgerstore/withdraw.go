package badgerstore

import (
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// DeleteRecord implements core.Eraser.
func (s *Store) DeleteRecord(ctx context.Context, ref core.Ref) (bool, error) {
	isIt := func(r *record) bool { return r.Signal == ref.Signal && r.ID == ref.ID }
	deleted, err := s.erase(ctx, ref.Project, func(e *erasure) error {
		if ref.TraceID.IsZero() {
			id, err := e.lookup(untracedKey(ref))
			if err != nil {
				return err
			}
			if number, known := e.holderOf(id); known {
				return e.removeRecordsOf(number, isIt, false)
			}
		} else if number, known := e.numberOfTrace(ref.Project, ref.TraceID); known {
			return e.withdraw(number, stream(ref.Signal), isIt)
		}
		return nil
	})
	return deleted.Total() > 0, err
}

// canWithdrawInPlace is false if the record may be all that the partition holds, or may have left its mark
// elsewhere: the span stream points at logs, and a head has the tags of feedback and the users whom any
// record names. A head's old versions go only with its partition, so the name of a score's scorer may stay.
func (h *head) canWithdrawInPlace(s stream) bool {
	isStranger := func(l core.Label) bool { return isSubject(l) && !slices.Contains(h.runLabels(), l) }
	return h.run != nil && s == scoreStream && !slices.ContainsFunc(h.recordLabels, isStranger)
}

// withdraw takes a record out of a trace's partition by starting its stream anew with the others.
// The run's spans stay where they are, and a purge has only the stream's old chunks to drop.
func (e *erasure) withdraw(number uint32, s stream, isIt func(*record) bool) error {
	h, err := e.snapshot.head(number)
	if err != nil {
		return err
	}
	if !h.canWithdrawInPlace(s) {
		return e.removeRecordsOf(number, isIt, false)
	}
	records, err := e.snapshot.records(h, s)
	at := slices.IndexFunc(records, func(r storedRecord) bool { return isIt(&r.record) })
	if at < 0 {
		return err
	}
	e.deleted.Count(records[at].Signal, 1)

	f, err := loadPartition(e.snapshot, number, isIt)
	if err != nil {
		return err
	}
	e.open.forget(number)
	e.open.byNumber[number] = f
	f.discard(s)
	for _, r := range slices.Delete(records, at, at+1) {
		f.append(s, r.ReceivedAt, []byte(r.body))
	}
	f.rowAt = e.now
	f.dirty, f.rowChanged, f.labelsChanged = true, true, true
	e.list(f)
	return nil
}
