package badgerstore

import (
	"cmp"
	"encoding/binary"
	"slices"
	"sync"

	"github.com/dgraph-io/badger/v4"

	"github.com/mcpd/mcpd/index"

	"github.com/mcpd/mcpd/core/store/codec"
)

// finish writes the commit to disk and to the index, side by side, and then publishes it.
func (c *commit) finish() error {
	slices.SortFunc(c.partitions, func(a, b *partition) int { return cmp.Compare(a.number, b.number) })
	for _, f := range c.partitions {
		f.settle(c.now)
	}
	var indexing sync.WaitGroup
	indexing.Go(c.addTerms)
	err := c.write()
	if indexing.Wait(); err != nil {
		return err
	}
	c.publish()
	return nil
}

// addTerms lets queries in between one record and the next.
func (c *commit) addTerms() {
	for _, work := range c.work {
		c.store.index.Add(func(buffer *index.Buffer) { c.indexer.add(buffer, work) })
	}
	c.store.index.Add(func(buffer *index.Buffer) {
		for _, f := range c.partitions {
			c.indexer.addLabels(buffer, f.committed, &f.head)
		}
	})
}

// write is one transaction unless the commit is very large. Then each partition still changes at once,
// with its head, and an ingest key is written after all that it stands for.
func (c *commit) write() error {
	out := &transactions{db: c.store.db, txn: c.store.db.NewTransaction(true)}
	defer func() {
		out.txn.Discard()
		if c.values.Out = c.values.Out[:0]; cap(c.values.Out) > keptValueBytes {
			c.values, c.scratch = codec.Codec{}, codec.Codec{}
		}
	}()
	c.values.Out = slices.Grow(c.values.Out, c.textBytes())
	for _, f := range c.partitions {
		c.writePartition(out, f)
	}
	for _, h := range c.removed {
		out.set(tombstoneKey(h.number), timeValue(c.now))
		out.mayCommit()
	}
	for key, value := range c.extras {
		out.set([]byte(key), value)
		out.mayCommit()
	}
	out.set(countersKey, c.countersValue())
	out.commit()
	return out.err
}

// textBytes is about how long the commit's values are, so that a large one is not copied as it grows.
func (c *commit) textBytes() (total int) {
	for _, f := range c.partitions {
		total += usualHeadBytes
		for _, part := range f.pendingParts {
			total += len(part.JSON) + binary.MaxVarintLen32
		}
	}
	return total
}

const usualHeadBytes = 512

func (c *commit) writePartition(out *transactions, f *partition) {
	f.pending[textStream] = c.encode(func(text *codec.Codec) {
		for _, part := range f.pendingParts {
			codec.Text(text, &part.JSON)
		}
	})
	for s, added := range f.pending {
		out.appendTo(&f.head, stream(s), added)
	}
	for _, key := range f.untracedKeys {
		out.set(key, binary.BigEndian.AppendUint32(nil, f.number))
		out.mayCommit()
	}
	value := c.encode(func(value *codec.Codec) {
		value.Flag(false)
		codeHead(value, &f.head)
	})
	if len(value) > chunkBytes {
		// The last long head must stay whole until this one counts, but those before it may be written over.
		if len(value) <= int(f.longFrom)*chunkBytes {
			f.chunks[headStream] = 0
		}
		f.longFrom = f.chunks[headStream]
		out.appendTo(&f.head, headStream, value[1:])
		value = c.encode(func(value *codec.Codec) {
			value.Flag(true)
			codec.Integer(value, &f.longFrom, &f.chunks[headStream])
		})
	}
	out.set(partitionKey(headSection, f.number), value)
	c.heads = append(c.heads, value)
	if f.replaces != nil {
		out.set(tombstoneKey(f.replaces.number), timeValue(c.now))
	}
	out.mayCommit()
}

// keptValueBytes is how large a buffer of values the writer keeps between commits.
const keptValueBytes = 4 << 20

// encode returns a value that lasts until the next commit.
func (w *writer) encode(write func(*codec.Codec)) []byte {
	start := len(w.values.Out)
	write(&w.values)
	return w.values.Out[start:]
}

func (c *commit) publish() {
	next, registry := c.snapshot.edit(), &c.store.registry
	// Whoever finds a partition in the registry then takes a snapshot that has it.
	registry.mu.Lock()
	defer registry.mu.Unlock()
	for i, f := range c.partitions {
		next.put(&f.head, c.heads[i])
		registry.replaceLocked(f.committed, &f.head)
		if f.replaces != nil {
			c.removed = append(c.removed, f.replaces)
		}
		if f.committed == nil {
			f.committed = new(head)
		}
		*f.committed, f.pending, f.pendingParts, f.untracedKeys, f.replaces = f.head, [streamCount][]byte{}, nil, nil, nil
		c.open.wrote(f)
	}
	for _, h := range c.removed {
		next.remove(h.number)
		registry.replaceLocked(h, nil)
		c.open.forget(h.number)
	}
	c.store.publish(next, c.now)
}

// transactions writes through as many Badger transactions as it takes, and keeps the first error.
type transactions struct {
	db    *badger.DB
	txn   *badger.Txn
	bytes int
	err   error
}

// entryOverhead is what Badger counts for an entry besides its key and value, and more.
const entryOverhead = 100

// set deletes the key if value is nil.
func (t *transactions) set(key, value []byte) {
	t.bytes += len(key) + len(value) + entryOverhead
	switch {
	case t.err != nil:
	case value == nil:
		t.err = t.txn.Delete(key)
	default:
		t.err = t.txn.Set(key, value)
	}
}

// mayCommit marks a point at which a crash would leave a sound store.
func (t *transactions) mayCommit() {
	if t.bytes >= transactionBytes {
		t.commit()
		t.txn.Discard()
		t.txn, t.bytes = t.db.NewTransaction(true), 0
	}
}

func (t *transactions) commit() {
	if t.err == nil {
		t.err = t.txn.Commit()
	}
}

func (t *transactions) appendTo(h *head, s stream, added []byte) {
	for chunk := range slices.Chunk(added, chunkBytes) {
		t.set(chunkKey(s, h.number, h.chunks[s]), chunk)
		h.chunks[s]++
		h.bytes += int64(len(chunk))
		t.mayCommit()
	}
}
