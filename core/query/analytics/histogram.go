package analytics

import (
	"context"
	"fmt"
	"time"

	"github.com/mcpd/mcpd/core"
)

// Histogram counts a list's rows over time.
type Histogram struct {
	Period
	Total    int64             `json:"total"`
	Outside  int64             `json:"outside,omitzero" doc:"Without from or to: the rows of total that are in no bucket, because their time cannot be right."`
	Buckets  []HistogramBucket `json:"buckets" doc:"Oldest first, empty ones included."`
	Warnings []string          `json:"warnings,omitempty"`
}

// HistogramBucket counts the rows of one stretch of time.
type HistogramBucket struct {
	Timestamp  core.Time `json:"timestamp"`
	Count      int64     `json:"count"`
	ErrorCount int64     `json:"error_count" doc:"Failed runs or steps, or logs of level error and above."`
	Link
}

// Counter is a filtered list whose rows can be counted.
type Counter struct {
	window core.Window
	// edge returns the time of the page's first row, if it has one.
	edge  func(core.Page) (core.Time, bool, error)
	tally func(core.Grouping) ([]core.Tally, error)
}

func edgeOf[T any, R core.Row[T]](rows []T, err error) (core.Time, bool, error) {
	if len(rows) == 0 {
		return 0, false, err
	}
	return core.Time(R(&rows[0]).Position(core.SortTime).Key), true, err
}

// CountRuns counts runs by their start.
func CountRuns(ctx context.Context, store core.Store, filter core.RunFilter) Counter {
	return Counter{
		filter.Window,
		func(page core.Page) (core.Time, bool, error) { return edgeOf(store.Runs(ctx, filter, page)) },
		func(by core.Grouping) ([]core.Tally, error) { return store.TallyRuns(ctx, filter, by) },
	}
}

// CountSpans counts steps by their start.
func CountSpans(ctx context.Context, store core.Store, filter core.SpanFilter) Counter {
	return Counter{
		filter.Window,
		func(page core.Page) (core.Time, bool, error) {
			return edgeOf(store.Spans(ctx, filter, page, core.Outline))
		},
		func(by core.Grouping) ([]core.Tally, error) { return store.TallySpans(ctx, filter, by) },
	}
}

// CountLogs counts logs by their timestamp. Stores do not tally logs, so it reads them.
func CountLogs(ctx context.Context, store core.Store, filter core.LogFilter) Counter {
	read := func(page core.Page) ([]core.LogRecord, error) { return store.Logs(ctx, filter, page) }
	tally := func(by core.Grouping) (tallies []core.Tally, err error) {
		for logs, err := range core.Walk(core.Page{Sort: core.SortTime, Ascending: true, Limit: 2000}, read) {
			if err != nil {
				return nil, err
			}
			for i := range logs {
				if start := by.StartOf(logs[i].Timestamp); tallies == nil || tallies[len(tallies)-1].Start != start {
					tallies = append(tallies, core.Tally{Start: start})
				}
				last := &tallies[len(tallies)-1]
				last.Count++
				if logs[i].Level.Rank() >= core.LogLevel("error").Rank() {
					last.Errors++
				}
			}
		}
		return tallies, nil
	}
	return Counter{filter.Window, func(page core.Page) (core.Time, bool, error) { return edgeOf(read(page)) }, tally}
}

// Histogram counts the rows. Buckets without a width get one that suits the window.
func (c Counter) Histogram(buckets Buckets, now core.Time) (*Histogram, error) {
	window, err := c.closedWindow(now)
	if err != nil {
		return nil, err
	}
	buckets = buckets.orSuiting(window)
	if err := checkPoints(int64(window.To-window.From) / int64(buckets.Width)); err != nil {
		return nil, err
	}
	line, err := buckets.over(window)
	if err != nil {
		return nil, err
	}
	by := line.divide(core.Grouping{})
	tallies, err := c.tally(by)
	if err != nil {
		return nil, err
	}
	h := &Histogram{Period: line.period()}
	byStart := map[core.Time]core.Tally{}
	for _, t := range tallies {
		byStart[t.Start] = t
		h.Total += t.Count
	}
	h.Outside = h.Total
	for start := by.StartOf(window.From); start < window.To; start = line.endOf(start) {
		t := byStart[start]
		link := narrowing{}.during(line.windowOf(start)).link()
		h.Buckets = append(h.Buckets, HistogramBucket{start, t.Count, t.Errors, link})
		h.Outside -= t.Count
	}
	if h.Outside == 0 {
		return h, nil
	}
	hasStrays, err := c.hasStrays(now)
	if hasStrays {
		h.Warnings = []string{fmt.Sprintf("%d of the rows are dated before 2000 or over a year ahead, "+
			"and are in no bucket: check their sender's clock", h.Outside)}
	} else { // they have arrived since the window was closed
		h.Total, h.Outside = h.Total-h.Outside, 0
	}
	return h, err
}

// hasStrays reports whether some row's time cannot be right.
func (c Counter) hasStrays(now core.Time) (bool, error) {
	first, _, err := c.edge(core.Page{Sort: core.SortTime, Ascending: true, Limit: 1})
	if err != nil {
		return false, err
	}
	last, _, err := c.edge(core.Page{Sort: core.SortTime, Limit: 1})
	return first < earliestPlausible || last >= now.Add(furthestPlausible), err
}

// A time in the wrong unit lands in 1970, or centuries ahead. One such row would squeeze all the
// others into a single bucket, so an open window stays within these bounds while any row does.
var earliestPlausible = core.TimeOf(time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC))

const furthestPlausible = 366 * day

// closedWindow makes an open window start at its first row, and end now or after its last.
func (c Counter) closedWindow(now core.Time) (core.Window, error) {
	window := c.window
	if window.To == 0 {
		ahead := &core.Position{Key: int64(now.Add(furthestPlausible))}
		last, _, err := c.edge(core.Page{Sort: core.SortTime, After: ahead, Limit: 1})
		if err != nil {
			return window, err
		}
		window.To = max(now, window.From, last+1)
	}
	if window.From != 0 {
		return window, nil
	}
	for _, after := range []*core.Position{{Key: int64(earliestPlausible)}, nil} {
		first, found, err := c.edge(core.Page{Sort: core.SortTime, Ascending: true, After: after, Limit: 1})
		if found || err != nil {
			window.From = min(first, window.To)
			return window, err
		}
	}
	window.From = max(0, window.To.Add(-time.Hour))
	return window, nil
}
