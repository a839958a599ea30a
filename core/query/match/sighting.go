package match

import (
	"cmp"
	"math"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

// spread says how far apart the words are. Less is a likelier source of a quote.
type spread int

const (
	verbatim spread = iota
	oneMessage
	nameAlone
	scattered
)

// A query of fewer words is keywords rather than a quote, and their being neighbours means little.
const shortestQuote = 3

// sighting is the best place of the words in one span.
type sighting struct {
	span   *core.Span
	field  Field
	spread spread
	// at is when the words were all there: an input at its step's start, and a result at its end.
	at core.Time
}

// isResult is true of what a step ends with, and so hands on to its parent.
func (s sighting) isResult() bool { return s.field == Output || s.field == Error }

// compare is negative if a is the better source. At one instant a result precedes the input that it feeds.
func (a sighting) compare(b sighting) int {
	if order := cmp.Or(cmp.Compare(a.spread, b.spread), cmp.Compare(a.at, b.at)); order != 0 {
		return order
	}
	switch {
	case a.isResult() && b.isResult() && a.span.StartTime > b.span.StartTime:
		return -1
	case a.isResult() && !b.isResult() && a.span.ParentSpanID != b.span.SpanID:
		return -1
	}
	return 1
}

// withoutCopies drops the results that only repeat a result from beneath them. The tree decides
// that, not the clock: a sender that rounds its times lets a child end after its parent. The
// original then dates from the earliest of its copies. parents has every span of the run.
func withoutCopies(seen []sighting, parents map[core.SpanID]core.SpanID) (originals []sighting) {
	results := map[core.SpanID]int{}
	for i := range seen {
		if seen[i].isResult() {
			results[seen[i].span.SpanID] = i
		}
	}
	isCopy := make([]bool, len(seen))
	for i := range seen {
		inner := &seen[i]
		above := inner.span.ParentSpanID
		for depth := 0; inner.isResult() && !above.IsZero() && depth < deepestCopy; depth++ {
			if j, has := results[above]; has && j != i && seen[j].spread >= inner.spread {
				if isPartOfCall(inner.span, seen[j].span) {
					isCopy[i] = true
					break
				}
				isCopy[j], inner.at = true, min(inner.at, seen[j].at)
			}
			above = parents[above]
		}
	}
	for i := range seen {
		if !isCopy[i] {
			originals = append(originals, seen[i])
		}
	}
	if originals == nil {
		return seen // steps that are each other's parents
	}
	return originals
}

// deepestCopy bounds how far up a result is followed, also where parents form a loop.
const deepestCopy = 64

// isPartOfCall is true of a model call's chunks and requests. The call shows the whole exchange.
func isPartOfCall(inner, outer *core.Span) bool {
	isPart := inner.Kind == core.KindModelChunk || inner.Kind == core.KindHTTPRequest
	return isPart && (outer.Kind.IsModel() || outer.Kind == core.KindModelStep)
}

// sight takes a span that matches.
func (f *Finder) sight(span *core.Span) sighting {
	inName := f.matcher.InText(span.Name)
	inName.Add(f.matcher.InText(span.RunName))
	inInput, input := f.weigh(span.Input, f.setAside)
	inOutput, output := f.weigh(span.Output, nil)
	inError, failure := f.weighError(span)
	seen := sighting{span: span, field: Input, spread: input, at: span.StartTime}
	if min(input, output, failure) == scattered && f.matcher.Complete(inName) {
		seen.field, seen.spread = Name, nameAlone
		return seen
	}
	result := sighting{span: span, field: Output, spread: output, at: cmp.Or(span.EndTime, math.MaxInt64)}
	if failure < output || failure == output && inError.Len() > inOutput.Len() {
		result.field, result.spread, inOutput = Error, failure, inError
	}
	onlyInInput := inInput.Len()
	inInput.Add(inName)
	switch {
	case result.spread < input || input == scattered && !f.matcher.Complete(inInput) && inOutput.Len() > 0:
		return result
	case onlyInInput == 0:
		seen.field = Name
	}
	return seen
}

// weigh returns the words that a payload holds, and their least spread in the parts not set aside.
func (f *Finder) weigh(payload core.Payload, setAside map[core.Digest]bool) (found words.Set, least spread) {
	least = scattered
	for _, part := range f.searchable(payload) {
		inPart := f.searcher.InPart(part)
		found.Add(inPart)
		if !f.matcher.Complete(inPart) || setAside[part.Digest] {
			continue
		}
		least = min(least, oneMessage)
		if f.holdsQuote(part) {
			least = verbatim
		}
	}
	return found, least
}

func (f *Finder) weighError(span *core.Span) (words.Set, spread) {
	found := f.matcher.InText(span.ErrorMessage())
	switch {
	case !f.matcher.Complete(found):
		return found, scattered
	case f.locate(span.ErrorMessage()).verbatim:
		return found, verbatim
	}
	return found, oneMessage
}

func (f *Finder) holdsQuote(part *core.Part) bool {
	if len(f.query.Words) < shortestQuote {
		return false
	}
	holds, known := f.quoted[part.Digest]
	if !known {
		f.tokenizer.Values(part.JSON, func(text string) { holds = holds || f.locate(text).verbatim })
		f.quoted[part.Digest] = holds
	}
	return holds
}
