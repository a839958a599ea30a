package storetest

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

var groupCases = []func(*harness){
	metadataLabelsItsRun, replacedMetadataIsForgotten, theLatestThumbCounts, runsGroupByAnyLabel, onlyTheTopIsKept,
	bucketsMayBeUneven, stepsAndScoresFollowTheirRun, callsAreBilledToTheNearestAgent, sessionsAreWhole,
}

func noting(metadata string) func(*core.Span) {
	return func(s *core.Span) { s.Metadata = core.SentPayload(metadata) }
}

func (h *harness) sessions(f core.RunFilter, page core.Page) []core.Session {
	f.Project = h.project
	return must(h.store.Sessions(h.Context(), f, page))(h)
}

// counts describes each tally as keys=count.
func counts(tallies []core.Tally) []string {
	return each(tallies, func(t *core.Tally) string { return fmt.Sprint(strings.Join(t.Keys, "/"), "=", t.Count) })
}

func metadataLabelsItsRun(h *harness) {
	long := strings.Repeat("très long ", 100)
	h.write(
		root(1, noting(`{"tenant":"acme","prompt":{"version":3,"draft":false},"flags":["a",{"b":1.50}],"none":null}`)),
		span(1, 5, 1, noting(`{"tenant":"globex","note":"`+long+`"}`)),
		root(2, noting(`{"tenant":"acme","prompt.version":"3"}`)), root(3, noting(`"no object"`)),
	)
	h.restart()
	h.write(span(1, 6, 1))
	h.wantRuns(core.RunFilter{Conditions: where("meta.tenant", "acme")}, 1, 2)
	h.wantRuns(core.RunFilter{Conditions: where("meta.prompt.version", "3")}, 1, 2)
	for key, value := range map[string]string{
		"tenant": "globex", "prompt.draft": "false", "flags": "a", "flags.b": "1.50", "note": core.ShortValue(long),
	} {
		h.wantRuns(core.RunFilter{Conditions: where(core.MetaPrefix+key, value)}, 1)
	}
	h.wantRuns(core.RunFilter{Conditions: where("meta.note", core.ShortValue(long+"er"))})
	h.wantRuns(core.RunFilter{Conditions: []core.Condition{core.Without("meta.flags")}}, 2, 3)
	require.Equal(h, []string{"flags", "flags.b", "note", "prompt.draft", "prompt.version", "tenant"},
		h.discover(core.LabelMetaKey, "", 10))
	require.Equal(h, []string{"acme", "globex"}, h.discover("meta.tenant", "", 10))
}

func replacedMetadataIsForgotten(h *harness) {
	h.write(root(1, running, noting(`{"stage":"begun"}`)))
	h.write(root(1, noting(`{"stage":"done"}`)))
	h.wantRuns(core.RunFilter{Conditions: where("meta.stage", "begun")})
	require.Equal(h, []string{"done"}, h.discover("meta.stage", "", 10))
}

func theLatestThumbCounts(h *harness) {
	said := func(author string, ms int, kind core.FeedbackKind, value string) func(*core.Feedback) {
		return func(f *core.Feedback) {
			f.AuthorID, f.Timestamp, f.Kind, f.Value = author, at(ms), kind, core.SentPayload(value)
		}
	}
	h.write(root(1), root(2), root(3), root(4),
		thumbs("a", 1, said("ann", 20, "thumbs", `"up"`)), thumbs("b", 2, said("ann", 10, "thumbs", `"Down"`)))
	h.restart()
	h.write(thumbs("c", 1, said("ann", 10, "thumbs", `"down"`)), thumbs("d", 2, said("bob", 20, "thumbs", `true`)),
		thumbs("e", 3, said("ann", 10, "tag", `["rude","late"]`)))
	h.wantRuns(core.RunFilter{Conditions: where(core.LabelFeedback, core.ThumbUp)}, 1, 2)
	h.wantRuns(core.RunFilter{Conditions: where(core.LabelFeedback, core.ThumbDown)}, 2)
	h.wantRuns(core.RunFilter{Conditions: []core.Condition{core.Without(core.LabelFeedback)}}, 3, 4)
	h.wantRuns(core.RunFilter{Conditions: where(core.LabelFeedbackTag, "late")}, 3)
}

func runsGroupByAnyLabel(h *harness) {
	h.write(root(1, noting(`{"tenant":["a","b"]}`), tagged("vip")), root(2, noting(`{"tenant":"a"}`)), root(3))
	require.Equal(h, []string{"/=1", "a/=1", "a/vip=1", "b/vip=1"},
		counts(h.tallyRuns(core.RunFilter{}, core.Grouping{By: []string{"meta.tenant", "tag"}})))
}

func onlyTheTopIsKept(h *harness) {
	h.write(root(1, named("b")), root(2, named("b")), root(3, named("c"), uses(1, 1), costs(2)), root(4, named("a")))
	by := core.Grouping{By: []string{"name"}, Top: 2}
	require.Equal(h, []string{"a=1", "b=2"}, counts(h.tallyRuns(core.RunFilter{}, by)))
	by.TopByCost = true
	require.Equal(h, []string{"b=2", "c=1"}, counts(h.tallyRuns(core.RunFilter{}, by)))
}

