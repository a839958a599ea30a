package core

import (
	"cmp"
	"math"
)

// Sort names what a list is ordered by.
type Sort string

// Sorts. Spans take the first three and SortArrival; logs take SortTime and SortArrival; scores,
// feedback and audit entries take SortTime alone.
const (
	// SortTime is a run's or span's start, and any other record's timestamp.
	SortTime      Sort = "start_time"
	SortDuration  Sort = "duration"
	SortCost      Sort = "cost"
	SortSpanCount Sort = "span_count"
	// SortScore is a run's lowest score.
	SortScore  Sort = "score"
	SortTokens Sort = "tokens"
	// SortArrival is ReceivedAt. Once a row has been listed in this order, no row appears before
	// it, however writes interleave. The delta poll rests on that.
	SortArrival Sort = "received_at"
	// SortSpanArrival is a run's SpansAt, with the same promise. Scorers follow it.
	SortSpanArrival Sort = "spans_at"
)

// NoKey is the sort key of a row that lacks the value. Such rows come last in both directions.
const NoKey = math.MinInt64

// Position is a row's place in a sort. Ties break on ID, bytewise, in the sort's direction.
type Position struct {
	Key int64
	ID  string
}

// Page selects up to Limit rows that come strictly after After, or from the start if it is nil.
type Page struct {
	Sort      Sort
	Ascending bool
	After     *Position
	Limit     int
}

// CompareKeys is negative when key a is listed before key b.
func (p Page) CompareKeys(a, b int64) int {
	if p.Ascending && a != NoKey && b != NoKey {
		return cmp.Compare(a, b)
	}
	return cmp.Compare(b, a)
}

// Compare is negative when a is listed before b.
func (p Page) Compare(a, b Position) int {
	switch {
	case a.Key != b.Key:
		return p.CompareKeys(a.Key, b.Key)
	case p.Ascending:
		return cmp.Compare(a.ID, b.ID)
	}
	return cmp.Compare(b.ID, a.ID)
}

// Admits reports whether a row at that position lies past the page's start.
func (p Page) Admits(at Position) bool { return p.After == nil || p.Compare(*p.After, at) < 0 }

// FloatKey maps a finite number to a key of the same order.
func FloatKey(value float64) int64 {
	if value < 0 {
		return -int64(math.Float64bits(-value))
	}
	return int64(math.Float64bits(math.Abs(value)))
}

func durationKey(ns *int64) int64 {
	if ns == nil {
		return NoKey
	}
	return *ns
}

func costKey(c *Cost) int64 {
	if dollars, ok := c.Dollars(); ok {
		return FloatKey(dollars)
	}
	return NoKey
}

// Key returns the run's key in a sort.
func (r *Run) Key(sort Sort) int64 {
	switch sort {
	case SortDuration:
		return durationKey(r.DurationNS)
	case SortCost:
		return costKey(r.Cost)
	case SortSpanCount:
		return int64(r.SpanCount)
	case SortScore:
		lowest := int64(NoKey)
		for _, scores := range r.ScoreRanges {
			if key := FloatKey(scores.Low); lowest == NoKey || key < lowest {
				lowest = key
			}
		}
		return lowest
	case SortTokens:
		if r.Usage == nil {
			return NoKey
		}
		input, output := r.Usage.Tokens()
		return input + output
	case SortArrival:
		return int64(r.ReceivedAt)
	case SortSpanArrival:
		return int64(r.SpansAt)
	}
	return int64(r.StartTime)
}

// Key returns the span's key in a sort.
func (s *Span) Key(sort Sort) int64 {
	switch sort {
	case SortDuration:
		return durationKey(s.DurationNS)
	case SortCost:
		return costKey(s.Cost)
	case SortArrival:
		return int64(s.ReceivedAt)
	}
	return int64(s.StartTime)
}

// Position returns the row's place in a sort.
func (r *Run) Position(sort Sort) Position { return Position{r.Key(sort), r.TraceID.String()} }

// Position returns the row's place in a sort.
func (s *Span) Position(sort Sort) Position {
	return Position{s.Key(sort), s.TraceID.String() + s.SpanID.String()}
}

// Position returns the row's place in a sort.
func (l *LogRecord) Position(sort Sort) Position {
	if sort == SortArrival {
		return Position{int64(l.ReceivedAt), l.TraceID.String() + l.LogID}
	}
	return Position{int64(l.Timestamp), l.TraceID.String() + l.LogID}
}

// Position returns the row's place in time.
func (s *Score) Position(Sort) Position {
	return Position{int64(s.Timestamp), s.TraceID.String() + s.ScoreID}
}

// Position returns the row's place in time.
func (f *Feedback) Position(Sort) Position {
	return Position{int64(f.Timestamp), f.TraceID.String() + f.FeedbackID}
}

// Position returns the row's place in time.
func (a *AuditEntry) Position(Sort) Position { return Position{int64(a.Timestamp), a.AuditID} }
