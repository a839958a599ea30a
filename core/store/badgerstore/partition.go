package badgerstore

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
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
	records   map[recordID]recordVersion
	// labelHolders counts the records behind each of recordLabels.
	labelHolders map[core.Label]int
	terms        slotTable

	// spareRow is nil, or room for a row.
	spareRow *core.Run
	// asideSummary packs the labels in the label stream. It only grows, so summaries can share it.
	asideSummary []byte
	// partCount is the number of the next part.
	partCount uint32
	// countedBytes is what openPartitions last counted it as.
	countedBytes int

	// pending is what has yet to become chunks of each stream. Between commits that is only the tail.
	pending      [streamCount][]byte
	pendingParts []numberedPart

	dirty, rowChanged, labelsChanged bool
	staged
}

// staged is what a partition holds only until its commit is published.
type staged struct {
	loggedSpans []loggedSpan
	// These are what a sealer has made of all that is pending.
	chunks     []keyValue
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
	f.pending, f.staged = [streamCount][]byte{spanStream: tail}, staged{}
	clear(f.pendingParts)
	f.pendingParts = f.pendingParts[:0]
}

// partTable is by the first half of a part's digest, which is enough within one run.
type partTable map[uint64]partState

type partState struct {
	number uint32
	slots  slotSet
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
	f := &partition{head: h, parts: partTable{}, spans: map[core.SpanID]spanVersion{}}
	f.rollup = rollup.New(h.project, h.trace)
	return f
}

// reuse makes a partition that is no longer needed into a new one, with the room that it has grown.
func (f *partition) reuse(h head) {
	clear(f.parts)
	clear(f.spans)
	f.rollup.Reset(h.project, h.trace)
	*f = partition{
		head: h, rollup: f.rollup, parts: f.parts, spans: f.spans, spareRow: f.run,
		pending: [streamCount][]byte{spanStream: f.pending[spanStream][:0]}, pendingParts: f.pendingParts,
	}
}

func (f *partition) isNew() bool { return f.committed == 0 }

// memoryBytes is about how much memory the partition takes.
func (f *partition) memoryBytes() int {
	const fixed, perSpan, perPart, perRecord = 2000, 300, 50, 300
	return fixed + cap(f.pending[spanStream]) + 4*len(f.asideSummary) +
		perSpan*len(f.spans) + perPart*len(f.parts) + perRecord*len(f.records)
}

func versionOf(s *core.Span, body uint64) spanVersion {
	version := spanVersion{body: body}
	version.searchable[0] = uint32(hashName(s.Name))
	if s.RunName != "" || s.Error != nil {
		version.searchable[3] = uint32(hashName(s.RunName + " " + s.ErrorMessage()))
	}
	for i, payload := range [...]core.Payload{s.Input, s.Output} {
		var sum uint64
		for _, part := range payload.Parts() {
			sum = sum*31 + part.Digest[0]
		}
		if !payload.IsZero() {
			version.searchable[i+1] = uint32(sum>>32) | 1
		}
	}
	return version
}

// addSpan appends a span that the rollup accepts, unless it equals the stored version. scratch is the writer's.
func (f *partition) addSpan(s *core.Span, arrival core.Time, scratch *codec.Codec) bool {
	scratch.Out, scratch.Parts = scratch.Out[:0], f
	scratch.SpanOutline(s)
	scratch.SpanDetails(s)
	version := versionOf(s, maphash.Bytes(versionSeed, scratch.Out))
	old, known := f.spans[s.SpanID]
	if known && old.body == version.body {
		return false
	}
	if known {
		f.flags |= holdsReplaced
	}
	for i, text := range old.searchable {
		if text != 0 && text != version.searchable[i] {
			f.flags |= lostWords
		}
	}
	f.spans[s.SpanID] = version
	f.rollup.Put(s)
	f.append(spanStream, arrival, scratch.Out)

	f.starts.include(int64(s.StartTime))
	f.costs.include(s.Key(core.SortCost))
	f.durations.include(s.Key(core.SortDuration))
	if s.DurationNS == nil {
		f.flags |= hasOpenSpan
	}
	f.rowAt = max(f.rowAt, arrival)
	f.spansAt = max(f.spansAt, arrival)
	f.rowChanged = true
	return true
}

// addRecord appends a record unless it equals the stored version.
func (f *partition) addRecord(r *record, arrival core.Time, scratch *codec.Codec) bool {
	scratch.Out, scratch.Parts = scratch.Out[:0], nil
	scratch.Record(r.value)
	if !f.noteRecord(r, maphash.Bytes(versionSeed, scratch.Out)) {
		return false
	}
	f.append(r.stream(), arrival, scratch.Out)
	if r.Signal != core.SignalFacets {
		f.times.include(int64(r.Time))
	}
	if f.isUntraced() && !r.SpanID.IsZero() {
		f.flags |= namesSpans
	}
	if r.Signal.ShowsInRow() {
		f.rowAt = max(f.rowAt, arrival)
	}
	if r.isPartOfSpan() {
		// Joining may drop some of the span's own words, so a match must be checked.
		f.flags |= lostWords
		f.loggedSpans = append(f.loggedSpans, loggedSpan{r.SpanID, arrival})
		f.rowAt = max(f.rowAt, arrival)
		f.spansAt = max(f.spansAt, arrival)
	}
	return true
}

// noteRecord reports whether the record is new or changed.
func (f *partition) noteRecord(r *record, body uint64) bool {
	id := recordID{r.stream(), r.ID}
	old, known := f.records[id]
	if known && old.body == body {
		return false
	}
	if known {
		f.flags |= holdsReplaced
	}
	if known && r.Signal == core.SignalLog {
		f.flags |= replacedLogs
	}
	if f.records == nil {
		f.records = map[recordID]recordVersion{}
	}
	// Copies, since a record that was read refers to its whole stream.
	version := recordVersion{body, r.labels()}
	for i, label := range version.labels {
		version.labels[i].Value = strings.Clone(label.Value)
	}
	f.records[recordID{r.stream(), strings.Clone(r.ID)}] = version
	f.holdLabels(version.labels, 1)
	// The old version's bytes stay, so an erasure must still find the partition by its users.
	f.holdLabels(slices.DeleteFunc(old.labels, isSubject), -1)
	if f.rollup.Note(r.value) {
		f.rowChanged = true
	}
	return true
}

func (f *partition) holdLabels(labels []core.Label, change int) {
	if f.labelHolders == nil && len(labels) > 0 {
		f.labelHolders = map[core.Label]int{}
	}
	for _, label := range labels {
		before := f.labelHolders[label]
		f.labelHolders[label] += change
		if before+change == 0 {
			delete(f.labelHolders, label)
		}
		f.labelsChanged = f.labelsChanged || before == 0 || before+change == 0
	}
}

func (f *partition) append(s stream, arrival core.Time, body []byte) {
	c := codec.Codec{Out: f.pending[s]}
	if s == spanStream {
		c.Number(spanEntry)
	}
	codeStreamEntry(&c, &f.head, &streamEntry{arrival, frozen(body)})
	f.pending[s] = c.Out
	f.arrivals.include(int64(arrival))
}
