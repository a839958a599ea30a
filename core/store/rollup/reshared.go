package rollup

import (
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Reshared returns the spans whose Share may have changed since it was last called, for a store
// that keeps shares. The first call returns every span.
func (r *Run) Reshared() []core.SpanID {
	r.settle()
	var changed []core.SpanID
	if r.reshared == nil {
		changed = slices.Collect(maps.Keys(r.steps))
	}
	for id, withDescendants := range r.reshared {
		changed = append(changed, id)
		if withDescendants {
			changed = r.steps[id].appendDescendants(changed)
		}
	}
	r.reshared = map[core.SpanID]bool{}
	found := map[core.SpanID]bool{}
	for _, id := range changed {
		s := r.steps[id]
		if s == nil || s.traits == nil {
			continue
		}
		found[id] = true
		if s.ledger == nil {
			continue
		}
		if twins := r.twinsOf(s.ledger); twins != nil { // the best of them may take its agent from this one
			found[twins[0].ledger.outermost().call.counted] = true
		}
	}
	return slices.Collect(maps.Keys(found))
}

// appendDescendants adds the steps beneath s that have a ledger.
func (s *step) appendDescendants(ids []core.SpanID) []core.SpanID {
	for child := s.firstChild; child != nil; child = child.nextSibling {
		if child.ledger != nil && !child.inRing {
			ids = child.appendDescendants(append(ids, child.id))
		}
	}
	return ids
}

// outermost returns the last ledger into which this one's call was merged.
func (l *ledger) outermost() *ledger {
	for l.outer != nil && l.outer.inner == l {
		l = l.outer
	}
	return l
}

// noteReshared marks the spans that a ledger's outcome bears on.
func (r *Run) noteReshared(l *ledger) {
	if r.reshared == nil || l.role == silent && l.repricing.by == nil {
		return
	}
	ids := []core.SpanID{l.step.id, l.call.counted, l.call.billed}
	if l.inner != nil {
		ids = append(ids, l.inner.call.counted, l.inner.call.billed)
	}
	for _, id := range ids {
		r.reshared[id] = r.reshared[id] || id == l.step.id && l.repricing.by != nil
	}
}
