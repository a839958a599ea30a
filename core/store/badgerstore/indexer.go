package badgerstore

import (
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/transcript"
	"github.com/mcpd/mcpd/core/words"
	"github.com/mcpd/mcpd/index"
)

// termState follows a partition's conversation. The pinned lane holds the words of one model call; a
// later call that repeats all of it, as the next turn does, takes its place by adding what is new.
type termState struct {
	// sealed says that the pinned lane has words of which this state knows nothing.
	sealed      bool
	pinnedName  string
	pinnedParts int
}

// indexer adds records' terms to the index. It serves one goroutine.
type indexer struct {
	limit     int
	tokenizer words.Tokenizer
	parts     []*core.Part
	labels    []core.Label
	term      []byte
	gathered  []index.Term
	// shared has the terms of the long parts that several runs have sent, such as a system prompt.
	// A part that has been seen once has none yet.
	shared      map[core.Digest][]index.Term
	sharedTerms int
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
	switch v := work.value.(type) {
	case *core.Span:
		x.addWords(buffer, work.partition, v)
		// No later call repeats these, so they are never pinned.
		x.tokenizer.Text(v.RunName, x.gather)
		x.tokenizer.Text(v.ErrorMessage(), x.gather)
		x.gatherSaid(v)
		x.gatherSpanLabels(v)
	case *core.LogRecord:
		x.gatherLabel(recordLabelTerm, core.Label{Key: levelKey, Value: string(v.Level)})
		v.Terms(&x.tokenizer, func(word []byte) {
			x.term = append(append(x.term[:0], logWordTerm), word...)
			x.gather(x.term)
		})
		if transcript.IsPartOfSpan(v) {
			x.gatherJoined(v)
		}
	case *core.MetricPoint:
		x.gatherLabel(recordLabelTerm, core.Label{Key: streamKey, Value: v.Stream})
	}
	x.handOver(buffer.For(work.partition.number, index.Loose))
}

func (x *indexer) gather(term []byte) { x.gathered = append(x.gathered, index.TermOf(term)) }

func (x *indexer) gatherLabel(space byte, label core.Label) {
	x.term = appendLabelTerm(x.term[:0], space, label)
	x.gather(x.term)
}

func (x *indexer) handOver(adder index.Adder) {
	adder.Add(x.gathered...)
	if x.gathered = x.gathered[:0]; cap(x.gathered) > keptGathered {
		x.gathered = nil
	}
}

func (x *indexer) addWords(buffer *index.Buffer, f *partition, span *core.Span) {
	x.parts = span.AppendSearchable(x.parts[:0], x.limit)
	lane := index.Loose
	if x.extendsPinned(f, span) {
		lane, f.terms.pinnedName = index.Pinned, span.Name
	}
	x.tokenizer.Text(span.Name, x.gather)
	for _, part := range x.parts {
		// A part that is not stored is a list's frame, which has no words, or one cut to the index limit.
		state, stored := f.parts[part.Digest]
		if !stored && x.limit == 0 || state.inLane>>lane != 0 {
			continue
		}
		x.gatherPart(part)
		if stored {
			state.inLane |= 1 << lane
			f.parts[part.Digest] = state
		}
		if lane == index.Pinned {
			f.terms.pinnedParts++
		}
	}
	x.handOver(buffer.For(f.number, lane))
}

// gatherJoined gathers the words that a log gives to its span.
func (x *indexer) gatherJoined(log *core.LogRecord) {
	call := []core.Span{{SpanID: log.SpanID, Kind: core.KindModelGeneration}}
	transcript.Join(call, []core.LogRecord{*log})
	for _, part := range call[0].AppendSearchable(nil, 0) {
		x.gatherPart(part)
	}
	x.gatherSaid(&call[0])
}

func (x *indexer) gatherSaid(span *core.Span) {
	x.parts = span.AppendSaid(x.parts[:0], x.limit)
	for _, part := range x.parts {
		x.tokenizer.Said(part.JSON, x.gather)
	}
}

func (x *indexer) gatherPart(part *core.Part) {
	terms, seen := x.shared[part.Digest]
	if terms != nil {
		x.gathered = append(x.gathered, terms...)
		return
	}
	start := len(x.gathered)
	x.tokenizer.JSON(part.JSON, x.gather)
	if len(part.JSON) < shortestShared {
		return
	}
	if x.shared == nil || x.sharedTerms+len(x.shared) > mostShared {
		x.shared, x.sharedTerms = map[core.Digest][]index.Term{}, 0
	}
	if seen {
		slices.Sort(x.gathered[start:])
		x.gathered = x.gathered[:start+len(slices.Compact(x.gathered[start:]))]
		terms = slices.Clone(x.gathered[start:])
	}
	x.shared[part.Digest], x.sharedTerms = terms, x.sharedTerms+len(terms)
}

// extendsPinned reports whether a span holds all that is in the partition's pinned lane.
func (x *indexer) extendsPinned(f *partition, span *core.Span) bool {
	state := &f.terms
	if state.sealed || x.limit > 0 || !span.Kind.IsModel() || state.pinnedName != "" && state.pinnedName != span.Name {
		return false
	}
	// Pinned parts are numbered as they come, and a history repeats them in that order, so
	// counting only rising numbers counts none twice.
	held, last := 0, -1
	for _, part := range x.parts {
		if s := f.parts[part.Digest]; s.inLane>>index.Pinned == 1 && int(s.number) > last {
			held, last = held+1, int(s.number)
		}
	}
	return held == state.pinnedParts
}

func (x *indexer) gatherSpanLabels(span *core.Span) {
	x.labels = span.AppendLabels(x.labels[:0])
	for _, label := range x.labels {
		if !isIndexed(label) {
			x.gatherLabel(spanLabelTerm, label)
		}
		if span.DurationNS != nil && (label.Key == timedKeys[0] || label.Key == timedKeys[1] || label.Key == timedKeys[2]) {
			x.term = append(appendLabelTerm(x.term[:0], durationTerm, label), byte(durationBand(*span.DurationNS)), 1)
			x.gather(x.term)
		}
	}
}

// addLabels adds the labels that a head has gained. old may be nil.
func (x *indexer) addLabels(buffer *index.Buffer, old, next *head) {
	if old == nil {
		old = new(head)
	}
	for label := range missingFrom(next.runLabels(), old.runLabels()) {
		if isIndexed(label) {
			x.gatherLabel(runLabelTerm, label)
		}
	}
	for label := range missingFrom(next.recordLabels, old.recordLabels) {
		x.gatherLabel(recordLabelTerm, label)
	}
	x.handOver(buffer.For(next.number, index.Loose))
}

// addPartition indexes a stored partition whole. isFresh says that the index has none of its terms yet.
func (x *indexer) addPartition(buffer *index.Buffer, all *contents, isFresh bool) {
	f := newPartition(*all.head)
	f.terms.sealed = !isFresh
	for i := range all.parts {
		f.parts[all.parts[i].Digest] = partState{number: uint32(i)}
	}
	for i := range all.spans {
		x.add(buffer, indexWork{f, &all.spans[i]})
	}
	for i := range all.records {
		x.add(buffer, indexWork{f, all.records[i].value})
	}
	x.addLabels(buffer, nil, all.head)
}
