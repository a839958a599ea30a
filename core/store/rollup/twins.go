package rollup

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Twins are reports of one call that lie in different branches, as when a framework and a client
// library are both instrumented and do not share their context. The response id tells. The best of
// them takes what the others know, and the others become echoes.
//
// Only the lowest span of a call to name the id is enlisted, so no twin lies within another, and
// what a twin knows on its own never depends on other twins.

// twin is a ledger's call before it took anything from the others.
type twin struct {
	ledger     *ledger
	call       call
	start, end core.Time
}

// mostTwins is more libraries than ever report one call. An id that comes more often is a constant,
// as some gateways and mocks send, and says nothing.
const mostTwins = 6

// enlistTwin keeps Run.twins in step with a ledger's outcome.
func (r *Run) enlistTwin(l *ledger) {
	id := ""
	if l.role == calling && (l.inner == nil || l.inner.call.responseID == "") {
		id = l.call.responseID
	}
	next := twin{l, l.call, l.step.start, l.step.end}
	if old := l.twinID; old != "" {
		at := r.placeOfTwin(l)
		if old == id && r.twins[old][at].sameAs(next) {
			return
		}
		r.twins[old] = slices.Delete(r.twins[old], at, at+1)
		r.twinsChanged(old)
	}
	l.twinID = id
	if id != "" {
		put(&r.twins, id, append(r.twins[id], next))
		if len(r.twins[id]) > 1 {
			r.twinsChanged(id)
		}
	}
}

func (r *Run) placeOfTwin(l *ledger) int {
	twins := r.twins[l.twinID]
	at := len(twins) - 1
	for twins[at].ledger != l {
		at--
	}
	return at
}

// sameAs looks into the cost, which merging may have worked out afresh.
func (t twin) sameAs(other twin) bool {
	if mine, theirs := t.call.cost, other.call.cost; mine != nil && theirs != nil && *mine == *theirs {
		t.call.cost = theirs
	}
	return t == other
}

func (r *Run) twinsChanged(id string) {
	if twins := r.twins[id]; len(twins) <= mostTwins+1 {
		for _, t := range twins {
			r.changedTwins = append(r.changedTwins, t.ledger)
		}
	}
}

// settleTwins unsettles the ledgers whose twins changed in the last round.
func (r *Run) settleTwins() {
	for _, l := range r.changedTwins {
		r.unsettle(l)
	}
	r.changedTwins = r.changedTwins[:0]
}

// twinsOf returns the reports that are one call with a ledger's, the best first, or nil if it stands alone.
func (r *Run) twinsOf(l *ledger) []twin {
	twins := r.twins[l.twinID]
	if len(twins) < 2 || len(twins) > mostTwins {
		return nil
	}
	for i := range twins {
		if slices.ContainsFunc(twins[:i], twins[i].contradicts) {
			return nil
		}
	}
	return slices.SortedFunc(slices.Values(twins), func(a, b twin) int {
		return cmp.Or(
			cmp.Compare(one(b.call.isModel), one(a.call.isModel)),
			cmp.Compare(one(b.call.statesCost()), one(a.call.statesCost())),
			cmp.Compare(countedSides(b.call.usage), countedSides(a.call.usage)),
			cmp.Compare(b.start, a.start),
			bytes.Compare(a.ledger.step.id[:], b.ledger.step.id[:]),
		)
	})
}

// contradicts reports whether two calls are two despite their id, which some servers draw from a
// few hundred: one ended before the other began, and their counts differ.
func (t twin) contradicts(other twin) bool {
	input, output := t.call.usage.Tokens()
	otherInput, otherOutput := other.call.usage.Tokens()
	firstEnd := min(t.end, other.end)
	return firstEnd != 0 && firstEnd <= max(t.start, other.start) &&
		min(input, otherInput) > 0 && (input != otherInput || output != otherOutput)
}

// adoptTwins gives the best of some twins what the others know, and makes each of those an echo.
func (r *Run) adoptTwins(l *ledger) {
	twins := r.twinsOf(l)
	if twins == nil {
		return
	}
	if twins[0].ledger != l {
		l.role = echoing
		return
	}
	counted, billed := l.call.counted, l.call.billed
	for _, other := range twins[1:] {
		l.call = merged(l.call, other.call)
	}
	l.call.counted = counted
	if !l.call.billed.IsZero() {
		l.call.billed = cmp.Or(billed, counted)
	}
}
