package migrate_test

import (
	"context"
	"fmt"
	"testing"

	json "github.com/go-json-experiment/json/v1"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/core/store/migrate"
	"github.com/mcpd/mcpd/core/store/storetest"
)

const runs = 500

var (
	shop = core.Correlation{Project: "shop"}
	all  = core.Page{Sort: core.SortTime, Limit: 10_000}
)

func traceID(n int) core.TraceID { return core.TraceID{1, byte(n >> 8), byte(n)} }

func open(t *testing.T, dir string) *badgerstore.Store {
	store, err := badgerstore.Open(badgerstore.Options{Dir: dir})
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, store.Close()) })
	return store
}

// fill writes more than one of the copy's writes can hold, with notes that arrive after their runs.
func fill(t *testing.T, store core.Store) {
	var first, second core.Batch
	for n := range runs {
		id, at := traceID(n), core.Time(1+n)
		first.Spans = append(first.Spans, core.Span{
			TraceID: id, SpanID: core.SpanID{1}, Name: "answer", Kind: core.KindAgentRun, Status: core.StatusOK,
			StartTime: at, EndTime: at + 5,
			Input:       core.SentPayload(fmt.Sprintf(`[{"role":"user","content":"where is parcel %d"}]`, n)),
			Correlation: shop,
		})
		first.Facets = append(first.Facets,
			core.FacetSet{Project: "shop", TraceID: id, Plugin: "p", Values: map[string][]string{"tier": {"gold"}}})
		first.Logs = append(first.Logs,
			core.LogRecord{LogID: fmt.Sprint(n), Level: "info", Message: "loose", Timestamp: at, Correlation: shop})
		first.Metrics = append(first.Metrics, core.MetricPoint{
			MetricID: "m", TraceID: id, Name: "queue",
			Kind: core.MetricGauge, Value: 1, Timestamp: at, Correlation: shop,
		})
		second.Scores = append(second.Scores, core.Score{
			ScoreID: "s", TraceID: id, ScorerID: "tone",
			Source: core.SourceLive, Timestamp: at, Correlation: shop,
		})
		second.Feedback = append(second.Feedback, core.Feedback{
			FeedbackID: "f", TraceID: id, Kind: "thumbs",
			Value: core.TextPayload("up"), Timestamp: at, Correlation: shop,
		})
	}
	second.Audit = []core.AuditEntry{{AuditID: "a", Timestamp: 1, Project: "emptied", Action: "erase", Actor: "key"}}
	pipeline, err := ingest.New(t.Context(), ingest.Config{Store: store})
	require.NoError(t, err)
	require.NoError(t, pipeline.Ingest(t.Context(), &first))
	require.NoError(t, pipeline.Ingest(t.Context(), &second))
	require.NoError(t, store.SetState(t.Context(), "cursor", []byte("kept")))
	document := core.Document{
		DocumentKey: core.DocumentKey{Kind: "view", ID: "v"}, Body: []byte(`{}`),
		Subjects: []string{"bo"},
	}
	_, err = store.SwapDocuments(t.Context(), []core.Document{document})
	require.NoError(t, err)
}

// contents is all that can be read from a store, arrival times included.
func contents(t *testing.T, store core.Store) (lists []string) {
	add := func(list any, err error) {
		require.NoError(t, err)
		doc, err := json.Marshal(list)
		require.NoError(t, err)
		require.Greater(t, len(doc), len("null"))
		lists = append(lists, string(doc))
	}
	ctx, target := t.Context(), core.Target{Project: "shop"}
	add(store.Runs(ctx, core.RunFilter{Project: "shop"}, all))
	add(store.Spans(ctx, core.SpanFilter{Project: "shop"}, all, core.Whole))
	add(store.Logs(ctx, core.LogFilter{Target: target}, all))
	add(store.Scores(ctx, core.ScoreFilter{Target: target}, all))
	add(store.Feedback(ctx, core.FeedbackFilter{Target: target}, all))
	points, err := store.TallyMetric(ctx, core.MetricFilter{Project: "shop", Name: "queue"}, core.Grouping{})
	add(fmt.Sprint(points), err)
	add(store.Audit(ctx, "emptied", core.Window{}, all))
	add(store.State(ctx, "cursor"))
	document, err := store.Document(ctx, core.DocumentKey{Kind: "view", ID: "v"})
	add([]any{document.Body, document.Subjects}, err)
	add(store.State(ctx, ingest.SecretKey))
	return lists
}

func quietly(uint32, uint32) {}

