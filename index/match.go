package index

import (
	"context"
	"math"
)

// Query asks for the partitions that hold all of Words in one step, and at least one term from each list in AnyOf.
type Query struct {
	Words []Term
	AnyOf [][]Term
}

// IsEmpty reports whether every partition matches.
func (q *Query) IsEmpty() bool { return len(q.Words) == 0 && len(q.AnyOf) == 0 }

// Hits is the answer for one shard.
type Hits struct {
	// Possible has every partition that matches, and Certain those of them that are known to.
	Possible, Certain Bitmap
}

// AllHits is the answer to an empty query.
func AllHits() *Hits {
	all := new(Hits)
	for group := range all.Possible {
		all.Possible[group], all.Certain[group] = math.MaxUint64, math.MaxUint64
	}
	return all
}

// Match answers a query for one shard.
func (x *Index) Match(ctx context.Context, shard int, query *Query) (*Hits, error) {
	hits := AllHits()
	return hits, x.read(shard, func(r *reader) error {
		isLeft := true
		for i := 0; isLeft && i < len(query.AnyOf); i++ {
			isLeft = hits.narrow(r.find(query.AnyOf[i]...))
		}
		// together has the slots that hold every word so far.
		var together codeSet
		for i := 0; isLeft && i < len(query.Words) && ctx.Err() == nil; i++ {
			found := r.find(query.Words[i])
			isLeft = hits.narrow(found)
			if i == 0 {
				together = *found
			}
			for word := range together {
				together[word] &= found[word]
			}
		}
		hits.Certain = hits.Possible
		if isLeft && len(query.Words) > 1 {
			hits.demandOneStep(&together, r)
		}
		return ctx.Err()
	})
}

// narrow keeps the partitions that were found, and reports whether any are left.
func (h *Hits) narrow(found *codeSet) bool {
	var left uint64
	for group := range h.Possible {
		h.Possible[group] &= found.anywhere(group)
		left |= h.Possible[group]
	}
	return left != 0
}

// demandOneStep applies the rule that Slot states.
func (h *Hits) demandOneStep(together *codeSet, r *reader) {
	for group := range h.Certain {
		h.Certain[group] &= together.inSteps(group)
	}
	if h.Certain == h.Possible {
		return
	}
	overflowed := r.find(Overflowed)
	for group := range h.Possible {
		h.Possible[group] &= h.Certain[group] | overflowed.anywhere(group)
	}
}

// manyTerms is how many make it worth reading the segments' filters first.
const manyTerms = 32

// Holders calls visit with the partitions of one shard that hold each term, in any slot. It skips the
// terms that none holds, which costs little. The Bitmap lasts for the visit.
func (x *Index) Holders(ctx context.Context, shard int, terms []Term, visit func(term int, holders *Bitmap)) error {
	return x.read(shard, func(r *reader) error {
		find := func(i int) *codeSet { return r.find(terms[i]) }
		if len(terms) >= manyTerms {
			r.sift(terms)
			find = func(i int) *codeSet { return r.findSifted(terms, i) }
		}
		holders := new(Bitmap)
		for i := range terms {
			found := find(i)
			if !r.foundAny {
				continue
			}
			for group := range holders {
				holders[group] = found.anywhere(group)
			}
			visit(i, holders)
		}
		return ctx.Err()
	})
}
