//go:build unix

package postgres

import (
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/postgres/pgtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/core/store/storetest"
	"github.com/mcpd/mcpd/core/words"
)

const project = "shop"

func spanOf(run, step int, text string) core.Span {
	span := core.Span{
		Name: "chat", Kind: core.KindModelGeneration, Status: core.StatusOK, Correlation: core.Correlation{Project: project},
		StartTime: core.Time(run*1000 + step), EndTime: core.Time(run*1000 + step + 10), Output: core.TextPayload(text),
	}
	binary.BigEndian.PutUint64(span.TraceID[:], uint64(run))
	binary.BigEndian.PutUint64(span.SpanID[:], uint64(step+1))
	binary.BigEndian.PutUint64(span.ParentSpanID[:], uint64(step))
	span.Derive()
	return span
}

func query(t testing.TB, q string) *words.Query {
	parsed, err := words.Parse(q)
	require.NoError(t, err)
	return parsed
}

// openTogether opens several stores on an empty database at the same moment.
func openTogether(t *testing.T, url string) []*sqlstore.Store {
	stores, errs := make([]*sqlstore.Store, 3), make([]error, 3)
	var opening sync.WaitGroup
	for i := range stores {
		opening.Go(func() { stores[i], errs[i] = Open(t.Context(), Options{URL: url}) })
	}
	opening.Wait()
	for i, store := range stores {
		require.NoError(t, errs[i])
		t.Cleanup(func() { require.NoError(t, store.Close()) })
	}
	return stores
}

// everyServer gives each write to any of several stores, whose caches therefore fall behind.
type everyServer struct {
	core.Store
	writers []*sqlstore.Store
}

func (s everyServer) Write(ctx context.Context, batch *core.Batch) error {
	return s.writers[rand.N(len(s.writers))].Write(ctx, batch)
}

func (s everyServer) Close() error { return nil }

func TestSeveralServers(t *testing.T) {
	t.Parallel()
	server := pgtest.Any(t)
	t.Run("pass the suite, whichever takes each write", func(t *testing.T) {
		storetest.Run(t, func(t *testing.T, indexLimit int) func() core.Store {
			if indexLimit != 0 {
				return backend(server)(t, indexLimit)
			}
			stores := openTogether(t, server.NewDatabase(t))
			return func() core.Store { return everyServer{stores[0], stores} }
		})
	})
	for name, check := range map[string]func(*testing.T, string, []*sqlstore.Store){
		"add to the same runs at once":       addToTheSameRuns,
		"list nothing past an open write":    listNothingPastAnOpenWrite,
		"take turns with a lease":            takeTurnsWithALease,
		"refuse another schema or its index": refuseWhatDiffers,
	} {
		t.Run(name, func(t *testing.T) {
			url := server.NewDatabase(t)
			check(t, url, openTogether(t, url))
		})
	}
}

func addToTheSameRuns(t *testing.T, _ string, stores []*sqlstore.Store) {
	const runs, steps, senders = 4, 70, 7
	var sending sync.WaitGroup
	for sender := range senders {
		sending.Go(func() {
			for step := sender; step < steps; step += senders {
				var batch core.Batch
				for _, run := range rand.Perm(runs) {
					span := spanOf(run+1, step, fmt.Sprintf("every word%d", step))
					span.Usage = &core.Usage{InputTokens: new(int64(5))}
					batch.Spans = append(batch.Spans, span)
				}
				assert.NoError(t, stores[sender%len(stores)].Write(t.Context(), &batch))
			}
		})
	}
	done := make(chan struct{})
	go func() { sending.Wait(); close(done) }()

	polled := map[string]bool{}
	page := core.Page{Sort: core.SortArrival, Ascending: true, Limit: runs * steps}
	for last := false; !last; {
		select {
		case <-done:
			last = true
		default:
		}
		spans, err := stores[0].Spans(t.Context(), core.SpanFilter{Project: project}, page, core.Outline)
		require.NoError(t, err)
		for _, span := range spans {
			page.After = new(span.Position(page.Sort))
			polled[page.After.ID] = true
		}
	}
	require.Len(t, polled, runs*steps)

	for step := range steps {
		found, err := stores[1].Runs(t.Context(), core.RunFilter{Project: project, Query: query(t, fmt.Sprintf("every word%d", step))}, core.Page{Limit: runs})
		require.NoError(t, err)
		require.Len(t, found, runs)
		require.Equal(t, steps, found[0].SpanCount)
	}
	// The steps form a chain, so only the last is billed.
	totals, err := stores[2].TallySpans(t.Context(), core.SpanFilter{Project: project}, core.Grouping{})
	require.NoError(t, err)
	require.EqualValues(t, 5*runs, totals[0].InputTokens)
}

func listNothingPastAnOpenWrite(t *testing.T, url string, stores []*sqlstore.Store) {
	slow, err := connect(t.Context(), url)
	require.NoError(t, err)
	defer slow.Close()
	poll := func(ctx context.Context) ([]core.Run, error) {
		return stores[0].Runs(ctx, core.RunFilter{Project: project}, core.Page{Sort: core.SortArrival, Ascending: true, Limit: 10})
	}
	require.NoError(t, slow.Write(t.Context(), func(tx sqlstore.Tx) error {
		_, err := tx.Lock(t.Context(), nil)
		require.NoError(t, err)
		require.NoError(t, stores[1].Write(t.Context(), &core.Batch{Spans: []core.Span{spanOf(1, 0, "stamped later, committed sooner")}}))

		impatient, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer cancel()
		_, err = poll(impatient)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		return nil
	}))
	listed, err := poll(t.Context())
	require.NoError(t, err)
	require.Len(t, listed, 1)
}

func takeTurnsWithALease(t *testing.T, _ string, stores []*sqlstore.Store) {
	takes := func(server int, term time.Duration) bool {
		held, err := stores[server].Lease(t.Context(), "job", term)
		require.NoError(t, err)
		return held
	}
	require.True(t, takes(0, time.Hour))
	require.False(t, takes(1, time.Hour))
	require.True(t, takes(0, -time.Second), "its holder renews it")
	require.True(t, takes(1, time.Hour), "it has run out")
	require.NoError(t, stores[1].Close())
	require.True(t, takes(2, time.Hour), "its holder has left")
}

func refuseWhatDiffers(t *testing.T, url string, _ []*sqlstore.Store) {
	_, err := Open(t.Context(), Options{URL: url, IndexLimit: 1000})
	require.ErrorContains(t, err, "--index-limit 0")

	db, err := connect(t.Context(), url)
	require.NoError(t, err)
	defer db.Close()
	_, err = db.pool.Exec(t.Context(), "UPDATE mcpd_schema SET version = 99")
	require.NoError(t, err)
	_, err = Open(t.Context(), Options{URL: url})
	require.ErrorContains(t, err, "version 99")
}
