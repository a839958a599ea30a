package index

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"

	bleve "github.com/blevesearch/bleve_index_api"
	"github.com/hashicorp/go-hclog"
)

// bufferBytes is when the buffer goes to Bleve. It bounds both memory and the catching up after a crash.
const bufferBytes = 8 << 20

const scratchDir = "scratch"

// Index is a set of shards and the buffer in front of them. The methods that only read are safe for
// concurrent use; the others are for one writer at a time.
type Index struct {
	dir string
	// analysis is Bleve's pool of analysers, which our documents give nothing to do.
	analysis *bleve.AnalysisQueue

	mu     sync.RWMutex
	shards map[int]*shard
	// unmerged has the shards that have gained a segment since Merge looked at them.
	unmerged map[int]bool
	// flushing is the previous buffer, searchable until Bleve has it.
	buffer, flushing *Buffer

	// flushed is closed when the last flush is over, and flushErr may be read from then on.
	flushed  chan struct{}
	flushErr error
}

// Open opens the index in dir, and drops the shards that are damaged.
func Open(dir string, log hclog.Logger) (*Index, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	x := &Index{
		dir: dir, analysis: bleve.NewAnalysisQueue(1), shards: map[int]*shard{}, unmerged: map[int]bool{},
		buffer: newBuffer(), flushed: make(chan struct{}),
	}
	close(x.flushed)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		number, err := strconv.Atoi(entry.Name())
		if err != nil && entry.Name() != scratchDir {
			continue // the store keeps more beside the index
		}
		if err == nil {
			s, err := x.reopenShard(path)
			if err == nil {
				x.shards[number], x.unmerged[number] = s, true
				continue
			}
			log.Warn("a shard of the index is damaged and will be built again", "shard", number, "error", err)
		}
		if err := os.RemoveAll(path); err != nil {
			return nil, errors.Join(err, x.closeShards())
		}
	}
	return x, nil
}

func (x *Index) path(shard int) string { return filepath.Join(x.dir, strconv.Itoa(shard)) }

// Mark returns the last mark that a shard has on disk, or zero. What came after it must be added again.
func (x *Index) Mark(shard int) (int64, error) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if s := x.shards[shard]; s != nil {
		return s.mark()
	}
	return 0, nil
}

// Add lets fill add terms, which are searchable when it returns.
func (x *Index) Add(fill func(*Buffer)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	fill(x.buffer)
}

// Checkpoint states that everything up to mark has been added, and that nothing added can be lost
// from the store any more. If the buffer is full it goes to Bleve, in the background.
func (x *Index) Checkpoint(mark int64) error {
	if x.buffer.bytes < bufferBytes {
		return nil
	}
	return x.startFlush(mark)
}

// IsWorthFlushing reports whether the buffer has enough for a lull to be spent on it.
func (x *Index) IsWorthFlushing() bool {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.buffer.bytes >= bufferBytes/8
}

// Flush is Checkpoint, but returns only when Bleve has everything.
func (x *Index) Flush(mark int64) error {
	if err := x.startFlush(mark); err != nil {
		return err
	}
	<-x.flushed
	return x.flushErr
}

func (x *Index) startFlush(mark int64) error {
	<-x.flushed
	if x.flushErr != nil {
		return x.flushErr
	}
	x.mu.Lock()
	full := x.buffer
	x.flushing, x.buffer = full, newBuffer()
	x.mu.Unlock()
	x.flushed = make(chan struct{})
	go func(done chan struct{}) {
		defer close(done)
		if err := x.write(full, mark); err != nil {
			x.flushErr = fmt.Errorf("write the index: %w", err)
		}
	}(x.flushed)
	return nil
}

func (x *Index) write(full *Buffer, mark int64) error {
	for number, terms := range full.shards {
		s := x.shards[number] // only a flush adds shards, and there is one at a time
		if s == nil {
			var err error
			if s, err = x.openShard(x.path(number)); err != nil {
				return err
			}
			x.mu.Lock()
			x.shards[number] = s
			x.mu.Unlock()
		}
		if err := s.write(terms, mark); err != nil {
			return err
		}
		x.noteUnmerged(number)
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.flushing = nil
	return nil
}

// Scratch returns an empty index in which to build a shard's replacement while this one is in use.
// Unlike the other methods it may be called beside the writer, though for one shard at a time.
func (x *Index) Scratch() (*Index, error) {
	dir := filepath.Join(x.dir, scratchDir)
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	return Open(dir, hclog.NewNullLogger())
}

// Replace deletes a shard's files and puts in their place those of a closed scratch index, if it has
// any. Before the next query, catchUp adds what arrived while that was built.
// After an error the shard answers nothing right, and the index must be opened again.
func (x *Index) Replace(number int, scratch *Index, mark int64, catchUp func(*Buffer) error) error {
	if err := x.Flush(mark); err != nil {
		return err
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if old := x.shards[number]; old != nil {
		delete(x.shards, number)
		// Renamed first, so that a crash cannot leave half a shard.
		if err := errors.Join(old.close(), os.Rename(x.path(number), filepath.Join(scratch.dir, "old"))); err != nil {
			return err
		}
	}
	if scratch.shards[number] != nil {
		if err := os.Rename(scratch.path(number), x.path(number)); err != nil {
			return err
		}
		s, err := x.openShard(x.path(number))
		if err != nil {
			return err
		}
		x.shards[number], x.unmerged[number] = s, true
	}
	return errors.Join(catchUp(x.buffer), os.RemoveAll(scratch.dir))
}

// Close closes the index without flushing it.
func (x *Index) Close() error {
	<-x.flushed
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.closeShards()
}

func (x *Index) closeShards() (err error) {
	for _, s := range x.shards {
		err = errors.Join(err, s.close())
	}
	x.analysis.Close()
	return err
}
