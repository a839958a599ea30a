package storetest

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
)

var randomCases = []func(*harness){randomHistoriesAgreeWithTheModel}

const historySteps, briefSteps = 70, 20

// randomHistoriesAgreeWithTheModel plays two seeds, or as many as MCPD_TEST_SEEDS says.
func randomHistoriesAgreeWithTheModel(h *harness) {
	seeds, _ := strconv.Atoi(os.Getenv("MCPD_TEST_SEEDS"))
	seeds, steps := max(seeds, 2), historySteps
	if h.isBrief {
		seeds, steps = 1, briefSteps
	}
	for seed := range seeds {
		store := h.neighbour(fmt.Sprint(seed))
		model := &harness{h.T, newPlace(h.T, ModelBackend, 0), nil, store.project}
		history := history{store: store, model: model, seed: uint64(seed)}
		for range steps {
			history.change()
			history.ask()
		}
		history.purge()
	}
}

// history does the same things to a store and to the model, and compares what they answer.
type history struct {
	store, model *harness
	seed, turn   uint64
	// marks are times between changes, so both stores put the same arrivals before each.
	marks []core.Time
	// earliestCut is the first mark after the last erasure. Whether a record that was erased from a
	// run still counts as its latest arrival is left to the store.
	earliestCut int
	// words are the unique words of all that was written.
	words [][]byte
}

// both runs act on each side with the same dice. act names what it did, and returns what it got.
func (y *history) both(act func(*harness, dice) (what, result any)) {
	y.turn++
	what, want := act(y.model, dice{rand.New(rand.NewPCG(y.seed, y.turn))})
	_, got := act(y.store, dice{rand.New(rand.NewPCG(y.seed, y.turn))})
	require.Equal(y.store, want, got, "seed %d, step %d: %+v", y.seed, len(y.marks), what)
}

func (y *history) change() {
	y.marks = append(y.marks, core.Now())
	y.both(func(h *harness, d dice) (what, result any) {
		switch d.IntN(28) {
		case 0, 1:
			return "DeleteRun", h.deleteRun(d.trace())
		case 2:
			y.earliestCut = len(y.marks)
			return "DeleteSubject", h.deleteSubject(d.label("user_id"))
		case 3:
			return "Expire", h.expire(y.marks[max(y.earliestCut, len(y.marks)-3-d.IntN(10))])
		case 4:
			h.restart()
		case 5:
			return "Purge", h.store.Purge(h.Context())
		case 6, 7, 8:
			derived := h.batch(y.noteWords(d.derived())...)
			derived.Derived = true
			return "derived Write", h.ingest(derived)
		case 9:
			y.earliestCut = len(y.marks)
			return "DeleteRecord", h.deleteRecord(pick(d, core.SignalScore, core.SignalFeedback),
				d.trace(), d.recordID())
		case 10, 11:
			return "UpdateDocument", y.changeDocument(h, d)
		default:
			records := make([]any, 1+d.IntN(12))
			for i := range records {
				records[i] = d.record()
			}
			h.write(y.noteWords(records)...)
		}
		return nil, nil
	})
}

func (y *history) changeDocument(h *harness, d dice) error {
	word := y.noteWords([]any{d.uniqueWord()})[0]
	key := core.DocumentKey{Project: h.project, Kind: "case", ID: d.recordID()}
	trace, subjects := traceID(d.trace()), maybe(d, 2, []string{d.label("user_id")})
	return core.UpdateDocument(h.Context(), h.store, key, func(document *core.Document) error {
		document.Body, document.TraceID, document.Subjects = marshal(word), trace, subjects
		return nil
	})
}

func (y *history) noteWords(records []any) []any {
	y.words = append(y.words, uniqueWords.FindAll(marshal(records), -1)...)
	return records
}

// purge ends a history with one more erasure, and looks at what is left on disk.
func (y *history) purge() {
	y.both(func(h *harness, d dice) (what, result any) {
		return "the last erasure", []any{h.deleteSubject(d.label("user_id")), h.store.Purge(h.Context())}
	})
	y.checkRemains()
}

func (y *history) ask() {
	y.both(func(h *harness, _ dice) (what, result any) {
		return "every document", each(h.documents(core.DocumentFilter{}, 100), func(d *core.Document) string {
			return fmt.Sprint(d.ID, string(d.Body), d.TraceID, d.Subjects)
		})
	})
	y.both(func(h *harness, _ dice) (what, result any) {
		return "every run", each(h.runs(core.RunFilter{}, everything), h.describeRun)
	})
	for _, question := range []func(*harness, dice) (what, result any){
		askRuns, askRuns, askSpans, askRun, askLogs, askScores, askFeedback, askMetric, askDiscovery, askSessions,
	} {
		y.both(question)
	}
}

// The stores' clocks differ, so rows are compared without their arrival.

func (h *harness) describeRun(r *core.Run) string {
	r.ReceivedAt = 0
	return fmt.Sprint(h.json(r), r.Labels, r.ScoreRanges, r.Unpriced)
}

func (h *harness) describeSpan(s *core.Span) string {
	s.ReceivedAt = 0
	return h.json(s)
}

func (h *harness) describeLog(l *core.LogRecord) string {
	l.ReceivedAt = 0
	return h.json(l)
}

