package core

// Session is the list row of the runs that share a session id.
type Session struct {
	SessionID string `json:"session_id"`
	// UserID is that of the latest run that has one, and among equals the greatest.
	UserID       string `json:"user_id,omitzero"`
	RunCount     int64  `json:"run_count"`
	MatchingRuns int64  `json:"matching_runs" doc:"How many of its runs the filters select."`
	StartTime    Time   `json:"start_time" doc:"When its first run started."`
	LastTime     Time   `json:"last_time" doc:"When its latest run started."`
	ErrorCount   int64  `json:"error_count" doc:"How many of its runs failed."`
	// Cost has only Currency, TotalCost, IsEstimated and IsPartial.
	Cost        *Cost    `json:"cost,omitzero"`
	LowestScore *float64 `json:"lowest_score,omitzero"`
}

// Sessions take these sorts, and SortTime, SortCost and SortScore.
const (
	SortLastTime Sort = "last_time"
	SortRunCount Sort = "run_count"
)

// Key returns the session's key in a sort.
func (s *Session) Key(sort Sort) int64 {
	switch sort {
	case SortLastTime:
		return int64(s.LastTime)
	case SortRunCount:
		return s.RunCount
	case SortCost:
		return costKey(s.Cost)
	case SortScore:
		if s.LowestScore == nil {
			return NoKey
		}
		return FloatKey(*s.LowestScore)
	}
	return int64(s.StartTime)
}

// Position returns the row's place in a sort.
func (s *Session) Position(sort Sort) Position { return Position{s.Key(sort), s.SessionID} }
