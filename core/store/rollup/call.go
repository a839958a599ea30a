package rollup

import (
	"cmp"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// call is what one span, or several together, know of a call.
type call struct {
	// counted is the span that stands for the call, and billed the one whose cost or counts it took.
	counted, billed core.SpanID
	// isModel tells a model call from an embedding, or from a step that only has counts.
	isModel bool
	// wasAnswered says that it must have cost something, whether or not it has counts.
	wasAnswered bool

	model, provider, responseID string
	usage                       *core.Usage
	cost                        *core.Cost
	rates                       *core.Rates
}

// reports says whether a span tells of a call or a cost.
func reports(span *core.Span) bool {
	return span.Usage != nil || span.Cost != nil || isCallKind(span.Kind)
}

func isCallKind(kind core.SpanKind) bool { return kind.IsModel() || kind == core.KindRAGEmbedding }

func callOf(span *core.Span) call {
	c := call{
		counted: span.SpanID, isModel: span.Kind.IsModel(), wasAnswered: wasAnswered(span),
		model: ModelName(span), provider: span.Provider, responseID: span.ResponseID,
		usage: span.Usage, cost: span.Cost, rates: span.Rates,
	}
	if c.usage != nil || c.cost != nil {
		c.billed = span.SpanID
	}
	return c
}

// wasAnswered leaves out the calls of a model that is known to be free.
func wasAnswered(span *core.Span) bool {
	return span.IsAnsweredCall() && (span.Rates == nil || span.Rates.Output > 0)
}

// isUncounted reports whether an answered call has neither counts nor a cost, as a stream often has not.
func isUncounted(wasAnswered bool, usage *core.Usage, cost *core.Cost) bool {
	return wasAnswered && cost == nil && !HasTokens(usage)
}

// ModelName returns the name under which figures list a span's model. A failed call knows only the
// name that was asked for, so that name serves whenever the model that answered is a version of it.
func ModelName(span *core.Span) string {
	if span.RequestModel != "" && family(span.RequestModel) == family(span.Model) {
		return core.Undated(span.RequestModel)
	}
	return core.Undated(span.Model)
}

// family returns a model's id without its path and its version.
func family(model string) string {
	name := core.Undated(model[strings.LastIndexByte(model, '/')+1:])
	name = strings.TrimSuffix(name, "-latest")
	stem := strings.TrimRight(name, "0123456789")
	if digits := len(name) - len(stem); digits == 3 || digits == 4 { // gemini-1.5-pro-002, gpt-4-0613
		return strings.TrimSuffix(stem, "-")
	}
	return name
}

// merged returns the best that two reports of one call know. Where they are as good, near wins: it
// is the one nearer to the provider.
func merged(near, far call) call {
	c, other := near, far
	if far.countsBetterThan(&near) {
		c, other = far, near
	}
	switch {
	case near.statesCost():
		c.cost, c.billed = near.cost, near.billed
	case far.statesCost():
		c.cost, c.billed = far.cost, far.billed
	case c.cost == nil && other.rates != nil && (!c.wasAnswered || !c.usage.IsOneSided()):
		c.cost, c.model = other.rates.Price(c.usage), other.model
	}
	if c.billed.IsZero() {
		c.billed = other.billed
	}
	if other.isModel && !c.isModel {
		c.counted, c.isModel = other.counted, true
	}
	c.wasAnswered = near.wasAnswered || far.wasAnswered
	c.model, c.provider = cmp.Or(c.model, other.model), cmp.Or(c.provider, other.provider)
	c.rates, c.responseID = cmp.Or(c.rates, other.rates), cmp.Or(near.responseID, far.responseID)
	return c
}

// countsBetterThan prefers counts of both sides, then counts that have a price, then more detail.
// A model call with more tokens on both sides made further calls that have no span. The same is not
// taken from an agent, since some count all their earlier runs too.
func (c *call) countsBetterThan(other *call) bool {
	if sides, otherSides := countedSides(c.usage), countedSides(other.usage); sides != otherSides {
		return sides > otherSides
	}
	if (c.cost == nil) != (other.cost == nil) {
		return c.cost != nil
	}
	input, output := c.usage.Tokens()
	otherInput, otherOutput := other.usage.Tokens()
	if c.isModel && input > otherInput && output > otherOutput && !other.statesCost() {
		return true
	}
	return output == otherOutput && details(c.usage) > details(other.usage)
}

// statesCost tells a sender's own figure from a price book's. Zero says nothing unless tokens were
// used: with them, it is a cache's answer.
func (c *call) statesCost() bool {
	return c.cost != nil && c.cost.PriceBook == "" && (c.cost.TotalCost != 0 || HasTokens(c.usage))
}

// HasTokens reports whether any token was used. A failed call often reports zeros.
func HasTokens(u *core.Usage) bool {
	input, output := u.Tokens()
	return input != 0 || output != 0 || u != nil && core.OrZero(u.TotalTokens) != 0
}

// countedSides ranks counts: a total alone, then input or output, then both.
func countedSides(u *core.Usage) int64 {
	if !HasTokens(u) {
		return -1
	}
	input, output := u.Tokens()
	return min(input, 1) + min(output, 1)
}

func details(u *core.Usage) (n int) {
	if u == nil {
		return 0
	}
	counts := u.Counts()
	for _, count := range counts[3:] { // after input, output and total
		if core.OrZero(*count) != 0 {
			n++
		}
	}
	return n
}

// isUnpriced reports whether something was spent that is missing from totals in USD.
func isUnpriced(usage *core.Usage, cost *core.Cost) bool {
	_, priced := cost.Dollars()
	return !priced && (HasTokens(usage) || core.OrZero(cost).TotalCost != 0)
}
