package badgerstore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/mcpd/mcpd/core"
)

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
	partly.accept(func(partition entry) bool { return partition.trace().IsZero() })
	return e.removeRecords(partly, func(r *record) bool { return r.ReceivedAt < before })
}

func (s *Store) expireIngestKeys(ctx context.Context, project string, before core.Time) error {
	owner := hashedKey(0, project)
	var expired [][]byte
	// A key that damage hides from this scan merely stays longer.
	err := s.read(func(v *snapshot) error {
		return v.scan([]byte{ingestKeyPrefix}, func(key, value []byte) error {
			if written, owned := bytes.CutPrefix(value, owner); owned && timeOf(written) < before {
				expired = append(expired, bytes.Clone(key))
			}
			return ctx.Err()
		})
	})
	if err != nil {
		return err
	}
	for keys := range slices.Chunk(expired, expiryStep) {
		err := s.update(ctx, func(c *commit) (err error) {
			for _, key := range keys {
				err = errors.Join(err, c.deleteLookup(key))
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// OldestShare returns the time at which Expire, in every project, takes about a share of the store.
func (s *Store) OldestShare(ctx context.Context, share float64) (core.Time, error) {
	type aged struct {
		renewedAt core.Time
		bytes     int64
	}
	return reading(s, func(v *snapshot) (core.Time, error) {
		v, done := v.sweeping()
		defer done()
		var all []aged
		var total int64
		for number := range v.numbers(0) {
			h, err := v.headStart(number)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return 0, err
			}
			size, err := v.storedBytes(h)
			if err != nil {
				return 0, err
			}
			all = append(all, aged{core.Time(v.entry(number).key(colRenewedAt)), size})
			total += size
		}
		slices.SortFunc(all, func(a, b aged) int { return cmp.Compare(a.renewedAt, b.renewedAt) })
		left := int64(share * float64(total))
		for _, a := range all {
			left -= a.bytes
			if left <= 0 {
				return a.renewedAt + 1, nil
			}
		}
		return 0, nil
	})
}

// storedBytes is about how much disk a partition's records take.
func (v *snapshot) storedBytes(h *head) (filed int64, err error) {
	// Badger compresses what it has to about a third.
	const headBytes, badgerRatio = 300, 3
	inBadger := headBytes + h.tailBytes
	var failure error
	count := func(value []byte) {
		inBadger += len(value)
		if address, isFiled := addressOf(value); isFiled && failure == nil {
			var bytes int64
			bytes, failure = v.store.filed.StoredBytes(address)
			filed += bytes
		}
	}
	for s, chunks := range h.streams {
		for chunk := chunks.from; chunk < chunks.to && err == nil; chunk++ {
			err = v.get(chunkKey(stream(s), h.number, chunk), count)
		}
	}
	return filed + int64(inBadger/badgerRatio), cmp.Or(err, failure)
}
