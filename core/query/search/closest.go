package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core/query/like"
	"github.com/mcpd/mcpd/core/query/match"
)

// The index knows which runs hold the words, but not whether they stand together. So more runs are
// read than are asked for, until those left hold too little to beat a passage that is not weak.
const spareCandidates = 100

type ranked[T any] struct {
	Opened[T]
	passage *like.Passage
	foundBy match.FoundBy
}

func compareRanked[T any](a, b ranked[T]) int {
	return cmp.Or(a.passage.Compare(b.passage), cmp.Compare(b.Time, a.Time))
}

// rank returns the limit rows that come closest to the question's text, closest first. It calls keep,
// if that is not nil, with each row that is among the best so far.
func rank[T any](
	ctx context.Context, source Source[T], q *Question, limit int, keep func(*ranked[T]) error,
) (best []ranked[T], err error) {
	text, err := q.weighed(ctx)
	if err != nil || len(text.Cover().Clues) == 0 {
		return nil, err
	}
	candidates, err := source.Candidates(ctx, text.Cover(), limit+spareCandidates)
	if err != nil {
		return nil, err
	}
	toBeat := 0
	for _, candidate := range candidates {
		if len(best) == limit && candidate.Score < toBeat {
			break
		}
		rows, err := candidate.Read()
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		for _, row := range rows {
			next := ranked[T]{Opened: row}
			next.passage, _ = text.InSpans(row.Spans, q.project.indexLimit())
			place, _ := slices.BinarySearchFunc(best, next, compareRanked)
			if next.passage == nil || place == limit {
				continue
			}
			if keep != nil {
				if err := keep(&next); err != nil {
					return nil, err
				}
			}
			best = slices.Insert(best[:min(len(best), limit-1)], place, next)
			if place == 0 && !next.isWeak() {
				toBeat = text.Covered(next.passage)
			}
		}
	}
	return best, nil
}

// rankFinished is rank for rows that go into a reply. It keeps none of their spans.
func rankFinished[T any](ctx context.Context, source Source[T], q *Question, limit int) ([]ranked[T], error) {
	return rank(ctx, source, q, limit, func(row *ranked[T]) error {
		found, err := q.Locate(ctx, row.Spans)
		if err != nil {
			return err
		}
		source.Finish(&row.Row, row.Spans, found)
		row.Spans, row.passage, row.foundBy = nil, new(*row.passage), found.Match.FoundBy
		row.passage.Stored = ""
		return nil
	})
}

func (r ranked[T]) isWeak() bool { return r.passage.Closeness == like.Weak }

// Closest is the rows that come closest to a text, closest first.
type Closest[T any] struct {
	Rows []T
	// IsWeak says that there is no row, or none that is better than weak.
	IsWeak bool
}

func closestOf[T any](best []ranked[T]) Closest[T] {
	closest := Closest[T]{IsWeak: len(best) == 0 || best[0].isWeak()}
	for _, row := range best {
		closest.Rows = append(closest.Rows, row.Row)
	}
	return closest
}

// ListClosest answers a question that Project.Like made.
func ListClosest[T any](ctx context.Context, source Source[T], q *Question, limit int) (Closest[T], error) {
	best, err := rankFinished(ctx, source, q, limit)
	return closestOf(best), err
}
