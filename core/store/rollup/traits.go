package rollup

import (
	"slices"
	"sync"

	"github.com/mcpd/mcpd/core"
)

// traits is what many of a run's steps have in common, kept once.
type traits struct {
	likeness
	lists labelLists
	// labels is sorted, and follows from the fields above.
	labels []core.Label
	// folded says that labels are in the run's totals.
	folded bool
}

type likeness struct {
	kind                                      core.SpanKind
	entityKind                                core.EntityKind
	entityName, model, requestModel, provider string
	runName                                   string
	agent                                     string
	// correlation is large, and most of a run's traits share one.
	correlation *core.Correlation
	// metadata combines the digests of its parts.
	metadata core.Digest
}

// labelLists are a span's lists that give it labels.
type labelLists [3][]string

func (l labelLists) equal(other labelLists) bool {
	return slices.EqualFunc(l[:], other[:], slices.Equal)
}

const recentTraits = 12

// labelRooms saves an allocation for each traits, since a room on the stack would escape.
var labelRooms = sync.Pool{New: func() any { return new([24]core.Label) }}

func (r *Run) traitsOf(span *core.Span) *traits {
	like := likeness{
		kind: span.Kind, entityKind: span.EntityKind, entityName: span.EntityName, agent: span.AgentName(),
		model: span.Model, requestModel: span.RequestModel, provider: span.Provider, runName: span.RunName,
		correlation: r.correlationOf(span),
	}
	for _, part := range span.Metadata.Parts() {
		like.metadata = core.Digest{31*like.metadata[0] + part.Digest[0], 31*like.metadata[1] + part.Digest[1]}
	}
	lists := labelLists{span.Tags, span.Mentions, span.OtherUserIDs}
	for _, t := range r.recent {
		if t.likeness == like && t.lists.equal(lists) {
			return t
		}
	}
	room := labelRooms.Get().(*[24]core.Label)
	defer labelRooms.Put(room)
	labels := span.AppendMetaLabels(span.AppendSharedLabels(room[:0]))
	slices.SortFunc(labels, core.Label.Compare)
	t := &traits{likeness: like, labels: slices.Clone(slices.Compact(labels))}
	for i, list := range lists {
		t.lists[i] = slices.Clone(list)
	}
	if len(r.recent) == recentTraits {
		r.recent = slices.Delete(r.recent, 0, 1)
	}
	r.recent = append(r.recent, t)
	return t
}

func (r *Run) correlationOf(span *core.Span) *core.Correlation {
	for _, t := range slices.Backward(r.recent) {
		if *t.correlation == span.Correlation {
			return t.correlation
		}
	}
	return new(span.Correlation)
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
	for _, label := range old.labels {
		if _, found := slices.BinarySearchFunc(t.labels, label, core.Label.Compare); !found {
			return false
		}
	}
	return t.kind == old.kind && (t.runName != "" || old.runName == "")
}

// tellsCallsTheSame reports whether two versions of a step mean the same for the calls beneath it.
func (t *traits) tellsCallsTheSame(other *traits) bool {
	return t.agent == other.agent && t.model == other.model && t.requestModel == other.requestModel &&
		t.provider == other.provider
}
