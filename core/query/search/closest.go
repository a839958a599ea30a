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
var (
	spareCandidates = 100
	// A candidate may beat a passage whose clues outweigh its own by this much: it may have the better order.
	orderMayOutweigh = 1.15
)

type ranked[T any] struct {
	Opened[T]
	passage *like.Passage
}

func compareRanked[T any](a, b ranked[T]) int {
	return cmp.Or(a.passage.Compare(b.passage), cmp.Compare(b.Time, a.Time))
}

// rank returns the limit rows that come closest to the question's text, closest first.
func rank[T any](ctx context.Context, source Source[T], q *Question, limit int) (best []ranked[T], err error) {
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
		if len(best) == limit && float64(candidate.Score)*orderMayOutweigh < float64(toBeat) {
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
			best = slices.Insert(best[:min(len(best), limit-1)], place, next)
			if place == 0 && next.passage.Closeness != like.Weak {
				toBeat = text.Covered(next.passage)
			}
		}
	}
	return best, nil
}

// Closest is the rows that come closest to a text, closest first.
type Closest[T any] struct {
	Rows []T
	// IsWeak says that there is no row, or none that is better than weak.
	IsWeak bool
}

// ListClosest answers a question that Project.Like made.
func ListClosest[T any](ctx context.Context, source Source[T], q *Question, limit int) (Closest[T], error) {
	best, err := rank(ctx, source, q, limit)
	if err != nil {
		return Closest[T]{}, err
	}
	return finished(ctx, source, q, best)
}

// finished readies those of the rows that only the closest text finds.
func finished[T any](ctx context.Context, source Source[T], q *Question, best []ranked[T]) (Closest[T], error) {
	closest := Closest[T]{IsWeak: true}
	for _, row := range best {
		found, err := q.Locate(ctx, row.Spans)
		if err != nil {
			return closest, err
		}
		if found.Match.FoundBy == match.ByLike {
			source.Finish(&row.Row, row.Spans, found)
			closest.Rows = append(closest.Rows, row.Row)
			closest.IsWeak = closest.IsWeak && row.passage.Closeness == like.Weak
		}
	}
	return closest, nil
}
