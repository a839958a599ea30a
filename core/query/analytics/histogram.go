package analytics

import (
	"context"
	"math"
	"time"

	"github.com/mcpd/mcpd/core"
)

// Histogram counts a list's rows over time.
type Histogram struct {
	Period
	Total    int64             `json:"total"`
	Buckets  []HistogramBucket `json:"buckets" doc:"Oldest first, empty ones included."`
	Warnings []string          `json:"warnings,omitempty"`
}

// HistogramBucket counts the rows of one stretch of time.
type HistogramBucket struct {
	Timestamp  core.Time `json:"timestamp"`
	Count      int64     `json:"count"`
	ErrorCount int64     `json:"error_count" doc:"Failed runs or steps, or logs of level error and above."`
}

// Counter is a filtered list whose rows can be counted.
type Counter struct {
	window core.Window
	// edge returns the time of the page's first row, if it has one.
	edge  func(core.Page) (core.Time, bool, error)
	tally func(bucket time.Duration) ([]core.Tally, error)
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
		func(bucket time.Duration) ([]core.Tally, error) {
			return store.TallyRuns(ctx, filter, core.Grouping{Bucket: bucket})
		},
	}
}

// CountSpans counts steps by their start.
func CountSpans(ctx context.Context, store core.Store, filter core.SpanFilter) Counter {
	return Counter{
		filter.Window,
		func(page core.Page) (core.Time, bool, error) {
			return edgeOf(store.Spans(ctx, filter, page, core.Outline))
		},
		func(bucket time.Duration) ([]core.Tally, error) {
			return store.TallySpans(ctx, filter, core.Grouping{Bucket: bucket})
		},
	}
}

// CountLogs counts logs by their timestamp. Stores do not tally logs, so it reads them.
func CountLogs(ctx context.Context, store core.Store, filter core.LogFilter) Counter {
	read := func(page core.Page) ([]core.LogRecord, error) { return store.Logs(ctx, filter, page) }
	tally := func(bucket time.Duration) (tallies []core.Tally, err error) {
		for logs, err := range core.Walk(core.Page{Sort: core.SortTime, Ascending: true, Limit: 2000}, read) {
			if err != nil {
				return nil, err
			}
			for i := range logs {
				if start := floor(logs[i].Timestamp, bucket); tallies == nil || tallies[len(tallies)-1].Start != start {
					tallies = append(tallies, core.Tally{Start: start})
				}
				last := &tallies[len(tallies)-1]
				if last.Count++; logs[i].Level.Rank() >= core.LogLevel("error").Rank() {
					last.Errors++
				}
			}
		}
		return tallies, nil
	}
	return Counter{filter.Window, func(page core.Page) (core.Time, bool, error) { return edgeOf(read(page)) }, tally}
}

func floor(at core.Time, bucket time.Duration) core.Time { return at - at%core.Time(bucket) }

// Histogram counts the rows. A bucket of zero is chosen to suit the window.
func (c Counter) Histogram(bucket time.Duration, now core.Time) (*Histogram, error) {
	window, err := c.closedWindow(now)
	if err != nil {
		return nil, err
	}
	if bucket == 0 {
		bucket = BucketFor(window)
	}
	first := floor(window.From, bucket)
	count := int64(window.To-1-first)/int64(bucket) + 1
	if err := checkPoints(count); err != nil {
		return nil, err
	}
	tallies, err := c.tally(bucket)
	if err != nil {
		return nil, err
	}
	h := &Histogram{Period: periodOf(window, bucket), Buckets: make([]HistogramBucket, count)}
	for i := range h.Buckets {
		h.Buckets[i].Timestamp = first.Add(time.Duration(i) * bucket)
	}
	for _, t := range tallies {
		// A row may have arrived outside the window since it was closed.
		if i := int64(t.Start-first) / int64(bucket); t.Start >= first && i < count {
			h.Buckets[i].Count, h.Buckets[i].ErrorCount, h.Total = t.Count, t.Errors, h.Total+t.Count
		}
	}
	return h, nil
}

// closedWindow makes an open window start at its first row, and end now or after its last.
func (c Counter) closedWindow(now core.Time) (core.Window, error) {
	window := c.window
	if window.To == 0 {
		last, _, err := c.edge(core.Page{Sort: core.SortTime, Limit: 1})
		if err != nil {
			return window, err
		}
		window.To = max(now, window.From, min(last, math.MaxInt64-1)+1)
	}
	if window.From == 0 {
		first, found, err := c.edge(core.Page{Sort: core.SortTime, Ascending: true, Limit: 1})
		if err != nil {
			return window, err
		}
		if window.From = min(first, window.To); !found {
			window.From = max(0, window.To.Add(-time.Hour))
		}
	}
	return window, nil
}