// failing stores a write and then reports that it failed, as a lost connection may.
type failing struct {
	core.Store
	writesLeft int
}

func (f *failing) Write(ctx context.Context, batch *core.Batch) error {
	err := f.Store.Write(ctx, batch)
	if f.writesLeft--; f.writesLeft < 0 {
		return core.ErrUnavailable
	}
	return err
}

func TestAnInterruptedCopyResumesAndEndsWhole(t *testing.T) {
	dir, target := t.TempDir(), storetest.NewModel()
	source := open(t, dir)
	fill(t, source)
	_, err := migrate.Copy(t.Context(), source, &failing{target, 1}, quietly)
	require.ErrorIs(t, err, core.ErrUnavailable)
	require.ErrorContains(t, migrate.RefuseUnfinished(t.Context(), target), "mcpd migrate")

	require.NoError(t, source.Close())
	source = open(t, dir)
	var done []uint32
	summary, err := migrate.Copy(t.Context(), source, target, func(position, _ uint32) {
		done = append(done, position)
	})
	require.NoError(t, err)
	require.NotZero(t, done[0], "it starts where it stopped")
	require.Equal(t, migrate.Summary{Projects: 1, Runs: runs, Spans: runs}, summary)
	require.Equal(t, contents(t, source), contents(t, target))
	require.NoError(t, migrate.RefuseUnfinished(t.Context(), target))

	_, err = target.DeleteRun(t.Context(), "shop", traceID(1))
	require.NoError(t, err)
	summary, err = migrate.Copy(t.Context(), source, &failing{target, 0}, quietly)
	require.NoError(t, err, "a finished copy writes nothing, so it brings no erased run back")
	require.True(t, summary.AlreadyDone)
}

func TestACopyThatWouldBeWrongIsRefused(t *testing.T) {
	source, used, begun := open(t, t.TempDir()), storetest.NewModel(), storetest.NewModel()
	fill(t, source)

	_, err := ingest.New(t.Context(), ingest.Config{Store: used})
	require.NoError(t, err)
	_, err = migrate.Copy(t.Context(), source, used, quietly)
	require.ErrorIs(t, err, migrate.ErrTargetInUse)

	_, err = migrate.Copy(t.Context(), source, &failing{begun, 1}, quietly)
	require.ErrorIs(t, err, core.ErrUnavailable)
	_, err = source.DeleteRun(t.Context(), "shop", traceID(1))
	require.NoError(t, err)
	_, err = migrate.Copy(t.Context(), source, begun, quietly)
	require.ErrorIs(t, err, migrate.ErrSourceChanged)
}

func TestACopyKeepsWhatErasesAndExpiresARun(t *testing.T) {
	ctx, source, target := t.Context(), open(t, t.TempDir()), storetest.NewModel()
	_, err := ingest.New(ctx, ingest.Config{Store: source})
	require.NoError(t, err)
	for n, user := range []string{"ana", "bo", "bo"} {
		span := core.Span{TraceID: traceID(n / 2), SpanID: core.SpanID{1}, StartTime: 1, Correlation: shop}
		span.Correlation.UserID = user
		require.NoError(t, source.Write(ctx, &core.Batch{Spans: []core.Span{span}}))
	}
	cut := core.Now()
	backfill := core.Score{ScoreID: "s", TraceID: traceID(1), ScorerID: "tone", Correlation: shop}
	require.NoError(t, source.Write(ctx, &core.Batch{Scores: []core.Score{backfill}, Derived: true}))
	_, err = migrate.Copy(ctx, source, target, quietly)
	require.NoError(t, err)

	deleted, err := target.DeleteSubject(ctx, "shop", []string{"ana"})
	require.NoError(t, err)
	require.Equal(t, core.Deleted{Traces: 1, Spans: 1}, deleted)
	deleted, err = target.Expire(ctx, "shop", cut)
	require.NoError(t, err)
	require.Equal(t, core.Deleted{Traces: 1, Spans: 1, Scores: 1}, deleted)
}

// forgetful acknowledges writes and keeps nothing.
type forgetful struct{ core.Store }

func (forgetful) Write(context.Context, *core.Batch) error { return nil }

func TestMissingRunsAreReported(t *testing.T) {
	source := open(t, t.TempDir())
	fill(t, source)
	_, err := migrate.Copy(t.Context(), source, forgetful{storetest.NewModel()}, quietly)
	require.ErrorContains(t, err, "500 runs and 500 spans in the folder, but 0 and 0")
}
