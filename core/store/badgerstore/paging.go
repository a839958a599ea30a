package badgerstore

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// A page is filled best partition first. The catalog bounds the keys of each partition's rows, so partitions
// are read in the order of the best row that they could hold, until none could beat the page's last.

// rank is a place in a page's order, whatever its direction: less comes first.
type rank struct {
	key      int64
	traceHi  uint64
	traceLow uint64
}

func (a rank) compare(b rank) int {
	switch {
	case a.key != b.key:
		return cmp.Compare(a.key, b.key)
	case a.traceHi != b.traceHi:
		return cmp.Compare(a.traceHi, b.traceHi)
	}
	return cmp.Compare(a.traceLow, b.traceLow)
}

// pager fills one page with rows of type T.
type pager[T any] struct {
	core.Page
	// read returns a partition's rows that the filter selects and whose key is in an extent.
	read     func(c candidate, keys extent) ([]*T, error)
	position func(*T, core.Sort) core.Position
	rows     []placed[T]
}

type placed[T any] struct {
	core.Position
	row *T
}

// missingKeys stands for the rows that lack the sort's value.
var missingKeys = extent{core.NoKey, core.NoKey}

func (e extent) holds(key int64) bool { return key >= e.low && key <= e.high }

func (p *pager[T]) keyRank(key int64) int64 {
	switch {
	case key == core.NoKey:
		return math.MaxInt64
	case p.Ascending:
		return key
	}
	return ^key
}

func (p *pager[T]) rankOf(key int64, trace *core.TraceID) rank {
	r := rank{p.keyRank(key), binary.BigEndian.Uint64(trace[:]), binary.BigEndian.Uint64(trace[8:])}
	if !p.Ascending {
		r.traceHi, r.traceLow = ^r.traceHi, ^r.traceLow
	}
	return r
}

// rankOfPosition relies on every row's id starting with its trace id. It reports whether this one does.
func (p *pager[T]) rankOfPosition(at *core.Position) (rank, bool) {
	var trace core.TraceID
	err := trace.UnmarshalText([]byte(at.ID[:min(len(at.ID), 2*len(trace))]))
	return p.rankOf(at.Key, &trace), err == nil && at.ID != ""
}

// ends returns the key of an extent that is listed first, and the one that is listed last.
func (p *pager[T]) ends(low, high int64) (first, last int64) {
	if p.Ascending {
		return low, high
	}
	return high, low
}

func (p *pager[T]) isFull() bool { return len(p.rows) >= p.Limit }

// mayTake reports whether a row with this key could still get onto the page.
func (p *pager[T]) mayTake(key int64) bool {
	return !p.isFull() || p.CompareKeys(key, p.rows[len(p.rows)-1].Key) <= 0
}

// fillMissing goes on with the rows that lack the sort's value, which come last.
func (p *pager[T]) fillMissing(s *search) error {
	return p.fillFrom(s, missingKeys, func(*columns, *columns) (int64, int64) { return core.NoKey, core.NoKey })
}

// fill goes on with the rows whose keys are in o's extent, from the partitions that have one of terms, if
// there are any. Calls must follow the page's order.
func (p *pager[T]) fill(s *search, o overlap, terms []index.Term) error {
	switch {
	case p.After == nil:
	case p.After.Key == core.NoKey:
		return nil
	case p.Ascending:
		o.low = max(o.low, p.After.Key)
	default:
		o.high = min(o.high, p.After.Key)
	}
	if o.low > o.high {
		return nil
	}
	return p.fillFrom(s.narrowed(o, terms), o.extent, func(low, high *columns) (int64, int64) {
		return p.ends(max(low[o.from], o.low), min(high[o.to], o.high))
	})
}

type rankedCandidate struct {
	rank
	candidate
}

func compareCandidates(a, b rankedCandidate) int {
	if order := a.compare(b.rank); order != 0 {
		return order
	}
	return cmp.Compare(a.number, b.number)
}

// fillFrom reads partitions in rounds, each of which chooses more than the last. reach returns the first
// and last key that rows within some bounds can have.
func (p *pager[T]) fillFrom(s *search, keys extent, reach func(low, high *columns) (first, last int64)) error {
	var after *rankedCandidate
	for size := p.Limit - len(p.rows) + 1; !p.isFull() || after != nil; size *= 4 {
		round, err := p.choose(s, after, size, reach)
		if err != nil {
			return err
		}
		for _, c := range round {
			if p.isFull() {
				if worst, _ := p.rankOfPosition(&p.rows[len(p.rows)-1].Position); c.compare(worst) > 0 {
					return nil
				}
			}
			rows, err := p.read(c.candidate, keys)
			if err = cmp.Or(err, s.ctx.Err()); err != nil {
				return err
			}
			p.keep(rows)
		}
		if len(round) < size {
			break
		}
		after = &round[size-1]
	}
	return nil
}

// choose returns the size best partitions that come after a partition, in order.
func (p *pager[T]) choose(s *search, after *rankedCandidate, size int, reach func(low, high *columns) (int64, int64)) ([]rankedCandidate, error) {
	var cursor rank
	hasCursor := p.After != nil
	if hasCursor {
		cursor, hasCursor = p.rankOfPosition(p.After)
	}
	var best []rankedCandidate
	var worst *rankedCandidate // set once there are enough
	cut := func() {
		if slices.SortFunc(best, compareCandidates); len(best) >= size {
			best = best[:size]
			worst = new(best[size-1])
		}
	}
	err := s.walk(!p.Ascending, func(b *bounds) bool {
		first, last := reach(&b.low, &b.high)
		return worst != nil && p.keyRank(first) > worst.key || after != nil && p.keyRank(last) < after.key
	}, func(c candidate) {
		first, last := reach(&c.keys, &c.keys)
		if worst != nil && p.keyRank(first) > worst.key || hasCursor && p.rankOf(last, &c.trace).compare(cursor) < 0 {
			return
		}
		next := rankedCandidate{p.rankOf(first, &c.trace), c}
		if (worst == nil || compareCandidates(next, *worst) < 0) && (after == nil || compareCandidates(next, *after) > 0) {
			if best = append(best, next); len(best) == 2*size || worst == nil && len(best) == size {
				cut()
			}
		}
	})
	cut()
	return best, err
}

func (p *pager[T]) keep(rows []*T) {
	for _, row := range rows {
		at := p.position(row, p.Sort)
		if !p.Admits(at) {
			continue
		}
		place, _ := slices.BinarySearchFunc(p.rows, at, func(kept placed[T], at core.Position) int { return p.Compare(kept.Position, at) })
		if place < p.Limit {
			p.rows = slices.Insert(p.rows[:min(len(p.rows), p.Limit-1)], place, placed[T]{at, row})
		}
	}
}

func (p *pager[T]) result(err error) ([]T, error) {
	if err != nil {
		return nil, err
	}
	rows := make([]T, len(p.rows))
	for i, kept := range p.rows {
		rows[i] = *kept.row
	}
	return rows, nil
}
