package badgerstore

import (
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/transcript"
	"github.com/mcpd/mcpd/core/words"
	"github.com/mcpd/mcpd/index"
)

// indexer adds records' terms to the index. It arrives at the terms that core.Span.Terms defines,
// but reads a part that a run repeats only once: see slots.go. It serves one goroutine.
type indexer struct {
	// limit is Options.IndexLimit.
	limit     int
	tokenizer words.Tokenizer
	// gathered has the terms that wait for handOver, which alone needs the index's lock.
	gathered []index.Term
	assigned []assignment
	// shared has the terms of the long parts that several runs have sent, such as a system prompt.
	// A part that has been seen once has none yet.
	shared      map[core.Digest][]index.Term
	sharedTerms int

	// These are only room.
	parts  []*core.Part
	labels []core.Label
	term   []byte
}

// assignment gives a slot to the gathered terms up to end.
type assignment struct {
	slot index.Slot
	end  int
}

// What is worth remembering of parts, and how much: in parts and terms together.
const (
	shortestShared = 512
	mostShared     = 64 << 10
)

// keptGathered is how many terms the indexer keeps room for: those of a prompt of a megabyte.
const keptGathered = 1 << 18

// lend lets fill add terms to the index, as index.Index.Add does.
type lend func(fill func(*index.Buffer))

// addChanges indexes what a commit has added to a partition.
func (x *indexer) addChanges(to lend, f *partition) {
	for _, record := range f.unindexed {
		x.add(to, f, record)
	}
	x.gathered = append(x.gathered, f.labelTerms...)
	x.handOver(to, f)
}

// mostGathered is how many terms may wait for the end of their partition.
const mostGathered = 4096

func (x *indexer) add(to lend, f *partition, record core.Record) {
	switch v := record.(type) {
	case *core.Span:
		x.gatherWords(f, v)
		x.gatherSpanLabels(v)
	case *core.LogRecord:
		if transcript.IsPartOfSpan(v) {
			x.gatherJoinedWords(f, v)
		}
		x.gatherLabel(recordLabelTerm, core.Label{Key: levelKey, Value: string(v.Level)})
		v.Terms(&x.tokenizer, x.gatherLogWord)
	case *core.MetricPoint:
		x.gatherLabel(recordLabelTerm, core.Label{Key: streamKey, Value: v.Stream})
	}
	x.assign(f, index.AnySlot)
	if len(x.gathered) > mostGathered {
		x.handOver(to, f)
	}
}

// assign gives a slot to the terms that were gathered since the last call.
func (x *indexer) assign(f *partition, slot index.Slot) {
	if slot == index.Overflow && !f.terms.hasOverflowed {
		f.terms.hasOverflowed = true
		x.gathered = append(x.gathered, index.Overflowed)
	}
	x.assigned = append(x.assigned, assignment{slot, len(x.gathered)})
}

// handOver adds all that was gathered. Terms that have no slot yet need none.
func (x *indexer) handOver(to lend, f *partition) {
	x.assign(f, index.AnySlot)
	to(func(buffer *index.Buffer) {
		start := 0
		for _, a := range x.assigned {
			buffer.For(f.number, a.slot).Add(x.gathered[start:a.end]...)
			start = a.end
		}
	})
	x.gathered, x.assigned = x.gathered[:0], x.assigned[:0]
	if cap(x.gathered) > keptGathered {
		x.gathered = nil
	}
}

func (x *indexer) gather(term []byte) { x.gathered = append(x.gathered, index.TermOf(term)) }

func (x *indexer) gatherForms(part *core.Part, forms words.Forms) {
	x.gathered = x.tokenizer.AppendJSONHashes(x.gathered, part.JSON, forms)
}

func (x *indexer) gatherLogWord(word []byte) {
	x.term = append(append(x.term[:0], logWordTerm), word...)
	x.gather(x.term)
}

