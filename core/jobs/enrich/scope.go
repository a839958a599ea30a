package enrich

import (
	"context"
	"fmt"
	"math"

	"github.com/cespare/xxhash/v2"

	"github.com/mcpd/mcpd/core"
)

// samples reports whether a run is in the scope's sample. The same run always is, or is not, and a
// smaller sample lies within a larger one.
func (s Scope) samples(id core.TraceID) bool {
	return s.Sample == 0 || float64(xxhash.Sum64(id[:])) <= s.Sample*math.MaxUint64
}

// choose returns for each of a project's runs the part of the work whose filter and sample it is in.
func (s *Service) choose(ctx context.Context, project string, runs []core.Run, work Work) ([]Work, error) {
	if len(runs) == 0 {
		return nil, nil
	}
	type match struct {
		filter string
		run    core.TraceID
	}
	matches := map[match]bool{}
	for _, query := range work.Filters() {
		filter, err := s.config.Filter(ctx, project, query, core.Now())
		if err != nil {
			return nil, fmt.Errorf("a scorer's or facet's filter cannot be read: %w", err)
		}
		if filter.Project != project {
			continue
		}
		filter.TraceIDs = core.TraceIDsOf(runs)
		matching, err := s.config.Store.Runs(ctx, filter, core.Page{Sort: core.SortTime, Limit: len(runs)})
		if err != nil {
			return nil, err
		}
		for i := range matching {
			matches[match{query, matching[i].TraceID}] = true
		}
	}
	chosen := make([]Work, len(runs))
	for i := range runs {
		id := runs[i].TraceID
		chosen[i] = work.within(func(scope Scope) bool {
			return scope.samples(id) && (scope.Filter == "" || matches[match{scope.Filter, id}])
		})
	}
	return chosen, nil
}
