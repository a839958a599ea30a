package analytics

import (
	"math"
	"slices"
	"strconv"
	"time"
	_ "time/tzdata" // a container may have no zones of its own

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/limits"
)

// Buckets says how to cut a window up. A Width of zero leaves it whole.
type Buckets struct {
	Width time.Duration
	// Zone makes the buckets follow its clocks. Without it they are aligned to 1970 in UTC.
	Zone *time.Location
}

// Period is the window that an answer covers, and its buckets.
type Period struct {
	From   core.Time   `json:"from"`
	To     core.Time   `json:"to"`
	Bucket string      `json:"bucket,omitzero" doc:"The buckets' width in seconds, as in 60s. Without tz they are aligned to 1970 in UTC."`
	Edges  []core.Time `json:"edges,omitzero" doc:"With tz: where every bucket starts, and where the last one ends."`
}

// timeline is a window cut into buckets.
type timeline struct {
	core.Window
	width time.Duration
	// edges is set with a zone.
	edges []core.Time
}

// over takes a window with both ends set.
func (b Buckets) over(window core.Window) (*timeline, error) {
	t := &timeline{Window: window, width: b.Width}
	if b.Width == 0 || b.Zone == nil {
		return t, nil
	}
	if err := checkPoints(int64(window.To-window.From) / int64(b.Width)); err != nil {
		return nil, err
	}
	// No bucket is longer than two widths, even where the clocks are put back.
	edge := b.edgeAfter(window.From.Add(-2 * b.Width))
	for next := b.edgeAfter(edge); next <= window.From && next != edge; next = b.edgeAfter(edge) {
		edge = next
	}
	for t.edges = []core.Time{edge}; edge < window.To; t.edges = append(t.edges, edge) {
		edge = b.edgeAfter(edge)
	}
	return t, nil
}

// edgeAfter returns the next time at which the zone's clocks reach or jump over a multiple of the
// width. When they are put back, the hour that repeats has buckets of its own, but a longer bucket
// goes on.
func (b Buckets) edgeAfter(at core.Time) core.Time {
	width := core.Time(b.Width)
	for reached := b.numberAt(at); ; {
		offset, changes := b.offsetAt(at)
		edge := later(at, width-modulo(modulo(at, width)+offset, width))
		at = min(edge, changes)
		number := b.numberAt(at)
		if at == math.MaxInt64 || number > reached || at == edge && b.Width <= time.Hour {
			return at
		}
	}
}

// numberAt counts the widths that the zone's clocks show since 1970.
func (b Buckets) numberAt(at core.Time) core.Time {
	offset, _ := b.offsetAt(at)
	clock := later(at, offset)
	return (clock - modulo(clock, core.Time(b.Width))) / core.Time(b.Width)
}

// offsetAt returns how far the zone's clocks are ahead of UTC, and when that may change next.
func (b Buckets) offsetAt(at core.Time) (offset, changes core.Time) {
	local := at.Go().In(b.Zone)
	_, seconds := local.Zone()
	_, end := local.ZoneBounds()
	changes = math.MaxInt64
	if end.After(local) {
		changes = core.TimeOf(end)
	}
	return core.Time(seconds) * core.Time(time.Second), changes
}

// modulo is never negative.
func modulo(at, width core.Time) core.Time { return (at%width + width) % width }

// later adds, and stops at the last time that there is.
func later(at, by core.Time) core.Time {
	if by > 0 && at > math.MaxInt64-by {
		return math.MaxInt64
	}
	return at + by
}

func (t *timeline) period() Period {
	period := Period{From: t.From, To: t.To, Edges: t.edges}
	if t.width > 0 {
		period.Bucket = strconv.FormatInt(int64(t.width/time.Second), 10) + "s"
	}
	return period
}

// divide adds the buckets to a grouping.
func (t *timeline) divide(by core.Grouping) core.Grouping {
	if t.edges != nil {
		by.Starts = t.edges
	} else {
		by.Bucket = t.width
	}
	return by
}

// endOf returns where the bucket that has a start ends.
func (t *timeline) endOf(start core.Time) core.Time {
	if t.edges == nil {
		return later(start, core.Time(t.width))
	}
	place, _ := slices.BinarySearch(t.edges, start)
	return t.edges[min(place+1, len(t.edges)-1)]
}

// windowOf returns the part of the window that is in a bucket.
func (t *timeline) windowOf(start core.Time) core.Window {
	return core.Window{From: max(start, t.From), To: min(t.endOf(start), t.To)}
}

const day = 24 * time.Hour

var bucketWidths = []time.Duration{
	time.Second, 5 * time.Second, 15 * time.Second, 30 * time.Second, time.Minute, 5 * time.Minute,
	15 * time.Minute, time.Hour, 6 * time.Hour, day,
}

// orSuiting gives buckets without a width a round one that cuts a window into 120 at most. A day
// serves for years, and only a window longer still gets more.
func (b Buckets) orSuiting(window core.Window) Buckets {
	if b.Width > 0 {
		return b
	}
	length := time.Duration(window.To - window.From)
	for _, b.Width = range bucketWidths {
		if b.Width*120 >= length {
			return b
		}
	}
	b.Width = (length / 1000).Truncate(day) + day
	return b
}

func checkPoints(points int64) error {
	if points > limits.SeriesPoints {
		return core.FieldErrorf("bucket",
			"the answer would have %d points, over the limit of %d: "+
				"widen the bucket, narrow the window or group by less",
			points, limits.SeriesPoints)
	}
	return nil
}
