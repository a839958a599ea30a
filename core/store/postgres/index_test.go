//go:build unix

package postgres

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/postgres/pgtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/core/store/sqlstore/sqltest"
)

// openBoth returns a store on a new database, and what lies beneath it.
func openBoth(t *testing.T) (*sqlstore.Store, *database) {
	db, err := connect(t.Context(), pgtest.Any(t).NewDatabase(t))
	require.NoError(t, err)
	store, err := sqlstore.Open(t.Context(), db, sqlstore.Options{})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return store, db
}

func valueOf[T any](t *testing.T, db *database, query string, args ...any) (value T) {
	require.NoError(t, db.pool.QueryRow(t.Context(), query, args...).Scan(&value))
	return value
}

// writeWord writes a run that has only one word, and returns its term.
func writeWord(t *testing.T, store core.Store, db *database, run int, word string) sqlstore.Term {
	span := sqltest.Span(run, 0, word)
	span.Name = word
	sqltest.Write(t, store, span)
	require.Equal(t, []int{run}, sqltest.Find(t, store, word))
	return sqlstore.TermOf(valueOf[[]byte](t, db, "SELECT terms FROM passages WHERE trace = $1", span.TraceID[:]))
}

func TestMergingKeepsSegmentsAndRewritesFew(t *testing.T) {
	const commits = 1 << 14
	for _, size := range []int64{1, 1 << 20} {
		var segments []segment
		var rewritten int64
		for range commits {
			segments = append(segments, segment{bytes: size})
			if due := outgrown(segments); len(due) > 0 {
				var merged segment
				for _, s := range due {
					merged.bytes += s.bytes
				}
				require.LessOrEqual(t, merged.bytes, int64(mostSegmentBytes))
				segments = append(segments[:len(segments)-len(due)], merged)
				rewritten += merged.bytes
			}
		}
		require.LessOrEqual(t, len(segments), int(commits*size/mostSegmentBytes)+bits.Len(commits))
		require.LessOrEqual(t, rewritten, commits*size*int64(bits.Len(commits)))
	}
	require.Len(t, outgrown(slices.Repeat([]segment{{bytes: 1}}, 1000)), mostSources)

	small, full := segment{bytes: 1}, segment{bytes: mostSegmentBytes}
	require.Equal(t, []segment{small, small}, outgrown([]segment{small, small, full, small}), "behind a full one")
	require.Empty(t, outgrown([]segment{{stop: mostSegmentNumbers}, {start: mostSegmentNumbers, stop: 1 << 26}}))
}

func TestAPurgeLeavesNoTermOfAnErasedRun(t *testing.T) {
	t.Parallel()
	store, db := openBoth(t)
	walnut := writeWord(t, store, db, 1, "walnut").AppendTo(nil)
	pagesWithIt := func() int {
		return valueOf[int](t, db, "SELECT count(*) FROM postings WHERE position($1 IN body) > 0", walnut)
	}
	for run := 2; run < 12; run++ {
		sqltest.Write(t, store, sqltest.Span(run, 0, "hazel"))
		require.Len(t, sqltest.Find(t, store, "hazel"), run-1)
	}
	require.NoError(t, db.Tidy(t.Context()))
	require.Equal(t, 1, pagesWithIt())

	_, err := store.DeleteRun(t.Context(), sqltest.Project, sqltest.Span(1, 0, "").TraceID)
	require.NoError(t, err)
	require.Empty(t, sqltest.Find(t, store, "walnut"))
	require.NoError(t, store.Purge(t.Context()))
	require.Zero(t, pagesWithIt())
	require.Len(t, sqltest.Find(t, store, "hazel"), 10)
}

