package storetest

import (
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

var signalCases = []func(*harness){
	signalsComeBackAsSent, logsAreFilteredAndSearched, scoresAreFiltered, feedbackIsFiltered, aRecordIsReplacedByItsID,
	facetsReplaceWhatTheirPluginSaid, discoveryListsWhatIsCarried, discoveryIsBytewise, discoverySaysWhenAValueWasLastSeen,
	aReplayedKeyStoresNothing, theAuditLogIsListed, anyLogGivesItsRunItsMentions,
}

func anyLogGivesItsRunItsMentions(h *harness) {
	ana, bo := strings.Repeat("a", 32), strings.Repeat("b", 32)
	of := func(mention string) core.RunFilter {
		return core.RunFilter{Conditions: []core.Condition{core.Where(core.LabelMention, mention)}}
	}
	with := func(mentions ...string) func(*core.LogRecord) {
		return func(l *core.LogRecord) { l.Mentions = mentions }
	}
	h.write(logLine("before", 1, 0, "mail sent", with(ana)), span(2, 21, 0), span(3, 31, 0))
	h.restart()
	h.write(span(1, 11, 0), logLine("after", 2, 0, "mail sent", with(ana)), message("said", 3, 31, "hi", with(ana)))
	h.wantRuns(of(ana), 1, 2, 3)

	h.write(logLine("after", 2, 0, "mail sent"), message("said", 3, 31, "hi", with(bo)))
	h.wantRuns(of(ana), 1)
	h.restart()
	h.write(span(1, 12, 11), span(2, 22, 21), span(3, 32, 31))
	h.wantRuns(of(ana), 1)
	h.wantRuns(of(bo), 3)
}

func signalsComeBackAsSent(h *harness) {
	c, payload := fullCorrelation(h.project), core.SentPayload(`{"z":18446744073709551617,"a":"\u0000"}`)
	log := core.LogRecord{
		LogID: "l", TraceID: traceID(1), SpanID: spanID(2), Timestamp: at(1) + 1, Level: "warn", Message: "a\x00b",
		Fields: payload, Logger: "app", Correlation: c, EventName: "e", Ordinal: 3,
	}
	judged := core.Score{
		ScoreID: "s", TraceID: traceID(1), SpanID: spanID(2), ScorerID: "tone", ScorerVersion: "2", Source: core.SourceLive,
		Value: 0.1, Min: new(0.0), Label: "poor", Reason: "a\x00b", ScoreTraceID: traceID(3),
		Cost: &core.Cost{Currency: "EUR", TotalCost: 1}, Metadata: payload, Timestamp: at(1) + 1, Correlation: c,
	}
	said := core.Feedback{
		FeedbackID: "f", TraceID: traceID(1), SpanID: spanID(2), Kind: "rating", Value: core.SentPayload(
			"4.50"), Comment: "a\x00b",
		AuthorID: "ana", AuthorKind: "reviewer", Timestamp: at(1) + 1, Metadata: payload, Correlation: c,
	}
	before := core.Now()
	h.write(log, judged, said)
	h.restart()

	logs := h.logs(core.LogFilter{}, everything)
	require.Len(h, logs, 1)
	require.Greater(h, logs[0].ReceivedAt, before)
	log.ReceivedAt = logs[0].ReceivedAt
	require.Equal(h, h.json(log), h.json(logs[0]))
	require.Equal(h, h.json([]any{judged}), h.json(h.scores(core.ScoreFilter{}, everything)))
	require.Equal(h, h.json([]any{said}), h.json(h.feedback(core.FeedbackFilter{}, everything)))
}

func logsAreFilteredAndSearched(h *harness) {
	h.write(
		logLine("a", 1, 1, "depot is closed", func(l *core.LogRecord) { l.Level, l.SpanID = "error", spanID(5) }),
		logLine("b", 1, 2, "routing",
			func(l *core.LogRecord) { l.Level, l.Fields = "warn", core.SentPayload(`{"depot":"Leeds 退款"}`) }),
		logLine("c", 0, 3, "Leeds depot"),
	)
	want := func(f core.LogFilter, ids ...string) {
		h.Helper()
		require.Equal(h, ids, logIDs(h.logs(f, everything)))
	}
	want(core.LogFilter{Level: "warn"}, "a", "b")
	want(core.LogFilter{Query: h.query("depot")}, "a", "c")
	want(core.LogFilter{Query: h.query("routing leeds 款")}, "b")
	want(core.LogFilter{Query: h.query("depot-Leeds")})
	want(core.LogFilter{Target: core.Target{TraceID: traceID(1)}}, "a", "b")
	want(core.LogFilter{Target: core.Target{SpanID: spanID(5)}}, "a")
	want(core.LogFilter{Target: core.Target{Window: core.Window{From: at(2), To: at(3)}}}, "b")
	require.Equal(h, []string{"c", "b"}, logIDs(h.logs(core.LogFilter{}, core.Page{Sort: core.SortTime, Limit: 2})))
}

func scoresAreFiltered(h *harness) {
	h.write(score("a", 1, "tone", 0.25), score("b", 2, "tone", 0.5), score("c", 3, "facts", 0.75, func(s *core.Score) {
		s.Source, s.Correlation.ExperimentID, s.SpanID = core.SourceLive, "e1", spanID(5)
	}))
	want := func(f core.ScoreFilter, ids ...string) {
		h.Helper()
		require.Equal(h, ids, scoreIDs(h.scores(f, sorted(core.SortTime, false))))
	}
	want(core.ScoreFilter{ScorerID: "tone"}, "b", "a")
	want(core.ScoreFilter{Source: core.SourceLive}, "c")
	want(core.ScoreFilter{ExperimentIDs: []string{"e0", "e1"}}, "c")
	want(core.ScoreFilter{MinValue: new(0.5), MaxValue: new(0.5)}, "b")
	want(core.ScoreFilter{Target: core.Target{TraceID: traceID(1)}}, "a")
	want(core.ScoreFilter{Target: core.Target{SpanID: spanID(5)}}, "c")
	want(core.ScoreFilter{Target: core.Target{Window: core.Window{From: at(2), To: at(3)}}}, "b")
}

func feedbackIsFiltered(h *harness) {
	h.write(root(1), thumbs("a", 1),
		thumbs("b", 1, func(f *core.Feedback) { f.Kind, f.AuthorKind = "comment", "reviewer" }), thumbs("c", 2))
	want := func(f core.FeedbackFilter, ids ...string) {
		h.Helper()
		require.Equal(h, ids, feedbackIDs(h.feedback(f, everything)))
	}
	want(core.FeedbackFilter{}, "a", "b", "c")
	want(core.FeedbackFilter{Kind: "thumbs"}, "a", "c")
	want(core.FeedbackFilter{AuthorKind: "reviewer"}, "b")
	want(core.FeedbackFilter{Target: core.Target{TraceID: traceID(2)}}, "c")
	require.Equal(h, map[string]int{"thumbs": 1, "comment": 1}, h.row(1).FeedbackSummary)
}

func aRecordIsReplacedByItsID(h *harness) {
	h.write(root(1), logLine("l", 1, 1, "old"), logLine("l", 2, 2, "other"), logLine("l", 0, 3, "old"),
		score("s", 1, "old", 0), thumbs("f", 1), point("m", 1, 1))
	h.write(logLine("l", 1, 9, "new"), logLine("l", 0, 8, "new"), point("m", 9, 5),
		score("s", 1, "new", 1, func(s *core.Score) { s.Timestamp = at(9) }),
		thumbs("f", 1, func(f *core.Feedback) { f.Kind, f.Timestamp = "tag", at(9) }))

	require.Equal(h, []string{"other", "new", "new"},
		each(h.logs(core.LogFilter{}, everything), func(l *core.LogRecord) string { return l.Message }))
	require.Empty(h, h.logs(core.LogFilter{Query: h.query("old")}, everything))
	require.Len(h, h.scores(core.ScoreFilter{}, everything), 1)
	require.Len(h, h.feedback(core.FeedbackFilter{}, everything), 1)
	require.Equal(h, map[string]float64{"new": 1}, h.row(1).ScoreSummary)
	require.Equal(h, map[string]int{"tag": 1}, h.row(1).FeedbackSummary)
	require.Equal(h, []core.Distribution{{Count: 1, Sum: 5, Min: 5, Max: 5}},
		distributions(h.tallyMetric(core.MetricFilter{}, core.Grouping{})))
}

func facetsReplaceWhatTheirPluginSaid(h *harness) {
	h.write(root(1), root(2))
	h.write(facets(1, "plans", "tier", "gold", "trial"), facets(1, "places", "region", "eu"),
		facets(2, "plans", "tier", "gold"))
	h.wantRuns(core.RunFilter{Conditions: where("facet.tier", "gold")}, 1, 2)

	h.write(facets(1, "plans", "tier", "free"))
	h.write(span(1, 3, 1))
	h.restart()
	require.Equal(h, map[string][]string{"tier": {"free"}, "region": {"eu"}}, h.row(1).Facets)
	h.wantRuns(core.RunFilter{Conditions: where("facet.tier", "gold", "trial")}, 2)
	require.Equal(h, []string{"free", "gold"}, h.discover("facet.tier", "", 10))

	h.write(core.FacetSet{TraceID: traceID(2), Plugin: "plans"})
	require.Empty(h, h.row(2).Facets)
}

func discoveryListsWhatIsCarried(h *harness) {
	in := func(environment string) core.Correlation {
		return core.Correlation{Environment: environment, ServiceName: "svc-" + environment}
	}
	h.write(
		root(1, named("agent"), tagged("vip"), by("gpt-4o-2024-08-06"), within(in("run"))), span(1, 2, 1,
			named("child")),
		logLine("l", 0, 0, "", func(l *core.LogRecord) { l.Correlation = in("log") }),
		point("m", 0, 1,
			func(m *core.MetricPoint) { m.Correlation, m.Labels = in("metric"), map[string]string{"queue": "eu"} }),
		score("s", 9, "tone", 1, func(s *core.Score) { s.Correlation = in("score") }),
		thumbs("f", 9, func(f *core.Feedback) { f.Correlation, f.AuthorID = in("feedback"), "ana" }),
	)
	for key, values := range map[string][]string{
		"environment": {"feedback", "log", "metric", "run", "score"}, "service_name": {"svc-log", "svc-run"},
		"name": {"agent"}, "tag": {"vip"}, "model": {"gpt-4o", "gpt-4o-2024-08-06"}, "scorer_id": {"tone"},
		"metric_name": {"queue"}, "metric_label_key": {"queue"}, "metric_label_value.queue": {"eu"},
		"metric_label_value.que": nil, "release": nil, core.LabelSubject: nil,
	} {
		require.Equal(h, values, h.discover(key, "", 10), key)
	}

	h.write(root(1, named("renamed")))
	require.Equal(h, []string{"renamed"}, h.discover("name", "", 10), "whatever discovery offers finds something")
	require.Empty(h, h.discover("tag", "", 10))
}

func discoveryIsBytewise(h *harness) {
	longest := strings.Repeat("y", 256)
	h.write(root(1, tagged("b", "é", "a_b", "B", "a%", "a\\", "axb", "a", longest, longest+"y")))
	require.Equal(h, []string{"B", "a", "a%", "a\\", "a_b", "axb", "b", longest, "é"}, h.discover("tag", "", 100))
	require.Equal(h, []string{"a", "a%"}, h.discover("tag", "a", 2))
	for prefix, values := range map[string][]string{
		"a_": {"a_b"}, "a%": {"a%"}, "a\\": {"a\\"}, "B": {"B"},
		"A": nil, "e": nil,
	} {
		require.Equal(h, values, h.discover("tag", prefix, 100), prefix)
	}
	h.wantRuns(core.RunFilter{Conditions: where("tag", longest+"y")}, 1)
}

func discoverySaysWhenAValueWasLastSeen(h *harness) {
	h.write(root(1, tagged("new", "old")))
	h.write(root(2, tagged("new")))
	require.Equal(h,
		[]core.FacetValue{{Value: "new", LastSeen: h.row(2).ReceivedAt}, {Value: "old", LastSeen: h.row(1).ReceivedAt}},
		must(h.store.Discover(h.Context(), h.project, "tag", "", 10))(h))
}

func aReplayedKeyStoresNothing(h *harness) {
	send := func(h *harness, key string, trace int) error {
		b := h.batch(root(trace))
		b.IngestKey = key
		return h.ingest(b)
	}
	require.NoError(h, send(h, "k1", 1))
	require.ErrorIs(h, send(h, "k1", 2), core.ErrReplayed)
	h.restart()
	require.ErrorIs(h, send(h, "k1", 3), core.ErrReplayed)
	require.NoError(h, send(h, "k2", 4))
	require.NoError(h, send(h.neighbour("2"), "k1", 5))
	h.wantRuns(core.RunFilter{}, 1, 4)
}

func (h *harness) audit(window core.Window, page core.Page) []core.AuditEntry {
	return must(h.store.Audit(h.Context(), h.project, window, page))(h)
}

func theAuditLogIsListed(h *harness) {
	entry := func(id string, ms int) core.AuditEntry {
		return core.AuditEntry{
			AuditID: id, Timestamp: at(ms), Project: h.project, Action: "read", Actor: "key",
			Target: "t", Count: 2,
		}
	}
	h.write(entry("a", 1), entry("b", 2), entry("c", 2), entry("d", 3))
	h.expire(core.Now())
	h.restart()
	require.Equal(h, []core.AuditEntry{entry("c", 2), entry("b", 2), entry("a", 1)},
		walk(h, core.Page{Sort: core.SortTime, Limit: 1}, func(page core.Page) []core.AuditEntry {
			return h.audit(core.Window{From: at(1), To: at(3)}, page)
		}))
	require.Empty(h, h.neighbour("2").audit(core.Window{}, everything))
}
