package rollup

import (
	"math"

	"github.com/mcpd/mcpd/core"
)

// spending says what is reported beneath a step, or by it.
type spending uint8

const (
	usage spending = 1 << iota
	cost

	// toDirect shifts either to the bit that says the same, leaving out whatever is reached through a tool.
	toDirect = 2
)

// charge is what a span reports.
type charge struct {
	input, output int64
	dollars       float64
	reports       spending
	present       bool
	priced        bool
	estimated     bool
}

func chargeOf(span *core.Span) charge {
	c := charge{present: span.Usage != nil || span.Cost != nil}
	c.input, c.output = span.Usage.Tokens()
	if HasTokens(span.Usage) {
		c.reports |= usage
	}
	if span.Cost != nil && span.Cost.TotalCost != 0 {
		c.reports |= cost
	}
	if c.dollars, c.priced = span.Cost.Dollars(); c.priced {
		c.estimated = span.Cost.IsEstimated
	}
	return c
}

// HasTokens reports whether any token was used. A failed call often reports zeros.
func HasTokens(u *core.Usage) bool {
	input, output := u.Tokens()
	return input != 0 || output != 0 || u != nil && core.OrZero(u.TotalTokens) != 0
}

// Unpriced reports whether a span is a billed call that is missing from totals in USD.
func Unpriced(span *core.Span) bool { return span.IsBilled && chargeOf(span).unpriced() }

func (c charge) unpriced() bool { return c.reports != 0 && !c.priced }

// Billed reports whether a span's usage and cost count towards the run. They do unless a descendant
// has usage, since the span is then a wrapper that repeats it. For a model call, what lies at or
// beneath a tool does not count: that is another call, with a bill of its own. A span that reports
// only a cost also gives way to a descendant's cost.
func (r *Run) Billed(id core.SpanID) bool {
	r.settle()
	s := r.steps[id]
	return s != nil && s.billed()
}

// MarkBilled sets IsBilled on all the spans of one run.
func MarkBilled(spans []core.Span) {
	// Mostly no span with a charge has children, and then every charge is billed.
	for i := range spans {
		s := &spans[i]
		if s.IsBilled = s.Usage != nil || s.Cost != nil; s.IsBilled && (len(spans) > fewSpans || hasChild(spans, s.SpanID)) {
			Of("", core.TraceID{}, spans)
			return
		}
	}
}

// fewSpans is the number up to which comparing every pair of spans is quicker than a roll-up.
const fewSpans = 128

func hasChild(spans []core.Span, id core.SpanID) bool {
	for i := range spans {
		if spans[i].ParentSpanID == id {
			return true
		}
	}
	return false
}

func (s *step) billed() bool {
	if !s.charge.present {
		return false
	}
	repeated := usage
	if s.charge.reports&usage == 0 {
		repeated |= cost
	}
	if s.kind.IsModel() {
		repeated <<= toDirect
	}
	return s.below&repeated == 0
}

// spreadSpending tells a step's ancestors what lies beneath them. Each learns each thing once.
func (r *Run) spreadSpending(s *step) {
	for s.traits != nil && !s.parent.IsZero() && s.parent != s.id {
		news := s.below | s.charge.reports | s.charge.reports<<toDirect
		if s.kind.IsTool() {
			news &= usage | cost
		}
		if news == 0 {
			return
		}
		if s = r.step(s.parent); news&^s.below == 0 {
			return
		}
		r.totals.bill.add(s, -1)
		s.below |= news
		r.totals.bill.add(s, 1)
	}
}

// bill sums the billed steps.
type bill struct {
	input, output               int64
	dollars                     Money
	priced, unpriced, estimated int
}

func (b *bill) add(s *step, sign int) {
	if !s.billed() {
		return
	}
	c := s.charge
	b.input += int64(sign) * c.input
	b.output += int64(sign) * c.output
	b.dollars.Add(float64(sign) * c.dollars)
	if c.priced {
		b.priced += sign
	}
	if c.unpriced() {
		b.unpriced += sign
	}
	if c.estimated {
		b.estimated += sign
	}
}

// Money sums dollars in integers, to 1e-15, so that the order of adding cannot change the total.
type Money struct{ whole, fraction int64 }

const fractionsInDollar = 1e15

// Add adds an amount, which may be negative.
func (m *Money) Add(dollars float64) {
	whole, fraction := math.Modf(dollars)
	m.fraction += int64(math.Round(fraction * fractionsInDollar))
	m.whole += int64(whole) + m.fraction/fractionsInDollar
	if m.fraction %= fractionsInDollar; m.fraction < 0 {
		m.whole, m.fraction = m.whole-1, m.fraction+fractionsInDollar
	}
}

// Dollars returns the sum.
func (m Money) Dollars() float64 {
	return (float64(m.whole)*fractionsInDollar + float64(m.fraction)) / fractionsInDollar
}
