package badgerstore

import (
	"context"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
	"github.com/mcpd/mcpd/index"
)

// search chooses the partitions that may hold what is asked for, without reading any. It never leaves
// out one that does; the caller checks the records of those that it reads. walk.go applies it.
type search struct {
	*snapshot
	ctx     context.Context
	project int64
	stream  stream
	// among, if it is not nil, has the partitions to choose from.
	among    selection
	overlaps []overlap
	// absent are the keys of which a run must have no label.
	absent  []string
	accepts []func(entry) bool
	query   index.Query
	// hits has the answer for each shard that has been asked about.
	hits map[int]*index.Hits
}

// anyStream chooses partitions whatever they hold.
const anyStream = streamCount

// overlap holds for a partition whose keys from one column to another meet an extent.
type overlap struct {
	from, to column
	extent
}

var everyKey = extent{core.NoKey + 1, math.MaxInt64}

func (e extent) holds(key int64) bool { return key >= e.low && key <= e.high }

func (e extent) meets(keys extent) bool {
	return keys.high != core.NoKey && keys.high >= e.low && keys.low <= e.high
}

// candidate is a partition that a search has chosen.
type candidate struct {
	number uint32
	entry
	// holdsWords says that one span is known to hold all of the query's terms.
	holdsWords bool
}

func (v *snapshot) newSearch(ctx context.Context, project int64, of stream) *search {
	own := overlap{colProject, colProject, extent{project, project}}
	return &search{snapshot: v, ctx: ctx, project: project, stream: of, overlaps: []overlap{own}}
}

// searching runs find on a search for partitions with a stream. If traces is not nil, only theirs are chosen.
func searching[T any](ctx context.Context, store *Store, project string, of stream, traces []core.TraceID,
	find func(*search) (T, error),
) (result T, err error) {
	s, err := store.startSearch(ctx, projectID(project), of, traces)
	if err != nil {
		return result, err
	}
	defer s.release()
	if err := ctx.Err(); err != nil {
		return result, err
	}
	return find(s)
}

func (s *Store) startSearch(ctx context.Context, project int64, of stream, traces []core.TraceID) (*search, error) {
	s.registry.mu.RLock()
	defer s.registry.mu.RUnlock()
	v, err := s.snapshot()
	if err != nil {
		return nil, err
	}
	started := v.newSearch(ctx, project, of)
	if traces == nil {
		return started, nil
	}
	started.among = v.newSelection()
	for _, trace := range traces {
		if number, found := v.find(traceKey{project, trace}); found {
			started.among.add(number)
		}
	}
	return started, nil
}

func extentOfWindow(w core.Window) extent {
	if w.To == 0 {
		return extent{int64(w.From), math.MaxInt64}
	}
	return extent{int64(w.From), int64(w.To) - 1}
}

func (s *search) within(from, to column, w core.Window) {
	if w != (core.Window{}) {
		s.overlaps = append(s.overlaps, overlap{from, to, extentOfWindow(w)})
	}
}

// between requires a key from low to high, inclusively.
func (s *search) between(c column, low, high int64) {
	s.overlaps = append(s.overlaps, overlap{c, c, extent{low, high}})
}

func (s *search) accept(test func(entry) bool) { s.accepts = append(s.accepts, test) }

func (s *search) requireLabel(space byte, c core.Condition) {
	s.query.AnyOf = append(s.query.AnyOf, labelTerms(space, c))
}

// requireWords adds a query's terms, each behind prefix, and returns what checks records against it.
func (s *search) requireWords(q *words.Query, prefix ...byte) *core.Searcher {
	if q == nil {
		return nil
	}
	if len(q.Words) == 0 {
		s.among = s.newSelection()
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
	if s.hits == nil {
		s.hits = map[int]*index.Hits{} // so that the copy shares it
	}
	n := *s
	n.overlaps = append(slices.Clip(s.overlaps), o)
	if terms != nil {
		n.query.AnyOf, n.hits = append([][]index.Term{terms}, s.query.AnyOf...), nil
	}
	return &n
}
