package search

import (
	"context"

	"github.com/mcpd/mcpd/core"
)

// heldBytes bounds the spans that a page's rows hold until it is known which of them stay.
const heldBytes = 4 << 20

// rankFinished is rank for rows that go into a reply. It keeps none of their spans. Most rows that
// are among the best so far are pushed out again, so only a large one is finished at once.
func rankFinished[T any](ctx context.Context, source Source[T], q *Question, limit int) ([]*ranked[T], error) {
	finish := func(row *ranked[T]) error {
		found, err := q.Locate(ctx, row.Spans)
		if err != nil {
			return err
		}
		source.Finish(&row.Row, row.Spans, found)
		row.Spans = nil
		row.passage = row.passage.WithoutText()
		row.foundBy = found.Match.FoundBy
		return nil
	}
	best, err := rank(ctx, source, q, limit, func(row *ranked[T]) error {
		if bytesOf(row.Spans) <= heldBytes/limit {
			return nil
		}
		return finish(row)
	})
	for _, row := range best {
		if err == nil && row.Spans != nil {
			err = finish(row)
		}
	}
	return best, err
}

// bytesOf is about how much memory some spans take. They share the parts that they repeat.
func bytesOf(spans []core.Span) int {
	const spanBytes = 1 << 10
	total, isCounted := spanBytes*len(spans), map[*core.Part]bool{}
	for i := range spans {
		span := &spans[i]
		for _, payload := range [...]core.Payload{span.Input, span.Output, span.Attributes, span.Metadata} {
			for _, part := range payload.Parts() {
				if !isCounted[part] {
					isCounted[part] = true
					total += len(part.JSON)
				}
			}
		}
	}
	return total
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