// listing walks a list. In order of arrival, walk checks the order and the rows are compared as a set.
func listing[T any, P core.Row[T]](
	h *harness, page core.Page, describe func(*T) string, list func(core.Page) []T,
) []string {
	rows := each(walk[T, P](h, page, list), describe)
	if page.Sort == core.SortArrival || page.Sort == core.SortSpanArrival {
		slices.Sort(rows)
	}
	return rows
}

func askRuns(h *harness, d dice) (what, result any) {
	q := d.search()
	f := d.runFilter()
	page := d.page(append([]core.Sort{core.SortArrival, core.SortSpanArrival}, runSorts...)...)
	by := d.grouping(runKeys, core.MeasureDuration)
	what, f.Query = []any{"runs", q, f, page, by}, h.query(q)
	return what, []any{
		listing(h, page, h.describeRun, func(p core.Page) []core.Run { return h.runs(f, p) }),
		h.tallyRuns(f, by),
	}
}

// someRuns draws the filter that the run of a span or a score must meet, or nil.
func someRuns(h *harness, d dice) *core.RunFilter {
	f := d.runFilter()
	f.Project, f.Query = h.project, h.query(maybe(d, 2, d.search()))
	return maybe(d, 3, &f)
}

func askSessions(h *harness, d dice) (what, result any) {
	q, f := maybe(d, 2, d.search()), d.runFilter()
	page := d.page(core.SortTime, core.SortLastTime, core.SortRunCount, core.SortCost, core.SortScore)
	what, f.Query, page.Limit = []any{"sessions", q, f, page}, h.query(q), pick(d, 1, 5)
	describe := func(s *core.Session) string { return h.json(s) }
	return what, listing(h, page, describe, func(p core.Page) []core.Session { return h.sessions(f, p) })
}

func askSpans(h *harness, d dice) (what, result any) {
	q, detail := d.search(), pick(d, core.Whole, core.Outline)
	f := core.SpanFilter{
		TraceIDs: d.traceIDs(), SpanID: maybe(d, 12, spanID(d.spanOf(d.trace()))), Conditions: d.conditions(spanKeys),
		Window: d.window(), Ranges: d.ranges(core.SortDuration, core.SortCost), Runs: someRuns(h, d),
	}
	page := d.page(append([]core.Sort{core.SortArrival}, spanSorts...)...)
	by := d.grouping(append([]string{"agent"}, spanKeys[:6]...), core.MeasureDuration, "input", "output", "total")
	what, f.Query = []any{"spans", q, f, page, by}, h.query(q)
	return what, []any{
		listing(h, page, h.describeSpan, func(p core.Page) []core.Span { return h.spans(f, p, detail) }),
		h.tallySpans(f, by),
	}
}

func askRun(h *harness, d dice) (what, result any) {
	id := traceID(d.trace())
	run, spans, err := h.store.Run(h.Context(), h.project, id, pick(d, core.Whole, core.Outline))
	if err != nil {
		require.ErrorIs(h, err, core.ErrNotFound)
		return id, "not found"
	}
	return id, append(each(spans, h.describeSpan), h.describeRun(&run))
}

func askLogs(h *harness, d dice) (what, result any) {
	q, f, page := d.search(), core.LogFilter{Target: d.target(), Level: maybe(d, 3, d.level())}, d.page(core.SortTime,
		core.SortArrival)
	what, f.Query = []any{"logs", q, f, page}, h.query(q)
	return what, listing(h, page, h.describeLog, func(p core.Page) []core.LogRecord { return h.logs(f, p) })
}

func askScores(h *harness, d dice) (what, result any) {
	f := core.ScoreFilter{
		Target: d.target(), ScorerID: maybe(d, 3, d.label("scorer_id")),
		MinValue: maybe(d, 4, new(d.fraction())), MaxValue: maybe(d, 4, new(d.fraction())),
		ExperimentIDs: maybe(d, 5, []string{d.label("experiment_id")}), Runs: someRuns(h, d),
	}
	page, by := d.page(core.SortTime), d.grouping([]string{"scorer_id", "experiment_id", "meta.tenant", "release"})
	rows := listing(h, page, func(s *core.Score) string { return h.json(s) },
		func(p core.Page) []core.Score { return h.scores(f, p) })
	return []any{"scores", f, page, by}, []any{rows, h.tallyScores(f, by)}
}

func askFeedback(h *harness, d dice) (what, result any) {
	f, page := core.FeedbackFilter{Target: d.target(), Kind: maybe(d, 3, d.feedbackKind())}, d.page(core.SortTime)
	return []any{"feedback", f, page},
		listing(h, page, func(b *core.Feedback) string { return h.json(b) },
			func(p core.Page) []core.Feedback { return h.feedback(f, p) })
}

func askMetric(h *harness, d dice) (what, result any) {
	f := core.MetricFilter{Window: d.window(), Labels: maybe(d, 3, map[string]string{"host": pick(d, "0", "1")})}
	by := d.grouping([]string{"host", "shape", "absent"})
	return []any{"metric", f, by}, h.tallyMetric(f, by)
}

func askDiscovery(h *harness, d dice) (what, result any) {
	key := pick(d, append([]string{
		"facet.tier", "meta.tenant", "metric_name", "metric_label_key",
		"metric_label_value.host",
	}, core.RunFacets...)...)
	prefix, limit := maybe(d, 4, pick(d, "g", "s", "l")), pick(d, 1, 10)
	return []any{"discovery", key, prefix, limit}, h.discover(key, prefix, limit)
}
