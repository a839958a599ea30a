package badgerstore

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/codec"
)

// Badger reports no damage. A block that fails its checksum looks like the end of its table, so keys
// go missing and older versions of them show through. The store therefore knows what it should hold,
// in a chain in which each link vouches for the next:
//
//   - The witness, a file beside Badger, has the last commit that was acknowledged.
//   - The ledger is written in every transaction. It has that commit too, and digests of the live
//     partitions, of the resident keys and of the lookup keys. All three are checked at the start.
//   - The catalog has the commit that last changed each partition, which its head must match.
//   - A head numbers its chunks, as a document's pointer does, and a chunk never changes.
//   - The key of a chunk that is filed has its checksum.
//
// So whatever is read is either known to be current, or known to be missing.

// ledger is what the store should hold, and the counters that must never go backwards.
type ledger struct {
	nextPartition uint32
	lastCommit    core.Time
	lastRevision  int64
	// filedTo is the position in the chunk files past the last chunk that has a key.
	filedTo int64

	livePartitions, residentKeys, lookupKeys digest
}

// digest stands for a set. Members can be added and taken out in any order.
type digest struct {
	count int64
	sum   uint64
}

func (d *digest) add(hash uint64) {
	d.count++
	d.sum += hash
}

func (d *digest) remove(hash uint64) {
	d.count--
	d.sum -= hash
}

func partitionHash(number uint32, changed core.Time) uint64 {
	var both [12]byte
	binary.LittleEndian.PutUint32(both[:], number)
	binary.LittleEndian.PutUint64(both[4:], uint64(changed))
	return xxhash.Sum64(both[:])
}

func residentHash(key, value []byte) uint64 { return xxhash.Sum64(key) * (xxhash.Sum64(value) | 1) }

func lookupHash(key []byte) uint64 { return xxhash.Sum64(key) }

func codeLedger(c *codec.Codec, l *ledger) {
	codec.Integer(c, &l.nextPartition)
	codec.Integer(c, &l.lastCommit)
	codec.Integer(c, &l.lastRevision)
	for _, d := range [...]*digest{&l.livePartitions, &l.residentKeys, &l.lookupKeys} {
		codec.Integer(c, &d.count)
		d.sum = c.Number(d.sum)
	}
	codec.Integer(c, &l.filedTo)
}

func (l ledger) value() []byte {
	var c codec.Codec
	codeLedger(&c, &l)
	return c.Out
}

// storedLedger reads the ledger. A new store has none, which reads as zeros.
func (v *snapshot) storedLedger() (l ledger, err error) {
	value, err := v.value(ledgerKey)
	codeLedger(codec.Reader(reuse.String(value)), &l)
	return l, err
}

// verify compares what was found with what the ledger says.
func (v *snapshot) verify(what string, found, want digest) error {
	switch {
	case found == want:
		return nil
	case found.count == want.count:
		return v.store.damaged("some of its %s are not the latest that were written", what)
	}
	return v.store.damaged("it should hold %d %s, and holds %d", want.count, what, found.count)
}

// scanResident visits the resident keys as Badger has them.
func (v *snapshot) scanResident(visit func(key, value []byte) error) error {
	found, err := v.scanPrefixes(residentPrefixes, residentHash, visit)
	if err != nil {
		return err
	}
	return v.verify("settings, documents and marks of deletion", found, v.ledger.residentKeys)
}

// scanLookups visits the lookup keys.
func (v *snapshot) scanLookups(visit func(key, value []byte) error) error {
	found, err := v.scanPrefixes(lookupPrefixes, func(key, _ []byte) uint64 { return lookupHash(key) }, visit)
	if err != nil {
		return err
	}
	return v.verify("audit entries, ingest keys and record ids", found, v.ledger.lookupKeys)
}

func (v *snapshot) scanPrefixes(prefixes []byte, hash func(key, value []byte) uint64,
	visit func(key, value []byte) error,
) (found digest, err error) {
	for _, prefix := range prefixes {
		err := v.scan([]byte{prefix}, func(key, value []byte) error {
			found.add(hash(key, value))
			return visit(key, value)
		})
		if err != nil {
			return found, err
		}
	}
	return found, nil
}
