package tally

import (
	"cmp"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// Session gathers the runs of one session into its row. The zero value is ready.
type Session struct {
	row core.Session
	// userAt is the start of the run that gave the row its user.
	userAt                     core.Time
	cost                       rollup.Money
	priced, estimated, partial bool
}

// Add counts a run, which the filter may or may not select.
func (s *Session) Add(run *core.Run, isSelected bool) {
	row := &s.row
	if row.RunCount == 0 {
		row.SessionID, row.StartTime = run.Correlation.SessionID, run.StartTime
	}
	row.RunCount++
	row.StartTime = min(row.StartTime, run.StartTime)
	row.LastTime = max(row.LastTime, run.StartTime)
	if isSelected {
		row.MatchingRuns++
	}
	if run.Status == core.StatusError {
		row.ErrorCount++
	}
	user := run.Correlation.UserID
	if user != "" && cmp.Or(cmp.Compare(run.StartTime, s.userAt), cmp.Compare(user, row.UserID)) > 0 {
		row.UserID, s.userAt = user, run.StartTime
	}
	if dollars, isPriced := run.Cost.Dollars(); isPriced {
		s.cost.Add(dollars)
		s.priced, s.estimated = true, s.estimated || run.Cost.IsEstimated
	}
	s.partial = s.partial || run.Unpriced > 0
	for _, scores := range run.ScoreRanges {
		if row.LowestScore == nil || scores.Low < *row.LowestScore {
			row.LowestScore = new(scores.Low)
		}
	}
}

// Row returns the session's row.
func (s *Session) Row() core.Session {
	row := s.row
	if s.priced {
		row.Cost = &core.Cost{
			Currency: core.USD, TotalCost: s.cost.Dollars(), IsEstimated: s.estimated, IsPartial: s.partial,
		}
	}
	return row
}
