package index

import (
	"context"

	bleve "github.com/blevesearch/bleve_index_api"
)

// Query asks for the folders that hold all of Words, and at least one term from each list in AnyOf.
type Query struct {
	Words []Term
	AnyOf [][]Term
}

// IsEmpty reports whether every folder matches.
func (q *Query) IsEmpty() bool { return len(q.Words) == 0 && len(q.AnyOf) == 0 }

// Hits is the answer for one slice.
type Hits struct {
	Folders Bitmap
	// Together holds those of Folders in which the words are known to be in one span.
	Together Bitmap
}

// Match answers a query that is not empty for one slice.
func (x *Index) Match(ctx context.Context, number int, query *Query) (*Hits, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var snapshot bleve.IndexReader
	if s := x.slices[number]; s != nil {
		var err error
		if snapshot, err = s.bleve.Reader(); err != nil {
			return nil, err
		}
		defer func() { _ = snapshot.Close() }()
	}
	hits := new(Hits)
	for group := range hits.Folders {
		hits.Folders[group], hits.Together[group] = ^uint64(0), ^uint64(0)
	}
	for i := range len(query.AnyOf) + len(query.Words) {
		terms, isWord := query.step(i)
		var found codeSet
		for _, term := range terms {
			x.buffer.read(number, term, &found)
			x.flushing.read(number, term, &found)
			if snapshot == nil {
				continue
			}
			if err := readSlice(ctx, snapshot, term, &found); err != nil {
				return nil, err
			}
		}
		if !hits.narrow(&found, isWord && len(query.Words) > 1) {
			break
		}
	}
	return hits, nil
}

func (q *Query) step(i int) (terms []Term, isWord bool) {
	if i < len(q.AnyOf) {
		return q.AnyOf[i], false
	}
	return q.Words[i-len(q.AnyOf):][:1], true
}

// narrow keeps the folders that were found, and reports whether any are left.
func (h *Hits) narrow(found *codeSet, mustBePinned bool) bool {
	var left uint64
	for group := range h.Folders {
		pinned := found[SliceGroups+group]
		h.Folders[group] &= found[group] | pinned
		h.Together[group] &= h.Folders[group]
		if mustBePinned {
			h.Together[group] &= pinned
		}
		left |= h.Folders[group]
	}
	return left != 0
}
