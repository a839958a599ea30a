package storetest

import (
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/words"
)

var rankCases = []func(*harness){
	termsAreCounted, cluesAddUpWithinAStretch, coveringKeepsToItsFilter, logsAreRankedOneByOne,
	commonCluesStillFindTheirRun, nothingErasedIsRanked,
}

// cover makes a clue of each word, weighing as much as it has letters. A bar parts a clue's terms.
func (h *harness) cover(of core.Signal, stretch int, text string) *core.Cover {
	cover := &core.Cover{Stretch: stretch}
	for place, word := range strings.Fields(text) {
		clue := core.Clue{Terms: strings.Split(word, "|"), Place: place}
		clue.Weight = len(clue.Terms[0])
		for _, holders := range h.counts(of, clue.Terms...).Holders {
			clue.Holders += holders
		}
		cover.Clues = append(cover.Clues, clue)
	}
	return cover
}

func (h *harness) counts(of core.Signal, terms ...string) core.TermCounts {
	return must(h.store.CountTerms(h.Context(), h.project, of, terms, len(terms)))(h)
}

func (h *harness) runsCovering(f core.RunFilter, cover *core.Cover, limit int) []core.Covering {
	f.Project = h.project
	return must(h.store.RunsCovering(h.Context(), f, cover, limit))(h)
}

func (h *harness) logsCovering(f core.LogFilter, cover *core.Cover, limit int) []string {
	f.Project = h.project
	return logIDs(must(h.store.LogsCovering(h.Context(), f, cover, limit))(h))
}

func covering(trace, score int) core.Covering {
	return core.Covering{TraceID: traceID(trace), Score: score}
}

var modelCall = ofKind(core.KindModelGeneration)

func termsAreCounted(h *harness) {
	h.neighbour("next").write(root(1, says("parcel elsewhere")), logLine("n", 1, 0, "parcel"))
	h.write(
		root(1, told("parcel parcel")), span(1, 11, 1, modelCall, told("parcel"), says("refunded 退款")),
		root(2, says("parcel refunded")), root(3, func(s *core.Span) { s.Error = &core.SpanError{Message: "timeout"} }),
		logLine("a", 1, 0, "parcel logged"), logLine("b", 2, 0, "logged"),
	)
	h.restart()
	terms := []string{
		"parcel", "refunded", words.SaidForm("refunded"), words.SaidForm("parcel"), "退款", "timeout",
		"logged", "elsewhere",
	}
	require.Equal(h, core.TermCounts{Total: 3, Holders: []int{2, 2, 1, 0, 1, 1, 0, 0}},
		h.counts(core.SignalSpan, terms...))
	require.Equal(h, core.TermCounts{Total: 2, Holders: []int{1, 2, 0}},
		h.counts(core.SignalLog, "parcel", "logged", "refunded"))
}

func cluesAddUpWithinAStretch(h *harness) {
	h.neighbour("next").write(root(9, says("greetings parcel depot leeds")))
	h.write(
		root(1, says("the parcels")), span(1, 11, 1, told("depot in Leeds")), root(2, says("greetings from Leeds")),
		root(3, says("parcel parcels")), root(4, says("parcel")), root(5, says("nothing")),
	)
	cover := h.cover(core.SignalSpan, 3, "greetings absent parcel|parcels depot leeds")
	want := []core.Covering{covering(1, 16), covering(2, 9), covering(4, 6), covering(3, 6)}
	require.Equal(h, want, h.runsCovering(core.RunFilter{}, cover, 10))
	require.Equal(h, want[:3], h.runsCovering(core.RunFilter{}, cover, 3))
	require.Empty(h, h.runsCovering(core.RunFilter{}, &core.Cover{Stretch: 3}, 3))
}

