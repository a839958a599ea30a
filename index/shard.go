package index

import (
	"encoding/binary"
	"errors"
	"sync"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"
	zap "github.com/blevesearch/zapx/v17"
)

var markKey = []byte("mark")

// faults has the channel of each open shard by its path. Bleve reports trouble in its background
// work only to a callback that it finds by name, and would leave a batch waiting for ever.
var faults sync.Map

const faultCallback = "mcpd"

func init() {
	// Bleve would make room for a hundred more documents than a batch has.
	zap.NewSegmentBufferNumResultsBump = 0
	scorch.RegistryAsyncErrorCallbacks[faultCallback] = func(err error, path string) {
		if fault, open := faults.Load(path); open {
			select {
			case fault.(chan error) <- err:
			default:
			}
		}
	}
}

// shard is one Bleve index.
type shard struct {
	dir   string
	bleve bleve.Index
	fault chan error
}

func (x *Index) openShard(dir string) (*shard, error) {
	index, err := scorch.NewScorch(scorch.Name, map[string]any{
		"path":                   dir,
		"asyncErrorCallbackName": faultCallback,
		// Merging costs as much as building. A full buffer's segment is left alone, and only the
		// small ones that restarts and late arrivals leave are merged.
		"scorchMergePlanOptions": map[string]any{"FloorSegmentFileSize": 128 << 10, "MaxSegmentFileSize": 2 << 20},
	}, x.analysis)
	if err != nil {
		return nil, err
	}
	s := &shard{dir: dir, bleve: index, fault: make(chan error, 1)}
	if err := index.Open(); err != nil {
		return nil, err
	}
	faults.Store(dir, s.fault)
	return s, nil
}

func (s *shard) close() error {
	faults.Delete(s.dir)
	return s.bleve.Close()
}

func (s *shard) mark() (int64, error) {
	reader, err := s.bleve.Reader()
	if err != nil {
		return 0, err
	}
	value, err := reader.GetInternal(markKey)
	mark, _ := binary.Varint(value)
	return mark, errors.Join(err, reader.Close())
}

// write stores a table, together with the mark that it brings the shard to, and returns once it is on disk.
func (s *shard) write(t *table, mark int64) error {
	batch := bleve.NewBatch()
	for _, d := range documentsOf(t) {
		batch.Update(d)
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
