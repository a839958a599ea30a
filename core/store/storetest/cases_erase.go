package storetest

import (
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

var eraseCases = []func(*harness){
	aDeletedRunIsInNoAnswer, aSubjectIsErasedWhereverItIs, aRunExpiresWholeByItsLatestArrival,
	derivedRecordsDoNotBringARunBack, aPurgeIsOwedUntilItRuns, aDeletedScoreLeavesItsRow,
}

var stateCases = []func(*harness){
	stateIsKept, theFirstInitWins, aLoneServerGetsTheLease,
	projectsAreThoseThatHoldSignals,
}

// attached makes one record of each kind that names a trace, a span, or both.
func attached(id string, trace, span int, c core.Correlation) []any {
	return []any{
		logLine(id, trace, 0, id, func(l *core.LogRecord) { l.SpanID, l.Correlation = spanID(span), c }),
		point(id, 0, 1,
			func(m *core.MetricPoint) { m.TraceID, m.SpanID, m.Correlation = traceID(trace), spanID(span), c }),
		score(id, trace, id, 1, func(s *core.Score) { s.SpanID, s.Correlation = spanID(span), c }),
		thumbs(id, trace, func(f *core.Feedback) { f.SpanID, f.Correlation = spanID(span), c }),
	}
}

// wantAttached checks which of attached's records are left.
func (h *harness) wantAttached(ids ...string) {
	h.Helper()
	require.ElementsMatch(h, ids, logIDs(h.logs(core.LogFilter{}, everything)))
	require.ElementsMatch(h, ids, logIDs(h.logs(core.LogFilter{}, sorted(core.SortArrival, true))))
	require.ElementsMatch(h, ids, scoreIDs(h.scores(core.ScoreFilter{}, everything)))
	require.ElementsMatch(h, ids, feedbackIDs(h.feedback(core.FeedbackFilter{}, everything)))
	require.ElementsMatch(h, ids, h.discover(core.LabelScorer, "", 100))
	require.Equal(h, []float64{float64(len(ids))}, sums(h.tallyMetric(core.MetricFilter{}, core.Grouping{})))
}

func aDeletedRunIsInNoAnswer(h *harness) {
	doomed, kept := core.Correlation{Environment: "doomed"}, core.Correlation{Environment: "kept"}
	h.write(root(1, says("marker"), within(doomed), tagged("both")), span(1, 3, 1),
		root(2, within(kept), tagged("both")))
	h.write(facets(1, "p", "tier", "gold"))
	h.write(attached("marker", 1, 0, doomed)...)
	h.write(attached("bySpan", 0, 3, doomed)...)
	h.write(attached("otherTrace", 2, 3, kept)...)

	require.Equal(h, core.Deleted{Traces: 1, Spans: 2, Logs: 2, Metrics: 2, Scores: 2, Feedback: 2}, h.deleteRun(1))
	for range 2 {
		h.wantFound("marker")
		h.wantRuns(core.RunFilter{}, 2)
		h.wantSpans(core.SpanFilter{}, 2)
		h.wantAttached("otherTrace")
		require.Empty(h, h.logs(core.LogFilter{Query: h.query("marker")}, everything))
		require.Equal(h, []int{2}, traceNumbers(h.followRuns(core.SortArrival)()))
		require.Equal(h, []string{"kept"}, h.discover("environment", "", 10))
		require.Equal(h, []string{"both"}, h.discover("tag", "", 10))
		require.Empty(h, h.discover("facet.tier", "", 10))
		h.restart()
	}
	require.Zero(h, h.deleteRun(1))

	h.write(root(1))
	row := h.row(1)
	require.Equal(h, []int{1, 0, 0, 0},
		[]int{row.SpanCount, len(row.ScoreSummary), len(row.FeedbackSummary), len(row.Facets)})
	h.wantFound("marker")

	h.write(attached("noRun", 7, 0, kept)...)
	require.Equal(h, core.Deleted{Logs: 1, Metrics: 1, Scores: 1, Feedback: 1}, h.deleteRun(7))
}

func aDeletedScoreLeavesItsRow(h *harness) {
	h.write(root(1, says("marker")), root(2))
	h.write(score("same", 1, "tone", 0.1), score("other", 1, "length", 0.9), score("same", 2, "tone", 0.5),
		thumbs("same", 1))
	before := h.row(1)
	for range 2 {
		h.deleteRecord(core.SignalScore, 1, "same")
	}
	h.deleteRecord(core.SignalScore, 9, "same")
	for range 2 {
		row := h.row(1)
		require.Equal(h, map[string]float64{"length": 0.9}, row.ScoreSummary)
		require.Len(h, row.FeedbackSummary, 1)
		require.Greater(h, row.ReceivedAt, before.ReceivedAt, "the poll brings the row again")
		require.Equal(h, before.SpansAt, row.SpansAt, "scorers do not")
		h.wantRuns(core.RunFilter{Scorer: "tone"}, 2)
		require.ElementsMatch(h, []string{"same", "other"}, scoreIDs(h.scores(core.ScoreFilter{}, everything)))
		h.wantFound("marker", 1)
		h.restart()
	}
}

func aSubjectIsErasedWhereverItIs(h *harness) {
	ana, bo := core.Correlation{UserID: "ana"}, core.Correlation{UserID: "bo"}
	h.write(root(1, within(bo)), span(1, 4, 1, within(ana)), root(2, within(core.Correlation{UserID: "pseudonym"})),
		root(3, within(bo)))
	h.write(attached("inHerRun", 1, 0, bo)...)
	h.write(attached("hers", 0, 0, ana)...)
	h.write(attached("hersInHisRun", 3, 0, ana)...)
	h.write(attached("his", 3, 0, bo)...)
	h.write(thumbs("authored", 3, func(f *core.Feedback) { f.AuthorID = "ana" }))
	h.neighbour("2").write(root(1, within(ana)))

	require.Zero(h, h.deleteSubject("an"))
	require.Equal(h, core.Deleted{Traces: 2, Spans: 3, Logs: 3, Metrics: 3, Scores: 3, Feedback: 4},
		h.deleteSubject("ana", "pseudonym"))
	h.wantRuns(core.RunFilter{}, 3)
	h.wantAttached("his")
	require.Equal(h, map[string]float64{"his": 1}, h.row(3).ScoreSummary)
	require.Equal(h, map[string]int{"thumbs": 1}, h.row(3).FeedbackSummary)
	h.neighbour("2").wantRuns(core.RunFilter{}, 1)
}

func aRunExpiresWholeByItsLatestArrival(h *harness) {
	h.write(root(1, says("marker"), tagged("expired")), root(2, says("marker")), root(3))
	h.write(attached("ofOld", 1, 0, core.Correlation{})...)
	h.write(attached("ofLong", 2, 0, core.Correlation{})...)
	h.write(attached("alone", 0, 0, core.Correlation{})...)
	h.neighbour("2").write(root(1))
	h.write(span(2, 4, 2))
	cut := h.row(2).ReceivedAt
	h.write(attached("ofScored", 3, 0, core.Correlation{})...)
	h.write(attached("recent", 0, 0, core.Correlation{})...)

	require.Equal(h, core.Deleted{Traces: 1, Spans: 1, Logs: 2, Metrics: 2, Scores: 2, Feedback: 2}, h.expire(cut))
	h.wantSpans(core.SpanFilter{}, 2, 3, 4)
	h.wantFound("marker", 2)
	h.wantAttached("ofLong", "ofScored", "recent")
	require.Empty(h, h.discover("tag", "", 10))
	h.neighbour("2").wantRuns(core.RunFilter{}, 1)
}

func derivedRecordsDoNotBringARunBack(h *harness) {
	h.write(root(1), root(2))
	h.deleteRun(1)
	late := h.batch(score("a", 1, "tone", 1), facets(1, "p", "tier", "gone"), score("b", 2, "tone", 1),
		facets(2, "p", "tier", "gold"))
	late.Derived = true
	require.NoError(h, h.ingest(late))
	h.write(root(1))
	require.Equal(h, []string{"b"}, scoreIDs(h.scores(core.ScoreFilter{}, everything)))
	require.Equal(h, []string{"gold"}, h.discover("facet.tier", "", 10))
}

func aPurgeIsOwedUntilItRuns(h *harness) {
	h = h.alone(0)
	state := func() core.PurgeState { return must(h.store.PurgeState(h.Context()))(h) }
	h.write(root(1), root(2, says("kept")), root(3))
	require.Zero(h, state().PendingSince)

	must(h.store.DeleteRun(h.Context(), h.project, traceID(1)))(h)
	owed := state()
	require.NotZero(h, owed.PendingSince)
	must(h.store.DeleteRun(h.Context(), h.project, traceID(3)))(h)
	h.restart()
	require.Equal(h, owed, state(), "the oldest removal counts")

	require.NoError(h, h.store.Purge(h.Context()))
	h.restart()
	require.Zero(h, state().PendingSince)
	require.GreaterOrEqual(h, state().LastPurge, owed.PendingSince)
	h.wantFound("step", 2)
	h.wantFound("kept", 2)
}

func stateIsKept(h *harness) {
	require.Nil(h, must(h.store.State(h.Context(), "cursor"))(h))
	for _, value := range []string{"first", "\x00\xff second"} {
		require.NoError(h, h.store.SetState(h.Context(), "cursor", []byte(value)))
	}
	h.restart()
	require.Equal(h, "\x00\xff second", string(must(h.store.State(h.Context(), "cursor"))(h)))
}

func theFirstInitWins(h *harness) {
	var servers sync.WaitGroup
	got := make([][]byte, 6)
	for i := range got {
		servers.Go(func() {
			var err error
			got[i], err = h.store.InitState(h.Context(), "raced", []byte{byte(i)})
			assert.NoError(h, err)
		})
	}
	servers.Wait()
	kept := must(h.store.State(h.Context(), "raced"))(h)
	require.Len(h, kept, 1)
	for _, value := range got {
		require.Equal(h, kept, value)
	}
}

func aLoneServerGetsTheLease(h *harness) {
	for range 2 {
		require.True(h, must(h.store.Lease(h.Context(), "job", time.Minute))(h))
	}
	require.NoError(h, h.store.Ready(h.Context()))
	require.Contains(h, []string{"one_server", "all_servers"}, h.store.Traits().Writers)
}

func projectsAreThoseThatHoldSignals(h *harness) {
	h = h.alone(0)
	h.project = ""
	projects := func() []string { return must(h.store.Projects(h.Context()))(h) }
	require.Empty(h, projects())
	h.neighbour("runs").write(root(1))
	h.neighbour("audited").write(core.AuditEntry{AuditID: "a", Timestamp: at(0)})
	for i, name := range []string{"logs", "Metrics", "scores", "feedback"} {
		h.neighbour(name).write(attached("r", 1, 0, core.Correlation{})[i])
	}
	require.Equal(h, []string{"Metrics", "feedback", "logs", "runs", "scores"}, projects())

	h.neighbour("runs").deleteRun(1)
	h.neighbour("logs").expire(core.Now())
	require.Equal(h, []string{"Metrics", "feedback", "scores"}, projects())
}
