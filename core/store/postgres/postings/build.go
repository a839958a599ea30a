package postings

import (
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// Build makes a segment of rows, which have each of their terms once.
func Build(rows []sqlstore.Terms) []Page {
	places := map[sqlstore.Term]int{}
	var lists []list
	for row, terms := range rows {
		for term := range terms.All {
			place, met := places[term]
			if !met {
				place = len(lists)
				places[term] = place
				lists = append(lists, list{})
			}
			lists[place].add(int64(row))
		}
	}
	var pages pager
	for _, term := range slices.Sorted(maps.Keys(places)) {
		pages.add(term, lists[places[term]].distances)
	}
	pages.closePage()
	return pages.full
}
