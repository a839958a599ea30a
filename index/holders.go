package index

import (
	"context"

	bleve "github.com/blevesearch/bleve_index_api"
)

// Holders calls visit with the folders of one slice that hold each term, in any lane. It skips the
// terms that none holds. The Bitmap lasts for the visit.
func (x *Index) Holders(ctx context.Context, number int, terms []Term, visit func(term int, folders *Bitmap)) error {
	x.mu.RLock()
	defer x.mu.RUnlock()
	var snapshot bleve.IndexReader
	if s := x.slices[number]; s != nil {
		var err error
		if snapshot, err = s.bleve.Reader(); err != nil {
			return err
		}
		defer func() { _ = snapshot.Close() }()
	}
	found, folders := new(codeSet), new(Bitmap)
	for i, term := range terms {
		x.buffer.read(number, term, found)
		x.flushing.read(number, term, found)
		if snapshot != nil {
			if err := readSlice(ctx, snapshot, term, found); err != nil {
				return err
			}
		}
		if *found == (codeSet{}) {
			continue
		}
		for group := range folders {
			folders[group] = found[group] | found[SliceGroups+group]
		}
		visit(i, folders)
		clear(found[:])
	}
	return nil
}
