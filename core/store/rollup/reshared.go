package rollup

import (
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// sharing follows which shares change, so that neither the row's labels nor a store that keeps
// shares has to go over the whole run for each span.
type sharing struct {
	// following is false at first, and whenever any share may have changed. marks is then empty.
	following bool
	marks     []mark
	// callLabels counts the shares that have each model and each agent.
	callLabels map[core.Label]int
	// reshared is nil until Reshared is called, and whenever any share may have changed.
	reshared map[core.SpanID]bool
	// listed counts the ledgers that TakeNewCalls has gone through, or is zero if one of them may have changed.
	listed int
}

// mark is a span whose share may have changed.
type mark struct {
	id              core.SpanID
	withDescendants bool
}

// Reshared returns the spans whose Share may have changed since it was last called, for a store
// that keeps shares. The first call returns every span.
func (r *Run) Reshared() []core.SpanID {
	r.followShares()
	ids := slices.Collect(maps.Keys(r.reshared))
	if r.reshared == nil {
		ids = slices.Collect(maps.Keys(r.steps))
	}
	r.reshared = map[core.SpanID]bool{}
	return slices.DeleteFunc(ids, func(id core.SpanID) bool { return r.steps[id].traits == nil })
}

// followShares looks again at every share that may have changed.
func (r *Run) followShares() {
	r.settle()
	if !r.following {
		r.following, r.reshared = true, nil
		for _, l := range r.ledgers {
			r.follow(l)
		}
	}
	for _, m := range r.marks {
		if s := r.steps[m.id]; s != nil && s.ledger != nil {
			r.followFrom(s, m.withDescendants)
		}
	}
	r.marks = r.marks[:0]
}

func (r *Run) followFrom(s *step, withDescendants bool) {
	r.follow(s.ledger)
	if twins := r.twinsOf(s.ledger); twins != nil { // the best of them may take its agent from this one
		r.follow(r.steps[twins[0].ledger.outermost().call.counted].ledger)
	}
	for child := s.firstChild; withDescendants && child != nil; child = child.nextSibling {
		if child.ledger != nil && !child.inRing {
			r.followFrom(child, true)
		}
	}
}

func (r *Run) follow(l *ledger) {
	if int(l.place) < r.listed {
		r.listed = 0
	}
	if r.reshared != nil {
		r.reshared[l.step.id] = true
	}
	share := r.Share(l.step.id)
	r.recount(core.LabelBilledModel, &l.labelledModel, share.Model)
	r.recount(core.LabelAgent, &l.labelledAgent, share.Agent)
}

// recount moves a share from one of the row's labels to another.
func (r *Run) recount(key string, counted *string, value string) {
	if *counted == value {
		return
	}
	old := core.Label{Key: key, Value: *counted}
	if r.callLabels[old] > 1 {
		r.callLabels[old]--
	} else {
		delete(r.callLabels, old)
	}
	*counted = value
	if label := (core.Label{Key: key, Value: value}); value != "" {
		put(&r.callLabels, label, r.callLabels[label]+1)
	}
}

// outermost returns the last ledger into which this one's call was merged.
func (l *ledger) outermost() *ledger {
	for l.outer != nil && l.outer.inner == l {
		l = l.outer
	}
	return l
}

func (r *Run) mark(id core.SpanID, withDescendants bool) {
	m := mark{id, withDescendants}
	if r.following && (len(r.marks) == 0 || r.marks[len(r.marks)-1] != m) {
		r.marks = append(r.marks, m)
	}
}

// markOutcome marks the spans that a ledger's outcome bears on.
func (r *Run) markOutcome(l *ledger) {
	if l.role == silent && !l.covers {
		return
	}
	r.mark(l.step.id, l.covers)
	r.mark(l.call.counted, false)
	r.mark(l.call.billed, false)
	if l.inner != nil {
		r.mark(l.inner.call.counted, false)
		r.mark(l.inner.call.billed, false)
	}
}
