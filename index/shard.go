package index

import (
	"context"
	"encoding/binary"
	"errors"
	"sync"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"
	zap "github.com/blevesearch/zapx/v17"
)

var markKey = []byte("mark")

// faults has what ends each open shard's sound, by its path. Bleve reports trouble in its background
// work only to a callback that it finds by name, and would leave a batch waiting for ever.
var faults sync.Map

const faultCallback = "mcpd"

func init() {
	// Bleve would make room for a hundred more documents than a batch has.
	zap.NewSegmentBufferNumResultsBump = 0
	scorch.RegistryAsyncErrorCallbacks[faultCallback] = func(err error, path string) {
		if fault, open := faults.Load(path); open {
			fault.(context.CancelCauseFunc)(err)
		}
	}
}

// shard is one Bleve index.
type shard struct {
	dir   string
	bleve bleve.Index
	// sound ends at a fault in Bleve's background work.
	sound context.Context
}

func (x *Index) openShard(dir string) (*shard, error) {
	index, err := scorch.NewScorch(scorch.Name, map[string]any{
		"path":                   dir,
		"asyncErrorCallbackName": faultCallback,
		// Bleve merges only the small segments that restarts and late arrivals leave. The others wait for Merge.
		"scorchMergePlanOptions": map[string]any{"FloorSegmentFileSize": 128 << 10, "MaxSegmentFileSize": 2 << 20},
	}, x.analysis)
	if err != nil {
		return nil, err
	}
	if err := index.Open(); err != nil {
		return nil, err
	}
	sound, fault := context.WithCancelCause(context.Background())
	faults.Store(dir, fault)
	return &shard{dir: dir, bleve: index, sound: sound}, nil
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
	batch := batchOf(func(bucket int) *blocks { return &t[bucket] })
	batch.SetInternal(markKey, binary.AppendVarint(nil, mark))
	return s.apply(batch)
}

func (s *shard) apply(batch *bleve.Batch) error {
	written := make(chan error, 1)
	go func() { written <- s.bleve.Batch(batch) }()
	select {
	case err := <-written:
		return err
	case <-s.sound.Done():
		return context.Cause(s.sound)
	}
}
