package rollup

import (
	"math"

	"github.com/mcpd/mcpd/core"
)

// bill sums calls. Every field can be taken out again, so a changed step costs one subtraction.
type bill struct {
	// calls counts the calls, models those of them that are model calls, and withTokens those that have counts.
	calls, models, withTokens int32
	// sole is the XOR of the places of the calls' ledgers. With one call, it is that call's place.
	sole int32
	// uncounted is how many calls have neither counts nor a cost, and no step above that makes up for it.
	uncounted int32

	priced, stated, estimated, unpriced int32
	input, output, unpricedTokens       int64
	dollars                             Money
}

// spent returns the bill of some counts and a cost, which is not yet a call.
func spent(usage *core.Usage, cost *core.Cost) (b bill) {
	b.input, b.output = usage.Tokens()
	if dollars, priced := cost.Dollars(); priced {
		b.dollars.Add(dollars)
		b.priced, b.stated, b.estimated = 1, one(cost.PriceBook == ""), one(cost.IsEstimated)
	}
	if isUnpriced(usage, cost) {
		b.unpriced, b.unpricedTokens = 1, b.input+b.output
	}
	return b
}

func one(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}

// add adds another bill, or with -1 takes it out.
func (b *bill) add(other *bill, sign int32) {
	b.calls += sign * other.calls
	b.models += sign * other.models
	b.withTokens += sign * other.withTokens
	b.sole ^= other.sole
	b.uncounted += sign * other.uncounted
	b.priced += sign * other.priced
	b.stated += sign * other.stated
	b.estimated += sign * other.estimated
	b.unpriced += sign * other.unpriced
	b.input += int64(sign) * other.input
	b.output += int64(sign) * other.output
	b.unpricedTokens += int64(sign) * other.unpricedTokens
	b.dollars.add(int64(sign)*other.dollars.whole, int64(sign)*other.dollars.fraction)
}

// spending is the bill of a step and all beneath it.
type spending struct {
	// direct has the calls that a model call above may be repeating. apart has those that it cannot
	// be: embeddings, and whatever lies at or beneath a tool.
	direct, apart bill
}

func (s *spending) add(other *spending, sign int32) {
	s.direct.add(&other.direct, sign)
	s.apart.add(&other.apart, sign)
}

func (s *spending) whole() bill {
	b := s.direct
	b.add(&s.apart, 1)
	return b
}

// Money sums dollars in integers, to 1e-15, so that the order of adding cannot change the total.
type Money struct{ whole, fraction int64 }

const fractionsInDollar = 1e15

// Add adds an amount, which may be negative.
func (m *Money) Add(dollars float64) {
	if dollars >= 0 && dollars < 1 { // as nearly every cost is, and charts add millions
		m.fraction += int64(float64(dollars*fractionsInDollar) + 0.5) // the conversion forbids a fused multiply
		if m.fraction >= fractionsInDollar {
			m.whole++
			m.fraction -= fractionsInDollar
		}
		return
	}
	whole, fraction := math.Modf(dollars)
	m.add(int64(whole), int64(math.Round(fraction*fractionsInDollar)))
}

// Merge adds another sum.
func (m *Money) Merge(other Money) { m.add(other.whole, other.fraction) }

func (m *Money) add(whole, fraction int64) {
	m.fraction += fraction
	m.whole += whole + m.fraction/fractionsInDollar
	m.fraction %= fractionsInDollar
	if m.fraction < 0 {
		m.whole--
		m.fraction += fractionsInDollar
	}
}

// Dollars returns the sum.
func (m Money) Dollars() float64 {
	return (float64(m.whole)*fractionsInDollar + float64(m.fraction)) / fractionsInDollar
}
