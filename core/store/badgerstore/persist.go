package badgerstore

import "sync"

// finish writes the commit to disk and to the index, side by side, and then publishes it.
func (c *commit) finish() error {
	var indexing sync.WaitGroup
	indexing.Go(func() {
		c.share(func(z *worker, f *partition) { z.indexer.addChanges(c.store.index.Add, f) })
	})
	out := c.write()
	indexing.Wait()
	if out.err != nil {
		return out.err
	}
	c.publish()
	return c.witness.note(c.store.current, out.removals)
}

// write is one transaction unless the commit is very large. Then each partition still changes at once,
// with its head, and an ingest key is written after all that it stands for.
func (c *commit) write() *transactions {
	out := &transactions{writer: c.writer, txn: c.store.db.NewTransaction(true)}
	isWorthFiling := c.isWorthFiling()
	for _, f := range c.partitions {
		if !isWorthFiling {
			f.chunks = newChunks{inBadger: append(f.chunks.inBadger, f.chunks.fileable...)}
		}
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
	f.chunks.addresses = &f.addresses
	if f.isNew() {
		out.setChunks(&f.chunks, tombstoneKey(f.number))
	} else {
		out.setChunks(&f.chunks, nil)
		out.livePartitions.remove(partitionHash(f.number, f.committed))
	}
	out.set(partitionKey(headSection, f.number), f.headValue)
	out.livePartitions.add(partitionHash(f.number, f.changed))
	for _, id := range f.untracedIDs {
		out.setLookup(id)
	}
	if f.replaces != nil {
		out.removePartition(f.replaces)
	}
	for i, key := range f.garbage {
		// A withdrawal's keys go with the head. Any more are of replaced labels, which may stay as long as their run.
		if i >= mostDiscardedChunks {
			out.mayCommit()
		}
		out.markRemoved(garbageKey(key))
	}
}

func (c *commit) publish() {
	next, registry := c.snapshot.edit(), &c.store.registry
	for _, f := range c.partitions {
		next.put(f.number, f.entry)
		// A run that is still growing would only be replaced there.
		if f.run == nil || f.run.IsComplete {
			c.store.heads.keep(&f.head, f.withoutTail(f.headValue), f.addresses)
		}
	}
	// Whoever finds a partition in the registry then takes a snapshot that has it.
	registry.mu.Lock()
	defer registry.mu.Unlock()
	for _, f := range c.partitions {
		registry.noteLocked(f.number, f.entry)
		if f.replaces != nil {
			c.removed = append(c.removed, f.replaces)
		}
		if f.isNew() {
			registry.countLocked(f.project, 1)
		}
		f.committed = f.changed
		f.unstage()
		c.open.wrote(f)
	}
	for _, h := range c.removed {
		next.remove(h.number)
		registry.removeLocked(h)
		c.open.forget(h.number)
	}
	c.store.publish(next, c.now)
	c.store.saver.wakeIfFull(next)
}
