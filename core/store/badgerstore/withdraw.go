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

// mostDiscardedChunks is how many garbage keys are sure to fit in the transaction of their head.
const mostDiscardedChunks = 256

// canWithdrawInPlace is false if the record may be all that the partition holds, or may have left its mark
// elsewhere: the span stream points at logs, and a head has the tags of feedback and the users whom any
// record names. It is false too if a crash could part the head from some of its garbage keys.
func (h *head) canWithdrawInPlace(s stream) bool {
	isStranger := func(l core.Label) bool { return isSubject(l) && !slices.Contains(h.runLabels(), l) }
	return h.run != nil && s == scoreStream && !slices.ContainsFunc(h.recordLabels, isStranger) &&
		h.streams[s].to-h.streams[s].from <= mostDiscardedChunks
}

// losesLabels reports whether any version of a stream's records has a label that none of the kept ones has,
// such as a scorer's name. Old versions of the head would still hold it, and they go only with the partition.
func (v *snapshot) losesLabels(h head, s stream, kept []storedRecord) (bool, error) {
	stays := map[core.Label]bool{}
	for i := range kept {
		for _, label := range kept[i].labels() {
			stays[label] = true
		}
	}
	h.flags &^= holdsReplaced // so that every version is read
	versions, err := v.records(&h, s)
	return slices.ContainsFunc(versions, func(r storedRecord) bool {
		return slices.ContainsFunc(r.labels(), func(l core.Label) bool { return !stays[l] && !isSubject(l) })
	}), err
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
	kept := slices.Delete(records, at, at+1)
	if mustMove, err := e.snapshot.losesLabels(*h, s, kept); err != nil {
		return err
	} else if mustMove {
		return e.removeRecordsOf(number, isIt, false)
	}
	e.deleted.Count(core.Signal(s), 1)

	f, err := loadPartition(e.snapshot, number, isIt)
	if err != nil {
		return err
	}
	e.open.forget(number)
	e.open.byNumber[number] = f
	f.discard(s)
	for _, r := range kept {
		f.append(s, r.ReceivedAt, []byte(r.body))
	}
	f.rowAt = e.now
	f.dirty, f.rowChanged, f.labelsChanged = true, true, true
	e.list(f)
	return nil
}
