package badgerstore

import (
	"cmp"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/index"
)

// A page should cost its own rows, however many match. The catalog bounds the keys of each
// partition's rows, so it tells the best row that a partition could hold. Partitions are read in the
// order of that best row, and reading stops at the first whose best would come after a full page.
//
// Sorting all chosen partitions would cost too much, so they come in rounds. The first round takes
// just enough for the page if each has a row. Where some turn out to have none, the next takes four
// times as many of those that follow.

// pager fills one page with rows of type T.
type pager[T any] struct {
	core.Page
	// read returns a partition's rows that the filter selects and whose key is in an extent.
	read     func(c candidate, keys extent) ([]*T, error)
	position func(*T, core.Sort) core.Position
	// rows is the page so far, in order.
	rows []placed[T]
}

type placed[T any] struct {
	core.Position
	row *T
}

// missingKeys stands for the rows that lack the sort's value.
var missingKeys = extent{core.NoKey, core.NoKey}

func (p *pager[T]) isFull() bool { return len(p.rows) >= p.Limit }

// mayTake reports whether a row with this key could still get onto the page.
func (p *pager[T]) mayTake(key int64) bool {
	return !p.isFull() || p.CompareKeys(key, p.rows[len(p.rows)-1].Key) <= 0
}

// fill goes on with the rows whose keys are in o's extent, from the partitions that have one of terms,
// if there are any. Calls must follow the page's order.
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
	return p.fillInRounds(s.narrowed(o, terms), o)
}

// fillMissing goes on with the rows that lack the sort's value, which come last.
func (p *pager[T]) fillMissing(s *search) error {
	return p.fillInRounds(s, overlap{extent: missingKeys})
}

func (p *pager[T]) fillInRounds(s *search, o overlap) error {
	if p.isFull() {
		return nil
	}
	r := round{order: order{p.Ascending}, keys: o}
	if p.After != nil {
		r.cursor = r.rankOfPosition(p.After)
	}
	for size := p.Limit - len(p.rows) + 1; ; size *= 4 {
		chosen, err := r.choose(s, size)
		if err != nil {
			return err
		}
		for _, c := range chosen {
			if p.isFull() && r.follows(c.rank, &p.rows[len(p.rows)-1].Position) {
				return nil
			}
			rows, err := p.read(c.candidate, o.extent)
			if err = cmp.Or(err, s.ctx.Err()); err != nil {
				return err
			}
			p.keep(rows)
		}
		if len(chosen) < size {
			return nil
		}
		r.after = &chosen[size-1]
	}
}

// keep puts rows in their places on the page, and lets those that no longer fit go.
func (p *pager[T]) keep(rows []*T) {
	compare := func(kept placed[T], at core.Position) int { return p.Compare(kept.Position, at) }
	for _, row := range rows {
		at := p.position(row, p.Sort)
		place, _ := slices.BinarySearchFunc(p.rows, at, compare)
		if p.Admits(at) && place < p.Limit {
			p.rows = p.rows[:min(len(p.rows), p.Limit-1)]
			p.rows = slices.Insert(p.rows, place, placed[T]{at, row})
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
