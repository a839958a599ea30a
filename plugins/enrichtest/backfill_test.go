package enrichtest_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
)

// startBackfill covers the rig's project unless the request names others.
func (r *rig) startBackfill(plugin string, request enrich.BackfillRequest) (*enrich.Backfill, error) {
	if request.Projects == nil {
		request.Projects = []string{project}
	}
	plan, err := r.PlanBackfill(r.Context(), r.Plugin(plugin), request)
	if err != nil {
		return nil, err
	}
	return r.StartBackfill(r.Context(), plan)
}

func (r *rig) awaitBackfill(plugin string) (job *enrich.Backfill) {
	r.Helper()
	r.until("the backfill ends", func() bool {
		job, _ = r.Backfill(r.Context(), plugin)
		return job != nil && job.FinishedAt != 0
	})
	return job
}

func TestABackfillResumesWhereItStopped(t *testing.T) {
	const runs = 500
	r := newRig(t, enrich.Config{}, "obedient", `{"ondemand":true,"facet":""}`)
	spans := []core.Span{root(runs, "panic")}
	for n := 1; n < runs; n++ {
		spans = append(spans, root(n, "0.5"))
	}
	elsewhere := root(1, "1")
	elsewhere.Correlation.Project = "other"
	r.send(append(spans, elsewhere)...)
	r.dropIn("obedient")

	r.store.writesLeft.Store(1)
	started, err := r.startBackfill("obedient", enrich.BackfillRequest{Projects: []string{"empty", project}})
	require.NoError(t, err)
	require.EqualValues(t, runs, started.Total)
	r.until("it is stuck after its first page", func() bool { return r.store.refusals.Load() > 0 })
	r.stop()
	halfway, err := r.Backfill(t.Context(), "obedient")
	require.NoError(t, err)
	require.Len(t, r.scores(), int(halfway.Done))
	require.Less(t, halfway.Done, started.Total)

	r.store.writesLeft.Store(1 << 30)
	r.start()
	finished := r.awaitBackfill("obedient")
	require.Equal(t, []int64{runs, 1}, []int64{finished.Done, finished.Failed})
	require.Equal(t, runs-halfway.Done, r.Activity("obedient").Runs)
	require.Len(t, r.scores(), runs-1)
}

func TestABackfillTakesAWindowAndScorersAndAddsNoSecondScore(t *testing.T) {
	r := newRig(t, enrich.Config{})
	old := root(1, "Hello")
	old.StartTime = old.StartTime.Add(-48 * time.Hour)
	r.send(old, root(2, "Hello"))
	for range 2 {
		_, err := r.startBackfill("standard-scorers",
			enrich.BackfillRequest{From: core.Now().Add(-time.Hour), Scorers: []string{"answered"}})
		require.NoError(t, err)
		require.EqualValues(t, 1, r.awaitBackfill("standard-scorers").Done)
	}
	require.Len(t, r.scores(), 1)
	require.Equal(t, map[string]float64{"answered": 1}, r.row(2).ScoreSummary)

	_, err := r.startBackfill("standard-scorers", enrich.BackfillRequest{Scorers: []string{"contains"}})
	require.NoError(t, err)
	require.EqualValues(t, 2, r.awaitBackfill("standard-scorers").Skipped, "it has no needle")

	_, err = r.startBackfill("standard-scorers", enrich.BackfillRequest{Scorers: []string{"told"}})
	require.ErrorIs(t, err, core.ErrInvalid)
}