func bucketsMayBeUneven(h *harness) {
	h.write(root(1), root(10), root(19), root(20), root(90))
	require.Equal(h,
		[]core.Tally{{Count: 1, Spans: 1}, {Start: at(10), Count: 2, Spans: 2}, {Start: at(20), Count: 2, Spans: 2}},
		h.tallyRuns(core.RunFilter{}, core.Grouping{Starts: []core.Time{at(10), at(20), at(95)}}))
}

func stepsAndScoresFollowTheirRun(h *harness) {
	late := func(s *core.Score) { s.Timestamp = at(9000) }
	h.write(
		root(1, during(990, 3000), within(core.Correlation{Release: "r1", ExperimentID: "e1"})),
		span(1, 5, 1, during(2000, 2500), uses(1, 1), costs(1)), root(2, during(1000, 1010)),
		score("a", 1, "tone", 1, late), score("b", 1, "tone", 0, late), score("c", 2, "tone", 1, late), score("d", 0,
			"tone", 1),
	)
	early := &core.RunFilter{Project: h.project, Window: core.Window{To: at(1000)}}
	by := core.Grouping{Bucket: time.Second, ByRunStart: true}
	require.Equal(h,
		[]core.Tally{{Start: at(0), Count: 2, Runs: 1, InputTokens: 1, OutputTokens: 1, Cost: 1, Priced: 1}},
		h.tallySpans(core.SpanFilter{Runs: early}, by))

	scores := h.tallyScores(core.ScoreFilter{Runs: early}, by)
	require.Equal(h, []core.Tally{{
		Start: at(0), Count: 2, Runs: 1, Values: core.Distribution{Count: 2, Sum: 1, Max: 1}, Exemplar: traceID(1),
	}}, scores)
	require.Equal(h, []string{"/=2", "r1/e1=2"},
		counts(h.tallyScores(core.ScoreFilter{}, core.Grouping{By: []string{"release", "experiment_id"}})))
	require.Equal(h, []string{"a", "b"},
		scoreIDs(h.scores(core.ScoreFilter{ExperimentIDs: []string{"e1"}}, everything)))
}

func callsAreBilledToTheNearestAgent(h *harness) {
	agent := ofKind(core.KindAgentRun)
	answered := func(s *core.Span) { s.RequestModel, s.Model = "gpt-4o", "gpt-4o-2024-08-06" }
	h.write(span(1, 3, 1, uses(1, 1), costs(1), answered), span(1, 6, 5, uses(1, 1), costs(2), answered))
	h.write(root(1, agent, named("boss")), span(1, 4, 1, agent, named("clerk")),
		span(1, 5, 4, ofKind(core.KindToolCall)))
	h.write(root(2, ofKind(core.KindModelGeneration), by("gpt-4o"), failed))

	agents := h.tallySpans(core.SpanFilter{}, core.Grouping{By: []string{core.LabelAgent}})
	require.Equal(h, []string{"=1", "boss=1", "clerk=1"}, counts(agents))
	require.Equal(h, []float64{0, 1, 2}, each(agents, func(t *core.Tally) float64 { return t.Cost }))
	require.Equal(h, []string{"gpt-4o=3"},
		counts(h.tallySpans(core.SpanFilter{}, core.Grouping{By: []string{core.LabelModel}})))
	h.wantRuns(core.RunFilter{Conditions: where(core.LabelAgent, "clerk")}, 1)
}

func sessionsAreWhole(h *harness) {
	in := func(session, user string) func(*core.Span) {
		return within(core.Correlation{SessionID: session, UserID: user})
	}
	h.write(
		root(1, in("a", "guest"), uses(1, 1), costs(1), says("refund")), root(2, in("b", "")),
		root(3, in("a", "ann"), failed, uses(1, 1)), root(4, in("a", "")), root(5), score("s", 3, "tone", 0.25),
	)
	require.Equal(h, []core.Session{{
		SessionID: "a", UserID: "ann", RunCount: 3, MatchingRuns: 1, StartTime: at(1), LastTime: at(4), ErrorCount: 1,
		Cost: &core.Cost{Currency: core.USD, TotalCost: 1, IsEstimated: true, IsPartial: true}, LowestScore: new(0.25),
	}}, h.sessions(core.RunFilter{Query: h.query("refund")}, everything))

	ids := func(page core.Page) []string {
		return each(h.sessions(core.RunFilter{}, page), func(s *core.Session) string { return s.SessionID })
	}
	require.Equal(h, []string{"a", "b"}, ids(sorted(core.SortLastTime, false)))
	require.Equal(h, []string{"b", "a"}, ids(sorted(core.SortTime, false)))
	require.Equal(h, []string{"a", "b"}, ids(sorted(core.SortCost, true)), "a session without a cost comes last")
}
