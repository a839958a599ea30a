package postings

import (
	"math/rand/v2"
	"slices"
	"sort"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

const greatestTerm = 1<<(8*sqlstore.TermBytes) - 1

// corpus makes rows whose terms range from those that every row has to those that none has, and
// remembers each term's holders.
type corpus struct {
	*rand.Rand
	terms   []sqlstore.Term
	holders map[sqlstore.Term][]int64
}

func newCorpus(seed uint64, terms int) *corpus {
	c := &corpus{Rand: rand.New(rand.NewPCG(seed, 0)), holders: map[sqlstore.Term][]int64{}}
	c.terms = []sqlstore.Term{greatestTerm, 0}
	for len(c.terms) < terms {
		c.terms = append(c.terms, sqlstore.Term(c.Int64N(greatestTerm)))
	}
	return c
}

func (c *corpus) rows(start int64, count int) (rows []sqlstore.Terms) {
	for row := range int64(count) {
		var held []byte
		for rank, term := range c.terms {
			if c.IntN(rank*rank/4+1) == 0 {
				held = term.AppendTo(held)
				c.holders[term] = append(c.holders[term], start+row)
			}
		}
		rows = append(rows, sqlstore.Terms(held))
	}
	return rows
}

// requireHolders reads each term as the database does: from the first page that does not end before it.
func (c *corpus) requireHolders(t *testing.T, start int64, pages []Page) {
	for _, term := range c.terms {
		place := sort.Search(len(pages), func(i int) bool { return pages[i].Last >= term })
		if place == len(pages) {
			require.Empty(t, c.holders[term])
			continue
		}
		page := pages[place]
		holders, err := AppendHolders(nil, start, page.Body, term)
		require.NoError(t, err)
		require.True(t, slices.Equal(c.holders[term], holders), "the holders of %d", term)
		require.Equal(t, len(page.Body) > pageBytes, page.Holders > 0)
		if page.Holders > 0 && len(holders) > 0 {
			require.Equal(t, term, page.Last, "a long page has one term")
			require.Len(t, holders, int(page.Holders))
		}
	}
}

func sourceOf(start int64, pages []Page) Source {
	return Source{Start: start, Next: func() (bodies [][]byte, err error) {
		for ; len(pages) > 0 && len(bodies) < 3; pages = pages[1:] {
			bodies = append(bodies, pages[0].Body)
		}
		return bodies, nil
	}}
}

func merge(sources []Source, isLive []bool) (merged []Page, err error) {
	err = Merge(sources, isLive, func(pages []Page) error {
		merged = append(merged, pages...)
		return nil
	})
	return merged, err
}

func TestASegmentListsEachTermsHolders(t *testing.T) {
	for seed, rows := range []int{0, 1, 7, 8, 9, 130, 20_000} {
		c := newCorpus(uint64(seed), 300)
		c.requireHolders(t, 1<<40, Build(c.rows(1<<40, rows)))
	}
}

func TestAMergeKeepsOnlyLiveRows(t *testing.T) {
	const first = 5000
	for seed := range uint64(20) {
		c := newCorpus(seed, 200)
		var sources []Source
		var isLive []bool
		for range 1 + c.IntN(5) {
			start, rows := first+int64(len(isLive)), 1+c.IntN(5000)
			sources = append(sources, sourceOf(start, Build(c.rows(start, rows))))
			liveInFour := c.IntN(5)
			for range rows {
				isLive = append(isLive, c.IntN(4) < liveInFour)
			}
			isLive = append(isLive, make([]bool, c.IntN(300))...) // where a purged segment was
		}
		for term, holders := range c.holders {
			c.holders[term] = slices.DeleteFunc(holders, func(row int64) bool { return !isLive[row-first] })
		}
		merged, err := merge(sources, isLive)
		require.NoError(t, err)
		c.requireHolders(t, first, merged)
	}
}

func TestALargeMergeWritesAsItGoes(t *testing.T) {
	var terms []byte
	for term := range sqlstore.Term(300_000) {
		terms = term.AppendTo(terms)
	}
	pages := Build([]sqlstore.Terms{sqlstore.Terms(terms)})
	require.Greater(t, len(pages), pagesAtOnce)
	var merged []Page
	require.NoError(t, Merge([]Source{sourceOf(0, pages)}, []bool{true}, func(some []Page) error {
		require.LessOrEqual(t, len(some), pagesAtOnce)
		merged = append(merged, some...)
		return nil
	}))
	require.Equal(t, pages, merged)
}

func TestADamagedPageIsAnError(t *testing.T) {
	const term = sqlstore.Term(7)
	for name, rest := range map[string][]byte{
		"no header":               {},
		"a header cut short":      {0x80},
		"a list cut short":        {2 * 3, 1, 1},
		"a distance cut short":    {2 * 1, 0x80},
		"a distance with no room": {2 * 10, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f},
	} {
		body := append(term.AppendTo(nil), rest...)
		_, err := AppendHolders(nil, 0, body, term)
		require.ErrorIs(t, err, core.ErrDamaged, name)
		_, err = merge([]Source{sourceOf(0, []Page{{Body: body}})}, make([]bool, 10))
		require.ErrorIs(t, err, core.ErrDamaged, name)
	}
	for name, list := range map[string][]byte{"a row past the end": {1, 9}, "a row twice": {1, 0}} {
		body := append(append(term.AppendTo(nil), 2*2), list...)
		_, err := merge([]Source{sourceOf(0, []Page{{Body: body}})}, make([]bool, 10))
		require.ErrorIs(t, err, core.ErrDamaged, name)
	}
}

// Whatever a merge accepts, it writes as pages that merge again into themselves.
func FuzzPages(f *testing.F) {
	for _, page := range Build(newCorpus(1, 50).rows(0, 300)) {
		f.Add(page.Body)
	}
	isLive := slices.Repeat([]bool{true}, 300)
	f.Fuzz(func(t *testing.T, body []byte) {
		if _, err := AppendHolders(nil, 0, body, greatestTerm); err != nil {
			require.ErrorIs(t, err, core.ErrDamaged)
		}
		once, err := merge([]Source{sourceOf(0, []Page{{Body: body}})}, isLive)
		if err != nil {
			require.ErrorIs(t, err, core.ErrDamaged)
			return
		}
		twice, err := merge([]Source{sourceOf(0, once)}, isLive)
		require.NoError(t, err)
		require.Equal(t, once, twice)
	})
}
