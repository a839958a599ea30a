package search

import (
	"context"
)

// rankFinished is rank for rows that go into a reply. It keeps none of their spans.
func rankFinished[T any](ctx context.Context, source Source[T], q *Question, limit int) ([]*ranked[T], error) {
	return rank(ctx, source, q, limit, func(row *ranked[T]) error {
		found, err := q.Locate(ctx, row.Spans)
		if err != nil {
			return err
		}
		source.Finish(&row.Row, row.Spans, found)
		row.Spans = nil
		row.passage = row.passage.WithoutText()
		row.foundBy = found.Match.FoundBy
		return nil
	})
}

func (r *ranked[T]) isWeak() bool { return r.passage.IsWeak() }

// Closest is the rows that come closest to a text, closest first.
type Closest[T any] struct {
	Rows []T
	// IsWeak says that there is no row, or none that is better than weak.
	IsWeak bool
}

func closestOf[T any](best []*ranked[T]) Closest[T] {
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