func coveringKeepsToItsFilter(h *harness) {
	var records []any
	for n := 1; n <= 300; n++ {
		records = append(records, root(n, says("parcel depot")))
	}
	h.write(records...)
	h.write(root(301, says("parcel"), tagged("vip")), span(301, 1, 301, named("lookup"), failed),
		score("s", 301, "tone", 0.9))
	h.write(span(7, 1000, 7, named("lookup")), span(7, 1001, 7, failed), score("s", 7, "tone", 0.1))
	cover, want := h.cover(core.SignalSpan, 9, "parcel depot"), []core.Covering{covering(301, 6)}
	for _, f := range []core.RunFilter{
		{Conditions: where(core.LabelTag, "vip")},
		{Scorer: "tone", ScoreAbove: new(0.5)},
		{TraceIDs: []core.TraceID{traceID(301)}},
	} {
		require.Equal(h, want, h.runsCovering(f, cover, 1), "%+v", f)
	}
	require.Equal(h, []core.Covering{covering(7, 11), want[0]},
		h.runsCovering(core.RunFilter{Query: h.query("lookup")}, cover, 5))
	steps := core.SpanFilter{
		Project:    h.project,
		Conditions: append(where(core.LabelName, "lookup"), where(core.LabelStatus, "error")...),
	}
	require.Equal(h, want, must(h.store.StepsCovering(h.Context(), steps, cover, 1))(h))
}

func logsAreRankedOneByOne(h *harness) {
	warning := func(l *core.LogRecord) { l.Level = "warn" }
	h.write(
		logLine("a", 1, 1, "parcel"), logLine("b", 1, 2, "depot", warning), logLine("c", 1, 3, "leeds"),
		logLine("d", 0, 4, "parcel depot"), logLine("e", 0, 5, "nothing"), root(1, says("parcel depot leeds")),
	)
	cover := h.cover(core.SignalLog, 9, "parcel depot leeds")
	require.Equal(h, []string{"d", "a", "c", "b"}, h.logsCovering(core.LogFilter{}, cover, 10))
	require.Equal(h, []string{"d"}, h.logsCovering(core.LogFilter{}, cover, 1))
	require.Equal(h, []string{"b"}, h.logsCovering(core.LogFilter{Level: "warn"}, cover, 1))
}

func commonCluesStillFindTheirRun(h *harness) {
	records := []any{root(1, modelCall, says("parcel depot leeds")), root(2, says("parcel depot leeds"))}
	for n := 3; n < 3*(core.CommonTerm+100)/2; n++ {
		records = append(records, root(n, says([]string{"parcel depot", "depot leeds", "parcel leeds"}[n%3])))
	}
	h.write(records...)
	found := h.runsCovering(core.RunFilter{}, h.cover(core.SignalSpan, 9, "parcel depot leeds"), 2)
	require.Equal(h, []core.TraceID{traceID(2), traceID(1)},
		each(found, func(c *core.Covering) core.TraceID { return c.TraceID }))
	found = h.runsCovering(core.RunFilter{},
		h.cover(core.SignalSpan, 9, "parcel depot leeds "+words.SaidForm("parcel")), 2)
	require.Equal(h, traceID(1), found[0].TraceID)
}

func nothingErasedIsRanked(h *harness) {
	h.write(root(1, modelCall, says("parcel secret")), logLine("a", 1, 0, "secret"), root(2, says("parcel")))
	runs, logs := h.cover(core.SignalSpan, 9, "parcel secret"), h.cover(core.SignalLog, 9, "secret")
	h.deleteRun(1)
	want := core.TermCounts{Total: 1, Holders: []int{1, 0, 0}}
	require.Equal(h, want, h.counts(core.SignalSpan, "parcel", "secret", words.SaidForm("secret")))
	require.Equal(h, []int{0}, h.counts(core.SignalLog, "secret").Holders)
	require.Equal(h, []core.Covering{covering(2, 6)}, h.runsCovering(core.RunFilter{}, runs, 5))
	require.Empty(h, h.logsCovering(core.LogFilter{}, logs, 5))
}
