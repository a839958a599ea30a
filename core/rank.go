package core

import (
	"context"

	"github.com/mcpd/mcpd/core/words"
)

// Ranker is what a search for the closest text needs of a store's index: to count terms, and to
// find the runs or logs that hold the most of some. Choosing the terms and judging the text are
// core/query/like's job. A run's terms are those of all its spans: see Span.Terms.
type Ranker interface {
	// CountTerms counts the project's runs that hold each term, or its logs if of is SignalLog.
	// It is asked about some thousands of terms, most of which nothing holds. Those after the first sure
	// are long shots, which it may look for among only the latest few thousand runs.
	CountTerms(ctx context.Context, project string, of Signal, terms []string, sure int) (TermCounts, error)

	// RunsCovering returns up to limit runs that the filter selects and that hold a clue: those with
	// the highest Cover.Score first, and among equals the latest to start.
	//
	// A score may be too high where a span was replaced. It may be too low by the clues that more
	// than CommonTerm runs hold, which a store may pass over to save time. Even then it finds the
	// runs that hold all the clues of one stretch.
	RunsCovering(ctx context.Context, filter RunFilter, cover *Cover, limit int) ([]Covering, error)
	// StepsCovering is RunsCovering for the runs that have a span which the filter selects.
	// The clues need not be in that span.
	StepsCovering(ctx context.Context, filter SpanFilter, cover *Cover, limit int) ([]Covering, error)
	// LogsCovering is RunsCovering for logs, by their timestamps.
	LogsCovering(ctx context.Context, filter LogFilter, cover *Cover, limit int) ([]LogRecord, error)
}

// CommonTerm is how many runs or logs may hold a term before a Ranker may take short cuts with it.
const CommonTerm = 2000

// TermCounts weigh terms, so they may be estimates, and may count logs that are stored together as
// one. But a sure term that something holds never counts zero, and nothing that was erased is counted.
type TermCounts struct {
	// Total is how many runs or logs the project has.
	Total int
	// Holders has a count for each term that was asked about, in that order.
	Holders []int
}

// Cover is a text as weighted clues. A pasted letter holds much besides the quote, so clues add up
// only within a stretch of it.
type Cover struct {
	// Clues are ordered by place.
	Clues []Clue
	// Stretch is how many places in a row make a stretch.
	Stretch int
	// Copies, if it is above zero, lets a store tell the runs that hold just the same clues, as those
	// that one template wrote do. It then returns at most so many of each sort, and may count them as
	// one towards its limit. Otherwise a template's runs would crowd out all others.
	Copies int
}

// Clue is held by whatever holds one of its terms.
type Clue struct {
	Terms []string
	// Place is where in the text it is. Several clues may share one.
	Place int
	// Weight is above zero, and that of a whole stretch below 1<<16.
	Weight int
	// Holders is about how many runs or logs hold it.
	Holders int
}

// Score is the greatest weight that the clues held have in one stretch. holds takes an index of Clues.
func (c *Cover) Score(holds func(clue int) bool) (best int) {
	sum, first := 0, 0
	for i, clue := range c.Clues {
		if !holds(i) {
			continue
		}
		for sum += clue.Weight; c.Clues[first].Place <= clue.Place-c.Stretch; first++ {
			if holds(first) {
				sum -= c.Clues[first].Weight
			}
		}
		best = max(best, sum)
	}
	return best
}

// Scorer returns a function that gives the Score of a record, from the terms that it emits.
func (c *Cover) Scorer() func(terms func(emit func(term []byte))) int {
	clues := map[string][]int{}
	for i, clue := range c.Clues {
		for _, term := range clue.Terms {
			clues[term] = append(clues[term], i)
		}
	}
	held := make([]bool, len(c.Clues))
	return func(terms func(emit func(term []byte))) int {
		clear(held)
		terms(func(term []byte) {
			for _, i := range clues[string(term)] {
				held[i] = true
			}
		})
		return c.Score(func(clue int) bool { return held[clue] })
	}
}

// Covering is a run and its Cover.Score.
type Covering struct {
	TraceID TraceID
	Score   int
	// Held is a digest of the clues that the run holds, or zero: see Cover.Copies.
	Held uint32
}

// Terms calls emit with the terms to index the span under. This is their definition: a store that
// reads each replayed part only once arrives at the same ones. indexLimit is Traits.IndexLimit.
func (s *Span) Terms(tokenizer *words.Tokenizer, indexLimit int, emit func(term []byte)) {
	for _, caption := range s.Captions() {
		tokenizer.Text(caption, emit)
	}
	for _, part := range s.AppendSearchable(nil, indexLimit) {
		tokenizer.JSON(part.JSON, emit)
	}
	for _, part := range s.AppendSaid(nil, indexLimit) {
		tokenizer.Said(part.JSON, emit)
	}
}

// AppendSaid adds the parts that a model said, which are also indexed under words.Tokenizer.Said.
func (s *Span) AppendSaid(parts []*Part, indexLimit int) []*Part {
	if !s.Kind.IsModel() {
		return parts
	}
	return s.Output.appendSearchable(parts, indexLimit)
}
