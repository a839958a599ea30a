package badgerstore

import "slices"

// shortlist keeps the first few, in some order, of however many items it is offered.
type shortlist[T any] struct {
	size    int
	compare func(a, b T) int
	items   []T
	// last is nil until there are enough items. Nothing that comes after it can be among the first.
	last *T
}

func (l *shortlist[T]) offer(item T) {
	if l.last != nil && l.compare(item, *l.last) >= 0 {
		return
	}
	l.items = append(l.items, item)
	if len(l.items) == 2*l.size || l.last == nil && len(l.items) == l.size {
		l.sorted()
	}
}

// sorted returns the first items so far.
func (l *shortlist[T]) sorted() []T {
	slices.SortFunc(l.items, l.compare)
	l.items = l.items[:min(len(l.items), l.size)]
	if len(l.items) == l.size && l.size > 0 {
		l.last = new(l.items[l.size-1])
	}
	return l.items
}
