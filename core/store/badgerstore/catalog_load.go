package badgerstore

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"

	"github.com/mcpd/mcpd/index"
)

// The ledger has a digest of every live partition's last change, so it tells whether a catalog is
// whole. A start tries three ways to one that is, the cheapest first:
//
//  1. The column files as they are. That holds after a clean stop, and reads no head.
//  2. Those, and the heads that Badger has written since each file. That holds after a crash.
//  3. Every head. If even that falls short of the ledger, the records are damaged.

// load makes the catalog and the registry.
func (s *Store) load() (err error) {
	v := s.current
	all := v.edit()
	defer func() {
		if err != nil {
			err = errors.Join(err, s.closeColumns(all))
		}
	}()
	if err := s.openColumnFiles(all); err != nil {
		return err
	}
	for key := range v.resident.withPrefix(tombstonePrefix) {
		if number := binary.BigEndian.Uint32(key[1:]); all.isLive(number) {
			all.remove(number)
		}
	}
	isWhole := all.digest() == v.ledger.livePartitions
	if !isWhole {
		if err := v.catchUp(all); err != nil {
			return err
		}
		isWhole = all.digest() == v.ledger.livePartitions
	}
	if !isWhole {
		if err := v.reload(all); err != nil {
			return err
		}
	}
	s.registry.load(all)
	s.publish(all, s.writer.lastCommit)
	return nil
}

func (c *catalog) digest() (d digest) {
	for number := range c.numbers(0) {
		d.add(partitionHash(number, c.entry(number).changed()))
	}
	return d
}

// openColumnFiles opens each shard's newest file that is sound, and deletes all others.
func (s *Store) openColumnFiles(into *catalog) error {
	if err := os.MkdirAll(s.columnsDir(), 0o700); err != nil {
		return err
	}
	found, err := os.ReadDir(s.columnsDir())
	if err != nil {
		return err
	}
	for _, item := range slices.Backward(found) { // commits have the same number of digits
		path := filepath.Join(s.columnsDir(), item.Name())
		number, isNamed := s.shardOfFile(item.Name())
		if isNamed && (number >= len(into.shards) || into.shards[number] == nil) {
			file, err := openColumns(path)
			if err == nil {
				into.open(number, file)
				continue
			}
			s.options.Log.Warn("a shard of the catalog is damaged and will be built again", "shard", number, "error",
				err)
		}
		if err := os.RemoveAll(path); err != nil {
			return err
		}
	}
	return nil
}

// shardOfFile reads the name of a column file that this store can have written.
func (s *Store) shardOfFile(name string) (number int, isNamed bool) {
	var at int64
	_, err := fmt.Sscanf(name, columnName, &number, &at)
	last, _ := index.Locate(s.writer.nextPartition)
	return number, err == nil && name == fmt.Sprintf(columnName, number, at) &&
		number >= 0 && number <= last && at <= int64(s.writer.lastCommit)
}

// reload discards the files, and reads every head.
func (v *snapshot) reload(all *catalog) error {
	v.store.options.Log.Warn("the catalog does not match the records, and is built again")
	for s, sh := range all.eachShard {
		all.shards[s] = nil
		if sh.file != nil {
			if err := sh.file.discard(); err != nil {
				return err
			}
		}
	}
	if err := v.catchUp(all); err != nil {
		return err
	}
	return v.verify("runs and groups of other records", all.digest(), v.ledger.livePartitions)
}

// catchUp gives each shard the entries that its file lacks, and saves it if they are many.
func (v *snapshot) catchUp(all *catalog) error {
	last, _ := index.Locate(v.ledger.nextPartition)
	for s := range last + 1 {
		if err := v.catchUpShard(all, s); err != nil {
			return err
		}
		if weight, _ := all.recentWeight(); weight < index.ShardSize || s >= len(all.shards) || all.shards[s] == nil {
			continue
		}
		old := all.shards[s].file
		if old != nil && old.at == v.ledger.lastCommit {
			continue
		}
		file, err := v.writeColumns(s, all.shards[s], v.ledger.lastCommit)
		if err != nil {
			return err
		}
		all.adopt(s, file)
		if old != nil {
			if err := old.discard(); err != nil {
				return err
			}
		}
	}
	return nil
}

func (v *snapshot) catchUpShard(all *catalog, s int) error {
	var since uint64
	if s < len(all.shards) && all.shards[s] != nil {
		since = all.shards[s].file.version
	}
	sweep, done := v.sweeping()
	defer done()
	var z summarizer
	for stripe := index.Number(s, 0); stripe < min(index.Number(s+1, 0), v.ledger.nextPartition); stripe += stripeSize {
		for _, number := range v.headsSince(stripe, since) {
			h, run, err := sweep.rollUp(number)
			if err != nil {
				return err
			}
			all.put(number, newEntry(h, z.of(h, run, mostLines, summary{})))
		}
	}
	return nil
}

// headsSince lists a stripe's live partitions whose heads Badger wrote after one of its versions.
// Badger passes over the tables that hold nothing so new.
func (v *snapshot) headsSince(stripe uint32, version uint64) (numbers []uint32) {
	it := v.txn.NewIterator(badger.IteratorOptions{Prefix: append(stripeKey(stripe), headSection), SinceTs: version})
	defer it.Close()
	for it.Rewind(); it.Valid(); it.Next() {
		if number := partitionOfKey(it.Item().Key()); !v.isRemoved(number) {
			numbers = append(numbers, number)
		}
	}
	return numbers
}
