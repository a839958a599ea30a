package badgerstore

import (
	"bytes"

	"github.com/dgraph-io/badger/v4"
)

// nearKeys is how far a cursor steps before it seeks.
const nearKeys = 32

// sweeping returns the same snapshot for one goroutine that reads many partitions in the order of their
// numbers. The next key is then a step away, which costs a tenth of looking it up.
func (v *snapshot) sweeping() (sweep *snapshot, done func()) {
	sweep = &snapshot{
		catalog: v.catalog, store: v.store, txn: v.txn, at: v.at, ledger: v.ledger, resident: v.resident,
		cursors: map[byte]*badger.Iterator{},
	}
	return sweep, func() {
		for _, cursor := range sweep.cursors {
			cursor.Close()
		}
		sweep.cursors = nil
	}
}

func (v *snapshot) item(key []byte) (*badger.Item, error) {
	if v.cursors == nil || key[0] != partitionPrefix {
		return v.txn.Get(key)
	}
	cursor := v.cursors[sectionOfKey(key)]
	if cursor == nil {
		cursor = v.txn.NewIterator(badger.IteratorOptions{Prefix: []byte{partitionPrefix}})
		v.cursors[sectionOfKey(key)] = cursor
	}
	for steps := 0; steps < nearKeys && cursor.Valid() && bytes.Compare(cursor.Item().Key(), key) < 0; steps++ {
		cursor.Next()
	}
	isThere := func() bool { return cursor.Valid() && bytes.Equal(cursor.Item().Key(), key) }
	if !isThere() {
		cursor.Seek(key)
		if !isThere() {
			return nil, badger.ErrKeyNotFound
		}
	}
	return cursor.Item(), nil
}

// scanHeads visits the heads that Badger finds from one number up to another, removed or not.
// It leaps over the streams between them.
func (v *snapshot) scanHeads(from, to uint32, visit func(number uint32, value []byte) error) error {
	it := v.txn.NewIterator(badger.IteratorOptions{Prefix: []byte{partitionPrefix}})
	defer it.Close()
	for it.Seek(partitionKey(headSection, from)); it.Valid(); {
		key := it.Item().Key()
		number := partitionOfKey(key)
		switch stripe := number - number%stripeSize; {
		case stripe >= to || number >= to && sectionOfKey(key) == headSection:
			return nil
		case sectionOfKey(key) < headSection:
			it.Seek(partitionKey(headSection, stripe))
		case sectionOfKey(key) > headSection:
			it.Seek(partitionKey(headSection, stripe+stripeSize))
		default:
			if err := it.Item().Value(func(value []byte) error { return visit(number, value) }); err != nil {
				return err
			}
			it.Next()
		}
	}
	return nil
}
