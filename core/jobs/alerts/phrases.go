package alerts

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/mcpd/mcpd/core"
)

// An index knows which runs hold a phrase's words, but only their text says whether in a row. To count
// a window is therefore to read it. So the runs that were found are remembered, and each check reads
// only those that have changed since the one before.

// mostSayers bounds the memory of one set. With more, the window is counted whole.
const mostSayers = 10_000

// sayers are the runs that a filter with a phrase selects, from some arrival on.
type sayers struct {
	// arrivals has each run's latest step's.
	arrivals map[core.TraceID]core.Time
	from     core.Time
	// mark is the last change of a run that they reflect.
	mark core.Time
	// tooManyUntil is when to try again after there were more than mostSayers.
	tooManyUntil core.Time
}

// narrow returns a filter that selects the same runs as one over a window of arrivals, and reads no text.
// mark is the project's last change, and must have been read first.
func (s *sayers) narrow(
	ctx context.Context, store core.Reader, runs core.RunFilter, window core.Window, mark core.Time,
) (core.RunFilter, error) {
	if window.To < s.tooManyUntil {
		return runs, nil
	}
	if s.arrivals == nil || window.From < s.from {
		*s = sayers{arrivals: map[core.TraceID]core.Time{}}
	}
	s.from = window.From
	maps.DeleteFunc(s.arrivals, func(_ core.TraceID, at core.Time) bool { return at < s.from })
	if err := s.readChanges(ctx, store, runs); err != nil {
		return runs, err
	}
	s.mark = mark
	if len(s.arrivals) > mostSayers {
		*s = sayers{tooManyUntil: window.To.Add(time.Duration(window.To - window.From))}
		return runs, nil
	}
	runs.Query = nil
	runs.TraceIDs = s.ids()
	return runs, nil
}

func (s *sayers) ids() []core.TraceID {
	return slices.AppendSeq([]core.TraceID{}, maps.Keys(s.arrivals))
}

func (s *sayers) readChanges(ctx context.Context, store core.Reader, runs core.RunFilter) error {
	page := core.Page{Sort: core.SortTime, Limit: mostSayers + 1}
	changed := core.Range{Sort: core.SortArrival, Low: int64(s.mark) + 1, High: math.MaxInt64}
	// A step that is sent again may no longer say it.
	known := core.RunFilter{Project: runs.Project, TraceIDs: s.ids(), Ranges: []core.Range{changed}}
	doubtful, err := store.Runs(ctx, known, page)
	if err != nil {
		return err
	}
	// The window is left open, since a run that has arrived after its end is not read again.
	runs.Ranges = append(slices.Clone(runs.Ranges), changed)
	for i := range runs.Ranges {
		if runs.Ranges[i].Sort == core.SortSpanArrival {
			runs.Ranges[i].High = math.MaxInt64
		}
	}
	found, err := store.Runs(ctx, runs, page)
	if err != nil {
		return err
	}
	for i := range doubtful {
		delete(s.arrivals, doubtful[i].TraceID)
	}
	for i := range found {
		s.arrivals[found[i].TraceID] = found[i].SpansAt
	}
	return nil
}
