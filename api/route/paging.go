package route

import (
	"fmt"
	"hash/fnv"
	"maps"
	"slices"

	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
)

// Ascending is the value of order that lists the lowest first.
const Ascending = "asc"

// The parameters of paged lists.
var (
	ParamCursor = Text("cursor", "`page.next_cursor` of the page before.").Cosmetic()
	ParamOrder  = Choice("order", "The sort's direction.", "desc", Ascending).Default("desc")
	ParamLimit  = Limit(50, 500, 1)
)

// Paged returns one page of a list. The route takes ParamCursor and a Limit. read runs once the
// cursor has fixed what relative times count back from, so it is the place to call Call.window.
func Paged[T any, R core.Row[T]](
	c *Call, sort core.Sort, order string, read func(core.Page) ([]T, error),
) ([]T, types.Page, error) {
	limit := ParamLimit.Of(c)
	page := core.Page{Sort: sort, Ascending: order == Ascending, Limit: limit + 1}
	if text, given := ParamCursor.Lookup(c); given {
		from, err := parseCursor(text, forPage)
		if err != nil {
			return nil, types.Page{}, err
		}
		if from.Question != c.question() {
			return nil, types.Page{}, invalidCursor(
				"this cursor comes from another query. Send it with the filters, sort and order that produced it")
		}
		page.After, c.now = from.position(), from.Now
	}
	rows, err := read(page)
	if err != nil || len(rows) <= limit {
		return rows, types.Page{}, err
	}
	last := R(&rows[limit-1]).Position(sort)
	next := cursor{cursorHeader{forPage, c.question(), c.now, last.Key}, last.ID}
	return rows[:limit], types.Page{NextCursor: next.String(), HasMore: true}, nil
}

// question hashes everything that chooses and orders the call's rows.
func (c *Call) question() uint64 {
	text := fmt.Appendf(nil, "%s %q", c.Route.ID, c.Project)
	for _, name := range slices.Sorted(maps.Keys(c.values)) {
		if d, _ := c.vocabulary.lookup(name); !d.cosmetic && name != ParamProject.Name {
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
