package api

import (
	"context"
	"fmt"

	"github.com/mcpd/mcpd/api/filters"
	"github.com/mcpd/mcpd/api/route"
	"github.com/mcpd/mcpd/api/types"
	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/search"
	"github.com/mcpd/mcpd/core/words"
)

var paramIncludeMatch = route.List(route.Choice("include",
	"`match` adds to each row where the words were first said, or `no_match` to an empty list. `like` and `search` "+
		"imply it.",
	"match")).Cosmetic()

// listParams adds what the lists of runs, steps and logs all take besides their filters.
func listParams(own ...route.Parameter) []route.Parameter {
	return append([]route.Parameter{
		filters.ParamSearch, filters.ParamLike, route.ParamOrder, route.ParamCursor, paramIncludeMatch,
	}, own...)
}

var oneRow = core.Page{Sort: core.SortTime, Limit: 1}

func (s *Server) projectOf(c *route.Call, of core.Signal) search.Project {
	return search.Project{Store: s.Store, Name: c.Project, Of: of}
}

// rowSource is the runs, steps or logs that a call's filter selects.
type rowSource[T any] interface {
	search.Source[T]
	// query is what ownWords took out of the filter.
	query() *words.Query
	// finishPlain is Finish for a row in which no words are located.
	finishPlain(ctx context.Context, row *T) error
	// showsText says that rows hold what was said even then, which the audit log notes.
	showsText() bool
}

// ownWords takes the query out of a filter, unless the call asks for other words. Then the query is
// one more filter, as a saved view's is.
func ownWords(c *route.Call, filterQuery **words.Query) (query *words.Query) {
	if !asksLoosely(c) {
		query, *filterQuery = *filterQuery, nil
	}
	return query
}

func asksLoosely(c *route.Call) bool {
	return filters.ParamLike.Of(c) != "" || filters.ParamSearch.Of(c) != ""
}

// lister answers one call of a list.
type lister[T any, R core.Row[T]] struct {
	server *Server
	call   *route.Call
	of     core.Signal
	sort   core.Sort
	// open reads the filter. It waits until the cursor has fixed what relative times count back from.
	open func(*route.Call) (rowSource[T], error)

	source   rowSource[T]
	question *search.Question
	listing  types.Listing
	// foundNothing says that a first page has no row, or only weak ones.
	foundNothing bool
}

func (l *lister[T, R]) list() (rows []T, _ types.Listing, err error) {
	c := l.call
	if _, given := filters.ParamSearch.Lookup(c); given {
		rows, err = l.pasted()
	} else if _, given := filters.ParamLike.Lookup(c); given {
		rows, err = l.closest()
	} else {
		rows, err = l.exact()
	}
	if err == nil && l.foundNothing {
		l.listing.NoMatch, err = search.Explain(c, l.source, l.question)
	}
	if err != nil {
		return nil, l.listing, err
	}
	if l.question != nil || l.source.showsText() {
		c.TouchedRows(len(rows))
	}
	l.listing.Masked, err = l.server.filters.Masked(c)
	l.listing.Warnings = c.Warnings()
	return rows, l.listing, err
}

func (l *lister[T, R]) readFilter() (err error) {
	if l.source, err = l.open(l.call); err != nil {
		return err
	}
	l.question, err = l.server.filters.Question(l.call, l.server.projectOf(l.call, l.of), l.source.query())
	return err
}

func (l *lister[T, R]) exact() (rows []T, err error) {
	c := l.call
	rows, l.listing.Page, err = route.Paged[T, R](c, l.sort, route.ParamOrder.Of(c), func(page core.Page) ([]T, error) {
		if err := l.readFilter(); err != nil {
			return nil, err
		}
		return l.source.List(c, l.source.query(), page)
	})
	if err != nil {
		return nil, err
	}
	if !wantsMatch(c) {
		l.question = nil
	}
	l.foundNothing = l.question != nil && len(rows) == 0 && route.ParamCursor.Of(c) == ""
	return rows, finish(c, l.source, l.question, rows)
}

func wantsMatch(c *route.Call) bool {
	return len(paramIncludeMatch.Of(c)) > 0 || asksLoosely(c)
}

// finish readies rows for the reply. question is nil if no words are to be located.
func finish[T any](ctx context.Context, source rowSource[T], question *search.Question, rows []T) (err error) {
	for i := 0; i < len(rows) && err == nil; i++ {
		if question == nil {
			err = source.finishPlain(ctx, &rows[i])
		} else {
			_, err = search.Show(ctx, source, question, &rows[i])
		}
	}
	return err
}

func (l *lister[T, R]) closest() ([]T, error) {
	c := l.call
	for name := range c.Sent([]route.Parameter{filters.ParamRunSort, route.ParamOrder, route.ParamCursor}) {
		return nil, core.FieldErrorf(name, "like has one page, with the closest row first, so it takes no %s", name)
	}
	if err := l.readFilter(); err != nil {
		return nil, err
	}
	closest, err := search.ListClosest(c, l.source, l.question, route.ParamLimit.Of(c))
	l.foundNothing = closest.IsWeak
	return closest.Rows, err
}

func (l *lister[T, R]) pasted() (rows []T, err error) {
	c := l.call
	var box search.Box[T, R]
	placed, page, err := route.Paged(c, l.sort, route.ParamOrder.Of(c),
		func(page core.Page) ([]search.Placed[T], error) {
			if err := l.readFilter(); err != nil {
				return nil, err
			}
			box.Source, box.Question = l.source, l.question
			return box.List(c, page)
		})
	for _, row := range placed {
		rows = append(rows, row.Row)
	}
	l.listing.Page = page
	if err == nil && route.ParamCursor.Of(c) == "" {
		l.listing.Groups, l.foundNothing, err = box.Groups(c)
	}
	return rows, err
}

// listed wraps a store's records as rows.
func listed[Record, Row any](records []Record, wrap func(Record) Row) []Row {
	rows := make([]Row, len(records))
	for i := range records {
		rows[i] = wrap(records[i])
	}
	return rows
}

// differs reports whether a filter has lost anything by being widened. An empty list is no filter.
func differs[Filter any](widened, asked Filter) bool {
	return fmt.Sprint(widened) != fmt.Sprint(asked)
}
