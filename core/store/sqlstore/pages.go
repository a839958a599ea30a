package sqlstore

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mcpd/mcpd/core"
)

const (
	// walkRows is how far down a sort's index to look for a page, before gathering all matches from
	// the inverted indexes instead. Either way is cheap where the other is dear.
	walkRows = 2000
	// A walk starts with a glance, and goes on only if it would fill the page at that rate.
	glancesInWalk = 10
	// mostCandidates bounds the rows whose phrases are checked at once.
	mostCandidates = 500
)

// endOfTime is later than any row. A list that is not in the order of arrival has settled until then.
const endOfTime = core.Time(math.MaxInt64)

// lister reads the pages of one kind of row.
type lister[T any] struct {
	selection *selection
	columns   string
	scan      func(context.Context, SQL) ([]T, error)
	position  func(*T, core.Sort) core.Position
	// check keeps the rows that really match. It is nil if the selection is exact.
	check func(context.Context, []T) ([]T, error)
}

// list answers a list method. An order of arrival ends where the project has settled, so that no
// row can later appear before one that was listed.
func list[T any](
	ctx context.Context, s *Store, project string, page core.Page, ask func(v *view, settled core.Time) ([]T, error),
) ([]T, error) {
	if page.Sort != core.SortArrival && page.Sort != core.SortSpanArrival {
		return read(ctx, s, project, func(v *view) ([]T, error) { return ask(v, endOfTime) })
	}
	settled, err := s.settled(ctx, project)
	if err != nil {
		return nil, err
	}
	return peek(ctx, s, project, func(v *view) ([]T, error) { return ask(v, settled) })
}

func (l *lister[T]) page(ctx context.Context, v *view, page core.Page, settled core.Time) ([]T, error) {
	if l.selection.isEmpty {
		return nil, nil
	}
	page.Sort = l.selection.table.sortOf(page.Sort)
	if settled != endOfTime {
		l.selection.bound(page.Sort, Build(string(page.Sort)+" <= ?", int64(settled)))
	}
	if l.check == nil {
		return l.candidates(ctx, v, page)
	}
	var rows []T
	wanted := page.Limit
	for page.Limit = min(wanted, mostCandidates); len(rows) < wanted; page.Limit = min(2*page.Limit, mostCandidates) {
		candidates, err := l.candidates(ctx, v, page)
		if err != nil || len(candidates) == 0 {
			return rows, err
		}
		isLast := len(candidates) < page.Limit
		page.After = new(l.position(&candidates[len(candidates)-1], page.Sort))
		if candidates, err = l.check(ctx, candidates); err != nil {
			return nil, err
		}
		rows = append(rows, candidates...)
		if isLast {
			break
		}
	}
	return rows[:min(len(rows), wanted)], nil
}

func (l *lister[T]) candidates(ctx context.Context, v *view, page core.Page) (rows []T, err error) {
	for _, stretch := range stretches(l.selection.table, page) {
		if len(rows) >= page.Limit {
			break
		}
		more, err := l.stretch(ctx, v, page, stretch, int64(page.Limit-len(rows)))
		if err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

// stretches returns the ranges of a sort's index that lie past a page's start, in order. There are
// two going up, because the rows without a key are stored first and listed last.
func stretches(table *Table, page core.Page) []SQL {
	sort := string(page.Sort)
	past := func(comparison string) SQL {
		key := keyAt(table, page.After.ID)
		// The first comparison follows from the second, but is the one that skips data in ClickHouse.
		return Build(fmt.Sprintf("%[1]s %[2]s= ? AND (%[1]s, trace, id) %[2]s (?, ?, ?)", sort, comparison),
			page.After.Key, page.After.Key, key.Trace, key.ID)
	}
	keyless := Build(sort+" = ?", int64(core.NoKey))
	var keyed SQL
	switch {
	case !page.Ascending && page.After == nil:
		return []SQL{always}
	case !page.Ascending:
		return []SQL{past("<")}
	case page.After == nil:
		keyed = Build(sort+" > ?", int64(core.NoKey))
	case page.After.Key == core.NoKey:
		return []SQL{and(keyless, past(">"))}
	default:
		keyed = past(">")
	}
	if !slices.Contains([]core.Sort{core.SortDuration, core.SortCost, core.SortScore, core.SortTokens}, page.Sort) {
		return []SQL{keyed}
	}
	return []SQL{keyed, keyless}
}

// stretch reads the first rows of one stretch. OFFSET 0 keeps a planner from rearranging a subquery.
func (l *lister[T]) stretch(ctx context.Context, v *view, page core.Page, stretch SQL, limit int64) ([]T, error) {
	s, direction := l.selection, "DESC"
	if page.Ascending {
		direction = "ASC"
	}
	order := Build(fmt.Sprintf("ORDER BY %s %[2]s, trace %[2]s, id %[2]s", page.Sort, direction))
	first := func(from SQL) ([]T, error) {
		query := Build("SELECT "+l.columns+" FROM ? ? LIMIT ?", from, order, limit)
		query.IsSteady = s.narrow && s.inverted && len(s.filters) == 1 && page.After == nil
		return l.scan(ctx, query)
	}
	among := func(rows, conditions SQL) SQL { return Build("(?) AS "+s.table.Name+" WHERE ?", rows, conditions) }
	all := func() SQL { return v.From(s.table, and(v.conditions(s, false), stretch)) }
	if !v.Seeks() || !s.inverted {
		return first(all())
	}
	if s.narrow {
		// Words are checked last, and in order, so that a full page ends the work.
		named := v.From(s.table, and(v.where(s.filters...), stretch))
		few := Build("SELECT * FROM (SELECT * FROM ? OFFSET 0) AS few ? OFFSET 0", named, order)
		return first(among(few, v.conditions(&selection{table: s.table, terms: s.terms, narrow: true}, true)))
	}
	glance := max(walkRows/glancesInWalk, 4*limit)
	inOrder := v.From(s.table, and(v.where(s.bounds[page.Sort]...), stretch))
	for _, reach := range [...]int64{glance, glancesInWalk * glance} {
		nearest := Build("FROM ? ? LIMIT ?", inOrder, order, reach)
		rows, err := first(among(Build("SELECT * ?", nearest), v.conditions(s, true)))
		if err != nil || int64(len(rows)) == limit {
			return rows, err
		}
		walked, err := v.count(ctx, Build("SELECT 1 ?", nearest))
		if err != nil || walked < reach {
			return rows, err
		}
		if int64(len(rows))*glancesInWalk < limit {
			break
		}
	}
	if err := v.gather(ctx, s); err != nil {
		return nil, err
	}
	return first(among(Build("SELECT * FROM ? OFFSET 0", all()), always))
}
