package badgerstore

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// partition is what the writer remembers of a partition, so that adding to it reads nothing. It holds no payload.
type partition struct {
	head
	// committed is the head as the last commit left it, or nil for a new partition.
	committed *head
	rollup    *rollup.Run
	parts     map[core.Digest]partState
	spans     map[core.SpanID]spanVersion
	records   map[recordID]recordVersion
	// labelHolders counts the records behind each of recordLabels.
	labelHolders map[core.Label]int
	terms        termState

	// pending is what this commit appends to each stream.
	pending                          [streamCount][]byte
	dirty, rowChanged, labelsChanged bool
	// pendingParts go into the text stream. They are copied only once, when it is written.
	pendingParts []*core.Part
	// untracedKeys are the keys that lead from this commit's untraced records to the partition.
	untracedKeys [][]byte
	// replaces is the partition whose records were moved into this one, and which dies as it is written.
	replaces *head
}

type partState struct {
	number uint32
	// inLane has a bit for each lane of the index that has the part's words.
	inLane uint8
}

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
	f := &partition{head: h, parts: map[core.Digest]partState{}, spans: map[core.SpanID]spanVersion{}}
	f.rollup = rollup.New(h.project, h.trace)
	return f
}

// loadPartition recalls a stored partition.
func loadPartition(v *snapshot, number uint32) (*partition, error) {
	all, err := v.contents(number)
	if err != nil {
		return nil, err
	}
	f := newPartition(*all.head)
	f.committed, f.terms.sealed = all.head, true
	f.rollup.Keep(f.runLabels()...)
	for i := range all.parts {
		f.parts[all.parts[i].Digest] = partState{number: uint32(i)}
	}
	for i := range all.spans {
		f.rollup.Put(&all.spans[i])
		f.spans[all.spans[i].SpanID] = versionOf(&all.spans[i], maphash.String(nameSeed, all.entries[i].body))
	}
	for i := range all.records {
		f.noteRecord(&all.records[i].record, maphash.String(nameSeed, all.records[i].body))
	}
	f.rowChanged, f.labelsChanged = false, false
	return f, nil
}

// weight is about how many hundred bytes the partition takes.
func (f *partition) weight() int { return 20 + 3*len(f.spans) + len(f.parts) + 3*len(f.records) }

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

// addSpan appends a span unless it loses to, or equals, the stored version. scratch is the writer's.
func (f *partition) addSpan(s *core.Span, arrival core.Time, scratch *codec.Codec) bool {
	if !f.rollup.Accepts(s) {
		return false
	}
	scratch.Out, scratch.Parts = scratch.Out[:0], f
	scratch.SpanOutline(s)
	scratch.SpanDetails(s)
	version := versionOf(s, maphash.Bytes(nameSeed, scratch.Out))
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
	if f.durations.include(s.Key(core.SortDuration)); s.DurationNS == nil {
		f.flags |= hasOpenSpan
	}
	f.rowAt, f.spansAt, f.rowChanged = max(f.rowAt, arrival), max(f.spansAt, arrival), true
	return true
}

// addRecord appends a record unless it equals the stored version.
func (f *partition) addRecord(r *record, arrival core.Time, scratch *codec.Codec) bool {
	scratch.Out, scratch.Parts = scratch.Out[:0], nil
	scratch.Record(r.value)
	if !f.noteRecord(r, maphash.Bytes(nameSeed, scratch.Out)) {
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
		f.flags |= joinsLogs | lostWords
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
	if f.records == nil {
		f.records, f.labelHolders = map[recordID]recordVersion{}, map[core.Label]int{}
	}
	// Copies, since a record that was read refers to its whole stream.
	version := recordVersion{body, r.labels()}
	for i, label := range version.labels {
		version.labels[i].Value = strings.Clone(label.Value)
	}
	f.records[recordID{r.stream(), strings.Clone(r.ID)}] = version
	f.holdLabels(version.labels, 1)
	f.holdLabels(old.labels, -1)
	if f.rollup.Note(r.value) {
		f.rowChanged = true
	}
	return true
}

func (f *partition) holdLabels(labels []core.Label, change int) {
	for _, label := range labels {
		holders := f.labelHolders[label] + change
		if f.labelHolders[label] = holders; holders == 0 {
			delete(f.labelHolders, label)
		}
		f.labelsChanged = f.labelsChanged || holders == max(change, 0)
	}
}

func (f *partition) append(s stream, arrival core.Time, body []byte) {
	c := codec.Codec{Out: f.pending[s]}
	codeStreamEntry(&c, &f.head, &streamEntry{arrival, frozen(body)})
	f.pending[s] = c.Out
	f.arrivals.include(int64(arrival))
}

// settle brings the head up to date with what this commit added.
func (f *partition) settle(now core.Time) {
	f.changed = now
	if f.labelsChanged {
		f.recordLabels = slices.SortedFunc(maps.Keys(f.labelHolders), core.Label.Compare)
	}
	if f.rowChanged && !f.isUntraced() {
		if row, ok := f.rollup.Row(); ok {
			for label := range missingFrom(f.runLabels(), row.Labels) {
				if isIndexed(label) {
					f.flags |= lostLabels
				}
			}
			f.run = &row
			f.stampRun()
		}
	}
	f.dirty, f.rowChanged, f.labelsChanged = false, false, false
}
