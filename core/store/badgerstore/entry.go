package badgerstore

import (
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/mcpd/mcpd/core"
)

// column is a number that the catalog keeps of each partition. A partition that lacks it has
// core.NoKey. Changing the columns changes indexVersion.
type column uint8

const (
	// A run's sort keys.
	colStart column = iota
	colDuration
	colCost
	colSpanCount
	colScore
	colTokens
	colRowAt
	colSpansAt
	// The ends of a head's extents, where the run's keys do not already bound them.
	colLastStart
	colShortestSpan
	colCheapestSpan
	colDearestSpan
	colFirstTime
	colLastTime
	colFirstArrival
	colLastArrival
	// colRenewedAt is the arrival that the partition expires by.
	colRenewedAt
	colChanged
	// colProject is a projectID.
	colProject
	// colStatus is an ordinal. Few runs fail, so its bounds rule out most groups.
	colStatus

	// Shards and groups know their least and greatest value of the columns above, but not of these.
	colInputTokens
	colUnpriced
	// colName is a hash, and colKind an ordinal.
	colName
	colKind
	colFlags
	// colStreams has a bit for each stream that is not empty.
	colStreams
	// colHasLines is 1 if the catalog has the partition's lines.
	colHasLines

	columnCount
	boundedColumns = colInputTokens
)

// columnSorts has the sort of each of a run's columns.
var columnSorts = [...]core.Sort{
	colStart: core.SortTime, colDuration: core.SortDuration, colCost: core.SortCost, colSpanCount: core.SortSpanCount,
	colScore: core.SortScore, colTokens: core.SortTokens, colRowAt: core.SortArrival, colSpansAt: core.SortSpanArrival,
}

func runColumn(sort core.Sort) column { return column(max(slices.Index(columnSorts[:], sort), 0)) }

// projectID is all that keeps projects apart in the catalog, so no one may be able to choose a name that shares one.
func projectID(name string) int64 {
	sum := sha256.Sum256([]byte(name))
	return int64(binary.BigEndian.Uint64(sum[:]) >> 1)
}

func hashName(name string) int64 { return int64(xxhash.Sum64String(name) >> 1) }

func ordinal[E interface {
	~string
	core.Enum
}](value E) int64 {
	return int64(slices.Index(value.Values(), string(value)))
}

// floatOf is the reverse of core.FloatKey.
func floatOf(key int64) float64 {
	if key < 0 {
		return -math.Float64frombits(uint64(-key))
	}
	return math.Float64frombits(uint64(key))
}

// entry is what choosing, ordering and totalling one partition needs. It is in memory if the
// partition has changed since its shard's columns were saved, and otherwise at a place in them.
type entry struct {
	recent *recentEntry
	file   *columnFile
	place  int
}

type recentEntry struct {
	// summary comes first, since the garbage collector reads a value only up to its last pointer.
	summary
	keys  [columnCount]int64
	trace core.TraceID
}

func (e entry) key(c column) int64 {
	if e.recent != nil {
		return e.recent.keys[c]
	}
	return e.file.keys[c].At(e.place)
}

func (e entry) extent(from, to column) extent {
	low := e.key(from)
	if from == to {
		return extent{low, low}
	}
	return extent{low, e.key(to)}
}

func (e entry) trace() core.TraceID {
	if e.recent != nil {
		return e.recent.trace
	}
	return e.file.trace(e.place)
}

func (e entry) changed() core.Time { return core.Time(e.key(colChanged)) }

func (e entry) has(flag flags) bool { return flags(e.key(colFlags))&flag != 0 }

func (e entry) holds(s stream) bool { return e.key(colStreams)>>s&1 == 1 }

func newEntry(h *head, s summary) *recentEntry {
	e := &recentEntry{trace: h.trace, summary: s}
	for i := range e.keys {
		e.keys[i] = core.NoKey
	}
	e.keys[colProject] = projectID(h.project)
	e.keys[colChanged] = int64(h.changed)
	e.keys[colRenewedAt] = int64(h.renewedAt)
	e.keys[colFlags] = int64(h.flags)
	e.keys[colStreams], e.keys[colHasLines] = 0, 0
	for s := range streamCount {
		if h.has(s) {
			e.keys[colStreams] |= 1 << s
		}
	}
	if s.hasLines {
		e.keys[colHasLines] = 1
	}
	e.setExtent(colFirstArrival, colLastArrival, h.arrivals)
	e.setExtent(colFirstTime, colLastTime, h.times)
	if h.run != nil {
		e.setRun(h)
	}
	return e
}

func (e *recentEntry) setRun(h *head) {
	run := h.run
	e.setExtent(colStart, colLastStart, h.starts)
	e.setExtent(colShortestSpan, colDuration, h.durations)
	e.setExtent(colCheapestSpan, colDearestSpan, h.costs)
	for c, sort := range columnSorts {
		e.keys[c] = run.Key(sort)
	}
	e.keys[colInputTokens], _ = run.Usage.Tokens()
	e.keys[colUnpriced] = int64(run.Unpriced)
	e.keys[colName] = hashName(run.Name)
	e.keys[colKind] = ordinal(run.Kind)
	e.keys[colStatus] = ordinal(run.Status)
}

func (e *recentEntry) setExtent(low, high column, keys extent) {
	if keys != noExtent {
		e.keys[low], e.keys[high] = keys.low, keys.high
	}
}

// weight is about how many times over the entry takes the memory of a usual one.
func (e *recentEntry) weight() int {
	const usualBytes = 1 << 10
	return 1 + (len(e.packed)+len(e.moreLabels))/usualBytes
}

// bounds covers the keys of some entries, now and earlier.
type bounds [boundedColumns]extent

var noBounds = func() (b bounds) {
	for i := range b {
		b[i] = noExtent
	}
	return b
}()

func (b *bounds) include(e *recentEntry) {
	for i := range b {
		b[i].include(e.keys[i])
	}
}

func (b *bounds) extent(from, to column) extent { return extent{b[from].low, b[to].high} }
