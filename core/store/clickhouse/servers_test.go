package clickhouse

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/clickhouse/chtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

func batchOf(project string, run int, name string) *core.Batch {
	span := core.Span{SpanID: core.SpanID{1}, Name: name, StartTime: 1, Correlation: core.Correlation{Project: project}}
	binary.BigEndian.PutUint64(span.TraceID[:], uint64(run))
	return &core.Batch{Spans: []core.Span{span}}
}

type servers struct {
	databases [3]*database
	stores    [3]*sqlstore.Store
}

func (s *servers) together(do func(i int)) {
	var all sync.WaitGroup
	for i := range s.stores {
		all.Go(func() { do(i) })
	}
	all.Wait()
}

func TestSeveralServers(t *testing.T) {
	t.Parallel()
	engine := chtest.Any(t)
	options := Options{URL: engine.NewDatabase(t), Cluster: engine.Cluster}
	var s servers
	s.together(func(i int) {
		var err error
		if s.databases[i], err = connect(t.Context(), options); assert.NoError(t, err) {
			s.stores[i], err = sqlstore.Open(t.Context(), s.databases[i], 0)
			assert.NoError(t, err)
		}
	})
	require.False(t, t.Failed())
	defer s.together(func(i int) { assert.NoError(t, s.stores[i].Close()) })
	t.Run("agree on a secret", s.agreeOnASecret)
	t.Run("never share a lease", s.neverShareALease)
	t.Run("hand a project over", s.handAProjectOver)
	t.Run("keep a claim during a slow insert", s.keepAClaimDuringASlowInsert)
	t.Run("purge deleted rows", s.purgeDeletedRows)
	t.Run("take long lists", s.takeLongLists)
	t.Run("keep values out of errors", s.keepValuesOutOfErrors)
}

func (s *servers) agreeOnASecret(t *testing.T) {
	var secrets [len(s.stores)][]byte
	s.together(func(i int) {
		var err error
		secrets[i], err = s.stores[i].InitState(t.Context(), "secret", []byte(rand.Text()))
		assert.NoError(t, err)
	})
	require.NotEmpty(t, secrets[0])
	require.True(t, bytes.Equal(secrets[0], secrets[1]) && bytes.Equal(secrets[0], secrets[2]))
}

func (s *servers) neverShareALease(t *testing.T) {
	for round := range 3 {
		var holders atomic.Int32
		ask := func(i int) {
			held, err := s.stores[i].Lease(t.Context(), fmt.Sprint("job", round), time.Hour)
			if assert.NoError(t, err) && held {
				holders.Add(1)
			}
		}
		s.together(ask)
		require.LessOrEqual(t, holders.Swap(0), int32(1))
		for i := range s.stores {
			ask(i)
		}
		require.EqualValues(t, 1, holders.Load())
	}
}

func (s *servers) handAProjectOver(t *testing.T) {
	ctx, first, second := t.Context(), s.stores[0], s.stores[1]
	s.databases[0].claims.set("", claim{}, core.Now().Add(time.Hour)) // its clock is ahead
	require.NoError(t, first.Write(ctx, batchOf("shop", 2, "first")))
	require.ErrorIs(t, second.Write(ctx, batchOf("shop", 1, "second")), errOtherWriter)
	_, err := second.DeleteRun(ctx, "shop", core.TraceID{1})
	require.ErrorIs(t, err, errOtherWriter)
	require.NoError(t, second.Write(ctx, batchOf("bank", 1, "another project")))

	require.NoError(t, first.Close())
	require.NoError(t, second.Write(ctx, batchOf("shop", 1, "second")))
	arrived, err := s.stores[2].Runs(ctx, core.RunFilter{Project: "shop"}, core.Page{Sort: core.SortArrival, Ascending: true, Limit: 5})
	require.NoError(t, err)
	require.Len(t, arrived, 2)
	require.Equal(t, "second", arrived[1].Name)
}

func (s *servers) purgeDeletedRows(t *testing.T) {
	ctx, store, db := t.Context(), s.stores[2], s.databases[2]
	rowsOf := func(batch *core.Batch) (count int64) {
		all := build("SELECT count() FROM "+db.table()+" WHERE project = 'purged' AND trace = ?", batch.Spans[0].TraceID.String())
		require.NoError(t, db.client.Query(ctx, all, []any{&count}, func() error { return nil }))
		return count
	}
	kept, gone, back := batchOf("purged", 1, "kept"), batchOf("purged", 2, "gone"), batchOf("purged", 3, "back")
	for _, batch := range []*core.Batch{kept, gone, back} {
		require.NoError(t, store.Write(ctx, batch))
	}
	for _, batch := range []*core.Batch{gone, back} {
		_, err := store.DeleteRun(ctx, "purged", batch.Spans[0].TraceID)
		require.NoError(t, err)
	}
	require.NoError(t, store.Write(ctx, back))
	require.Positive(t, rowsOf(gone))
	require.NoError(t, store.Purge(ctx))
	require.Zero(t, rowsOf(gone))
	require.Positive(t, rowsOf(kept))
	require.Equal(t, rowsOf(kept), rowsOf(back))
}

func (s *servers) takeLongLists(t *testing.T) {
	const runs = 8000
	var batch core.Batch
	var ids []core.TraceID
	for run := 1; run <= runs; run++ {
		batch.Spans = append(batch.Spans, batchOf("long", run, "chat").Spans...)
		ids = append(ids, batch.Spans[run-1].TraceID)
	}
	require.NoError(t, s.stores[2].Write(t.Context(), &batch))
	totals, err := s.stores[2].TallyRuns(t.Context(), core.RunFilter{Project: "long", TraceIDs: ids[1:]}, core.Grouping{})
	require.NoError(t, err)
	require.EqualValues(t, runs-1, totals[0].Count)
}

func (s *servers) keepValuesOutOfErrors(t *testing.T) {
	err := s.databases[2].client.exec(t.Context(), build("SELECT toInt64(?)", "what a customer said"))
	require.ErrorContains(t, err, "CANNOT_PARSE_TEXT")
	require.NotContains(t, err.Error(), "customer")
}
