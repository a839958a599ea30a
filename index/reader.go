package index

import (
	"errors"
	"sync"

	"github.com/blevesearch/bleve/v2/index/scorch"
	segment "github.com/blevesearch/scorch_segment_api/v2"
)

// reader looks terms up in one shard: in the buffers, and in the segments of one Bleve snapshot. It
// goes to the segments' dictionaries itself, since Bleve's own readers are set up anew for each term.
// It keeps its first error, and finds nothing right after one.
type reader struct {
	tables   []*table
	segments []segmentReader
	err      error

	// found is what find returns, and foundAny says whether that is not empty.
	found    codeSet
	foundAny bool

	list     segment.PostingsList
	postings segment.PostingsIterator
	// mayHave is what sift found, by term and then by segment.
	mayHave []bool
}

type segmentReader struct {
	segment.Segment
	keys segment.TermDictionary
}

var readers = sync.Pool{New: func() any { return new(reader) }}

// read holds the index still while use looks terms up.
func (x *Index) read(number int, use func(*reader) error) error {
	r := readers.Get().(*reader)
	defer r.release()
	x.mu.RLock()
	defer x.mu.RUnlock()
	for _, buffer := range [...]*Buffer{x.buffer, x.flushing} {
		if buffer != nil && buffer.shards[number] != nil {
			r.tables = append(r.tables, buffer.shards[number])
		}
	}
	if s := x.shards[number]; s != nil {
		snapshot, err := s.bleve.Reader()
		if err != nil {
			return err
		}
		defer func() { _ = snapshot.Close() }()
		if err := r.open(snapshot.(*scorch.IndexSnapshot).Segments()); err != nil {
			return err
		}
	}
	err := use(r)
	return errors.Join(err, r.err)
}

// open adds segments. Their deleted documents count too, since only a merge deletes, and keeps every posting.
func (r *reader) open(segments []*scorch.SegmentSnapshot) error {
	for _, held := range segments {
		keys, err := held.Segment().Dictionary(keyField)
		if err != nil {
			return err
		}
		r.segments = append(r.segments, segmentReader{Segment: held.Segment(), keys: keys})
	}
	return nil
}

// release keeps the reader's room, and nothing that would keep a buffer or a segment in memory.
func (r *reader) release() {
	r.tables, r.segments, r.list, r.postings, r.err = nil, nil, nil, nil, nil
	readers.Put(r)
}

// sift notes which of many terms each segment may have, so that findSifted can pass over the others.
func (r *reader) sift(terms []Term) {
	r.mayHave = append(r.mayHave[:0], make([]bool, len(terms)*len(r.segments))...)
	for s := range r.segments {
		r.eachValue(&r.segments[s], []byte(filterKey), func(filter []byte) {
			for i, term := range terms {
				if Filter(filter).MayHave(filterHash(bucketOf(term), checkOf(term))) {
					r.mayHave[i*len(r.segments)+s] = true
				}
			}
		})
	}
}

func (r *reader) note(err error) {
	if r.err == nil {
		r.err = err
	}
}

// find returns the codes that have any of the terms. They last until the next call.
func (r *reader) find(terms ...Term) *codeSet {
	r.forget()
	for _, term := range terms {
		r.add(term, nil)
	}
	return &r.found
}

// findSifted is find for one of the terms that sift was given.
func (r *reader) findSifted(terms []Term, i int) *codeSet {
	r.forget()
	r.add(terms[i], r.mayHave[i*len(r.segments):])
	return &r.found
}

func (r *reader) forget() {
	if r.foundAny {
		r.found, r.foundAny = codeSet{}, false
	}
}

// add reads the segments that may have a term, or with nil all of them.
func (r *reader) add(term Term, mayHave []bool) {
	for _, t := range r.tables {
		r.foundAny = r.found.addBuffered(term, t) || r.foundAny
	}
	for s := range r.segments {
		if mayHave == nil || mayHave[s] {
			r.eachValue(&r.segments[s], bucketKey(bucketOf(term)), func(packed []byte) {
				r.foundAny = r.found.addPacked(term, packed) || r.foundAny
			})
		}
	}
}

// eachValue visits what a segment's documents with a key store. The bytes last for the visit.
func (r *reader) eachValue(s *segmentReader, key []byte, visit func(value []byte)) {
	list, err := s.keys.PostingsList(key, nil, r.list)
	if err != nil || list.Count() == 0 {
		r.note(err)
		return
	}
	r.list, r.postings = list, list.Iterator(false, false, false, r.postings)
	for {
		posting, err := r.postings.Next()
		if posting == nil || err != nil {
			r.note(err)
			return
		}
		r.note(s.VisitStoredFields(posting.Number(), func(field string, _ byte, value []byte, _ []uint64) bool {
			if field == valueField {
				visit(value)
			}
			return true
		}))
	}
}
