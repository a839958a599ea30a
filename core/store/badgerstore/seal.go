package badgerstore

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// sealer works out what a commit leaves of a partition: its head, its chunks, its entry in the catalog
// and the labels that are new to the index. It serves one goroutine.
type sealer struct {
	packer     packer
	summarizer summarizer
	// spareRow takes a partition's new row, and is replaced by its old one.
	spareRow *core.Run
	// heads and terms hold the headValue and the labelTerms of each partition that it has sealed in this commit.
	heads []byte
	terms []index.Term
}

// This much text, or this many partitions, are worth another goroutine.
const (
	sealerBytes      = 128 << 10
	sealerPartitions = 64
)

// seal shares the partitions among the cores.
func (c *commit) seal() {
	textBytes := 0
	for _, f := range c.partitions {
		for _, part := range f.pendingParts {
			textBytes += len(part.JSON)
		}
	}
	workers := 1 + textBytes/sealerBytes + len(c.partitions)/sealerPartitions
	workers = max(min(workers, runtime.GOMAXPROCS(0), len(c.partitions)), 1)
	for len(c.sealers) < workers {
		c.sealers = append(c.sealers, new(sealer))
	}
	var taken atomic.Int64
	work := func(z *sealer) {
		z.heads, z.terms = z.heads[:0], z.terms[:0]
		for i := taken.Add(1); i <= int64(len(c.partitions)); i = taken.Add(1) {
			z.seal(c.partitions[i-1], c.now, &c.shared)
		}
	}
	var helpers sync.WaitGroup
	for _, z := range c.sealers[1:workers] {
		helpers.Go(func() { work(z) })
	}
	work(c.sealers[0])
	helpers.Wait()
}

func (z *sealer) seal(f *partition, now core.Time, shared *sharedText) {
	old := f.head
	if z.spareRow == nil {
		z.spareRow, f.spareRow = f.spareRow, nil
	}
	if z.spareRow == nil {
		z.spareRow = new(core.Run)
	}
	f.settle(now, z.spareRow)
	start := len(z.terms)
	z.terms = appendGainedLabels(z.terms, &f.head, &old)
	f.labelTerms = z.terms[start:]
	if f.run != old.run {
		z.spareRow = old.run
	}

	f.sealStreams(&z.packer, shared)
	z.heads = f.sealHead(&z.packer, z.heads)
	summary := z.summarizer.of(&f.head, f.rollup, mostLines)
	summary.moreLabels = frozen(f.asideSummary)
	f.entry = newEntry(&f.head, summary)
}

func (f *partition) sealStreams(p *packer, shared *sharedText) {
	f.sealText(p, shared)
	logsFrom := f.streams[logStream].to
	for s, added := range &f.pending {
		if stream(s) != spanStream && len(added) > 0 {
			f.appendChunks(stream(s), p.pack(added, compressRecordsFrom))
		}
	}
	f.sealLogged(chunkRange{logsFrom, f.streams[logStream].to})
}

func (f *partition) appendChunks(s stream, values [][]byte) {
	for _, value := range values {
		f.chunks = append(f.chunks, keyValue{chunkKey(s, f.number, f.streams[s].to), value})
		f.streams[s].to++
		f.bytes += int64(len(value))
	}
}
