// Package rollup turns a trace's records into its list row, the same for any order of arrival.
// Adding a span costs at most its depth, however many the run has.
package rollup

import (
	"bytes"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/reuse"
)

// Run gathers the records of one trace. It serves one goroutine.
type Run struct {
	project string
	id      core.TraceID

	steps map[core.SpanID]*step
	// latest is the memory of the last few steps, with room for the next.
	latest []step
	// recent holds the last few different traits, which most new steps share.
	recent []*traits
	totals totals
	// stale says that a step was replaced in a way that totals cannot follow.
	stale bool

	// ledgers and what follows are the billing: see billing.go.
	ledgers, unsettled, changedTwins []*ledger
	twins                            map[string][]twin
	// epoch rises whenever a ledger changes.
	epoch int
	sharing

	notes notes
	// aside has the labels that the row leaves out: see aside.go.
	aside map[core.Label]bool
}

// step is what the row needs of a span. One without traits is a parent that has not arrived.
type step struct {
	*traits
	id, parent core.SpanID
	name       string
	status     core.Status
	start, end core.Time
	isEvent    bool
	place
}

// place is what a step keeps when its span is replaced.
type place struct {
	firstChild, nextSibling *step
	ledger                  *ledger
	inRing                  bool
}

// totals is what has been folded from the steps.
type totals struct {
	spans, errors, tools, open int
	end                        core.Time
	earliest                   *step
	// root is the earliest true root, else the earliest step whose parent is missing; nil if not yet known.
	root *step
	// holders has, for each correlation field, the earliest step that sets it.
	holders [len(core.CorrelationKeys)]*step
	// labels is sorted, and gained has those that it has yet to take in.
	labels, gained []core.Label
	// namer is the earliest step that names the run.
	namer    *step
	spending spending
}

// New returns a run without records.
func New(project string, id core.TraceID) *Run {
	return &Run{project: project, id: id, steps: map[core.SpanID]*step{}}
}

// Reset makes the run a new one, which keeps the room that the old one had grown.
func (r *Run) Reset(project string, id core.TraceID) {
	clear(r.steps)
	clear(r.callLabels)
	clear(r.notes.kept)
	for _, l := range r.ledgers {
		*l = ledger{}
	}
	*r = Run{
		project: project, id: id, steps: r.steps, latest: reuse.Emptied(r.latest), recent: roomOf(r.recent),
		totals:  totals{labels: roomOf(r.totals.labels)},
		ledgers: r.ledgers[:0], unsettled: roomOf(r.unsettled),
		sharing: sharing{marks: roomOf(r.marks), callLabels: r.callLabels}, notes: notes{kept: r.notes.kept},
	}
}

// roomOf empties a list to its capacity, since one pointer left there would keep a whole earlier run alive.
func roomOf[T any](list []T) []T { return reuse.Emptied(list[:cap(list)]) }

// Of returns the run that holds these spans, and sets their IsBilled.
func Of(project string, id core.TraceID, spans []core.Span) *Run {
	run := New(project, id)
	for i := range spans {
		run.Put(&spans[i])
	}
	for i := range spans {
		spans[i].IsBilled = run.Billed(spans[i].SpanID)
	}
	return run
}

// Len counts the run's spans.
func (r *Run) Len() int { return r.totals.spans }

// Accepts reports whether the span is new to the run or supersedes the version that it has.
func (r *Run) Accepts(span *core.Span) bool {
	old := r.steps[span.SpanID]
	return old == nil || core.Supersedes(span.EndTime, old.end)
}

// Put adds a span, of which the outline and Metadata are enough, or replaces its older version.
// It reports whether the span was accepted.
func (r *Run) Put(span *core.Span) bool {
	r.Note(span)
	if !r.Accepts(span) {
		return false
	}
	s := r.step(span.SpanID)
	next := step{
		traits: r.traitsOf(span), id: span.SpanID, parent: span.ParentSpanID, name: span.Name, status: span.Status,
		start: span.StartTime, end: span.EndTime, isEvent: span.IsEvent, place: s.place,
	}
	if s.firstChild != nil && (s.traits == nil || !s.tellsCallsTheSame(next.traits) || s.reports() != reports(span)) {
		r.mark(s.id, true)
	}
	isNew := s.traits == nil
	if !isNew {
		r.stale = r.stale || !next.finishes(s)
		r.totals.count(s, -1)
	}
	*s = next
	if isNew {
		r.adopt(s)
	}
	if reports(span) || s.ledger != nil {
		l := r.ledgerOf(s)
		l.own, l.hasOwn = callOf(span), reports(span)
	}
	r.fold(s)
	if isNew && s.ledger != nil && s.ledger.unsettled {
		r.awaitAbove(s.ledger)
	} else if s.ledger != nil {
		r.unsettle(s.ledger)
	}
	return true
}

