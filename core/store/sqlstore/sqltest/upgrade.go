package sqltest

import (
	"compress/gzip"
	"context"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/ingest"
	"github.com/mcpd/mcpd/core/store/sqlstore"
)

// FormerDump returns the statements that make a database as the first release left it. That server
// got 105 runs in one project and one in another, a record of each other kind, and then a request
// to delete run 105.
func FormerDump(t *testing.T, backend string) string {
	file, err := os.Open(coretest.Path(t, "core/store/"+backend+"/testdata/schema-1.sql.gz"))
	require.NoError(t, err)
	defer file.Close()
	inflated, err := gzip.NewReader(file)
	require.NoError(t, err)
	dump, err := io.ReadAll(inflated)
	require.NoError(t, err)
	return string(dump)
}

// dying stops a server just after one of its appends has been stored.
type dying struct {
	sqlstore.Database
	appendsLeft int
}

func (d *dying) Append(ctx context.Context, entries []sqlstore.Entry, ingestKey string) error {
	err := d.Database.Append(ctx, entries, ingestKey)
	d.appendsLeft--
	if d.appendsLeft == 0 {
		return core.ErrUnavailable
	}
	return err
}

// RunUpgrade checks that a database that holds FormerDump opens whole, though its upgrade is cut
// short again and again.
func RunUpgrade(t *testing.T, database Database) {
	ctx := t.Context()
	for _, appends := range []int{1, 2, 2, 3} {
		db, err := database.Connect(ctx)
		require.NoError(t, err)
		_, err = sqlstore.Open(ctx, &dying{db, appends}, sqlstore.Options{})
		require.ErrorIs(t, err, core.ErrUnavailable)
	}
	store := database.Start(t, 1, sqlstore.Options{})[0]
	db, err := database.Connect(ctx)
	require.NoError(t, err)
	defer db.Close()
	former, err := db.Former(ctx)
	require.NoError(t, err)
	require.Nil(t, former)
	CheckUpgraded(t, store)
}

// RunDamagedUpgrade checks that the former tables stay while any of their data is set aside.
func RunDamagedUpgrade(t *testing.T, database Database) {
	ctx := t.Context()
	db, err := database.Connect(ctx)
	require.NoError(t, err)
	_, err = sqlstore.Open(ctx, &cutting{Database: db}, sqlstore.Options{})
	require.ErrorIs(t, err, core.ErrDamaged)

	db, err = database.Connect(ctx)
	require.NoError(t, err)
	defer db.Close()
	former, err := db.Former(ctx)
	require.NoError(t, err)
	require.NotNil(t, former)
}

// CheckUpgraded checks that a store has all that FormerDump holds.
func CheckUpgraded(t *testing.T, store core.Store) {
	ctx := t.Context()
	projects, err := store.Projects(ctx)
	require.NoError(t, err)
	require.Equal(t, []string{"bank", Project}, projects)
	require.Len(t, Find(t, store, ""), 104)
	require.Equal(t, []int{104}, Find(t, store, "parcel104"))
	require.Equal(t, []int{1}, Find(t, store, "bicycle upstream timeout"), "the index now covers errors")
	checkFormerRun(t, store)
	checkFormerRecords(t, store)

	pipeline, err := ingest.New(ctx, ingest.Config{Store: store})
	require.NoError(t, err)
	replay := core.Batch{Spans: []core.Span{Span(200, 0, "again")}, IngestKey: "first"}
	require.ErrorIs(t, pipeline.Ingest(ctx, &replay), core.ErrReplayed, "the secret and the ingest keys are kept")
}

func checkFormerRun(t *testing.T, store core.Store) {
	run, spans, err := store.Run(t.Context(), Project, Span(1, 0, "").TraceID, core.Whole)
	require.NoError(t, err)
	require.Equal(t, "support", run.Name)
	require.Equal(t, 0.25, run.Cost.TotalCost)
	require.Equal(t, map[string]float64{"tone": 0.5}, run.ScoreSummary)
	require.Contains(t, run.Labels, core.Label{Key: core.LabelFeedback, Value: core.ThumbDown})
	require.Contains(t, run.Labels, core.Label{Key: core.MetaPrefix + "tenant", Value: "acme"})
	require.Len(t, spans, 3)
	require.JSONEq(t, `"It is at the Leeds depot."`, spans[1].Output.JSON())
	require.JSONEq(t, `[{"role": "system", "content": "You help the customers of a bicycle shop."},
		{"role": "user", "content": "Where is my parcel?"}, {"role": "user", "content": "Since when?"}]`,
		spans[2].Input.JSON())
	require.Less(t, spans[1].ReceivedAt, spans[2].ReceivedAt, "each keeps its arrival")
	require.Less(t, spans[2].ReceivedAt, run.ReceivedAt)
}

func checkFormerRecords(t *testing.T, store core.Store) {
	ctx, page := t.Context(), core.Page{Sort: core.SortTime, Ascending: true, Limit: 10}
	logs, err := store.Logs(ctx, core.LogFilter{Target: core.Target{Project: Project}}, page)
	require.NoError(t, err)
	require.Len(t, logs, 2)
	require.Equal(t, []string{"carrier slow", "started"}, []string{logs[0].Message, logs[1].Message})
	points, err := store.TallyMetric(ctx, core.MetricFilter{Project: Project, Name: "queue"}, core.Grouping{})
	require.NoError(t, err)
	require.Equal(t, 7.0, points[0].Values.Sum)
	audit, err := store.Audit(ctx, Project, core.Window{}, page)
	require.NoError(t, err)
	require.Equal(t, "delete_trace", audit[0].Action)
}
