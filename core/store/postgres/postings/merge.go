package postings

import (
	"math"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// Source is a segment to merge.
type Source struct {
	// Start is its first row.
	Start int64
	// Next returns the bodies of some more of its pages, and none at its end.
	Next func() ([][]byte, error)
}

// pastAllTerms is the term of a cursor at its end.
const pastAllTerms = sqlstore.Term(math.MaxInt64)

// cursor stands at one term of a source.
type cursor struct {
	Source
	entry
	rest  []byte
	pages [][]byte
}

func (c *cursor) advance() (err error) {
	if len(c.rest) == 0 {
		if len(c.pages) == 0 {
			c.pages, err = c.Next()
		}
		if err != nil || len(c.pages) == 0 {
			c.term = pastAllTerms
			return err
		}
		c.rest, c.pages = c.pages[0], c.pages[1:]
	}
	c.entry, c.rest, err = cut(c.rest)
	return err
}

// pagesAtOnce bounds what a merge holds before it writes.
const pagesAtOnce = 2000

// Merge joins neighbouring segments, given in order, into one that starts where the first does. It keeps
// the rows that isLive says are still there, by their distance from that start.
func Merge(sources []Source, isLive []bool, write func([]Page) error) (err error) {
	cursors := make([]cursor, len(sources))
	for i, source := range sources {
		cursors[i].Source = source
		if err := cursors[i].advance(); err != nil {
			return err
		}
	}
	var pages pager
	var rows []int64
	var live []uint32
	for term := leastTerm(cursors); term != pastAllTerms; term = leastTerm(cursors) {
		if rows, err = takeRows(rows[:0], cursors, term); err != nil {
			return err
		}
		live = live[:0]
		for i, row := range rows {
			if row < 0 || i > 0 && row <= rows[i-1] || row >= int64(len(isLive)) {
				return errDamaged
			}
			if isLive[row] {
				live = append(live, uint32(row))
			}
		}
		if len(live) > 0 {
			pages.add(term, live)
		}
		if len(pages.full) >= pagesAtOnce {
			if err := write(pages.full); err != nil {
				return err
			}
			pages.full = nil
		}
	}
	pages.closePage()
	return write(pages.full)
}

func leastTerm(cursors []cursor) sqlstore.Term {
	least := pastAllTerms
	for i := range cursors {
		least = min(least, cursors[i].term)
	}
	return least
}

// takeRows adds the rows of the cursors that stand at a term, and moves those on.
func takeRows(rows []int64, cursors []cursor, term sqlstore.Term) (_ []int64, err error) {
	for i := 0; i < len(cursors) && err == nil; i++ {
		if c := &cursors[i]; c.term == term {
			if rows, err = c.appendRows(rows, c.Start-cursors[0].Start); err == nil {
				err = c.advance()
			}
		}
	}
	return rows, err
}
