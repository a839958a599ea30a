package rollup

import (
	"slices"

	"github.com/mcpd/mcpd/core"
)

// traits is what many of a run's steps have in common, kept once.
type traits struct {
	likeness
	tags   []string
	labels []core.Label
	// folded says that labels are in the run's totals.
	folded bool
}

type likeness struct {
	kind                                      core.SpanKind
	entityKind                                core.EntityKind
	entityName, model, requestModel, provider string
	correlation                               core.Correlation
}

const recentTraits = 12

func (r *Run) traitsOf(span *core.Span) *traits {
	like := likeness{span.Kind, span.EntityKind, span.EntityName, span.Model, span.RequestModel, span.Provider, span.Correlation}
	for _, t := range r.recent {
		if t.likeness == like && slices.Equal(t.tags, span.Tags) {
			return t
		}
	}
	var room [12]core.Label
	t := &traits{likeness: like, tags: slices.Clone(span.Tags), labels: slices.Clone(span.AppendSharedLabels(room[:0]))}
	if len(r.recent) == recentTraits {
		r.recent = slices.Delete(r.recent, 0, 1)
	}
	r.recent = append(r.recent, t)
	return t
}

// covers reports whether t says all that old says.
func (t *traits) covers(old *traits) bool {
	if t == old {
		return true
	}
	fields := t.correlation.Fields()
	for i, field := range old.correlation.Fields() {
		if *field != "" && *fields[i] == "" {
			return false
		}
	}
	return t.kind == old.kind && !slices.ContainsFunc(old.labels, func(l core.Label) bool { return !slices.Contains(t.labels, l) })
}
