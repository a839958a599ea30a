package rollup

import "github.com/mcpd/mcpd/core"

// resolve works out a ledger's outcome and what it passes up.
func (r *Run) resolve(l *ledger) {
	l.outcome, l.passed = outcome{}, l.below
	if l.step.traits == nil {
		return
	}
	kind := l.step.kind
	// scope is the part of the bill that the step's own report may be repeating.
	scope := &l.passed.direct
	switch {
	case kind.IsTool() || kind == core.KindRAGEmbedding:
		l.passed, scope = spending{apart: l.below.whole()}, &l.passed.apart
	case l.hasOwn && !kind.IsModel() && l.own.isWorthMerging():
		l.passed = spending{direct: l.below.whole()}
		if l.below.direct.calls == 0 && l.below.apart.calls > 0 {
			l.passed, scope = spending{apart: l.below.whole()}, &l.passed.apart
		}
	}
	if l.hasOwn {
		r.resolveOwn(l, scope)
	}
	r.enlistTwin(l)
	if l.role == calling {
		r.adoptTwins(l)
		own := l.billOfCall()
		scope.add(&own, 1)
	}
}

func (c *call) isWorthMerging() bool { return HasTokens(c.usage) || core.OrZero(c.cost).TotalCost != 0 }

func (r *Run) resolveOwn(l *ledger, scope *bill) {
	kind := l.step.kind
	isCall := isCallKind(kind) || HasTokens(l.own.usage)
	switch {
	case !isCall && (scope.calls == 0 || kind.IsTool() || !l.own.isWorthMerging()):
		// A cost alone is a fee, such as a search's, unless it repeats the costs beneath.
		if scope.priced == 0 && scope.withTokens == 0 || kind.IsTool() && scope.priced == 0 {
			l.addExtra(scope, l.own.usage, l.own.cost)
		}
	case scope.calls == 0:
		l.role, l.call = calling, l.own
	case scope.calls == 1:
		inner := r.ledgers[scope.sole]
		taken := inner.billOfCall()
		scope.add(&taken, -1)
		l.role, l.inner, l.call = inner.role, inner, merged(inner.call, l.own)
		inner.outer = l
		if l.role == echoing {
			echo := l.billOfCall()
			scope.add(&echo, 1)
		}
	default:
		l.sumUp(scope)
		l.covers = (l.role == extra && l.call.isWorthMerging()) || l.repricing.by != nil
		if l.covers {
			l.passed.direct.uncounted, l.passed.apart.uncounted = 0, 0
		}
	}
}

// billOfCall is the bill of a ledger that is calling or echoing. An echo costs nothing, and still
// tells the steps above that they have a call beneath them.
func (l *ledger) billOfCall() (b bill) {
	if l.role == echoing {
		return bill{calls: 1, withTokens: 1, sole: l.place}
	}
	b = spent(l.call.usage, l.call.cost)
	b.calls, b.models, b.withTokens, b.sole = 1, one(l.call.isModel), one(HasTokens(l.call.usage)), l.place
	b.uncounted = one(isUncounted(l.call.wasAnswered, l.call.usage, l.call.cost))
	return b
}

func (l *ledger) addExtra(scope *bill, usage *core.Usage, cost *core.Cost) {
	l.role, l.call = extra, l.own
	l.call.usage, l.call.cost = usage, cost
	added := spent(usage, cost)
	if HasTokens(usage) {
		added.withTokens = scope.calls - scope.withTokens
	}
	scope.add(&added, 1)
}

// sumUp adds what a step knows beyond the several calls beneath it.
func (l *ledger) sumUp(scope *bill) {
	input, output := l.own.usage.Tokens()
	input, output = input-scope.input, output-scope.output
	if HasTokens(l.own.usage) && (input < 0 || output < 0) {
		return // it is not their sum: some frameworks repeat the last call alone
	}
	dollars, priced := l.own.cost.Dollars()
	beyond := dollars - scope.dollars.Dollars()
	switch {
	case scope.withTokens == 0 && scope.priced == 0:
		l.addExtra(scope, l.own.usage, l.own.cost)
	case scope.withTokens < scope.calls && (input > 0 || output > 0):
		var cost *core.Cost
		if priced && scope.unpriced == 0 {
			cost = costing(l.own.cost, max(beyond, 0))
		} else if scope.priced >= scope.calls {
			cost = &core.Cost{Currency: core.USD} // the calls have their costs, and lack only counts
		}
		l.addExtra(scope, &core.Usage{InputTokens: &input, OutputTokens: &output}, cost)
	case !priced || l.step.kind.IsModel() && l.below.apart != (bill{}):
	case scope.unpricedTokens > 0 && beyond > 0:
		l.reprice(scope, repricing{by: l.own.cost, factor: 1, perToken: beyond / float64(scope.unpricedTokens)})
	case scope.unpriced == 0 && scope.stated < scope.priced && l.own.statesCost() && beyond != dollars:
		l.reprice(scope, repricing{by: l.own.cost, factor: dollars / scope.dollars.Dollars()})
	}
}

func (l *ledger) reprice(scope *bill, how repricing) {
	own := spent(nil, l.own.cost)
	l.repricing = how
	scope.dollars, scope.priced = own.dollars, scope.priced+scope.unpriced
	scope.stated, scope.estimated = own.stated*scope.priced, own.estimated*scope.priced
	scope.unpriced, scope.unpricedTokens = 0, 0
}

// costing returns a part of a cost.
func costing(whole *core.Cost, dollars float64) *core.Cost {
	return &core.Cost{
		Currency: core.USD, TotalCost: dollars, PriceBook: whole.PriceBook,
		IsEstimated: whole.IsEstimated,
	}
}
