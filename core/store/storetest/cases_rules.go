package storetest

import (
	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/jsonwalk"
)

// These cases check the rules in core/batch.go and core/transcript.
var ruleCases = []func(*harness){
	loggedMessagesJoinTheirSpanInEitherOrder, aLoggedMessageChangesItsSpanAndItsRun, aLoggedMessagesUserErasesItsRun,
	everyUserThatASpanEverNamedErasesIt, aDerivedWriteNeitherRevivesNorRenews, deletionsAreListedInOrder,
	deletedFeedbackLeavesItsRow, aVersionThatIsSentAgainWinsAgain,
}

// message is a log that carries what a user said to a span.
func message(id string, trace, span int, text string, changes ...func(*core.LogRecord)) core.LogRecord {
	log := logLine(id, trace, 1, "gen_ai.user.message")
	log.SpanID, log.EventName = spanID(span), "gen_ai.user.message"
	log.Fields = core.SentPayload(`{"body":{"content":` + jsonwalk.Quote(text) + `}}`)
	return changed(log, changes)
}

func loggedMessagesJoinTheirSpanInEitherOrder(h *harness) {
	call := ofKind(core.KindModelGeneration)
	h.write(root(1, call, says("pecan")), span(1, 7, 1, says("almond")))
	h.write(message("a", 1, 1, "walnut"), message("a", 2, 2, "walnut"), message("a", 3, 3, "walnut"))
	h.write(root(2, call, says("pecan")), root(3, call, told("hazel")))
	for range 2 {
		h.wantFound("walnut pecan", 1, 2)
		h.wantFound("walnut", 1, 2)
		h.wantFound("walnut almond")
		h.wantSpans(core.SpanFilter{Query: h.query("walnut")}, 1, 2)
		_, spans := h.open(2, core.Whole)
		require.JSONEq(h, `[{"role":"user","content":"walnut"}]`, spans[0].Input.JSON())
		_, spans = h.open(3, core.Whole)
		require.JSONEq(h, `"hazel"`, spans[0].Input.JSON(), "what a span brought itself is left alone")
		h.restart()
	}
}

func aLoggedMessageChangesItsSpanAndItsRun(h *harness) {
	h.write(root(1, ofKind(core.KindModelGeneration)))
	before := h.row(1)
	poll := sorted(core.SortArrival, true)
	poll.After = new(h.spans(core.SpanFilter{}, poll, core.Outline)[0].Position(core.SortArrival))
	h.write(message("a", 1, 1, "walnut"))
	require.Greater(h, h.row(1).ReceivedAt, before.ReceivedAt, "the poll brings the row again")
	require.Greater(h, h.row(1).SpansAt, before.SpansAt, "scorers see the messages")
	require.Len(h, h.spans(core.SpanFilter{}, poll, core.Outline), 1)
}

func aLoggedMessagesUserErasesItsRun(h *harness) {
	h.write(root(1, ofKind(core.KindModelGeneration)), root(2))
	h.write(message("a", 1, 1, "walnut", func(l *core.LogRecord) { l.Correlation.UserID = "ana" }))
	require.Equal(h, core.Deleted{Traces: 1, Spans: 1, Logs: 1}, h.deleteSubject("ana"))
	h.wantRuns(core.RunFilter{}, 2)
}

func everyUserThatASpanEverNamedErasesIt(h *harness) {
	ana, bo := within(core.Correlation{UserID: "Ana@example.org"}), within(core.Correlation{UserID: "bo"})
	h.write(root(1, ana, running), root(2, bo), root(4, bo))
	h.write(root(1, bo), root(2, ana, running))
	h.write(root(3, bo, func(s *core.Span) { s.OtherUserIDs = []string{"ana@example.org"} }))
	h.restart()
	h.write(span(1, 5, 1), span(2, 6, 2))
	require.Equal(h, 3, h.deleteSubject("ana@example.org").Traces)
	h.wantRuns(core.RunFilter{}, 4)
}

func aDerivedWriteNeitherRevivesNorRenews(h *harness) {
	h.write(root(1), root(2), root(3))
	h.deleteRun(2)
	cut := core.Now()
	derived := h.batch(score("a", 1, "tone", 1), facets(1, "p", "tier", "gold"), score("a", 2, "tone", 1), root(2))
	derived.Derived = true
	require.NoError(h, h.ingest(derived))
	h.write(thumbs("a", 3))
	h.restart()
	h.wantRuns(core.RunFilter{}, 1, 3)
	require.Len(h, h.scores(core.ScoreFilter{}, everything), 1)
	require.Equal(h, core.Deleted{Traces: 1, Spans: 1, Scores: 1}, h.expire(cut))
	h.wantRuns(core.RunFilter{}, 3)
}

func deletionsAreListedInOrder(h *harness) {
	list := func(page core.Page) []core.Deletion { return must(h.store.Deletions(h.Context(), h.project, page))(h) }
	h.write(root(1), root(2), root(3, within(core.Correlation{UserID: "ana"})))
	arrived := h.row(1).ReceivedAt
	h.deleteRun(2)
	h.deleteRun(9)
	h.deleteSubject("ana")
	require.NoError(h, h.store.Purge(h.Context()))
	h.restart()

	page := sorted(core.SortArrival, true)
	deletions := list(page)
	require.Equal(h, []core.TraceID{traceID(2), traceID(3)},
		each(deletions, func(d *core.Deletion) core.TraceID { return d.TraceID }))
	require.Greater(h, deletions[0].At, arrived, "deletions and arrivals share a clock")
	page.After = new(deletions[0].Position(core.SortArrival))
	require.Equal(h, deletions[1:], list(page))
}

func deletedFeedbackLeavesItsRow(h *harness) {
	h.write(root(1), thumbs("same", 1), score("same", 1, "tone", 1))
	require.True(h, h.deleteRecord(core.SignalFeedback, 1, "same"))
	require.False(h, h.deleteRecord(core.SignalFeedback, 1, "same"))
	require.Empty(h, h.row(1).FeedbackSummary)
	require.Len(h, h.row(1).ScoreSummary, 1)
	require.Empty(h, h.feedback(core.FeedbackFilter{}, everything))
}

func aVersionThatIsSentAgainWinsAgain(h *harness) {
	version := func(trace int, word string) []any {
		return []any{root(trace, says(word)), logLine("a", trace, 0, word)}
	}
	var together []any
	for _, word := range []string{"walnut", "pecan", "walnut"} {
		h.write(version(1, word)...)
		h.wantFound(word, 1)
		together = append(together, version(3, word)...)
	}
	for _, word := range []string{"walnut", "pecan", "walnut"} {
		h.write(version(2, word)...) // with no read in between, so a store may take them at once
	}
	h.write(together...)
	h.wantFound("walnut", 1, 2, 3)
	h.wantFound("pecan")
	require.Len(h, h.logs(core.LogFilter{Query: h.query("walnut")}, everything), 3)
}
