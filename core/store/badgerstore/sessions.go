package badgerstore

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/tally"
)

// Sessions implements core.Reader.
func (s *Store) Sessions(ctx context.Context, filter core.RunFilter, page core.Page) ([]core.Session, error) {
	return searching(ctx, s, filter.Project, spanStream, nil, func(all *search) ([]core.Session, error) {
		selected, err := all.selectRuns(&filter)
		if err != nil {
			return nil, err
		}
		sessions := map[string]*tally.Session{}
		err = all.each(func(c candidate) error {
			h, err := all.head(c.number)
			if err != nil || h.run.Correlation.SessionID == "" {
				return err
			}
			id := strings.Clone(h.run.Correlation.SessionID)
			if sessions[id] == nil {
				sessions[id] = new(tally.Session)
			}
			sessions[id].Add(h.run, selected[c.number])
			return nil
		})
		var rows []core.Session
		for _, session := range sessions {
			if row := session.Row(); row.MatchingRuns > 0 && page.Admits(row.Position(page.Sort)) {
				rows = append(rows, row)
			}
		}
		slices.SortFunc(rows, func(a, b core.Session) int { return page.Compare(a.Position(page.Sort), b.Position(page.Sort)) })
		return rows[:min(len(rows), page.Limit)], err
	})
}

// selectRuns returns the numbers of the runs that a filter selects in the search's snapshot.
func (s *search) selectRuns(filter *core.RunFilter) (map[uint32]bool, error) {
	runs := searchRuns(&search{snapshot: s.snapshot, ctx: s.ctx, project: s.project, stream: spanStream, only: s.only}, filter)
	selected := map[uint32]bool{}
	return selected, runs.each(func(c candidate) error {
		if filter.TraceIDs == nil && runs.isCertain(c) {
			selected[c.number] = true
			return nil
		}
		run, err := runs.read(c)
		selected[c.number] = run != nil
		return err
	})
}

// withinRuns narrows the search to the runs that a filter selects, unless that is nil.
func (s *search) withinRuns(filter *core.RunFilter) (err error) {
	if filter != nil {
		s.among, err = s.selectRuns(filter)
	}
	return err
}
