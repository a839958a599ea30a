package search

import (
	"context"
	"slices"
	"strings"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/match"
	"github.com/mcpd/mcpd/core/words"
)

// A search box has no modes. Whatever is pasted is searched for word for word, then as words in any
// order, then by what comes closest. These make one list, in which a row is in the first group that
// finds it.

// An ellipsis stands for words that were left out, where any other mark joins its neighbours.
var ellipses = strings.NewReplacer("…", " ", "...", " ")

// Pasted asks for a text in every way. clean is the text without what redaction removes.
func (p Project) Pasted(typed, clean string) (*Question, error) {
	q, err := p.Like(clean)
	if err != nil {
		return nil, err
	}
	q.typed = typed
	add := func(foundBy match.FoundBy, value string, query *words.Query, err error) {
		// A text with too many words for an exact search is still searched for the closest.
		if err == nil && query != nil && len(query.Words) > 0 {
			q.exact = append(q.exact, exactWay{foundBy, query, match.NewFinder(query, p.indexLimit()), value})
		}
	}
	phrase, err := words.ParseWithPhrase("", clean)
	add(match.ByPhrase, typed, phrase, err)
	if apart := ellipses.Replace(clean); len(strings.Fields(apart)) > 1 {
		anyOrder, err := words.Parse(apart)
		add(match.ByWords, ellipses.Replace(typed), anyOrder, err)
	}
	return q, nil
}

// Group is the rows of a search that were found in one way.
type Group struct {
	FoundBy match.FoundBy `json:"found_by"`
	Count   int           `json:"count" doc:"How many rows it has that no group before it has."`
	More    bool          `json:"more" doc:"Counting stopped early: there are at least count."`
	Param   string        `json:"param" doc:"The parameter that, in place of search, asks for this group and the exact ones before it."`
	Value   string        `json:"value" doc:"That parameter's value."`
}

var params = map[match.FoundBy]string{match.ByPhrase: "phrase", match.ByWords: "q", match.ByLike: "like"}

const (
	// mostCounted bounds a group's count, since a phrase is counted by reading.
	mostCounted = 1000
	// closestRows is the size of the last group. With more than plenty of exact rows it is left out.
	closestRows = 10
	plenty      = 50
)

// Box lists the rows of a question that Project.Pasted made.
type Box[T any, R core.Row[T]] struct {
	Source   Source[T]
	Question *Question

	// counts has the rows of each exact way, those of the ways before it included.
	counts  []int
	closest *Closest[T]
}

// Placed is a row and its place in a Box's list.
type Placed[T any] struct {
	Row T
	at  core.Position
}

// Position has the number of the row's group before its id.
func (p *Placed[T]) Position(core.Sort) core.Position { return p.at }

func placed[T any](row T, group int, at core.Position) Placed[T] {
	return Placed[T]{row, core.Position{Key: at.Key, ID: string(rune('0'+group)) + at.ID}}
}

// List returns a page of finished rows. The page's order holds within each exact group.
func (b *Box[T, R]) List(ctx context.Context, page core.Page) (rows []Placed[T], err error) {
	group := 0
	if after := page.After; after != nil && after.ID != "" {
		group, page.After = int(after.ID[0]-'0'), &core.Position{Key: after.Key, ID: after.ID[1:]}
	}
	for ; group < len(b.Question.exact); group++ {
		rows, err = b.appendExact(ctx, rows, group, page)
		if err != nil || len(rows) == page.Limit {
			return rows, err
		}
		page.After = nil
	}
	if err := b.findClosest(ctx); err != nil {
		return nil, err
	}
	for i, row := range b.closest.Rows {
		if len(rows) < page.Limit && (page.After == nil || int64(i) > page.After.Key) {
			rows = append(rows, placed(row, group, core.Position{Key: int64(i)}))
		}
	}
	return rows, nil
}

func (b *Box[T, R]) appendExact(ctx context.Context, rows []Placed[T], group int, page core.Page) ([]Placed[T], error) {
	way := b.Question.exact[group]
	for {
		listed, err := b.Source.List(ctx, way.query, page)
		if err != nil {
			return nil, err
		}
		for i := range listed {
			at := R(&listed[i]).Position(page.Sort)
			page.After = &at
			if slices.ContainsFunc(rows, func(shown Placed[T]) bool { return shown.at.ID[1:] == at.ID }) {
				continue
			}
			found, err := Show(ctx, b.Source, b.Question, &listed[i])
			if err != nil {
				return nil, err
			}
			if found != nil && found.FoundBy == way.foundBy {
				rows = append(rows, placed(listed[i], group, at))
			}
			if len(rows) == page.Limit {
				return rows, nil
			}
		}
		if len(listed) < page.Limit {
			return rows, nil
		}
	}
}

// count returns how many rows the exact ways find together.
func (b *Box[T, R]) count(ctx context.Context) (total int, err error) {
	for i, way := range b.Question.exact {
		if i == len(b.counts) {
			count, err := b.Source.Count(ctx, way.query, min(total, mostCounted)+mostCounted+1)
			if err != nil {
				return 0, err
			}
			b.counts = append(b.counts, max(count, total))
		}
		total = b.counts[i]
	}
	return total, nil
}

// findClosest leaves out weak rows unless there is nothing else.
func (b *Box[T, R]) findClosest(ctx context.Context) error {
	if b.closest != nil {
		return nil
	}
	b.closest = &Closest[T]{IsWeak: true}
	exact, err := b.count(ctx)
	if err != nil || exact > plenty {
		return err
	}
	best, err := rankFinished(ctx, b.Source, b.Question, exact+closestRows)
	best = slices.DeleteFunc(best, func(row *ranked[T]) bool { return row.foundBy != match.ByLike })
	if exact > 0 || len(best) > 0 && !best[0].isWeak() {
		best = slices.DeleteFunc(best, (*ranked[T]).isWeak)
	}
	*b.closest = closestOf(best[:min(len(best), closestRows)])
	return err
}

// Groups counts the list's rows. It leaves out the groups that have none, and says whether all the rows are weak.
func (b *Box[T, R]) Groups(ctx context.Context) (groups []Group, isWeak bool, err error) {
	if err := b.findClosest(ctx); err != nil {
		return nil, false, err
	}
	before := 0
	for i, way := range b.Question.exact {
		count := b.counts[i] - before
		group := Group{way.foundBy, min(count, mostCounted), count > mostCounted, params[way.foundBy], way.value}
		if before > mostCounted {
			// The rows before it were not all counted, so neither can its own be.
			group.Count, group.More = 0, true
		}
		if group.Count > 0 || group.More {
			groups = append(groups, group)
		}
		before = b.counts[i]
	}
	if count := len(b.closest.Rows); count > 0 {
		groups = append(groups, Group{match.ByLike, count, false, params[match.ByLike], b.Question.typed})
	}
	return groups, before == 0 && b.closest.IsWeak, nil
}
