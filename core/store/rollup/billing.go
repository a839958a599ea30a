package rollup

import (
	"slices"
)

// One call is often reported by several spans: a framework's, a client library's inside it, a
// proxy's inside that. What a span's report means follows from the calls beneath it:
//
//   - With none, the span is a call.
//   - With one, it is that same call, and the two reports are merged.
//   - With several, it is their sum. It adds only what they lack: the tokens of calls that have no
//     counts, or the true cost of calls that were estimated or have no price.
//
// Calls in different branches are the same if they share a response id: see twins.go.
//
// So a step's outcome depends only on its own report and on the sum of what its children pass up,
// never on the order of arrival. A new span unsettles its ancestors and no other step.

// ledger is the billing of a step that reports, or has a report beneath it.
type ledger struct {
	step  *step
	place int32
	// own is the span's report, if hasOwn.
	own    call
	hasOwn bool

	// below sums what the children have passed up, and passed is this step's part of its parent's.
	below, passed spending
	parent        *ledger
	outcome

	// unsettled says that passed is out of date. waiting counts the children of which that is true.
	unsettled bool
	waiting   int32
	// outer is the ledger that last took this one as its inner.
	outer *ledger
	// twinID is the response id under which the ledger is in Run.twins.
	twinID string
	// context is what the steps above mean for this one, as of Run.epoch contextEpoch.
	context      context
	contextEpoch int
	// labelledModel and labelledAgent are what the step counts for in Run.callLabels.
	labelledModel, labelledAgent string
}

// outcome is what a step's report turned out to be.
type outcome struct {
	role role
	// call is the call as known from this step down. For an extra, it is what the step adds.
	call call
	// inner is the ledger whose call was merged into this one.
	inner *ledger
	// repricing spreads this step's cost over the calls beneath it.
	repricing repricing
	// covers says that this step's total stands in for the counts that calls beneath it lack.
	covers bool
}

type role uint8

const (
	// silent adds nothing.
	silent role = iota
	// calling stands for one call, unless a step above takes it over.
	calling
	// echoing is a call that is counted in another branch.
	echoing
	// extra adds tokens or a cost without being a call.
	extra
)

func (r *Run) ledgerOf(s *step) *ledger {
	if s.ledger != nil {
		return s.ledger
	}
	place := len(r.ledgers)
	r.ledgers = slices.Grow(r.ledgers, 1)[:place+1]
	if r.ledgers[place] == nil { // or else Reset has left a blank one
		r.ledgers[place] = new(ledger)
	}
	s.ledger = r.ledgers[place]
	s.ledger.step, s.ledger.place = s, int32(place) //nolint:gosec // far fewer steps fit in memory
	return s.ledger
}

// unsettle marks a ledger and its ancestors as out of date.
func (r *Run) unsettle(l *ledger) {
	if !l.unsettled {
		l.unsettled = true
		r.unsettled = append(r.unsettled, l)
		r.awaitAbove(l)
	}
}

// awaitAbove makes the parent of an unsettled ledger wait for it.
func (r *Run) awaitAbove(l *ledger) {
	if s := l.step; s.traits != nil && !s.parent.IsZero() && !s.inRing {
		parent := r.ledgerOf(r.step(s.parent))
		parent.waiting++
		r.unsettle(parent)
	}
}

// settleLedgers brings every ledger up to date, children first.
func (r *Run) settleLedgers() {
	for len(r.unsettled) > 0 {
		r.epoch++
		for _, l := range r.unsettled {
			for l != nil && l.unsettled && l.waiting == 0 {
				l = r.settleLedger(l)
			}
		}
		r.unsettled = slices.DeleteFunc(r.unsettled, func(l *ledger) bool { return !l.unsettled })
		for _, l := range r.unsettled {
			r.uproot(l)
		}
		r.settleTwins()
	}
}

// uproot treats a step as a root. Ledgers that wait for each other have parents that form a ring.
func (r *Run) uproot(l *ledger) {
	r.sumAbove(l).add(&l.passed, -1)
	l.passed, l.parent, l.waiting = spending{}, nil, 0
	l.step.inRing = true
	r.following, r.marks = false, nil
}

// settleLedger replaces what a ledger passes up, and returns its parent.
func (r *Run) settleLedger(l *ledger) *ledger {
	r.sumAbove(l).add(&l.passed, -1)
	r.markOutcome(l)
	r.resolve(l)
	r.markOutcome(l)
	l.unsettled, l.parent = false, nil
	if s := l.step; s.traits != nil && !s.parent.IsZero() && !s.inRing {
		l.parent = r.steps[s.parent].ledger
		l.parent.waiting--
	}
	r.sumAbove(l).add(&l.passed, 1)
	return l.parent
}

func (r *Run) sumAbove(l *ledger) *spending {
	if l.parent == nil {
		return &r.totals.spending
	}
	return &l.parent.below
}
