package badgerstore_test

import (
	"encoding/binary"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/core/words"
)

const project = "shop"

func open(t *testing.T, dir string) *badgerstore.Store {
	store, err := badgerstore.Open(badgerstore.Options{Dir: dir})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return store
}

func reopen(t *testing.T, store *badgerstore.Store, dir string) *badgerstore.Store {
	require.NoError(t, store.Close())
	return open(t, dir)
}

func traceID(n int) (id core.TraceID) {
	binary.BigEndian.PutUint64(id[:], uint64(n+1)*0x9E3779B97F4A7C15)
	return id
}

// call is step number step of run number run.
func call(run, step int, said string) core.Span {
	span := core.Span{
		TraceID: traceID(run), Name: "chat", Kind: core.KindModelGeneration, Status: core.StatusOK,
		StartTime: core.Time(1e18 + run), EndTime: core.Time(1e18 + run + 1 + run*7919%100_000),
		Output: core.PayloadOf(core.NewPart(fmt.Sprintf("%q", said))), Correlation: core.Correlation{Project: project},
	}
	binary.BigEndian.PutUint64(span.SpanID[:], uint64(step+1))
	span.Derive()
	return span
}

func write(t *testing.T, store core.Store, spans ...core.Span) {
	require.NoError(t, store.Write(t.Context(), &core.Batch{Spans: spans}))
}

func query(t *testing.T, q string) *words.Query {
	parsed, err := words.Parse(q)
	require.NoError(t, err)
	return parsed
}

// find returns the runs that hold q, oldest first.
func find(t *testing.T, store core.Store, q string) (ids []core.TraceID) {
	runs, err := store.Runs(t.Context(), core.RunFilter{Project: project, Query: query(t, q)},
		core.Page{Sort: core.SortTime, Ascending: true, Limit: 100_000})
	require.NoError(t, err)
	for _, run := range runs {
		ids = append(ids, run.TraceID)
	}
	return ids
}

func runs(numbers ...int) (ids []core.TraceID) {
	for _, n := range numbers {
		ids = append(ids, traceID(n))
	}
	return ids
}
