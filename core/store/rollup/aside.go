package rollup

import (
	"maps"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
)

// Every step can bring tags and metadata of its own, and then a row grows with its run. A store that
// writes the row with each step sets those labels aside: it keeps them where they need not be written
// again, Row leaves them out, and a reader adds them to the row and calls Relabel.

// CanBeSetAside reports whether a label is a tag or a value of metadata.
func CanBeSetAside(l core.Label) bool {
	return l.Key == core.LabelTag || strings.HasPrefix(l.Key, core.MetaPrefix)
}

// SetAside takes those of some labels that the run's steps have and that can be set aside. It returns
// the ones that are newly so, with the labels that restate them.
func (r *Run) SetAside(labels []core.Label) (taken []core.Label) {
	r.settle()
	t := &r.totals
	t.sortLabels()
	take := func(l core.Label) {
		if !r.aside[l] {
			put(&r.aside, l, true)
			taken = append(taken, l)
		}
	}
	for _, l := range labels {
		if !CanBeSetAside(l) || !t.has(l) {
			continue
		}
		take(l)
		if key, isMeta := strings.CutPrefix(l.Key, core.MetaPrefix); isMeta {
			take(core.Label{Key: core.LabelMetaKey, Value: key})
		}
	}
	t.labels = slices.DeleteFunc(t.labels, r.IsAside)
	return taken
}

// IsAside reports whether Row leaves a label out.
func (r *Run) IsAside(l core.Label) bool { return r.aside[l] }

// HasAside reports whether any label is set aside. All are taken back when the run loses one of them.
func (r *Run) HasAside() bool {
	r.settle()
	return len(r.aside) > 0
}

// keepAside follows a refold, and sets the same labels aside again unless one of them is gone.
func (r *Run) keepAside(aside map[core.Label]bool) {
	t := &r.totals
	t.sortLabels()
	for l := range maps.Keys(aside) {
		if CanBeSetAside(l) && !t.has(l) {
			return
		}
	}
	r.aside = aside
	t.labels = slices.DeleteFunc(t.labels, r.IsAside)
}

func (t *totals) has(l core.Label) bool {
	_, found := slices.BinarySearchFunc(t.labels, l, core.Label.Compare)
	return found
}
