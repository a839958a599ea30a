package core

import "iter"

// Row is a pointer to a record that lists are made of.
type Row[T any] interface {
	*T
	Position(Sort) Position
}

// Walk yields a whole list, one page of page.Limit rows after another. It ends at the first error.
func Walk[T any, R Row[T]](page Page, read func(Page) ([]T, error)) iter.Seq2[[]T, error] {
	return func(yield func([]T, error) bool) {
		for {
			rows, err := read(page)
			if err == nil && len(rows) == 0 {
				return
			}
			if err == nil {
				page.After = new(R(&rows[len(rows)-1]).Position(page.Sort))
			}
			if !yield(rows, err) || err != nil || len(rows) < page.Limit {
				return
			}
		}
	}
}

// IDsOf returns the runs' ids.
func IDsOf(runs []Run) []TraceID {
	ids := make([]TraceID, len(runs))
	for i := range runs {
		ids[i] = runs[i].TraceID
	}
	return ids
}