func TestSearchesMissNothingWhileSegmentsMerge(t *testing.T) {
	t.Parallel()
	store, db := openBoth(t)
	const runs = 60
	var merging sync.WaitGroup
	finished := make(chan struct{})
	for _, purging := range []bool{false, true} {
		merging.Go(func() {
			for {
				select {
				case <-finished:
					return
				default:
					assert.NoError(t, db.mergeSegments(t.Context(), purging))
				}
			}
		})
	}
	stop := sync.OnceFunc(func() {
		close(finished)
		merging.Wait()
	})
	defer stop()
	for run := 1; run <= runs; run++ {
		// The second step replaces the row of the run before, which leaves a dead one behind.
		sqltest.Write(t, store, sqltest.Span(run, 0, fmt.Sprint("every own", run)), sqltest.Span(max(run-1, 1), 1, "more"))
		require.Len(t, sqltest.Find(t, store, "every"), run)
		require.Equal(t, []int{run/2 + 1}, sqltest.Find(t, store, fmt.Sprint("own", run/2+1)))
	}
	stop()
	require.NoError(t, db.Tidy(t.Context()))
	require.LessOrEqual(t, valueOf[int](t, db, "SELECT count(*) FROM segments"), 2*bits.Len(runs))
	require.Zero(t, valueOf[int](t, db, "SELECT count(*) FROM postings WHERE segment NOT IN (SELECT id FROM segments)"))
}

func TestTheListOfATooCommonTermIsNotRead(t *testing.T) {
	t.Parallel()
	store, db := openBoth(t)
	const runs = 9000
	common, rare := writeWord(t, store, db, 1, "every"), writeWord(t, store, db, 2, "walnut")
	var spans []core.Span
	for run := 3; run <= runs; run++ {
		spans = append(spans, sqltest.Span(run, 0, "every"))
	}
	sqltest.Write(t, store, spans...)
	require.Len(t, sqltest.Find(t, store, "walnut"), 1)
	all := func(_ *querier, segments []segment) ([]segment, error) { return segments, nil }
	_, err := db.replace(t.Context(), textIndex{sqltest.Project, sqlstore.Passages.Name}, math.MaxInt64, all)
	require.NoError(t, err)

	count := func(most int64, wanted sqlstore.Wanted) (count int) {
		require.NoError(t, db.Read(t.Context(), func(q sqlstore.Querier) (err error) {
			_, count, err = db.Candidates(t.Context(), q, sqlstore.Passages, sqltest.Project, most, wanted)
			return err
		}))
		return count
	}
	require.Equal(t, runs-1, count(math.MaxInt64, sqlstore.Wanted{{common}}))
	require.Equal(t, sqlstore.Uncounted, count(100, sqlstore.Wanted{{common}}))
	require.Equal(t, sqlstore.Uncounted, count(100, sqlstore.Wanted{{common, rare}}))
	require.Equal(t, 1, count(100, sqlstore.Wanted{{common}, {rare}}))
	require.Empty(t, sqltest.Find(t, store, "every walnut"), "a candidate is still checked")
}

func TestADamagedIndexHoldsUpNoOtherProjectsPurge(t *testing.T) {
	t.Parallel()
	store, db := openBoth(t)
	ctx := t.Context()
	projects := []string{"a", "b", "c", "d"}
	for _, project := range projects {
		span := sqltest.Span(1, 0, "walnut")
		span.Correlation.Project = project
		sqltest.Write(t, store, span)
		_, _, err := store.Run(ctx, project, span.TraceID, core.Outline)
		require.NoError(t, err)
	}
	_, err := db.pool.Exec(ctx, `DELETE FROM passages;
		UPDATE postings SET body = 'x' WHERE segment IN (SELECT id FROM segments WHERE project < 'd')`)
	require.NoError(t, err)
	require.ErrorIs(t, db.Reclaim(ctx), core.ErrDamaged)
	require.Zero(t, valueOf[int](t, db, "SELECT count(*) FROM segments WHERE project = 'd'"))
}

func TestOneLongRunDoesNotMakeItsWordCommon(t *testing.T) {
	t.Parallel()
	store, _ := openBoth(t)
	var long, others []core.Span
	for step := range 6000 {
		span := sqltest.Span(1, step, "walnut")
		span.ParentSpanID = core.SpanID{}
		long = append(long, span)
	}
	sqltest.Write(t, store, long...)
	require.Len(t, sqltest.Find(t, store, "walnut"), 1)
	for run := 2; run <= 10_000; run++ {
		others = append(others, sqltest.Span(run, 0, "every"))
	}
	sqltest.Write(t, store, others...)
	counts, err := store.CountTerms(t.Context(), sqltest.Project, core.SignalSpan, []string{"walnut"}, 1)
	require.NoError(t, err)
	require.Equal(t, []int{1}, counts.Holders)
}
