package enrichtest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jobs/enrich"
	"github.com/mcpd/mcpd/core/limits"
)

func TestARunIsScoredAndThenScoredAgainWhenItChanges(t *testing.T) {
	r := newRig(t, enrich.Config{Quiet: time.Hour})
	r.dropIn("obedient")
	r.send(root(1, "0.25 red"))
	r.awaitScore(1, "told", 0.25)
	require.Equal(t, "red", r.words(1))

	r.send(root(1, "0.75"))
	r.awaitScore(1, "told", 0.75)
	require.Empty(t, r.words(1))
	scores := r.scores()
	require.Len(t, scores, 1)
	require.Equal(t, core.SourceLive, scores[0].Source)
	require.Equal(t, "1.0.0", scores[0].ScorerVersion)

	r.rounds()
	require.EqualValues(t, 2, r.Activity("obedient").Runs, "its own writes must not make a run look changed")
}

func TestAScoreIsWithdrawnWhenTheChangedRunGetsNone(t *testing.T) {
	r := newRig(t, enrich.Config{Quiet: time.Hour})
	r.dropIn("obedient")
	for n, answer := range map[int]string{1: "skip", 2: "panic"} {
		r.send(root(n, "0.25"))
		r.awaitScore(n, "told", 0.25)
		r.send(root(n, answer))
		r.until("the score goes after "+answer, func() bool { return len(r.row(n).ScoreSummary) == 0 })
	}
	require.Empty(t, r.scores())
}

func TestARunThatIsNotCompleteWaitsUntilItIsQuiet(t *testing.T) {
	r := newRig(t, enrich.Config{Quiet: time.Hour})
	r.dropIn("obedient")
	open := root(1, "0.5")
	open.EndTime = 0
	r.send(open)
	r.send(root(2, "1"))
	r.awaitScore(2, "told", 1)
	r.rounds() // the cursor is saved after the score
	require.Empty(t, r.row(1).ScoreSummary)

	r.stop()
	r.config.Quiet = time.Millisecond
	r.start()
	r.awaitScore(1, "told", 0.5)
	r.rounds()
	require.EqualValues(t, 1, r.Activity("obedient").Runs, "the complete run is not scored a second time")
}

func TestScoringCatchesUpAfterAStopAnOutageAndALostLease(t *testing.T) {
	r := newRig(t, enrich.Config{})
	r.dropIn("obedient")
	r.rounds()

	r.stop()
	r.send(root(1, "0.1"))
	r.start()
	r.awaitScore(1, "told", 0.1)

	r.store.writesLeft.Store(0)
	r.send(root(2, "0.2"))
	r.until("a write is refused", func() bool { return r.store.refusals.Load() > 0 })
	r.store.writesLeft.Store(1 << 30)
	r.awaitScore(2, "told", 0.2)

	r.store.leasedElsewhere.Store(true)
	r.rounds()
	r.send(root(3, "0.3"))
	r.rounds()
	require.Empty(t, r.row(3).ScoreSummary)
	r.store.leasedElsewhere.Store(false)
	r.awaitScore(3, "told", 0.3)
}

func TestAProjectThatCannotBeWrittenHoldsUpNoOther(t *testing.T) {
	r := newRig(t, enrich.Config{})
	r.dropIn("obedient")
	stuck := root(1, "1")
	stuck.Correlation.Project = unwritable
	r.send(stuck)
	r.until("a write is refused", func() bool { return r.store.refusals.Load() > 0 })
	r.send(root(2, "1"))
	r.awaitScore(2, "told", 1)
}

func TestAFailureIsRecordedAndHoldsUpNoOtherRunOrPlugin(t *testing.T) {
	r := newRig(t, enrich.Config{}, "standard-scorers", `{"live":["answered"]}`)
	r.dropIn("obedient")
	r.send(root(1, "loop"), root(2, "panic secret"), root(3, "1"))
	r.awaitScore(3, "answered", 1)
	r.awaitScore(3, "told", 1)

	activity := r.Activity("obedient")
	require.EqualValues(t, 2, activity.FailedRuns)
	require.Equal(t, traceID(2), activity.LastFailedRun)
	require.NotContains(t, activity.LastError, "secret")
	require.Equal(t, "secret", r.words(2), "its facet did not fail")
}

func TestWhatAPluginWritesIsRedacted(t *testing.T) {
	r := newRig(t, enrich.Config{})
	r.dropIn("obedient")
	r.send(root(1, "leak"))
	r.awaitScore(1, "told", 0)
	require.Equal(t, "Ask [redacted email]", r.scores()[0].Reason)
	require.Equal(t, "[redacted email]", r.words(1))
}

func TestNothingIsLiveByDefaultAndThenTheStoreIsLeftAlone(t *testing.T) {
	r := newRig(t, enrich.Config{})
	r.until("the worker has started", func() bool { return r.Activity("standard-scorers") != nil })
	r.send(root(1, "Hello"))
	require.Never(t, func() bool { return r.store.rounds.Load() > 0 }, 20*r.config.Poll, r.config.Poll)
}

func TestAFacetTakesAnyNumberOfValuesButOneRunCannotFlood(t *testing.T) {
	r := newRig(t, enrich.Config{})
	r.dropIn("obedient")
	words := func(prefix string, count int) string {
		answer := "1"
		for i := range count {
			answer += fmt.Sprint(" ", prefix, i)
		}
		return answer
	}
	const most = limits.FacetValuesOfRun
	long := strings.Repeat("long-", 100)
	r.send(root(1, words("a", most)), root(2, words("b", most)), root(3, words("c", most+1)), root(4, "1 "+long))
	r.awaitScore(4, "told", 1)
	for n, value := range map[int]string{2: "b999", 4: long} {
		filter := core.RunFilter{Project: project, Conditions: []core.Condition{core.Where("facet.word", value)}}
		found, err := r.store.Runs(t.Context(), filter, core.Page{Sort: core.SortTime, Limit: 10})
		require.NoError(t, err)
		require.Equal(t, []core.TraceID{traceID(n)}, core.TraceIDsOf(found))
	}
	require.Empty(t, r.words(3))
	require.Contains(t, r.Activity("obedient").LastError, "over 1000 values")
}
