package badgerstore

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/codec"
	"github.com/mcpd/mcpd/index"
)

// Partitions share nothing, so the writer only sorts a commit's spans into them. Workers then take one
// partition at a time, on every core: first to add its spans and seal it, and then, while the commit
// goes to disk, to index it.

// worker has the room that one goroutine needs for that. It is kept between commits.
type worker struct {
	scratch    codec.Codec
	room       valueRoom
	summarizer summarizer
	indexer    indexer
	// spareRow takes a partition's new row, and is replaced by its old one.
	spareRow *core.Run
	// terms holds the labelTerms of each partition that it has sealed in this commit.
	terms []index.Term
}

// keptScratchBytes is how large a buffer a worker keeps between commits.
const keptScratchBytes = 1 << 20

func (z *worker) endCommit() {
	const termBytes = 8
	if max(cap(z.scratch.Out), cap(z.room.draft), cap(z.summarizer.packed), termBytes*cap(z.terms)) > keptScratchBytes {
		*z = worker{indexer: z.indexer}
	}
	z.room.slab, z.terms = z.room.slab[:0], z.terms[:0]
}

func newWorkers(indexLimit int) []*worker {
	workers := make([]*worker, coresFor(mostWorkers))
	for i := range workers {
		workers[i] = &worker{indexer: indexer{limit: indexLimit}}
	}
	return workers
}

const (
	// More workers would only wait for the index's lock.
	mostWorkers = 8
	// workerPartitions is how many partitions are worth another goroutine.
	workerPartitions = 8
)

// share has the workers do something with each of the commit's partitions.
func (c *commit) share(do func(*worker, *partition)) {
	partitions := c.partitions
	var taken atomic.Int64
	// It waits for the partitions and not for the goroutines, which may start only when all is done.
	var left sync.WaitGroup
	left.Add(len(partitions))
	work := func(z *worker) {
		for i := taken.Add(1); i <= int64(len(partitions)); i = taken.Add(1) {
			do(z, partitions[i-1])
			left.Done()
		}
	}
	for _, z := range c.workers[1:min(1+len(partitions)/workerPartitions, len(c.workers))] {
		go work(z)
	}
	work(c.workers[0])
	left.Wait()
}

// seal works out what the commit leaves of each partition, and drops those that it has not changed.
func (c *commit) seal() {
	c.share(func(z *worker, f *partition) {
		for _, in := range f.incoming {
			if f.add(new(recordOf(in.span)), c.now, &z.scratch) && in.renewsRetention {
				f.renewedAt = c.now
			}
		}
		if f.dirty {
			z.seal(f, c)
		} else {
			f.unstage()
		}
	})
	c.partitions = slices.DeleteFunc(c.partitions, func(f *partition) bool { return !f.dirty })
}

// seal makes a partition's head, its chunks, its entry in the catalog and the terms of its new labels.
func (z *worker) seal(f *partition, c *commit) {
	old := f.head
	if z.spareRow == nil {
		z.spareRow, f.spareRow = f.spareRow, nil
	}
	if z.spareRow == nil {
		z.spareRow = new(core.Run)
	}
	f.settle(c.now, z.spareRow)
	start := len(z.terms)
	z.terms = appendGainedLabels(z.terms, &f.head, &old)
	f.labelTerms = z.terms[start:]
	if f.run != old.run {
		z.spareRow = old.run
	}

	f.sealStreams(&z.room)
	f.sealHead(&z.room, len(c.partitions) >= manyPartitions)
	f.summary = z.summarizer.of(&f.head, f.rollup, mostLines, f.summary)
	f.summary.moreLabels = reuse.String(f.asideSummary)
	f.entry = newEntry(&f.head, f.summary)
}

func (f *partition) sealStreams(room *valueRoom) {
	f.sealText(room)
	logsFrom := f.streams[logStream].to
	for s, added := range &f.pending {
		if stream(s) != spanStream && len(added) > 0 {
			f.appendChunks(stream(s), room.cut(added))
		}
	}
	f.sealLogged(chunkRange{logsFrom, f.streams[logStream].to})
}

// appendChunks adds to a stream.
func (f *partition) appendChunks(s stream, values [][]byte) {
	for _, value := range values {
		chunk := keyValue{chunkKey(s, f.number, f.streams[s].to), value}
		if isFileable(chunk.key) && len(f.chunks.fileable) < mostFiledChunks {
			f.chunks.fileable = append(f.chunks.fileable, chunk)
		} else {
			f.chunks.inBadger = append(f.chunks.inBadger, chunk)
		}
		f.streams[s].to++
	}
}
