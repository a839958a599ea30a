package badgerstore

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpd/mcpd/index"
)

// finish writes the commit to disk and to the index, side by side, and then publishes it.
func (c *commit) finish() error {
	slices.SortFunc(c.partitions, func(a, b *partition) int { return cmp.Compare(a.number, b.number) })
	for _, f := range c.partitions {
		f.settle(c.now)
	}
	var indexing sync.WaitGroup
	indexing.Go(c.addTerms)
	c.seal()
	out := c.write()
	indexing.Wait()
	if out.err != nil {
		return out.err
	}
	c.publish()
	return c.witness.note(c.store.current, out.removals)
}

// addTerms lets queries in between one record and the next.
func (c *commit) addTerms() {
	for _, work := range c.work {
		c.store.index.Add(func(buffer *index.Buffer) { c.indexer.add(buffer, work) })
	}
	c.store.index.Add(func(buffer *index.Buffer) {
		for _, f := range c.partitions {
			c.indexer.addLabels(buffer, f)
		}
	})
}

// sealerBytes is how much text is worth another goroutine.
const sealerBytes = 128 << 10

// seal turns what is pending into values. Most of that is compressing, which every core helps with.
func (c *commit) seal() {
	textBytes := 0
	for _, f := range c.partitions {
		for _, part := range f.pendingParts {
			textBytes += len(part.JSON)
		}
	}
	workers := max(min(1+textBytes/sealerBytes, runtime.GOMAXPROCS(0), len(c.partitions)), 1)
	for len(c.packers) < workers {
		c.packers = append(c.packers, packer{})
	}
	var taken atomic.Int64
	work := func(p *packer) {
		for i := taken.Add(1); i <= int64(len(c.partitions)); i = taken.Add(1) {
			c.partitions[i-1].seal(p, &c.shared)
		}
	}
	var helpers sync.WaitGroup
	for i := 1; i < workers; i++ {
		helpers.Go(func() { work(&c.packers[i]) })
	}
	work(&c.packers[0])
	helpers.Wait()
}

func (f *partition) seal(p *packer, shared *sharedText) {
	f.sealText(p, shared)
	logsFrom := f.streams[logStream].to
	for s, added := range f.pending {
		if stream(s) != spanStream && len(added) > 0 {
			f.appendChunks(stream(s), p.pack(added, compressRecordsFrom))
		}
	}
	f.sealLogged(chunkRange{logsFrom, f.streams[logStream].to})
	f.sealHead(p)
}

func (f *partition) appendChunks(s stream, values [][]byte) {
	for _, value := range values {
		f.chunks = append(f.chunks, keyValue{chunkKey(s, f.number, f.streams[s].to), value})
		f.streams[s].to++
		f.bytes += int64(len(value))
	}
}

// write is one transaction unless the commit is very large. Then each partition still changes at once,
// with its head, and an ingest key is written after all that it stands for.
func (c *commit) write() *transactions {
	out := &transactions{writer: c.writer, txn: c.store.db.NewTransaction(true)}
	for _, f := range c.partitions {
		f.writeTo(out)
		out.mayCommit()
	}
	for _, h := range c.removed {
		out.removePartition(h)
		out.mayCommit()
	}
	for _, step := range c.steps {
		step(out)
		out.mayCommit()
	}
	for _, l := range c.lookups {
		out.setLookup(l)
		out.mayCommit()
	}
	out.commit()
	return out
}

func (f *partition) writeTo(out *transactions) {
	if f.committed == nil {
		out.setChunks(f.chunks, tombstoneKey(f.number))
	} else {
		out.setChunks(f.chunks, nil)
		out.livePartitions.remove(partitionHash(f.number, f.committed.changed))
	}
	out.set(partitionKey(headSection, f.number), f.headValue)
	out.livePartitions.add(partitionHash(f.number, f.changed))
	for _, id := range f.untracedIDs {
		out.setLookup(id)
	}
	if f.replaces != nil {
		out.removePartition(f.replaces)
	}
	for _, key := range f.garbage {
		out.markRemoved(garbageKey(key))
		out.mayCommit()
	}
}

func (c *commit) publish() {
	next, registry := c.snapshot.edit(), &c.store.registry
	for _, f := range c.partitions {
		summary := c.summarizer.of(&f.head, f.rollup, mostLines)
		summary.moreLabels = f.asideSummary
		next.put(f.number, newEntry(&f.head, summary))
		c.store.heads.keep(&f.head, f.withoutTail(f.headValue))
	}
	// Whoever finds a partition in the registry then takes a snapshot that has it.
	registry.mu.Lock()
	defer registry.mu.Unlock()
	for _, f := range c.partitions {
		registry.noteLocked(f.number, next.entry(f.number).recent)
		if f.replaces != nil {
			c.removed = append(c.removed, f.replaces)
		}
		if f.committed == nil {
			f.committed = new(head)
			registry.countLocked(f.project, 1)
		}
		*f.committed = f.head
		c.closeTail(f)
		f.staged = staged{}
		c.open.wrote(f)
	}
	for _, h := range c.removed {
		next.remove(h.number)
		registry.removeLocked(h)
		c.store.heads.slot(h.number).Store(nil)
		c.open.forget(h.number)
	}
	c.store.publish(next, c.now)
	c.store.saver.wakeIfFull(next)
}
