package enrich

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/hashicorp/go-hclog"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// OverCap is the value that a run gets in place of those that a facet has no room for. It shows in
// discovery and can be filtered on, so that no run drops out of a facet unnoticed.
const OverCap = "(over the cap)"

// recountAfter is how soon values that have expired or been erased make room for new ones.
const recountAfter = time.Minute

// facetCap bounds the different values of each facet in each project.
type facetCap struct {
	store core.Store
	log   hclog.Logger
	most  int

	mu    sync.Mutex
	known map[facetKey]*facetValues
}

type facetKey struct{ project, facet string }

// facetValues holds digests, so that nothing needs forgetting after an erasure.
type facetValues struct {
	counted time.Time
	values  map[core.Digest]bool
	// recent is what has been admitted since the count, and so may not be in the store yet.
	recent []core.Digest
	warned bool
}

func (c *facetCap) apply(ctx context.Context, set *core.FacetSet) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for name, values := range set.Values {
		known, err := c.valuesOf(ctx, facetKey{set.Project, name})
		if err != nil {
			return err
		}
		var kept []string
		for _, value := range values {
			label := core.Label{Key: core.FacetPrefix + name, Value: value}
			if len(kept) < limits.FacetValuesOfRun && label.Discoverable() && known.admit(value, c.most) {
				kept = append(kept, value)
			}
		}
		if len(kept) < len(values) {
			if kept = append(kept, OverCap); !known.warned {
				known.warned = true
				c.log.Warn("a facet has met its cap: runs get the value "+OverCap+" in place of what does not fit",
					"facet", name, "project", set.Project, "most_values", c.most)
			}
		}
		set.Values[name] = kept
	}
	return nil
}

func (v *facetValues) admit(value string, most int) bool {
	digest := core.DigestOf(value)
	if !v.values[digest] && len(v.values) < most {
		v.values[digest], v.recent = true, append(v.recent, digest)
	}
	return v.values[digest]
}

func (c *facetCap) valuesOf(ctx context.Context, key facetKey) (*facetValues, error) {
	known := c.known[key]
	if known == nil {
		known = &facetValues{}
		c.known[key] = known
	}
	if time.Since(known.counted) < recountAfter {
		return known, nil
	}
	stored, err := c.store.Discover(ctx, key.project, core.FacetPrefix+key.facet, "", c.most+1)
	if err != nil {
		return nil, err
	}
	known.values = make(map[core.Digest]bool, len(stored))
	for _, found := range stored {
		if found.Value != OverCap {
			known.values[core.DigestOf(found.Value)] = true
		}
	}
	for _, digest := range known.recent {
		known.values[digest] = true
	}
	known.counted, known.recent = time.Now(), nil
	return known, nil
}

// IsCapped reports whether any run of the project lacks a value of the facet because of the cap.
func (s *Service) IsCapped(ctx context.Context, project, facet string) (bool, error) {
	found, err := s.config.Store.Discover(ctx, project, core.FacetPrefix+facet, OverCap, 1)
	return slices.ContainsFunc(found, func(v core.FacetValue) bool { return v.Value == OverCap }), err
}
