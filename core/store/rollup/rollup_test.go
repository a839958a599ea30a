package rollup_test

import (
	"cmp"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

// tree is the oracle: the winning spans, from which each rule is worked out as it is written down.
type tree map[core.SpanID]core.Span

func (t tree) isOrphan(s core.Span) bool {
	_, found := t[s.ParentSpanID]
	return !found && !s.ParentSpanID.IsZero()
}

func count(spans []core.Span, counts func(core.Span) bool) int {
	return len(slices.DeleteFunc(slices.Clone(spans), func(s core.Span) bool { return !counts(s) }))
}

func (t tree) row() core.Run {
	var spans []core.Span
	for _, s := range t {
		spans = append(spans, s)
	}
	slices.SortFunc(spans, func(a, b core.Span) int {
		return cmp.Or(cmp.Compare(a.StartTime, b.StartTime), cmp.Compare(a.SpanID[0], b.SpanID[0]))
	})
	at := slices.IndexFunc(spans, func(s core.Span) bool { return s.ParentSpanID.IsZero() })
	if at < 0 {
		at = slices.IndexFunc(spans, func(s core.Span) bool { _, ok := t[s.ParentSpanID]; return !ok })
	}
	root := spans[at]
	row := core.Run{
		RootSpanID: root.SpanID, Name: root.Name, Kind: root.Kind, Status: root.Status, Correlation: root.Correlation,
		StartTime: spans[0].StartTime, SpanCount: len(spans), ScoreSummary: map[string]float64{}, FeedbackSummary: map[string]int{},
		ErrorCount: count(spans, func(s core.Span) bool { return s.Status == core.StatusError }),
		ToolCount:  count(spans, func(s core.Span) bool { return s.Kind == core.KindToolCall }),
		IsComplete: root.ParentSpanID.IsZero() && count(spans, func(s core.Span) bool { return s.EndTime == 0 || t.isOrphan(s) }) == 0,
	}
	for _, s := range spans {
		row.EndTime, row.Tags = max(row.EndTime, s.EndTime), append(row.Tags, s.Tags...)
		row.Correlation.UserID = cmp.Or(row.Correlation.UserID, s.Correlation.UserID)
	}
	slices.Sort(row.Tags)
	if row.Tags = slices.Compact(row.Tags); row.ErrorCount > 0 {
		row.Status = core.StatusError
	}
	if row.EndTime != 0 {
		row.DurationNS = new(int64(max(row.EndTime-row.StartTime, 0)))
	}
	return row
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomSpan draws a version of a span, often an earlier one finished or slightly changed.
func randomSpan(r *rand.Rand, known tree) core.Span {
	id := 1 + r.IntN(8)
	s, seen := known[core.SpanID{byte(id)}]
	redraw := func() bool { return !seen || r.IntN(5) == 0 }
	if s.SpanID[0] = byte(id); redraw() {
		s.ParentSpanID[0], s.StartTime = byte(r.IntN(id)), core.Time(1+r.IntN(4))
	}
	if redraw() {
		s.Kind = pick(r, core.KindAgentRun, core.KindModelGeneration, core.KindToolCall)
	}
	if redraw() {
		s.Tags, s.Correlation.UserID = pick(r, nil, []string{"a"}, []string{"b", "c"}), pick(r, "", "", "ana", "bo")
	}
	if redraw() {
		s.Usage = pick(r, nil, &core.Usage{InputTokens: new(r.Int64N(3)), OutputTokens: new(r.Int64N(2))})
		s.Cost = pick(r, nil, &core.Cost{Currency: core.USD, TotalCost: float64(r.IntN(3)) / 4})
	}
	s.Name, s.Status, s.EndTime = pick(r, "x", "y"), pick(r, core.StatusOK, core.StatusOK, core.StatusError), pick[core.Time](r, 0, 3, 9)
	return s
}

func TestIncrementalRowsEqualTheRulesWorkedOutAfresh(t *testing.T) {
	for seed := range uint64(500) {
		r, run, winners := rand.New(rand.NewPCG(seed, 0)), rollup.New("", core.TraceID{}), tree{}
		for range 24 {
			s := randomSpan(r, winners)
			wins := s.EndTime >= winners[s.SpanID].EndTime
			if require.Equal(t, wins, run.Put(&s)); wins {
				winners[s.SpanID] = s
			}
			if r.IntN(3) > 0 {
				continue
			}
			row, _ := run.Row()
			row.Labels, row.Usage, row.Cost, row.ModelCount, row.Unpriced = nil, nil, nil, 0, 0 // see billing_test.go
			require.Equal(t, winners.row(), row, "seed %d", seed)
		}
	}
}

func TestARunHasTheLabelsOfAStepThatDiffersInOneField(t *testing.T) {
	first := core.Span{SpanID: core.SpanID{1}, Kind: core.KindModelGeneration}
	for field := range reflect.TypeFor[core.Span]().Fields() {
		second := first
		second.SpanID[0] = 2
		switch value := reflect.ValueOf(&second).Elem().FieldByIndex(field.Index); {
		case value.Kind() == reflect.String:
			value.SetString("other")
		case field.Type == reflect.TypeFor[[]string]():
			value.Set(reflect.ValueOf([]string{"other"}))
		}
		row, _ := rollup.Of("", core.TraceID{}, []core.Span{first, second}).Row()
		require.Subset(t, row.Labels, second.AppendSharedLabels([]core.Label{}), field.Name)
	}
}

func TestParentsThatFormARingGiveOneRowInAnyOrder(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		spans := make([]core.Span, 4)
		for i := range spans {
			spans[i] = randomSpan(r, nil)
			spans[i].SpanID[0], spans[i].ParentSpanID[0] = byte(1+i), byte(1+r.IntN(len(spans)))
		}
		want, ok := rollup.Of("", core.TraceID{}, spans).Row()
		require.True(t, ok)
		r.Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
		got, _ := rollup.Of("", core.TraceID{}, spans).Row()
		require.Equal(t, want, got, "seed %d", seed)

		whole := rollup.Of("", core.TraceID{}, spans)
		for i, share := range rollup.Shares(spans) {
			require.Equal(t, whole.Share(spans[i].SpanID), share, "seed %d", seed)
		}
	}
}

func TestMoneyDoesNotDrift(t *testing.T) {
	var sum rollup.Money
	for range 1000 {
		sum.Add(0.1)
		sum.Add(-0.099)
	}
	require.InDelta(t, 1, sum.Dollars(), 0)
}

func TestUpdatingAStepsUsageDoesNotGoOverTheWholeRun(t *testing.T) {
	run := rollup.New("", core.TraceID{})
	step := core.Span{Kind: core.KindModelGeneration, ParentSpanID: core.SpanID{7: 1}, Usage: &core.Usage{InputTokens: new(int64(9))}}
	for i := range 10_000 {
		step.SpanID = core.SpanID{byte(i), byte(i >> 8), 1}
		run.Put(&step)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	step.EndTime, step.Usage = 1, &core.Usage{InputTokens: new(int64(9)), OutputTokens: new(int64(4))}
	run.Put(&step)
	row, _ := run.Row()
	runtime.ReadMemStats(&after)
	require.Equal(t, &core.Usage{InputTokens: new(int64(90_000)), OutputTokens: new(int64(4))}, row.Usage)
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(100_000), "folding again copies every step")
}
