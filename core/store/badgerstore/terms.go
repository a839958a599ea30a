package badgerstore

import (
	"iter"
	"math/bits"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// A span's words are indexed as they are. Every other term starts with a byte that no word has.
// Changing what is indexed changes indexVersion.
const (
	runLabelTerm byte = iota + 1
	spanLabelTerm
	recordLabelTerm
	logWordTerm
	durationTerm
)

// The labels under which a log's level and a cumulative point's stream are indexed.
const (
	levelKey  = "level"
	streamKey = "stream"
)

// labelTerm hashes a label in one of those spaces. Only a durationTerm has a band.
func labelTerm(space byte, label core.Label, band ...byte) index.Term {
	var room [96]byte
	term := append(room[:0], space)
	term = append(term, label.Key...)
	term = append(term, 0)
	term = append(term, label.Value...)
	term = append(term, band...)
	return index.TermOf(append(term, 1))
}

func labelTerms(space byte, c core.Condition, band ...byte) []index.Term {
	terms := make([]index.Term, len(c.Values))
	for i, value := range c.Values {
		terms[i] = labelTerm(space, core.Label{Key: c.Key, Value: value}, band...)
	}
	return terms
}

// appendGainedLabels adds the terms of the labels that a head has and an older one lacks.
func appendGainedLabels(terms []index.Term, h, old *head) []index.Term {
	for label := range missingFrom(h.runLabels(), old.runLabels()) {
		if isIndexed(label) {
			terms = append(terms, labelTerm(runLabelTerm, label))
		}
	}
	for label := range missingFrom(h.recordLabels, old.recordLabels) {
		terms = append(terms, labelTerm(recordLabelTerm, label))
	}
	return terms
}

// isIndexed leaves out the labels of a run that the catalog has. They are also those that change most.
func isIndexed(label core.Label) bool {
	return label.Key != core.LabelName && label.Key != core.LabelKind && label.Key != core.LabelStatus
}

// timedKeys are the span labels that are also indexed together with the band of the span's duration,
// so that "the slowest calls of this tool" reads only runs that have a slow one. Narrowest first.
var timedKeys = [...]string{core.LabelName, core.LabelModel, core.LabelKind}

// durationBand divides each doubling of a duration into four bands.
func durationBand(ns int64) int {
	if ns < 8 {
		return int(ns)
	}
	shift := bits.Len64(uint64(ns)) - 3
	return 4*shift + int(ns>>shift)
}

// bandExtent returns the durations in a band.
func bandExtent(band int) extent {
	if band < 8 {
		return extent{int64(band), int64(band)}
	}
	shift := band/4 - 1
	low := int64(band%4+4) << shift
	return extent{low, low + (1<<shift - 1)}
}

// missingFrom yields the labels of have that other lacks. Both are sorted.
func missingFrom(have, other []core.Label) iter.Seq[core.Label] {
	return func(yield func(core.Label) bool) {
		for _, label := range have {
			for len(other) > 0 && other[0] != label && other[0].Compare(label) < 0 {
				other = other[1:]
			}
			if (len(other) == 0 || other[0] != label) && !yield(label) {
				return
			}
		}
	}
}
