package rollup

import "github.com/mcpd/mcpd/core"

// Reports returns all the spans that report the same call as the given one, itself included.
func (r *Run) Reports(id core.SpanID) (ids []core.SpanID) {
	r.settle()
	s := r.steps[id]
	if s == nil || s.ledger == nil {
		return nil
	}
	branches := []*ledger{s.ledger}
	for l := s.ledger.outermost(); l != nil; l = l.inner {
		for _, t := range r.twinsOf(l) {
			if t.ledger != l {
				branches = append(branches, t.ledger)
			}
		}
	}
	for _, branch := range branches {
		for l := branch.outermost(); l != nil; l = l.inner {
			ids = append(ids, l.step.id)
		}
	}
	return ids
}
