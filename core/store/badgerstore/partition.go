package badgerstore

import (
	"hash/maphash"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/rollup"
	"github.com/mcpd/mcpd/index"
)

// partition is what the writer remembers of a partition, so that adding to it reads nothing. It holds no payload.
type partition struct {
	head
	// committed is the last commit that wrote the partition, or zero for a new one.
	committed core.Time
	rollup    *rollup.Run
	parts     partTable
	spans     map[core.SpanID]spanVersion
	// lastSpan ends the span stream. It has no body.
	lastSpan storedSpan
	records  map[recordID]recordVersion
	// labelHolders counts the records behind each of recordLabels.
	labelHolders map[core.Label]int
	terms        slotTable

	// spareRow is nil, or room for a row.
	spareRow *core.Run
	// summary is that of the last entry which the writer made of the partition, or zero.
	summary summary
	// asideSummary packs the labels in the label stream. It only grows, so summaries can share it.
	asideSummary []byte
	// addresses has those of the first chunks that the writer has filed, for the head cache.
	addresses addressList
	// countedBytes is what openPartitions last counted it as.
	countedBytes int

	rowChanged, labelsChanged bool
	staged
}

// staged is what a partition holds only until its commit is published.
type staged struct {
	// isListed says that the commit has the partition, and dirty that it has changed it.
	isListed, dirty bool
	// incoming has the spans that wait for a worker, and unindexed the records that have been added.
	incoming  []incomingSpan
	unindexed []core.Record
	// pending is what has yet to become chunks of each stream. Between commits that is only the tail.
	pending      [streamCount][]byte
	pendingParts []numberedPart
	loggedSpans  []loggedSpan
	// These are what a worker has made of all that is pending.
	chunks     newChunks
	headValue  []byte
	entry      *recentEntry
	labelTerms []index.Term
	// untracedIDs lead from this commit's untraced records to the partition.
	untracedIDs []*lookup
	// garbage are the keys of the chunks that the head no longer counts.
	garbage [][]byte
	// replaces is the partition whose records were moved into this one, and which is removed as it is written.
	replaces *head
}

// keptTailBytes is the most room that a partition keeps for its tail.
const keptTailBytes = 2 * completeTailBytes

func (f *partition) unstage() {
	tail := f.pending[spanStream]
	if cap(tail) > keptTailBytes {
		tail = slices.Clone(tail)
	}
	f.staged = staged{
		incoming: emptied(f.incoming), unindexed: emptied(f.unindexed), pendingParts: emptied(f.pendingParts),
		pending: [streamCount][]byte{spanStream: tail},
	}
}

// emptied keeps the room of a short list only.
func emptied[T any](list []T) []T {
	const longest = 32
	if cap(list) > longest {
		return nil
	}
	return reuse.Emptied(list)
}

type incomingSpan struct {
	span            *core.Span
	renewsRetention bool
}

var versionSeed = maphash.MakeSeed()

// spanVersion has hashes of a span's record, and of what is searchable in it.
type spanVersion struct {
	body       uint64
	searchable [4]uint32
}

type recordID struct {
	stream stream
	id     string
}

type recordVersion struct {
	body   uint64
	labels []core.Label
}

func newPartition(h head) *partition {
	f := &partition{head: h, spans: map[core.SpanID]spanVersion{}}
	f.rollup = rollup.New(h.project, h.trace)
	return f
}

// reuse makes a partition that is no longer needed into a new one, with the room that it has grown.
func (f *partition) reuse(h head) {
	clear(f.spans)
	f.rollup.Reset(h.project, h.trace)
	f.pending[spanStream] = f.pending[spanStream][:0]
	*f = partition{
		head: h, rollup: f.rollup, parts: f.parts.emptied(), spans: f.spans, spareRow: f.run, staged: f.staged,
		addresses: f.addresses[:0],
	}
}

func (f *partition) isNew() bool { return f.committed == 0 }

// memoryBytes is about how much memory the partition takes.
func (f *partition) memoryBytes() int {
	const fixed, perSpan, perPart, perRecord = 2000, 300, 50, 300
	return fixed + cap(f.pending[spanStream]) + cap(f.addresses) + len(f.summary.packed) + 4*len(f.asideSummary) +
		perSpan*len(f.spans) + perPart*len(f.parts.digests) + perRecord*len(f.records)
}