func (s *step) reports() bool { return s.ledger != nil && s.ledger.hasOwn }

// adopt makes a step its parent's child. A parent that has not arrived is a step without traits.
func (r *Run) adopt(s *step) {
	if !s.parent.IsZero() {
		parent := r.step(s.parent)
		s.nextSibling, parent.firstChild = parent.firstChild, s
	}
}

func (r *Run) step(id core.SpanID) *step {
	s := r.steps[id]
	if s != nil {
		return s
	}
	if len(r.latest) == cap(r.latest) {
		const least, most = 4, 32
		r.latest = make([]step, 0, min(max(2*cap(r.latest), least), most))
	}
	r.latest = append(r.latest, step{id: id})
	s = &r.latest[len(r.latest)-1]
	r.steps[id] = s
	return s
}

// finishes reports whether s only adds to old, as an end record does to a start record.
func (s *step) finishes(old *step) bool {
	return s.parent == old.parent && s.start == old.start && s.covers(old.traits)
}

func (r *Run) fold(s *step) {
	t := &r.totals
	t.count(s, 1)
	t.end = max(t.end, s.end)
	t.earliest = earlier(t.earliest, s)
	for i, field := range s.correlation.Fields() {
		if *field != "" {
			t.holders[i] = earlier(t.holders[i], s)
		}
	}
	if s.runName != "" {
		t.namer = earlier(t.namer, s)
	}
	if !s.folded {
		s.folded = true
		for _, label := range s.labels {
			if !r.aside[label] {
				t.gain(label)
			}
		}
	}
	if t.root != nil && !r.isTop(t.root) {
		t.root = nil
	}
	if t.root != nil || t.spans == 1 || s.parent.IsZero() {
		r.offerRoot(s)
	}
}

// fewLabels is the number up to which inserting a label costs less than sorting later.
const fewLabels = 64

func (t *totals) gain(label core.Label) {
	place, has := slices.BinarySearchFunc(t.labels, label, core.Label.Compare)
	switch {
	case has:
	case len(t.labels) < fewLabels:
		t.labels = slices.Insert(t.labels, place, label)
	default:
		t.gained = append(t.gained, label)
	}
}

// sortLabels takes in the gained labels all at once, since metadata can bring thousands.
func (t *totals) sortLabels() {
	if len(t.gained) > 0 {
		t.labels = append(t.labels, t.gained...)
		slices.SortFunc(t.labels, core.Label.Compare)
		t.labels, t.gained = slices.Compact(t.labels), nil
	}
}

// count adds a step to the counters, or with -1 takes it out.
func (t *totals) count(s *step, sign int) {
	t.spans += sign
	if s.status == core.StatusError {
		t.errors += sign
	}
	if s.kind.IsTool() {
		t.tools += sign
	}
	if s.end == 0 && !s.isEvent {
		t.open += sign
	}
}

func (r *Run) isTop(s *step) bool {
	parent := r.steps[s.parent]
	return s.parent.IsZero() || parent == nil || parent.traits == nil
}

func (r *Run) offerRoot(s *step) {
	switch root := r.totals.root; {
	case !r.isTop(s):
	case root == nil || s.parent.IsZero() == root.parent.IsZero():
		r.totals.root = earlier(root, s)
	case s.parent.IsZero():
		r.totals.root = s
	}
}

func earlier(a, b *step) *step {
	if a == nil || b.start < a.start || b.start == a.start && bytes.Compare(b.id[:], a.id[:]) < 0 {
		return b
	}
	return a
}

// settle brings totals up to date.
func (r *Run) settle() {
	if r.stale {
		r.refold()
	}
	r.settleLedgers()
}

// refold starts again from the steps that have arrived.
func (r *Run) refold() {
	old := r.steps
	defer r.keepAside(r.aside)
	*r = Run{project: r.project, id: r.id, notes: r.notes, steps: make(map[core.SpanID]*step, len(old))}
	var arrived []*step
	for id, s := range old {
		if s.traits != nil {
			fresh := *s
			fresh.place, s.folded = place{}, false
			r.steps[id], arrived = &fresh, append(arrived, &fresh)
		}
	}
	for _, s := range arrived {
		r.adopt(s)
		r.fold(s)
		if was := old[s.id]; was.reports() {
			l := r.ledgerOf(s)
			l.own, l.hasOwn = was.ledger.own, true
			r.unsettle(l)
		}
	}
}

// root returns the step that names the run.
func (r *Run) root() *step {
	if r.totals.root == nil {
		for _, s := range r.steps {
			if s.traits != nil {
				r.offerRoot(s)
			}
		}
	}
	if r.totals.root == nil { // the parents form a ring
		return r.totals.earliest
	}
	return r.totals.root
}
