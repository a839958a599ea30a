package badgerstore

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mcpd/mcpd/core"
)

// registry knows which partition a trace is in, and which values discovery lists. It is made from the
// heads at start and is never stored, so what is deleted leaves no trace in it.
type registry struct {
	mu       sync.RWMutex
	traces   map[traceKey]uint32
	projects map[string]*project
}

type traceKey struct {
	project uint64
	trace   core.TraceID
}

type project struct {
	partitions int
	// facets holds the discoverable values by key.
	facets map[string]map[string]*facetValue
}

type facetValue struct {
	holders  int
	lastSeen core.Time
}

// replaceLocked takes one state of a partition out and puts another in. Either may be nil.
func (r *registry) replaceLocked(old, next *head) {
	if next != nil {
		p := r.projects[next.project]
		if p == nil {
			p = &project{facets: map[string]map[string]*facetValue{}}
			r.projects[strings.Clone(next.project)] = p
		}
		if old != nil && slices.Equal(old.runLabels(), next.runLabels()) && slices.Equal(old.recordLabels, next.recordLabels) {
			p.count(next, 0)
			return
		}
		p.count(next, 1)
		if !next.isUntraced() {
			r.traces[traceKey{hashName(next.project), next.trace}] = next.number
		}
	}
	if old == nil {
		return
	}
	p := r.projects[old.project]
	if p.count(old, -1); p.partitions == 0 {
		delete(r.projects, old.project)
	}
	if key := (traceKey{hashName(old.project), old.trace}); next == nil && r.traces[key] == old.number {
		delete(r.traces, key)
	}
}

func (p *project) count(h *head, change int) {
	p.partitions += change
	for _, labels := range [...][]core.Label{h.runLabels(), h.recordLabels} {
		for _, label := range labels {
			if label.Discoverable() {
				p.countLabel(label, change, core.Time(h.arrivals.high))
			}
		}
	}
}

func (p *project) countLabel(label core.Label, change int, seen core.Time) {
	values := p.facets[label.Key]
	if values == nil {
		values = map[string]*facetValue{}
		p.facets[strings.Clone(label.Key)] = values
	}
	value := values[label.Value]
	if value == nil {
		value = new(facetValue)
		values[strings.Clone(label.Value)] = value
	}
	value.lastSeen = max(value.lastSeen, seen)
	if value.holders += change; value.holders == 0 {
		if delete(values, label.Value); len(values) == 0 {
			delete(p.facets, label.Key)
		}
	}
}

// Projects implements core.Reader.
func (s *Store) Projects(context.Context) ([]string, error) {
	s.registry.mu.RLock()
	defer s.registry.mu.RUnlock()
	return slices.Sorted(maps.Keys(s.registry.projects)), nil
}

// Discover implements core.Reader.
func (s *Store) Discover(_ context.Context, project, key, prefix string, limit int) ([]core.FacetValue, error) {
	var found []core.FacetValue
	s.registry.mu.RLock()
	if p := s.registry.projects[project]; p != nil {
		for value, state := range p.facets[key] {
			if strings.HasPrefix(value, prefix) {
				found = append(found, core.FacetValue{Value: value, LastSeen: state.lastSeen})
			}
		}
	}
	s.registry.mu.RUnlock()
	slices.SortFunc(found, func(a, b core.FacetValue) int { return strings.Compare(a.Value, b.Value) })
	return found[:min(limit, len(found))], nil
}
