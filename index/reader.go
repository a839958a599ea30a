package index

import (
	"errors"
	"slices"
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
	// filterBytes holds the segments' filters.
	filterBytes []byte
}

type segmentReader struct {
	segment.Segment
	keys segment.TermDictionary
	// filters is nil, or has one for each flush in the segment.
	filters []Filter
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
		// No document is ever deleted, so a segment's postings all count.
		for _, held := range snapshot.(*scorch.IndexSnapshot).Segments() {
			keys, err := held.Segment().Dictionary(keyField)
			if err != nil {
				return err
			}
			r.segments = append(r.segments, segmentReader{Segment: held.Segment(), keys: keys})
		}
	}
	err := use(r)
	return errors.Join(err, r.err)
}

// release keeps the reader's room, and nothing that would keep a buffer or a segment in memory.
func (r *reader) release() {
	r.tables, r.segments, r.list, r.postings, r.err = nil, nil, nil, nil, nil
	r.filterBytes = r.filterBytes[:0]
	readers.Put(r)
}

// useFilters makes find pass over the segments that cannot have a term.
func (r *reader) useFilters() {
	for i := range r.segments {
		s := &r.segments[i]
		r.eachValue(s, []byte(filterKey), func(filter []byte) {
			start := len(r.filterBytes)
			r.filterBytes = append(r.filterBytes, filter...)
			s.filters = append(s.filters, r.filterBytes[start:])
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
	if r.foundAny {
		r.found, r.foundAny = codeSet{}, false
	}
	for _, term := range terms {
		for _, t := range r.tables {
			r.foundAny = r.found.addBuffered(term, t) || r.foundAny
		}
		for i := range r.segments {
			r.findIn(&r.segments[i], term)
		}
	}
	return &r.found
}

func (r *reader) findIn(s *segmentReader, term Term) {
	hash := filterHash(bucketOf(term), checkOf(term))
	mayHave := func(f Filter) bool { return f.MayHave(hash) }
	if s.filters != nil && !slices.ContainsFunc(s.filters, mayHave) {
		return
	}
	r.eachValue(s, bucketKey(bucketOf(term)), func(packed []byte) {
		r.foundAny = r.found.addPacked(term, packed) || r.foundAny
	})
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
