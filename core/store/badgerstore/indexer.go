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
	// gathered has the terms that wait for handOver.
	gathered []index.Term
	// shared has the terms of the long parts that several runs have sent, such as a system prompt.
	// A part that has been seen once has none yet.
	shared      map[core.Digest][]index.Term
	sharedTerms int

	// These are only room.
	parts  []*core.Part
	labels []core.Label
	term   []byte
}

// What is worth remembering of parts, and how much: in parts and terms together.
const (
	shortestShared = 512
	mostShared     = 64 << 10
)

// keptGathered is how many terms the indexer keeps room for: those of a prompt of some megabytes.
const keptGathered = 1 << 20

// indexWork is a *core.Span or a record's value. The partition's parts and terms are the indexer's until it is done.
type indexWork struct {
	partition *partition
	value     any
}

func (x *indexer) add(buffer *index.Buffer, work indexWork) {
	f := work.partition
	switch v := work.value.(type) {
	case *core.Span:
		x.addWords(buffer, f, v)
		x.gatherSpanLabels(v)
	case *core.LogRecord:
		if transcript.IsPartOfSpan(v) {
			x.addJoinedWords(buffer, f, v)
		}
		x.gatherLabel(recordLabelTerm, core.Label{Key: levelKey, Value: string(v.Level)})
		v.Terms(&x.tokenizer, x.gatherLogWord)
	case *core.MetricPoint:
		x.gatherLabel(recordLabelTerm, core.Label{Key: streamKey, Value: v.Stream})
	}
	x.handOver(buffer, f, index.AnySlot)
}

func (x *indexer) handOver(buffer *index.Buffer, f *partition, slot index.Slot) {
	if slot == index.Overflow && !f.terms.hasOverflowed {
		f.terms.hasOverflowed = true
		x.gathered = append(x.gathered, index.Overflowed)
	}
	buffer.For(f.number, slot).Add(x.gathered...)
	x.gathered = x.gathered[:0]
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

func (x *indexer) addWords(buffer *index.Buffer, f *partition, span *core.Span) {
	if x.limit > 0 {
		// What is cut to the limit is no stored part, so nothing tells whether it was seen before.
		span.Terms(&x.tokenizer, x.limit, x.gather)
		x.handOver(buffer, f, index.Overflow)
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
	x.handOver(buffer, f, slot)
}

// addJoinedWords adds the words that a log gives to its span.
func (x *indexer) addJoinedWords(buffer *index.Buffer, f *partition, log *core.LogRecord) {
	call := []core.Span{{SpanID: log.SpanID, Kind: core.KindModelGeneration}}
	transcript.Join(call, []core.LogRecord{*log})
	for _, part := range call[0].AppendSearchable(nil, 0) {
		x.gatherPart(part)
	}
	for _, part := range call[0].AppendSaid(nil, x.limit) {
		x.gatherForms(part, words.SaidForms)
	}
	x.handOver(buffer, f, index.Overflow)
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
func (x *indexer) addPartition(buffer *index.Buffer, all *contents, mark core.Time) {
	f := newPartition(*all.head)
	f.terms.isUnknown = all.head.created <= mark
	for i := range all.parts {
		f.parts[all.parts[i].Digest[0]] = partState{number: uint32(i)}
	}
	for i := range all.spans {
		x.add(buffer, indexWork{f, &all.spans[i]})
	}
	for i := range all.records {
		x.add(buffer, indexWork{f, all.records[i].value})
	}
	x.gathered = appendGainedLabels(x.gathered, &f.head, new(head))
	x.handOver(buffer, f, index.AnySlot)
}