func (x *indexer) gatherLabel(space byte, label core.Label) {
	x.gathered = append(x.gathered, labelTerm(space, label))
}

func (x *indexer) gatherWords(f *partition, span *core.Span) {
	if x.limit > 0 {
		// What is cut to the limit is no stored part, so nothing tells whether it was seen before.
		span.Terms(&x.tokenizer, x.limit, x.gather)
		x.assign(f, index.Overflow)
		return
	}
	x.parts = span.AppendSearchable(x.parts[:0], 0)
	slot := f.takeSlot(span, x.parts)
	for _, caption := range span.Captions() {
		x.gathered = x.tokenizer.AppendHashes(x.gathered, caption, words.Words)
	}
	// What a model said is its output, which comes last.
	all := len(x.parts)
	x.parts = span.AppendSaid(x.parts, 0)
	told, said := x.parts[:all-(len(x.parts)-all)], x.parts[all:]
	for _, part := range told {
		if f.notePart(part, slot) {
			x.gatherPart(part)
		}
	}
	for _, part := range said {
		if f.notePart(part, slot) {
			x.gatherForms(part, words.Words|words.SaidForms)
		} else {
			x.gatherForms(part, words.SaidForms)
		}
	}
	x.assign(f, slot)
}

// gatherJoinedWords gathers the words that a log gives to its span.
func (x *indexer) gatherJoinedWords(f *partition, log *core.LogRecord) {
	call := []core.Span{{SpanID: log.SpanID, Kind: core.KindModelGeneration}}
	transcript.Join(call, []core.LogRecord{*log})
	for _, part := range call[0].AppendSearchable(nil, 0) {
		x.gatherPart(part)
	}
	for _, part := range call[0].AppendSaid(nil, x.limit) {
		x.gatherForms(part, words.SaidForms)
	}
	x.assign(f, index.Overflow)
}

// gatherPart gathers a part's words. Those of a long one are kept when a second run sends it.
func (x *indexer) gatherPart(part *core.Part) {
	if len(part.JSON) < shortestShared {
		x.gatherForms(part, words.Words)
		return
	}
	terms, wasSeen := x.shared[part.Digest]
	if terms != nil {
		x.gathered = append(x.gathered, terms...)
		return
	}
	start := len(x.gathered)
	x.gatherForms(part, words.Words)
	if wasSeen {
		own := x.gathered[start:]
		slices.Sort(own)
		terms = slices.Clone(slices.Compact(own))
		x.gathered = x.gathered[:start+len(terms)]
	}
	if x.shared == nil || x.sharedTerms+len(x.shared) > mostShared {
		x.shared, x.sharedTerms = map[core.Digest][]index.Term{}, 0
	}
	x.shared[part.Digest] = terms
	x.sharedTerms += len(terms)
}

func (x *indexer) gatherSpanLabels(span *core.Span) {
	x.labels = span.AppendLabels(x.labels[:0])
	for _, label := range x.labels {
		if !isIndexed(label) {
			x.gatherLabel(spanLabelTerm, label)
		}
		if span.DurationNS != nil && slices.Contains(timedKeys[:], label.Key) {
			x.gathered = append(x.gathered, labelTerm(durationTerm, label, byte(durationBand(*span.DurationNS))))
		}
	}
}

// addPartition indexes a stored partition whole, in an index that has all that was written up to mark.
// An earlier attempt that was cut short chose the same slots, since it saw the same spans.
func (x *indexer) addPartition(to lend, all *contents, mark core.Time) {
	f := newPartition(*all.head)
	f.terms.isUnknown = all.head.created <= mark
	for i := range all.parts {
		f.parts.add(all.parts[i].Digest)
	}
	for i := range all.spans {
		f.unindexed = append(f.unindexed, &all.spans[i])
	}
	for i := range all.records {
		f.unindexed = append(f.unindexed, all.records[i].value)
	}
	f.labelTerms = appendGainedLabels(nil, &f.head, new(head))
	x.addChanges(to, f)
}
