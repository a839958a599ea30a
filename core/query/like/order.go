package like

import (
	"cmp"
	"slices"
)

// Only one stretch of a letter is its quote, and it is not known which. The second passage to match a
// stretch is far less likely to be the one meant than the first. So that a sign-off which models write
// too does not fill a page, each passage loses some of its score for those before it in its stretch.
const crowding = 0.4

// Spread returns rows, which come closest first, in the order in which to show them. The closest stays
// first, and the weak stay last.
func Spread[Row any](t *Text, rows []Row, passageOf func(Row) *Passage) []Row {
	if !t.IsLetter() || len(rows) == 0 {
		return rows
	}
	type placed struct {
		row   Row
		rank  int
		score float32
	}
	all := make([]placed, len(rows))
	matched := map[int32]int{}
	for i, row := range rows {
		p := passageOf(row)
		before := matched[p.chain[len(p.chain)/2].from]
		all[i] = placed{row, min(p.Closeness.rank(), Close.rank()), p.Score() / (1 + crowding*float32(before))}
		for token := p.chain[0].from; token < p.chain[len(p.chain)-1].to; token++ {
			matched[token]++
		}
	}
	slices.SortStableFunc(all[1:], func(a, b placed) int {
		return cmp.Or(cmp.Compare(b.rank, a.rank), cmp.Compare(b.score, a.score))
	})
	spread := make([]Row, len(all))
	for i := range all {
		spread[i] = all[i].row
	}
	return spread
}
