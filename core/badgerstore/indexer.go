package badgerstore

import (
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
	"github.com/mcpd/mcpd/index/words"
)

// termState follows a folder's conversation. The pinned lane holds the words of one model call; a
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

// indexWork is a *core.Span or a record's value. The folder's parts and terms are the indexer's until it is done.
type indexWork struct {
	folder *folder
	value  any
}

func (x *indexer) add(buffer *index.Buffer, work indexWork) {
	adder := buffer.For(work.folder.number, index.Loose)
	switch v := work.value.(type) {
	case *core.Span:
		x.addWords(buffer, work.folder, v)
		x.addSpanLabels(adder, v)
	case *core.LogRecord:
		x.addLabel(adder, recordLabelTerm, core.Label{Key: levelKey, Value: string(v.Level)})
		v.Terms(&x.tokenizer, func(word []byte) {
			x.term = append(append(x.term[:0], logWordTerm), word...)
			adder.Add(x.term)
		})
	case *core.MetricPoint:
		x.addLabel(adder, recordLabelTerm, core.Label{Key: streamKey, Value: v.Stream})
	}
}

func (x *indexer) addLabel(adder index.Adder, space byte, label core.Label) {
	x.term = appendLabelTerm(x.term[:0], space, label)
	adder.Add(x.term)
}

func (x *indexer) addWords(buffer *index.Buffer, f *folder, span *core.Span) {
	x.parts = span.AppendSearchable(x.parts[:0], x.limit)
	lane := index.Loose
	if x.extendsPinned(f, span) {
		lane, f.terms.pinnedName = index.Pinned, span.Name
	}
	adder := buffer.For(f.number, lane)
	x.tokenizer.Text(span.Name, adder.Add)
	for _, part := range x.parts {
		// A part that is not stored is a list's frame, which has no words, or one cut to the index limit.
		state, stored := f.parts[part.Digest]
		if !stored && x.limit == 0 || state.inLane>>lane != 0 {
			continue
		}
		x.addPart(adder, part)
		if stored {
			state.inLane |= 1 << lane
			f.parts[part.Digest] = state
		}
		if lane == index.Pinned {
			f.terms.pinnedParts++
		}
	}
}

func (x *indexer) addPart(adder index.Adder, part *core.Part) {
	if len(part.JSON) < shortestShared {
		x.tokenizer.JSON(part.JSON, adder.Add)
		return
	}
	if x.shared == nil || x.sharedTerms+len(x.shared) > mostShared {
		x.shared, x.sharedTerms = map[core.Digest][]index.Term{}, 0
	}
	terms, seen := x.shared[part.Digest]
	if !seen {
		x.shared[part.Digest] = nil
		x.tokenizer.JSON(part.JSON, adder.Add)
		return
	}
	if terms == nil {
		x.tokenizer.JSON(part.JSON, func(term []byte) { terms = append(terms, index.TermOf(term)) })
		slices.Sort(terms)
		terms = append([]index.Term{}, slices.Compact(terms)...)
		x.shared[part.Digest], x.sharedTerms = terms, x.sharedTerms+len(terms)
	}
	for _, term := range terms {
		adder.AddTerm(term)
	}
}

// extendsPinned reports whether a span holds all that is in the folder's pinned lane.
func (x *indexer) extendsPinned(f *folder, span *core.Span) bool {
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

func (x *indexer) addSpanLabels(adder index.Adder, span *core.Span) {
	x.labels = span.AppendLabels(x.labels[:0])
	for _, label := range x.labels {
		if !isIndexed(label) {
			x.addLabel(adder, spanLabelTerm, label)
		}
		if span.DurationNS != nil && (label.Key == timedKeys[0] || label.Key == timedKeys[1] || label.Key == timedKeys[2]) {
			x.term = append(appendLabelTerm(x.term[:0], durationTerm, label), byte(durationBand(*span.DurationNS)), 1)
			adder.Add(x.term)
		}
	}
}

// addLabels adds the labels that a head has gained. old may be nil.
func (x *indexer) addLabels(buffer *index.Buffer, old, next *head) {
	if old == nil {
		old = new(head)
	}
	adder := buffer.For(next.number, index.Loose)
	for label := range missingFrom(next.runLabels(), old.runLabels()) {
		if isIndexed(label) {
			x.addLabel(adder, runLabelTerm, label)
		}
	}
	for label := range missingFrom(next.recordLabels, old.recordLabels) {
		x.addLabel(adder, recordLabelTerm, label)
	}
}

// addFolder indexes a stored folder whole. isFresh says that the index has none of its terms yet.
func (x *indexer) addFolder(buffer *index.Buffer, all *contents, isFresh bool) {
	f := newFolder(*all.head)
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
