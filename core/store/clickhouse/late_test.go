package clickhouse

import (
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/clickhouse/chtest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
	"github.com/mcpd/mcpd/core/store/sqlstore/sqltest"
)

// lateness is two servers, of which the slow one's inserts can be held back.
type lateness struct {
	sqltest.Database
	proxy      *chtest.Proxy
	slow, fast *sqlstore.Store
}

func TestALateInsert(t *testing.T) {
	t.Parallel()
	server := chtest.Any(t)
	for name, check := range map[string]func(*lateness, *testing.T){
		"keeps its own text, and is polled":   (*lateness).isPolled,
		"does not replace a later version":    (*lateness).losesToALaterVersion,
		"does not bring an erased run back":   (*lateness).staysErased,
		"of a frozen server's commit is void": (*lateness).frozenCommitIsVoid,
		"is refused after some minutes":       (*lateness).isRefused,
	} {
		t.Run(name, func(t *testing.T) {
			url := server.NewDatabase(t)
			l := &lateness{
				Database: databaseAt(Options{URL: url, Cluster: server.Cluster}),
				proxy:    chtest.NewProxy(t, url),
			}
			l.fast = l.Start(t, 1, sqlstore.Options{})[0]
			l.slow = databaseAt(Options{URL: l.proxy.URL, Cluster: server.Cluster}).Start(t, 1, sqlstore.Options{})[0]
			check(l, t)
		})
	}
}

// write is acknowledged, but stays unseen until deliver is called.
func (l *lateness) write(t *testing.T, spans ...core.Span) (deliver func()) {
	caught := l.proxy.Catch(inboxTable)
	sqltest.Write(t, l.slow, spans...)
	return <-caught
}

func (l *lateness) texts(t *testing.T, run int) (texts []string) {
	row, spans, err := l.fast.Run(t.Context(), sqltest.Project, sqltest.Span(run, 0, "").TraceID, core.Whole)
	require.NoError(t, err)
	require.Len(t, spans, row.SpanCount)
	for _, span := range spans {
		texts = append(texts, span.Output.JSON())
	}
	return texts
}

func (l *lateness) isPolled(t *testing.T) {
	page := core.Page{Sort: core.SortArrival, Ascending: true, Limit: 10}
	poll := func() int {
		spans, err := l.fast.Spans(t.Context(), core.SpanFilter{Project: sqltest.Project}, page, core.Outline)
		require.NoError(t, err)
		for _, span := range spans {
			page.After = new(span.Position(page.Sort))
		}
		return len(spans)
	}
	deliver := l.write(t, sqltest.Span(1, 0, "first"))
	sqltest.Write(t, l.slow, sqltest.Span(1, 1, "second"))
	require.Equal(t, 1, poll())
	deliver()
	require.Equal(t, 1, poll())
	require.Equal(t, []string{`"first"`, `"second"`}, l.texts(t, 1))
	require.Equal(t, []int{1}, sqltest.Find(t, l.fast, ""))
}

func (l *lateness) losesToALaterVersion(t *testing.T) {
	deliver := l.write(t, sqltest.Span(1, 0, "older"))
	sqltest.Write(t, l.fast, sqltest.Span(1, 0, "newer"))
	require.Equal(t, []string{`"newer"`}, l.texts(t, 1))
	deliver()
	require.Equal(t, []string{`"newer"`}, l.texts(t, 1))
}

func (l *lateness) staysErased(t *testing.T) {
	hers := sqltest.Span(2, 1, "walnut")
	hers.Correlation.UserID = "ana"
	sqltest.Write(t, l.fast, sqltest.Span(2, 0, "walnut"))
	repeat := l.write(t, sqltest.Span(1, 0, "walnut"))
	repeat()
	deliver := l.write(t, sqltest.Span(1, 1, "walnut"), hers, sqltest.Span(3, 0, "kept"))

	_, err := l.fast.DeleteRun(t.Context(), sqltest.Project, sqltest.Span(1, 0, "").TraceID)
	require.NoError(t, err)
	_, err = l.fast.DeleteSubject(t.Context(), sqltest.Project, []string{"ana"})
	require.NoError(t, err)
	require.NoError(t, l.fast.Purge(t.Context()))
	deliver()
	repeat()
	require.Equal(t, []int{3}, sqltest.Find(t, l.fast, ""))
	require.NoError(t, l.fast.Purge(t.Context()))
	require.NotContains(t, string(l.Remains(t)), "walnut")
}

func (l *lateness) frozenCommitIsVoid(t *testing.T) {
	// This gets the empty commits with which lanes begin out of the way.
	sqltest.Write(t, l.fast, sqltest.Span(1, 0, "begun"), sqltest.Span(2, 0, "begun"))
	require.Len(t, sqltest.Find(t, l.fast, ""), 2)
	caught := l.proxy.Catch(rowsTable)
	sqltest.Write(t, l.slow, sqltest.Span(1, 0, "first"), sqltest.Span(2, 0, "erased"))
	var reading sync.WaitGroup
	defer reading.Wait()
	reading.Go(func() { assert.NoError(t, l.slow.CheckInbox(t.Context())) })
	deliver := <-caught // the slow server has applied its write, as far as it can tell

	sqltest.Write(t, l.fast, sqltest.Span(1, 1, "second"))
	_, err := l.fast.DeleteRun(t.Context(), sqltest.Project, sqltest.Span(2, 0, "").TraceID)
	require.NoError(t, err)
	require.NoError(t, l.fast.Purge(t.Context()))
	deliver()
	sqltest.Write(t, l.slow, sqltest.Span(1, 2, "third"))
	require.Equal(t, []int{1}, sqltest.Find(t, l.slow, ""))
	require.Equal(t, []string{`"first"`, `"second"`, `"third"`}, l.texts(t, 1))
}

func (l *lateness) isRefused(t *testing.T) {
	db, err := l.Connect(t.Context())
	require.NoError(t, err)
	defer db.Close()
	stale := sqlstore.Entry{ID: "a", SentAt: core.Now() - 2*insertSeconds*1e9}
	require.ErrorContains(t, db.Append(t.Context(), []sqlstore.Entry{stale}, ""), "VIOLATED_CONSTRAINT")
}
