package badgerstore

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/mcpd/mcpd/core"
)

// rank is a place in a page's order, with the direction taken out: less always comes first. Rows
// that share a key are ordered by their ids, which all start with their trace's.
type rank struct {
	key                 int64
	traceHigh, traceLow uint64
}

func (a rank) compare(b rank) int {
	switch {
	case a.key != b.key:
		return cmp.Compare(a.key, b.key)
	case a.traceHigh != b.traceHigh:
		return cmp.Compare(a.traceHigh, b.traceHigh)
	}
	return cmp.Compare(a.traceLow, b.traceLow)
}

// order turns keys into ranks. Flipping a number's bits reverses its order, and cannot overflow.
type order struct{ isAscending bool }

func (o order) rankOfKey(key int64) int64 {
	switch {
	case key == core.NoKey:
		return math.MaxInt64
	case o.isAscending:
		return key
	}
	return ^key
}

func (o order) rankOf(keyRank int64, trace core.TraceID) rank {
	high, low := binary.BigEndian.Uint64(trace[:]), binary.BigEndian.Uint64(trace[8:])
	if o.isAscending {
		return rank{keyRank, high, low}
	}
	return rank{keyRank, ^high, ^low}
}

// rankOfPosition returns nil for a position that is no row's, such as the one that a poll starts from.
func (o order) rankOfPosition(at *core.Position) *rank {
	var trace core.TraceID
	digits := at.ID[:min(len(at.ID), 2*len(trace))]
	if digits == "" || trace.UnmarshalText([]byte(digits)) != nil {
		return nil
	}
	return new(o.rankOf(o.rankOfKey(at.Key), trace))
}

// follows reports whether a rank is known to come after a row.
func (o order) follows(r rank, row *core.Position) bool {
	if own := o.rankOfPosition(row); own != nil {
		return r.compare(*own) > 0
	}
	return r.key > o.rankOfKey(row.Key)
}

// rankedCandidate is a partition with the rank of the best row that it could hold.
type rankedCandidate struct {
	rank
	candidate
}

func compareCandidates(a, b rankedCandidate) int {
	if byRank := a.compare(b.rank); byRank != 0 {
		return byRank
	}
	return cmp.Compare(a.number, b.number)
}

// round chooses the partitions to read next for a page.
type round struct {
	order
	// keys says in which columns partitions bound their rows' keys, and which keys are wanted.
	keys overlap
	// cursor is where the page starts, and after is the last partition of the round before. Either may be nil.
	cursor *rank
	after  *rankedCandidate
}

// reach returns the ranks of the first and the last wanted key within some bounds.
func (r *round) reach(bounds extent) (first, last int64) {
	if r.keys.extent == missingKeys {
		return r.rankOfKey(core.NoKey), r.rankOfKey(core.NoKey)
	}
	low := r.rankOfKey(max(bounds.low, r.keys.low))
	high := r.rankOfKey(min(bounds.high, r.keys.high))
	if r.isAscending {
		return low, high
	}
	return high, low
}

// choose returns the next size partitions, in order.
func (r *round) choose(s *search, size int) ([]rankedCandidate, error) {
	best := shortlist[rankedCandidate]{size: size, compare: compareCandidates}
	isTooLate := func(first int64) bool { return best.last != nil && first > best.last.key }
	cut := cutoff{r.keys.from, r.keys.to, func(bounds extent) bool {
		first, last := r.reach(bounds)
		return isTooLate(first) || r.after != nil && last < r.after.key
	}}
	// In most orders the best partitions are at one end, and finding them first rules the others out.
	err := s.walk(!r.isAscending, cut, func(c candidate) error {
		first, last := r.reach(c.extent(r.keys.from, r.keys.to))
		if isTooLate(first) {
			return nil
		}
		trace := c.trace()
		next := rankedCandidate{r.rankOf(first, trace), c}
		isOnEarlierPage := r.cursor != nil && r.rankOf(last, trace).compare(*r.cursor) < 0
		wasRead := r.after != nil && compareCandidates(next, *r.after) <= 0
		if !isOnEarlierPage && !wasRead {
			best.offer(next)
		}
		return nil
	})
	return best.sorted(), err
}
