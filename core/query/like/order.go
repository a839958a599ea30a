package like

import (
	"cmp"
	"math"
	"slices"
)

// Only one stretch of a letter is its quote, and it is not known which. Its other sentences are those
// that anyone might write, models too. So that these do not fill a page, a passage loses some of its
// score in two ways.
const (
	// crowding is for each passage before it in the same stretch.
	crowding = 1.0
	// staleness is for the runs that have just the same passage, as they do a stock phrase, in nats.
	staleness = 0.3
)

// Crowd counts the passages of a letter that have been met, by what they match. The zero value is ready.
type Crowd struct{ alike map[stretch]int }

type stretch struct {
	from, to int32
	words    int
}

func (p *Passage) stretch() stretch {
	return stretch{p.chain[0].from, p.chain[len(p.chain)-1].to, len(p.chain)}
}

// Add counts one row's passage.
func (c *Crowd) Add(p *Passage) {
	if c.alike == nil {
		c.alike = map[stretch]int{}
	}
	c.alike[p.stretch()]++
}

// Spread returns rows, which come closest first and are all in the crowd, in the order in which to
// show them. The weak stay last.
func Spread[Row any](t *Text, crowd *Crowd, rows []Row, passageOf func(Row) *Passage) []Row {
	if !t.IsLetter() {
		return rows
	}
	type placed struct {
		row   Row
		rank  int
		score float64
	}
	all := make([]placed, len(rows))
	matched := map[int32]int{}
	for i, row := range rows {
		p := passageOf(row)
		before := float64(matched[p.chain[len(p.chain)/2].from])
		alike := float64(crowd.alike[p.stretch()])
		score := float64(p.Score()) / (1 + crowding*before) / (1 + staleness*math.Log(alike))
		all[i] = placed{row, min(p.Closeness.rank(), Close.rank()), score}
		for token := p.chain[0].from; token < p.chain[len(p.chain)-1].to; token++ {
			matched[token]++
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(b.score, a.score))
	})
	spread := make([]Row, len(all))
	for i := range all {
		spread[i] = all[i].row
	}
	return spread
}
