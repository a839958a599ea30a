package badgerstore

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// registry has what goes with the current snapshot's catalog, and would be dear to copy with each
// commit. Only the writer changes it, and publishes the snapshot under the same lock.
type registry struct {
	mu sync.RWMutex
	// traces has the partitions whose entries are in memory. The column files know the others.
	traces map[traceKey]uint32
	// projects counts each project's partitions.
	projects map[string]int
}

type traceKey struct {
	project int64
	trace   core.TraceID
}

func (e *recentEntry) traceKey() traceKey { return traceKey{e.keys[colProject], e.trace} }

func (r *registry) load(c *catalog) {
	r.traces, r.projects = map[traceKey]uint32{}, map[string]int{}
	for s, sh := range c.eachShard {
		for place, e := range sh.recentEntries {
			r.noteLocked(index.Number(s, place), e)
		}
		sh.eachValue(projectKey, everyValue, &sh.live, func(project string, places []int) {
			r.countLocked(project, len(places))
		})
	}
}

func (r *registry) noteLocked(number uint32, e *recentEntry) {
	if !e.trace.IsZero() {
		r.traces[e.traceKey()] = number
	}
}

func (r *registry) countLocked(project string, change int) {
	count := r.projects[project] + change
	if count == 0 {
		delete(r.projects, project)
	} else {
		r.projects[strings.Clone(project)] = count
	}
}

func (r *registry) removeLocked(h *head) {
	r.countLocked(h.project, -1)
	// A trace that has moved is in another partition already.
	if key := (traceKey{projectID(h.project), h.trace}); r.traces[key] == h.number {
		delete(r.traces, key)
	}
}

// forgetSavedLocked drops the traces of a shard that were in memory and are now in its file. old may be nil.
func (r *registry) forgetSavedLocked(c *catalog, s int, old *shard) {
	if old == nil || c.shards[s] == nil {
		return
	}
	for place, e := range old.recentEntries {
		if c.shards[s].saved.Has(place) {
			delete(r.traces, e.traceKey())
		}
	}
}

// find returns the partition of a trace in the current snapshot. The caller is the writer, or has the registry's lock.
func (v *snapshot) find(key traceKey) (number uint32, found bool) {
	if number, found := v.store.registry.traces[key]; found {
		return number, true
	}
	hash := hashTrace(key.trace)
	for s, sh := range slices.Backward(v.shards) {
		if sh == nil || sh.file == nil || !sh.file.traceFilter.MayHave(hash) {
			continue
		}
		if place, found := sh.file.placeOf(key, &sh.saved); found {
			return index.Number(s, place), true
		}
	}
	return 0, false
}

// Projects implements core.Reader.
func (s *Store) Projects(context.Context) ([]string, error) {
	s.registry.mu.RLock()
	defer s.registry.mu.RUnlock()
	return slices.Sorted(maps.Keys(s.registry.projects)), nil
}
