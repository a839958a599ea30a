package api

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/core"
)

// Page says whether a list goes on.
type Page struct {
	NextCursor string `json:"next_cursor,omitzero" doc:"Send it as cursor, with the same filters, sort and order."`
	HasMore    bool   `json:"has_more"`
	Total      *int   `json:"total,omitzero" doc:"Only the feedback list has it, and only when it fits on one page."`
}

const ascending = "asc"

var (
	paramCursor = Text("cursor", "`page.next_cursor` of the page before.").Cosmetic()
	paramOrder  = Choice("order", "The sort's direction.", "desc", ascending).Default("desc")
	paramLimit  = Limit(50, 500, 1)
)

// paged returns one page of a list. The route takes paramCursor and a Limit. read runs once the
// cursor has fixed what relative times count back from, so it is the place to call Call.window.
func paged[T any, R core.Row[T]](c *Call, sort core.Sort, order string, read func(core.Page) ([]T, error)) ([]T, Page, error) {
	limit := paramLimit.Of(c)
	page := core.Page{Sort: sort, Ascending: order == ascending, Limit: limit + 1}
	if text, given := paramCursor.Lookup(c); given {
		from, err := parseCursor(text, forPage)
		if err != nil {
			return nil, Page{}, err
		}
		if from.Question != c.question() {
			return nil, Page{}, invalidCursor("this cursor comes from another query. Send it with the filters, sort and order that produced it")
		}
		page.After, c.now = from.position(), from.Now
	}
	rows, err := read(page)
	if err != nil || len(rows) <= limit {
		return rows, Page{}, err
	}
	last := R(&rows[limit-1]).Position(sort)
	next := cursor{cursorHeader{forPage, c.question(), c.now, last.Key}, last.ID}
	return rows[:limit], Page{NextCursor: next.String(), HasMore: true}, nil
}

// question hashes everything that chooses and orders the call's rows.
func (c *Call) question() uint64 {
	text := fmt.Appendf(nil, "%s %q", c.Route.ID, c.Project)
	for _, name := range slices.Sorted(maps.Keys(c.values)) {
		if d, _ := c.vocabulary.lookup(name); !d.cosmetic && name != paramProject.name {
			text = fmt.Appendf(text, " %q=%#v", name, c.values[name])
		}
	}
	return hash(text)
}

func hash(text []byte) uint64 {
	sum := fnv.New64a()
	sum.Write(text)
	return sum.Sum64()
}
