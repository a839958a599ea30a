package index

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"
)

var markKey = []byte("mark")

// analysis is Bleve's pool of analysers, which our documents give nothing to do.
var analysis = sync.OnceValue(func() *bleve.AnalysisQueue { return bleve.NewAnalysisQueue(1) })

// slice is one Bleve index.
type slice struct {
	bleve bleve.Index
	pages atomic.Pointer[pageList]
}

// pageList says which page each document of one snapshot is.
type pageList struct {
	snapshot bleve.IndexReader
	pages    []page
}

func openSlice(dir string) (s *slice, err error) {
	// A damaged file can make Bleve or Bolt read past the end of its mapping.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			s, err = nil, fmt.Errorf("damaged files: %v", fault)
		}
	}()
	if err := dropDamagedSegments(dir); err != nil {
		return nil, err
	}
	index, err := scorch.NewScorch(scorch.Name, map[string]any{
		"path":         dir,
		"bolt_timeout": "5s",
		// Merging costs as much as building. A full buffer's segment is left alone, and only the
		// small ones that restarts and late arrivals leave are merged.
		"scorchMergePlanOptions": map[string]any{"FloorSegmentFileSize": 128 << 10, "MaxSegmentFileSize": 2 << 20},
	}, analysis())
	if err == nil {
		err = index.Open()
	}
	if err != nil {
		return nil, err
	}
	return &slice{bleve: index}, nil
}

// dropDamagedSegments removes the segments that fail their checksum, which Bleve writes and never
// checks. Bleve then opens without the snapshot that needs them, and so without its mark.
func dropDamagedSegments(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, os.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); filepath.Ext(path) == ".zap" && !isIntact(path) {
			err = errors.Join(err, os.Remove(path))
		}
	}
	return err
}

func isIntact(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return false
	}
	sum, stored := crc32.NewIEEE(), uint32(0)
	_, err = io.CopyN(sum, file, info.Size()-crc32.Size)
	return err == nil && binary.Read(file, binary.BigEndian, &stored) == nil && stored == sum.Sum32()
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
	return s.bleve.Batch(batch)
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
