package index

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"
)

var markKey = []byte("mark")

// analysis is Bleve's pool of analysers, which our documents give nothing to do.
var analysis = sync.OnceValue(func() *bleve.AnalysisQueue { return bleve.NewAnalysisQueue(1) })

// faults has the channel of each open slice by its path. Bleve reports trouble in its background
// work only to a callback that it finds by name, and would leave a batch waiting for ever.
var faults sync.Map

const faultCallback = "mcpd"

func init() {
	scorch.RegistryAsyncErrorCallbacks[faultCallback] = func(err error, path string) {
		if fault, open := faults.Load(path); open {
			select {
			case fault.(chan error) <- err:
			default:
			}
		}
	}
}

// slice is one Bleve index.
type slice struct {
	dir   string
	bleve bleve.Index
	fault chan error
	pages atomic.Pointer[pageList]
}

// pageList says which page each document of one snapshot is.
type pageList struct {
	snapshot bleve.IndexReader
	pages    []page
}

func openSlice(dir string) (*slice, error) {
	index, err := scorch.NewScorch(scorch.Name, map[string]any{
		"path":                   dir,
		"asyncErrorCallbackName": faultCallback,
		// Merging costs as much as building. A full buffer's segment is left alone, and only the
		// small ones that restarts and late arrivals leave are merged.
		"scorchMergePlanOptions": map[string]any{"FloorSegmentFileSize": 128 << 10, "MaxSegmentFileSize": 2 << 20},
	}, analysis())
	if err != nil {
		return nil, err
	}
	s := &slice{dir: dir, bleve: index, fault: make(chan error, 1)}
	if err := index.Open(); err != nil {
		return nil, err
	}
	faults.Store(dir, s.fault)
	return s, nil
}

func (s *slice) close() error {
	faults.Delete(s.dir)
	return s.bleve.Close()
}

func (s *slice) mark() (int64, error) {
	reader, err := s.bleve.Reader()
	if err != nil {
		return 0, err
	}
	value, err := reader.GetInternal(markKey)
	mark, _ := binary.Varint(value)
	return mark, errors.Join(err, reader.Close())
}

// write stores pages, together with the mark that they bring the slice to, and returns once they are on disk.
func (s *slice) write(pages map[page]*table, mark int64) error {
	batch := bleve.NewBatch()
	flush := rand.Text()[:10]
	for p, t := range pages {
		batch.Update(&document{id: fmt.Sprint(flush, p), page: p, table: t})
	}
	batch.SetInternal(markKey, binary.AppendVarint(nil, mark))
	written := make(chan error, 1)
	go func() { written <- s.bleve.Batch(batch) }()
	select {
	case err := <-written:
		return err
	case err := <-s.fault:
		return err
	}
}

// sliceReader reads one snapshot of a slice.
type sliceReader struct {
	bleve.IndexReader
	pages []page
}

func (s *slice) reader(ctx context.Context) (*sliceReader, error) {
	snapshot, err := s.bleve.Reader()
	if err != nil {
		return nil, err
	}
	r := &sliceReader{IndexReader: snapshot}
	if known := s.pages.Load(); known != nil && known.snapshot == snapshot {
		r.pages = known.pages
		return r, nil
	}
	// No document is ever deleted, so their numbers have no gaps.
	err = r.postings(ctx, []byte(pageTerm), func(_, frequency uint64) { r.pages = append(r.pages, page(frequency-1)) })
	if err != nil {
		return nil, errors.Join(err, snapshot.Close())
	}
	s.pages.Store(&pageList{snapshot, r.pages})
	return r, nil
}

func (r *sliceReader) postings(ctx context.Context, term []byte, visit func(doc, frequency uint64)) error {
	postings, err := r.TermFieldReader(ctx, term, termField, true, false, false)
	if err != nil {
		return err
	}
	var room bleve.TermFieldDoc
	for {
		posting, err := postings.Next(&room)
		if posting == nil || err != nil {
			return errors.Join(err, postings.Close())
		}
		visit(binary.BigEndian.Uint64(posting.ID), posting.Freq)
	}
}

// read adds to found the folders that hold a term. r may be nil.
func (r *sliceReader) read(ctx context.Context, term *Term, found *[lanes]Bitmap) error {
	if r == nil {
		return nil
	}
	return r.postings(ctx, term.bytes(), func(doc, mask uint64) {
		p := r.pages[doc]
		found[p.lane()][p.group()] |= mask
	})
}
