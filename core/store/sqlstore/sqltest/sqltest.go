// Package sqltest holds the tests that both databases pass, besides storetest's.
package sqltest

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"sync"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/core/store/storetest"
	"github.com/mcpd/mcpd/core/words"
)

// Database is one database, on which any number of servers can open a store.
type Database struct {
	Connect func(context.Context) (sqlstore.Database, error)
	// Values returns every string that is stored, in hidden rows too.
	Values func(*testing.T) [][]byte
	// AwaitWrites, if it is set, returns once all that was acknowledged is visible.
	AwaitWrites func()
}

// Backend makes an empty Database.
type Backend func(*testing.T) Database

// Open opens a store.
func (d Database) Open(ctx context.Context, options sqlstore.Options) (*sqlstore.Store, error) {
	db, err := d.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return sqlstore.Open(ctx, db, options)
}

// Remains implements storetest.Exposed.
func (d Database) Remains(t *testing.T) (remains []byte) {
	decoder, err := zstd.NewReader(nil)
	require.NoError(t, err)
	defer decoder.Close()
	for _, value := range d.Values(t) {
		if inflated, err := decoder.DecodeAll(value, nil); err == nil {
			value = inflated
		} else if inflated, isEntry := inflateEntry(value); isEntry {
			value = inflated
		}
		remains = append(remains, value...)
	}
	return remains
}

// inflateEntry reads an S2 block that is followed by its hash.
func inflateEntry(value []byte) ([]byte, bool) {
	block := value[:max(len(value)-8, 0)]
	if !bytes.Equal(value[len(block):], binary.LittleEndian.AppendUint64(nil, xxhash.Sum64(block))) {
		return nil, false
	}
	inflated, err := s2.Decode(nil, block)
	return inflated, err == nil
}

// Start opens some stores at the same moment. They are closed when the test ends.
func (d Database) Start(t *testing.T, count int, options sqlstore.Options) []*sqlstore.Store {
	stores := make([]*sqlstore.Store, count)
	errs := make([]error, count)
	Together(count, func(i int) { stores[i], errs[i] = d.Open(t.Context(), options) })
	require.NoError(t, errors.Join(errs...))
	for _, store := range stores {
		t.Cleanup(func() { require.NoError(t, store.Close()) })
	}
	return stores
}

// Together runs do so many times at once.
func Together(count int, do func(i int)) {
	var all sync.WaitGroup
	for i := range count {
		all.Go(func() { do(i) })
	}
	all.Wait()
}

// Spread gives the suite a store that stands for several servers behind a load balancer.
func (b Backend) Spread(servers int) storetest.Backend {
	return func(t *testing.T, indexLimit int) func() core.Store {
		database := b(t)
		return func() core.Store {
			stores := database.Start(t, servers, sqlstore.Options{IndexLimit: indexLimit})
			return &balanced{stores[0], database, stores}
		}
	}
}

// balanced gives each write to any server, and some reads too, so that any may apply an entry and
// their caches fall behind.
type balanced struct {
	core.Store
	Database
	servers []*sqlstore.Store
}

func (b *balanced) any() core.Store { return b.servers[rand.N(len(b.servers))] }

func (b *balanced) Write(ctx context.Context, batch *core.Batch) error {
	if b.AwaitWrites != nil {
		defer b.AwaitWrites()
	}
	return b.any().Write(ctx, batch)
}

func (b *balanced) Runs(ctx context.Context, filter core.RunFilter, page core.Page) ([]core.Run, error) {
	return b.any().Runs(ctx, filter, page)
}

func (b *balanced) DeleteRun(ctx context.Context, project string, id core.TraceID) (core.Deleted, error) {
	return b.any().DeleteRun(ctx, project, id)
}

func (b *balanced) SwapDocuments(ctx context.Context, documents []core.Document) ([]int64, error) {
	return b.any().SwapDocuments(ctx, documents)
}

func (b *balanced) InitState(ctx context.Context, key string, value []byte) ([]byte, error) {
	return b.any().InitState(ctx, key, value)
}

func (b *balanced) Close() (err error) {
	for _, server := range b.servers {
		err = errors.Join(err, server.Close())
	}
	return err
}

// Project is the one that Span's are in.
const Project = "shop"

// Span returns a model call of a run in which each step is the child of the one before.
func Span(run, step int, said string) core.Span {
	span := core.Span{
		Name: "chat", Kind: core.KindModelGeneration, Status: core.StatusOK,
		Correlation: core.Correlation{Project: Project},
		StartTime:   core.Time(run*1000 + step), EndTime: core.Time(run*1000 + step + 10),
		Output: core.TextPayload(said),
	}
	binary.BigEndian.PutUint64(span.TraceID[:], uint64(run))
	binary.BigEndian.PutUint64(span.SpanID[:], uint64(step+1))
	binary.BigEndian.PutUint64(span.ParentSpanID[:], uint64(step))
	span.Derive()
	return span
}

// Write writes spans.
func Write(t *testing.T, store core.Store, spans ...core.Span) {
	t.Helper()
	require.NoError(t, store.Write(t.Context(), &core.Batch{Spans: spans}))
}

// Query parses q.
func Query(t *testing.T, q string) *words.Query {
	parsed, err := words.Parse(q)
	require.NoError(t, err)
	return parsed
}

// Find returns the numbers of the runs that q finds, from the earliest.
func Find(t *testing.T, store core.Store, q string) (numbers []int) {
	t.Helper()
	page := core.Page{Sort: core.SortTime, Ascending: true, Limit: 1000}
	runs, err := store.Runs(t.Context(), core.RunFilter{Project: Project, Query: Query(t, q)}, page)
	require.NoError(t, err)
	for _, run := range runs {
		numbers = append(numbers, int(binary.BigEndian.Uint64(run.TraceID[:])))
	}
	return numbers
}
