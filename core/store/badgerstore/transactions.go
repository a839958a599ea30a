package badgerstore

import (
	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/skl"
)

// transactions writes one commit, through as many Badger transactions as it takes, and keeps the first
// error. It brings the ledger up to date as it goes and writes it in each, so any of them may be the last.
type transactions struct {
	*writer
	txn   *badger.Txn
	bytes int
	err   error
	// removals are the tombstones and garbage keys that were added.
	removals [][]byte
	// unfinished is the removal key of what is half written, or nil.
	unfinished []byte
}

const (
	// transactionBytes leaves room for a head and all that goes with it under Badger's limit.
	transactionBytes = memTableBytes*15/100 - 2*longestValue
	// entryOverhead is what Badger counts for an entry besides its key and value.
	entryOverhead = 12
	// leastEntryBytes stands for its other limit, on the number of entries.
	leastEntryBytes = skl.MaxNodeSize
)

// set deletes the key if value is nil.
func (t *transactions) set(key, value []byte) {
	t.bytes += max(len(key)+len(value)+entryOverhead, leastEntryBytes)
	t.setCounted(key, value)
}

// setCounted is set for an entry that bytes has counted already.
func (t *transactions) setCounted(key, value []byte) {
	switch {
	case t.err != nil:
	case value == nil:
		t.err = t.txn.Delete(key)
	default:
		t.err = t.txn.Set(key, value)
	}
}

// setResident is set for a resident key.
func (t *transactions) setResident(key, value []byte) {
	var old keyValue
	var existed bool
	if value == nil {
		old, existed = t.resident.Delete(keyValue{key: key})
	} else {
		old, existed = t.resident.ReplaceOrInsert(keyValue{key, value})
		t.residentKeys.add(residentHash(key, value))
	}
	if existed {
		t.residentKeys.remove(residentHash(key, old.value))
	}
	if existed || value != nil {
		t.set(key, value)
	}
}

// setLookup writes a lookup key, unless that has been done.
func (t *transactions) setLookup(l *lookup) {
	if !l.changed {
		return
	}
	if l.stored {
		t.lookupKeys.remove(lookupHash(l.key))
	}
	if l.value != nil {
		t.lookupKeys.add(lookupHash(l.key))
	}
	t.set(l.key, l.value)
	l.changed = false
}

// markRemoved sets a tombstone or a garbage key.
func (t *transactions) markRemoved(key []byte) {
	t.setResident(key, numberValue(t.lastCommit))
	t.removals = append(t.removals, key)
}

func (t *transactions) removePartition(h *head) {
	t.livePartitions.remove(partitionHash(h.number, h.changed))
	t.markRemoved(tombstoneKey(h.number))
}

// setChunks writes chunks that count only once something refers to them, which the caller writes next.
// If a crash comes in between, removalKey has them purged. It is nil if they have an owner already.
func (t *transactions) setChunks(chunks *newChunks, removalKey []byte) {
	t.unfinished = removalKey
	for _, chunk := range chunks.inBadger {
		t.set(chunk.key, chunk.value)
		t.mayCommit()
	}
	t.fileChunks(chunks)
	if removalKey != nil {
		t.setResident(removalKey, nil)
	}
	t.unfinished = nil
}

// mayCommit marks a point at which a crash would leave a sound store.
func (t *transactions) mayCommit() { t.makeRoom(0) }

// makeRoom is mayCommit before so many bytes that must go together.
func (t *transactions) makeRoom(bytes int) {
	if t.bytes+bytes < transactionBytes {
		return
	}
	if t.unfinished != nil {
		t.setResident(t.unfinished, numberValue(t.lastCommit))
	}
	t.commit()
	t.txn, t.bytes = t.store.db.NewTransaction(true), 0
}

func (t *transactions) commit() {
	defer t.txn.Discard()
	t.set(ledgerKey, t.value())
	if t.err == nil {
		t.err = t.store.filer.Sync()
	}
	if t.err == nil {
		t.err = t.txn.Commit()
	}
}
