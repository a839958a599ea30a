package badgerstore

import (
	"cmp"
	"context"
	"reflect"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// walk visits every key that the store should hold, and ends with an error if one is missing or old.
// It leaves out what awaits a purge, so the ledger, which comes last, is that of the keys visited.
func (v *snapshot) walk(ctx context.Context, visit func(key, value []byte) error) error {
	give := func(key, value []byte) error { return cmp.Or(ctx.Err(), visit(key, value)) }
	v.store.filed.CloseFiles()
	if err := v.walkPartitions(give); err != nil {
		return err
	}
	if err := v.scanLookups(give); err != nil {
		return err
	}
	stored, err := v.storedLedger()
	if err != nil {
		return err
	}
	if stored != v.ledger {
		return v.store.damaged("its last commit cannot be read")
	}
	err = v.scanResident(func(key, value []byte) error {
		if isRemovalKey(key) {
			stored.residentKeys.remove(residentHash(key, value))
			return nil
		}
		if key[0] == documentPrefix {
			if err := v.walkBody(pointerOf(value), give); err != nil {
				return err
			}
		}
		return give(key, value)
	})
	if err != nil {
		return err
	}
	return give(ledgerKey, stored.value())
}

func (v *snapshot) walkPartitions(visit func(key, value []byte) error) error {
	v, done := v.sweeping()
	defer done()
	for number := range v.numbers(0) {
		h, value, err := v.storedHead(number, codeHeadStart)
		if err != nil {
			return err
		}
		if err := visit(partitionKey(headSection, number), value); err != nil {
			return err
		}
		for s, chunks := range h.streams {
			for chunk := chunks.from; chunk < chunks.to; chunk++ {
				found, err := v.pass(chunkKey(stream(s), number, chunk), visit)
				if err != nil {
					return err
				}
				if !found {
					return v.unreadable(number)
				}
			}
		}
	}
	return nil
}

func (v *snapshot) walkBody(p documentPointer, visit func(key, value []byte) error) error {
	for chunk := range p.chunks {
		found, err := v.pass(bodyKey(p.revision, chunk), visit)
		if err != nil {
			return err
		}
		if !found {
			return v.unreadableDocument()
		}
	}
	return nil
}

// pass visits one chunk, and reports whether it is there.
func (v *snapshot) pass(key []byte, visit func(key, value []byte) error) (found bool, err error) {
	var visitErr error
	err = v.getChunk(key, func(value []byte) { found, visitErr = true, visit(key, value) })
	return found, cmp.Or(err, visitErr)
}

// Scrub checks that all that was written is still there, so that damage is found before anyone needs it.
func (s *Store) Scrub(ctx context.Context) error {
	return s.read(func(v *snapshot) error { return v.walk(ctx, func(_, _ []byte) error { return nil }) })
}

// Check is Scrub, and then decodes every record. It returns the first thing that it finds wrong.
func (s *Store) Check(ctx context.Context) error {
	if err := s.Scrub(ctx); err != nil {
		return err
	}
	err := s.read(func(v *snapshot) error {
		v, done := v.sweeping()
		defer done()
		for number := range v.numbers(0) {
			if err := cmp.Or(ctx.Err(), v.checkRow(number)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.clearDamage()
}

func (v *snapshot) checkRow(number uint32) error {
	f, err := loadPartition(v, number, nil)
	if err != nil || f.run == nil {
		return err
	}
	stored := f.run
	f.settleRow(new(core.Run))
	for _, row := range [...]*core.Run{stored, f.run} {
		row.Labels = append(row.Labels, f.asideLabels...)
		rollup.Relabel(row)
	}
	if !reflect.DeepEqual(stored, f.run) {
		return v.store.damaged("the row of run %s does not follow from its records", f.trace)
	}
	return nil
}
