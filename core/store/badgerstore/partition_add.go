package badgerstore

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
	"github.com/mcpd/mcpd/core/store/codec"
)

// add takes a record, which may be a span, and reports whether it was new or changed. scratch is only room.
func (f *partition) add(r *record, arrival core.Time, scratch *codec.Codec) (isNews bool) {
	switch span, isSpan := r.value.(*core.Span); {
	case !isSpan:
		isNews = f.addRecord(r, arrival, scratch)
	case f.rollup.Accepts(span):
		isNews = f.addSpan(span, arrival, scratch)
	case f.rollup.Note(span): // a version that loses still makes the run its user's
		f.dirty, f.rowChanged = true, true
	}
	if isNews {
		f.dirty = true
		f.unindexed = append(f.unindexed, r.value)
	}
	return isNews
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

// addSpan appends a span that the rollup accepts, unless it equals the stored version.
func (f *partition) addSpan(s *core.Span, arrival core.Time, scratch *codec.Codec) bool {
	scratch.Out, scratch.Parts = scratch.Out[:0], f
	scratch.SpanTraits(s)
	scratch.SpanDetails(s)
	stored := storedSpan{codec.HeaderOf(s), arrival, reuse.String(scratch.Out)}
	version := versionOf(s, stored.hash())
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
	f.appendSpan(stored)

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

func (f *partition) appendSpan(s storedSpan) {
	c := codec.Codec{Out: f.pending[spanStream]}
	c.Number(spanEntry)
	codeStoredSpan(&c, &f.head, &s, &f.lastSpan)
	f.pending[spanStream], f.lastSpan = c.Out, s
	f.lastSpan.body = ""
	f.arrivals.include(int64(s.arrival))
}

func (f *partition) append(s stream, arrival core.Time, body []byte) {
	c := codec.Codec{Out: f.pending[s]}
	codeStreamEntry(&c, &f.head, &streamEntry{arrival, reuse.String(body)})
	f.pending[s] = c.Out
	f.arrivals.include(int64(arrival))
}
