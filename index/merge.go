package index

import (
	"errors"
	"slices"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"
)

// Each flush repeats most of the terms of the one before, which is a third of a shard's size. Bleve's own
// merging keeps the documents as they are, so Merge replaces those of several segments with one set.

// mostMergedBytes bounds the segments that are merged at once, since Bleve builds the new one in memory.
const mostMergedBytes = 20 << 20

// mergeable returns the smallest segments of a snapshot, if two or more can be merged.
func mergeable(snapshot bleve.IndexReader) []*scorch.SegmentSnapshot {
	segments := slices.Clone(snapshot.(*scorch.IndexSnapshot).Segments())
	// One that is not yet a file has no size.
	segments = slices.DeleteFunc(segments, func(s *scorch.SegmentSnapshot) bool { return s.FileSize() == 0 })
	slices.SortFunc(segments, func(a, b *scorch.SegmentSnapshot) int { return int(a.FileSize() - b.FileSize()) })
	count := 0
	for bytes := int64(0); count < len(segments); count++ {
		if bytes += segments[count].FileSize(); bytes > mostMergedBytes {
			break
		}
	}
	if count < 2 {
		return nil
	}
	return segments[:count]
}

// HasMerge reports whether Merge may have work.
func (x *Index) HasMerge() bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return len(x.unmerged) > 0
}

// Merge merges some segments of one shard. It may be called beside the writer, but not beside Replace or Close.
func (x *Index) Merge() error {
	number, s := x.takeUnmerged()
	if s == nil {
		return nil
	}
	snapshot, err := s.bleve.Reader()
	if err != nil {
		return err
	}
	batch, err := mergingBatch(mergeable(snapshot))
	if err = errors.Join(err, snapshot.Close()); err != nil || batch == nil {
		return err
	}
	defer x.noteUnmerged(number)
	if err := s.apply(batch); err != nil {
		return err
	}
	// Bleve may leave the old files until its next batch.
	return s.apply(bleve.NewBatch())
}

// takeUnmerged returns any shard that is due, or nil.
func (x *Index) takeUnmerged() (int, *shard) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for number := range x.unmerged {
		delete(x.unmerged, number)
		return number, x.shards[number]
	}
	return 0, nil
}

func (x *Index) noteUnmerged(number int) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.unmerged[number] = true
}

// mergingBatch returns nil for no segments.
func mergingBatch(segments []*scorch.SegmentSnapshot) (*bleve.Batch, error) {
	if segments == nil {
		return nil, nil
	}
	r := new(reader)
	if err := r.open(segments); err != nil {
		return nil, err
	}
	var postings blocks
	batch := batchOf(func(bucket int) *blocks {
		postings.last = postings.last[:0]
		for s := range r.segments {
			r.eachValue(&r.segments[s], bucketKey(bucket), func(packed []byte) {
				postings.last = appendPostings(postings.last, packed)
			})
		}
		return &postings
	})
	for _, s := range segments {
		for number := range s.Segment().Count() {
			id, err := s.DocID(number)
			r.note(err)
			batch.Delete(string(id))
		}
	}
	return batch, r.err
}

// appendPostings is the reverse of packer.pack.
func appendPostings(postings []posting, packed []byte) []posting {
	for check, lists := range packedTerms(packed) {
		for l := range eachList(lists) {
			postings = append(postings, postingOf(check, l.first))
			for c := range l.others {
				postings = append(postings, postingOf(check, c))
			}
		}
	}
	return postings
}
