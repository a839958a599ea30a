package badgerstore

import (
	"math"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/codec"
)

// head describes a partition: all that belongs to one trace or, for an untraced partition, some records that
// name no trace. Writing it is what makes the chunks that it counts part of the store.
type head struct {
	number  uint32
	project string
	trace   core.TraceID
	streams [streamCount]chunkRange
	// tailBytes is the length of the tail. A head that comes from the cache lacks the tail itself.
	tailBytes int
	tail      string

	// created and changed are the commits that first and last wrote the partition. They equal its
	// arrivals unless its records were moved here from another partition.
	created, changed core.Time
	// arrivals covers all its records, and times the timestamps of those that are not spans.
	arrivals, times extent
	// rowAt and spansAt are the run's ReceivedAt and SpansAt.
	rowAt, spansAt core.Time
	// renewedAt is the arrival that the partition expires by: see core.Batch.RenewsRetention.
	renewedAt core.Time
	// These cover every version of every span.
	starts, durations, costs extent
	flags                    flags

	// run is nil until a span arrives.
	run *core.Run
	// asideLabels are those of its labels that were read from the label stream.
	asideLabels []core.Label
	// recordLabels are the labels of everything but the spans, sorted.
	recordLabels []core.Label
}

// extent is the least and greatest of some sort keys.
type extent struct{ low, high int64 }

var noExtent = extent{math.MaxInt64, core.NoKey}

func (e *extent) include(key int64) {
	if key != core.NoKey {
		e.low, e.high = min(e.low, key), max(e.high, key)
	}
}

type flags uint8

const (
	// lostWords and lostLabels say that the index still lists the partition under terms that it no longer has.
	lostWords flags = 1 << iota
	lostLabels
	// hasOpenSpan says that a span without a duration was written.
	hasOpenSpan
	// namesSpans says that an untraced partition has a record that names a span.
	namesSpans
	// holdsReplaced says that the streams hold an old version of a span or a record.
	holdsReplaced
	// replacedLogs says that one of those is a log.
	replacedLogs
)

func newHead(number uint32, project string, trace core.TraceID, now core.Time) head {
	return head{
		number: number, project: project, trace: trace, created: now,
		arrivals: noExtent, times: noExtent, starts: noExtent, durations: noExtent, costs: noExtent,
	}
}

func (h *head) isUntraced() bool { return h.trace.IsZero() }

// has reports whether the partition has a stream's records.
func (h *head) has(s stream) bool {
	if s == spanStream {
		return h.run != nil // the stream also lists logs, which may come first
	}
	return h.streams[s].from < h.streams[s].to
}

// runLabels returns the labels of the partition's row, if it has one.
func (h *head) runLabels() []core.Label {
	if h.run == nil {
		return nil
	}
	return h.run.Labels
}

// codeHeadStart codes the start of a head: enough to read the partition's streams.
func codeHeadStart(c *codec.Codec, h *head) {
	codec.Text(c, &h.project)
	c.Fixed(h.trace[:])
	codec.Integer(c, &h.flags)
	codeStreams(c, &h.streams)
	codec.Integer(c, &h.tailBytes)
	codec.Integer(c, &h.created)
	codec.Near(c, h.created, &h.changed)
}

// codeStreams codes a bit for each stream that has had a chunk, and then those.
func codeStreams(c *codec.Codec, streams *[streamCount]chunkRange) {
	var used uint64
	for s, chunks := range streams {
		if chunks.to > 0 {
			used |= 1 << s
		}
	}
	used = c.Number(used)
	for s := range streams {
		if used>>s&1 == 1 {
			codec.Integer(c, &streams[s].from, &streams[s].to)
		}
	}
}

func codeHead(c *codec.Codec, h *head) {
	codeHeadStart(c, h)
	codec.Near(c, h.changed, &h.rowAt, &h.spansAt, &h.renewedAt)
	c.Labels(&h.recordLabels)
	var start, duration, cost int64
	if codec.Present(c, &h.run) {
		c.Row(h.run)
		start, duration = int64(h.run.StartTime), core.OrZero(h.run.DurationNS)
		cost = max(h.run.Key(core.SortCost), 0)
	}
	codeExtent(c, &h.arrivals, extent{int64(h.created), int64(h.changed)})
	codeExtent(c, &h.times, extent{int64(h.created), int64(h.changed)})
	codeExtent(c, &h.starts, extent{start, start + duration})
	codeExtent(c, &h.durations, extent{0, duration})
	codeExtent(c, &h.costs, extent{cost, cost})
	if c.Reading && h.run != nil {
		h.stampRun()
	}
}

// codeExtent is short for an extent that is like the usual one.
func codeExtent(c *codec.Codec, e *extent, usual extent) {
	if !c.Flag(*e != noExtent) {
		*e = noExtent
		return
	}
	codec.Near(c, usual.low, &e.low)
	codec.Near(c, usual.high, &e.high)
}

// stampRun gives the row what the head knows.
func (h *head) stampRun() {
	run := h.run
	run.TraceID, run.Correlation.Project, run.ReceivedAt, run.SpansAt = h.trace, h.project, h.rowAt, h.spansAt
}
