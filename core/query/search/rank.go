package search

import (
	"cmp"
	"context"
	"slices"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/query/like"
	"github.com/mcpd/mcpd/core/query/match"
)

// The index knows which runs hold the words, but not whether they stand together. So more runs are
// read than are asked for, until those left hold too little to beat a passage that is not weak.
const (
	usualReads = 100
	// cheapReads takes its place for rows that are kept, where neither the index nor a network takes up the time.
	cheapReads = 180
	// spareCopies may have the same words in a better order.
	spareCopies = 16
	// rivalShare is how much of what the first row covers a run must cover to be read. One that covers
	// less can still be closer, if its words stand in a better order.
	rivalShare = 0.8
)

type ranked[T any] struct {
	Opened[T]
	passage *like.Passage
	foundBy match.FoundBy
}

func compareRanked[T any](a, b *ranked[T]) int {
	return cmp.Or(a.passage.Compare(b.passage), cmp.Compare(b.Time, a.Time))
}

// ranking is the rows that have come closest so far.
type ranking[T any] struct {
	text       *like.Text
	indexLimit int
	limit      int
	keep       func(*ranked[T]) error

	// best is in the order of compareRanked.
	best []*ranked[T]
	// toBeat is the score below which a candidate has nothing as close as the first row.
	toBeat int
	// seen has the closest passage of the runs that were read, by the clues that they hold.
	seen  map[uint32]*like.Passage
	crowd like.Crowd
	reads int
}

// rank returns the limit rows that come closest to the question's text, in order. It calls keep,
// if that is not nil, with each row that is among the best so far.
//
// Runs that hold just the same words of a whole letter are copies, as far as the letter goes. One of
// each is read first, so that a thousand answers from one template do not use up the reading.
func rank[T any](
	ctx context.Context, source Source[T], q *Question, limit int, keep func(*ranked[T]) error,
) ([]*ranked[T], error) {
	text, err := q.weighed(ctx)
	if err != nil || len(text.Cover().Clues) == 0 {
		return nil, err
	}
	mostReads := usualReads
	if keep != nil && q.project.Store.Traits().IsEmbedded && !text.IsCostly() {
		mostReads = cheapReads
	}
	mostReads = max(mostReads, limit+limit/2)
	cover := *text.Cover()
	if text.IsLetter() {
		cover.Copies = limit + spareCopies
	}
	candidates, err := source.Candidates(ctx, &cover, mostReads)
	if err != nil {
		return nil, err
	}
	r := &ranking[T]{text: text, indexLimit: q.project.indexLimit(), limit: limit, keep: keep}
	r.seen = map[uint32]*like.Passage{}
	firsts, copies := splitCopies(candidates)
	if err := r.read(ctx, firsts); err != nil {
		return nil, err
	}
	err = r.read(ctx, r.promising(copies, mostReads-r.reads))
	return r.inOrder(), err
}

func splitCopies[T any](candidates []Candidate[T]) (firsts, copies []Candidate[T]) {
	isKnown := map[uint32]bool{}
	for _, candidate := range candidates {
		if candidate.Held != 0 && isKnown[candidate.Held] {
			copies = append(copies, candidate)
		} else {
			firsts = append(firsts, candidate)
		}
		isKnown[candidate.Held] = true
	}
	return firsts, copies
}

// promising returns the copies of the closest runs: a page of them if there are reads left, or if they
// are not weak.
func (r *ranking[T]) promising(copies []Candidate[T], readsLeft int) []Candidate[T] {
	slices.SortStableFunc(copies, func(a, b Candidate[T]) int { return r.seen[a.Held].Compare(r.seen[b.Held]) })
	count := min(readsLeft, r.limit+spareCopies, len(copies))
	for count < min(r.limit-1, len(copies)) && !r.seen[copies[count].Held].IsWeak() {
		count++
	}
	return copies[:count]
}

// read offers the candidates' rows, until those left cannot matter. While one is aligned, the next is read.
func (r *ranking[T]) read(ctx context.Context, candidates []Candidate[T]) error {
	if len(candidates) == 0 {
		return nil
	}
	next := core.Meanwhile(candidates[0].Read)
	defer func() { _, _ = next() }() // no read outlives its request
	for i, candidate := range candidates {
		rows, err := next()
		err = cmp.Or(err, ctx.Err())
		if err != nil || r.isSettled(candidate) {
			return err
		}
		if i+1 < len(candidates) {
			next = core.Meanwhile(candidates[i+1].Read)
		}
		r.reads++
		for _, row := range rows {
			if err := r.offer(row, candidate); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *ranking[T]) isSettled(next Candidate[T]) bool {
	return len(r.best) == r.limit && next.Score < r.toBeat
}

func (r *ranking[T]) offer(row Opened[T], from Candidate[T]) error {
	next := &ranked[T]{Opened: row}
	next.passage, _ = r.text.InSpans(row.Spans, r.indexLimit)
	if next.passage == nil {
		return nil
	}
	r.seen[from.Held] = like.Closer(r.seen[from.Held], next.passage.WithoutText())
	r.crowd.Add(next.passage)
	place, _ := slices.BinarySearchFunc(r.best, next, compareRanked)
	r.best = slices.Insert(r.best, place, next)
	if len(r.best) > r.limit {
		last := r.inOrder()[r.limit]
		r.best = slices.DeleteFunc(r.best, func(row *ranked[T]) bool { return row == last })
		if last == next {
			return nil
		}
	}
	if place == 0 && !next.isWeak() {
		r.toBeat = r.leastToRival(next.passage, from)
	}
	if r.keep == nil {
		return nil
	}
	return r.keep(next)
}

// leastToRival is lower for a passage that may be a greeting, or that departs from the text.
func (r *ranking[T]) leastToRival(first *like.Passage, from Candidate[T]) int {
	least := first.Trust() * float32(min(r.text.Covered(first), from.Score))
	if first.Closeness != like.Exact {
		least *= rivalShare
	}
	return int(least)
}

func (r *ranking[T]) inOrder() []*ranked[T] {
	return like.Spread(r.text, &r.crowd, r.best, func(row *ranked[T]) *like.Passage { return row.passage })
}
