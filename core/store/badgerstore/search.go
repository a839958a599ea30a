package badgerstore

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
	"github.com/mcpd/mcpd/index"
)

// search chooses the partitions that may hold what is asked for, without reading any. It never leaves
// out one that does; the caller checks the records of those that it reads.
type search struct {
	*snapshot
	ctx     context.Context
	project uint64
	stream  stream
	// only, if it is not nil, lists the partitions to choose from.
	only []uint32
	// among, if it is not nil, must have the partition too.
	among    map[uint32]bool
	overlaps []overlap
	accepts  []func(*entry) bool
	query    index.Query
	// hits has the index's answer for each slice that has been asked about.
	hits map[int]*index.Hits
}

// overlap holds for a partition whose keys from one column to another meet an extent.
type overlap struct {
	from, to column
	extent
}

var everyKey = extent{core.NoKey + 1, math.MaxInt64}

func (o overlap) meets(low, high *columns) bool {
	return high[o.to] != core.NoKey && high[o.to] >= o.low && low[o.from] <= o.high
}

// candidate is a partition that a search has chosen.
type candidate struct {
	number uint32
	*entry
	// holdsWords says that one span is known to hold all of the query's terms.
	holdsWords bool
}

// searching runs find on a search for partitions with a stream. If traces is not nil, only theirs are chosen.
func searching[T any](ctx context.Context, store *Store, project string, of stream, traces []core.TraceID,
	find func(*search) (T, error),
) (result T, err error) {
	s := &search{ctx: ctx, project: hashName(project), stream: of}
	// The registry and the snapshot change together.
	store.registry.mu.RLock()
	if traces != nil {
		s.only = make([]uint32, 0, len(traces))
	}
	for _, trace := range traces {
		if number, known := store.registry.traces[traceKey{s.project, trace}]; known {
			s.only = append(s.only, number)
		}
	}
	s.snapshot, err = store.snapshot()
	store.registry.mu.RUnlock()
	if err != nil {
		return result, err
	}
	defer s.release()
	if err := ctx.Err(); err != nil {
		return result, err
	}
	slices.Sort(s.only)
	s.only = slices.Compact(s.only)
	return find(s)
}

func (s *search) within(from, to column, w core.Window) {
	if w != (core.Window{}) {
		keys := extent{int64(w.From), math.MaxInt64}
		if w.To != 0 {
			keys.high = int64(w.To) - 1
		}
		s.overlaps = append(s.overlaps, overlap{from, to, keys})
	}
}

func (s *search) accept(test func(*entry) bool) { s.accepts = append(s.accepts, test) }

func (s *search) requireLabel(space byte, c core.Condition) {
	s.query.AnyOf = append(s.query.AnyOf, labelTerms(space, c))
}

// requireWords adds a query's terms, each behind prefix, and returns what checks records against it.
func (s *search) requireWords(q *words.Query, prefix ...byte) *core.Searcher {
	if q == nil {
		return nil
	}
	if len(q.Words) == 0 {
		s.only = []uint32{}
	}
	terms := q.Terms()
	// Long words are rare, and may end the search before the common ones are read.
	slices.SortStableFunc(terms, func(a, b string) int { return len(b) - len(a) })
	for _, term := range terms {
		s.query.Words = append(s.query.Words, index.TermOf(append(prefix, term...)))
	}
	return core.NewSearcher(q, s.store.options.IndexLimit)
}

// narrowed returns a search with more demands.
func (s *search) narrowed(o overlap, terms []index.Term) *search {
	n := *s
	n.overlaps = append(slices.Clip(s.overlaps), o)
	if terms != nil {
		n.query.AnyOf, n.hits = append([][]index.Term{terms}, s.query.AnyOf...), nil
	}
	return &n
}

func (s *search) meets(low, high *columns) bool {
	for _, o := range s.overlaps {
		if !o.meets(low, high) {
			return false
		}
	}
	return true
}

// everyPartition is the answer to a query without terms.
var everyPartition = func() (all index.Hits) {
	for i := range all.Folders {
		all.Folders[i], all.Together[i] = math.MaxUint64, math.MaxUint64
	}
	return all
}()

func (s *search) hitsIn(slice int) (*index.Hits, error) {
	if s.query.IsEmpty() {
		return &everyPartition, nil
	}
	if hits := s.hits[slice]; hits != nil {
		return hits, nil
	}
	hits, err := s.store.index.Match(s.ctx, slice, &s.query)
	if s.hits == nil {
		s.hits = map[int]*index.Hits{}
	}
	s.hits[slice] = hits
	return hits, err
}

// walk offers visit the chosen partitions, newest or oldest first, passing over the slices and groups
// whose bounds skip rejects.
func (s *search) walk(newestFirst bool, skip func(*bounds) bool, visit func(candidate)) error {
	if s.only != nil {
		return s.walkOnly(visit)
	}
	for i := range s.slices {
		number := inOrder(i, len(s.slices), newestFirst)
		slice := s.slices[number]
		if slice == nil || !s.meets(&slice.low, &slice.high) || skip(&slice.bounds) {
			continue
		}
		hits, err := s.hitsIn(number)
		if err = errors.Join(err, s.ctx.Err()); err != nil {
			return err
		}
		for j := range slice.groups {
			g := inOrder(j, len(slice.groups), newestFirst)
			group := slice.groups[g]
			if group == nil || group.live&hits.Folders[g] == 0 || !s.meets(&group.low, &group.high) || skip(&group.bounds) {
				continue
			}
			for left := group.live & hits.Folders[g]; left != 0; {
				place := bits.TrailingZeros64(left)
				if newestFirst {
					place = bits.Len64(left) - 1
				}
				left &^= 1 << place
				s.offer(index.Folder(number, g, place), &group.entries[place], hits.Together[g]>>place&1 == 1, visit)
			}
		}
	}
	return nil
}

func inOrder(i, n int, reversed bool) int {
	if reversed {
		return n - 1 - i
	}
	return i
}

func (s *search) walkOnly(visit func(candidate)) error {
	for _, number := range s.only {
		slice, g, place := index.Locate(number)
		hits, err := s.hitsIn(slice)
		if err != nil {
			return err
		}
		if e := s.entry(number); e != nil && hits.Folders[g]>>place&1 == 1 {
			s.offer(number, e, hits.Together[g]>>place&1 == 1, visit)
		}
	}
	return nil
}

func (s *search) offer(number uint32, e *entry, together bool, visit func(candidate)) {
	if e.project != s.project || s.stream != anyStream && e.streams>>s.stream&1 == 0 || !s.meets(&e.keys, &e.keys) {
		return
	}
	if s.among != nil && !s.among[number] {
		return
	}
	for _, accepts := range s.accepts {
		if !accepts(e) {
			return
		}
	}
	visit(candidate{number, e, together && e.flags&lostWords == 0})
}

// anyStream chooses partitions whatever they hold.
const anyStream = streamCount

// each calls read with every chosen partition, oldest first.
func (s *search) each(read func(candidate) error) error {
	whole := s.snapshot
	sweep, done := whole.sweeping()
	defer func() { s.snapshot = whole; done() }()
	s.snapshot = sweep
	var failure error
	stopped := func(*bounds) bool {
		if failure == nil {
			failure = s.ctx.Err()
		}
		return failure != nil
	}
	err := s.walk(false, stopped, func(c candidate) {
		if failure == nil {
			failure = read(c)
		}
	})
	if failure != nil {
		return failure
	}
	return err
}
