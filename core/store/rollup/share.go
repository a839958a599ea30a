package rollup

import (
	"cmp"

	"github.com/mcpd/mcpd/core"
)

// Share is what one span adds to totals. The shares of a run's spans add up to its row, and most
// are zero. Callers must not change what a Share points to.
type Share struct {
	// IsCall says that the span stands for a call. Of the spans that report one call, just one does,
	// and its Share has the best that any of them knows.
	IsCall bool
	// IsBilled is for core.Span.IsBilled: the span's own counts or cost were taken.
	IsBilled bool
	// Model is as ModelName gives it. Agent is the nearest agent at or above the span.
	Model, Provider, Agent string
	Usage                  *core.Usage
	Cost                   *core.Cost
	isUncounted            bool
}

// Spends reports whether the share bears on totals of tokens or cost.
func (s *Share) Spends() bool { return s.Usage != nil || s.Cost != nil || s.isUncounted }

// Unpriced reports whether the share is missing from totals in USD.
func (s *Share) Unpriced() bool { return s.isUncounted || isUnpriced(s.Usage, s.Cost) }

// Shares returns the share of each of one run's spans, and sets their IsBilled.
func Shares(spans []core.Span) []Share {
	shares := make([]Share, len(spans))
	if standAlone(spans) && shareAlone(shares, spans) {
		return shares
	}
	run := Of("", core.TraceID{}, spans)
	for i := range spans {
		shares[i] = run.Share(spans[i].SpanID)
	}
	return shares
}

// shareAlone gives each span its own report. It gives up at parents that form a ring.
func shareAlone(shares []Share, spans []core.Span) bool {
	for i := range spans {
		span := &spans[i]
		span.IsBilled = span.Usage != nil || span.Cost != nil
		if isCall := isCallKind(span.Kind) || HasTokens(span.Usage); isCall || span.IsBilled {
			agent, hasTop := agentAbove(spans, span)
			if !hasTop {
				return false
			}
			shares[i] = Share{
				IsCall: isCall, IsBilled: span.IsBilled, Usage: span.Usage, Cost: span.Cost,
				Model: ModelName(span), Provider: span.Provider, Agent: agent,
				isUncounted: isUncounted(wasAnswered(span), span.Usage, span.Cost),
			}
		}
	}
	return true
}

// MarkBilled sets IsBilled on all the spans of one run.
func MarkBilled(spans []core.Span) {
	if !standAlone(spans) {
		Of("", core.TraceID{}, spans)
		return
	}
	for i := range spans {
		spans[i].IsBilled = spans[i].Usage != nil || spans[i].Cost != nil
	}
}

// fewSpans is the number up to which comparing every pair of spans is quicker than a roll-up.
const fewSpans = 128

// standAlone reports whether no report bears on another, as in most runs.
func standAlone(spans []core.Span) bool {
	if len(spans) > fewSpans {
		return false
	}
	for i := range spans {
		span := &spans[i]
		if !reports(span) {
			continue
		}
		for j := range spans {
			other := &spans[j]
			if other.ParentSpanID == span.SpanID ||
				j < i && span.ResponseID != "" && other.ResponseID == span.ResponseID {
				return false
			}
		}
	}
	return true
}

func agentAbove(spans []core.Span, span *core.Span) (agent string, hasTop bool) {
	for range spans {
		agent = cmp.Or(agent, span.AgentName())
		parent := 0
		for parent < len(spans) && spans[parent].SpanID != span.ParentSpanID {
			parent++
		}
		if parent == len(spans) {
			return agent, true
		}
		span = &spans[parent]
	}
	return "", false
}

// Billed is Share's IsBilled.
func (r *Run) Billed(id core.SpanID) bool { return r.Share(id).IsBilled }

// Share returns what a span adds to totals.
func (r *Run) Share(id core.SpanID) Share {
	r.settle()
	s := r.steps[id]
	if s == nil || s.ledger == nil || s.ledger.role != calling && s.ledger.role != extra {
		return Share{}
	}
	top := s.ledger
	for top.outer != nil && top.outer.inner == top && (top.call.counted == id || top.call.billed == id) {
		top = top.outer
	}
	c := &top.call
	if top.role == echoing {
		return Share{}
	}
	if c.counted != id || top.role == extra && c.usage == nil && c.cost == nil {
		return Share{IsBilled: c.billed == id}
	}
	context := r.contextOf(top)
	return Share{
		IsCall: top.role == calling, IsBilled: c.billed == id,
		Model: cmp.Or(c.model, context.model), Provider: cmp.Or(c.provider, context.provider), Agent: r.agentOf(top),
		Usage: c.usage, Cost: context.repricing.apply(c.usage, c.cost),
		isUncounted: top.role == calling && !context.isCovered && isUncounted(c.wasAnswered, c.usage, c.cost),
	}
}

// agentOf looks from the innermost report of a call, and from its twins if that lies under no agent.
func (r *Run) agentOf(l *ledger) string {
	var twins []twin
	for ; ; l = l.inner {
		if l.twinID != "" {
			twins = r.twinsOf(l)
		}
		if l.inner == nil {
			break
		}
	}
	agent := r.contextOf(l).agent
	for _, t := range twins {
		agent = cmp.Or(agent, r.contextOf(t.ledger).agent)
	}
	return agent
}

// context is what a step and its ancestors say of the calls at or beneath it.
type context struct {
	agent string
	// model and provider serve calls that name none.
	model, provider string
	repricing       repricing
	isCovered       bool
}

func (r *Run) contextOf(l *ledger) *context {
	if l.contextEpoch == r.epoch {
		return &l.context
	}
	var c context
	if l.parent != nil {
		c = *r.contextOf(l.parent)
	}
	if s := l.step; s.traits != nil {
		c.agent = cmp.Or(s.agent, c.agent)
		if s.kind.IsTool() || s.kind == core.KindRAGEmbedding {
			c.model, c.provider = "", ""
		}
	}
	if l.hasOwn && l.own.model != "" {
		c.model, c.provider = l.own.model, l.own.provider
	}
	c.repricing = l.repricing.then(c.repricing)
	c.isCovered = c.isCovered || l.covers
	l.context, l.contextEpoch = c, r.epoch
	return &l.context
}

// repricing spreads the cost that a step has for several calls over those calls. The zero value changes nothing.
type repricing struct {
	by *core.Cost
	// factor multiplies the costs that there are, and perToken prices the calls that have none.
	factor, perToken float64
}

// then returns the repricing that applies r first and outer second.
func (r repricing) then(outer repricing) repricing {
	if r.by == nil || outer.by == nil {
		return cmp.Or(r, outer)
	}
	return repricing{by: outer.by, factor: r.factor * outer.factor, perToken: r.perToken * outer.factor}
}

func (r repricing) apply(usage *core.Usage, cost *core.Cost) *core.Cost {
	dollars, priced := cost.Dollars()
	switch {
	case r.by != nil && priced:
		return costing(r.by, dollars*r.factor)
	case r.by != nil && isUnpriced(usage, cost):
		input, output := usage.Tokens()
		return costing(r.by, float64(input+output)*r.perToken)
	}
	return cost
}
