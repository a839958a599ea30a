package rollup_test

import (
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/store/rollup"
)

type change func(*core.Span)

func step(id, parent byte, kind core.SpanKind, changes ...change) core.Span {
	s := core.Span{SpanID: core.SpanID{id}, ParentSpanID: core.SpanID{parent}, Kind: kind, StartTime: 1, EndTime: 9}
	for _, c := range changes {
		c(&s)
	}
	return s
}

func uses(input, output int64) change {
	return func(s *core.Span) { s.Usage = &core.Usage{InputTokens: &input, OutputTokens: &output} }
}

func states(dollars float64) change {
	return func(s *core.Span) { s.Cost = &core.Cost{Currency: core.USD, TotalCost: dollars} }
}

func booked(dollars float64) change {
	return func(s *core.Span) { s.Cost = &core.Cost{Currency: core.USD, TotalCost: dollars, PriceBook: "book"} }
}

func answers(id string) change { return func(s *core.Span) { s.ResponseID = id } }
func model(name string) change { return func(s *core.Span) { s.Model = name } }
func later(s *core.Span)       { s.StartTime, s.EndTime = 10, 19 }
func cached(s *core.Span)      { s.Usage.InputDetails.CacheRead = new(int64(1)) }
func rated(s *core.Span)       { s.Rates = &core.Rates{Input: 1e4, Output: 1e5, PriceBook: "book"} }
func free(s *core.Span)        { s.Rates = &core.Rates{PriceBook: "book"} }
func failed(s *core.Span)      { s.Status = core.StatusError }
func running(s *core.Span)     { s.EndTime = 0 }
func agent(name string) change {
	return func(s *core.Span) { s.EntityKind, s.EntityName = "agent", name }
}

type totals struct {
	calls         int
	input, output int64
	dollars       float64
	unpriced      int
}

func totalsOf(run *rollup.Run) totals {
	row, _ := run.Row()
	input, output := row.Usage.Tokens()
	return totals{row.ModelCount, input, output, core.OrZero(row.Cost).TotalCost, row.Unpriced}
}

const (
	llm     = core.KindModelGeneration
	wrapper = core.KindAgentRun
	plain   = core.KindGeneric
	tool    = core.KindToolCall
)

func TestACallIsCountedAndBilledOnce(t *testing.T) {
	for name, c := range map[string]struct {
		want  totals
		spans []core.Span
	}{
		"nested reports": {totals{1, 100, 10, 1, 0}, []core.Span{
			step(1, 0, llm, uses(100, 10), booked(1)), step(2, 1, plain), step(3, 2, llm, uses(100, 10), booked(1)),
		}},
		"the wrapper states the cost": {totals{1, 100, 10, 3, 0}, []core.Span{
			step(1, 0, llm, states(3)), step(2, 1, llm, uses(100, 10), booked(1)),
		}},
		"the server knows no model": {totals{1, 100, 10, 1, 0}, []core.Span{
			step(1, 0, llm, uses(100, 10), booked(1)), step(2, 1, llm, uses(100, 10)),
		}},
		"one has the model and the other the counts": {totals{1, 100, 10, 2, 0}, []core.Span{
			step(1, 0, llm, rated), step(2, 1, llm, uses(100, 10)),
		}},
		"the wrapper knows of the cache": {totals{1, 100, 10, 0.25, 0}, []core.Span{
			step(1, 0, llm, uses(100, 10), cached, booked(0.25)), step(2, 1, llm, uses(100, 10), booked(1)),
		}},
		"the inner report lacks the output": {totals{1, 100, 10, 2, 0}, []core.Span{
			step(1, 0, llm, uses(100, 10), booked(2)), step(2, 1, llm, uses(100, 0), booked(1)),
		}},
		"only the last call of a loop has a span": {totals{1, 250, 20, 2, 0}, []core.Span{
			step(1, 0, llm, uses(250, 20), booked(2)), step(2, 1, llm, uses(150, 10), booked(1)),
		}},
		"an agent that counts its earlier runs": {totals{1, 150, 10, 1, 0}, []core.Span{
			step(1, 0, wrapper, uses(250, 20), booked(2)), step(2, 1, llm, uses(150, 10), booked(1)),
		}},
		"a tool's own call": {totals{2, 120, 12, 1.5, 0}, []core.Span{
			step(1, 0, llm, uses(100, 10), booked(1)), step(2, 1, tool), step(3, 2, llm, uses(20, 2), booked(0.5)),
		}},
		"an embedding within a call": {totals{1, 120, 10, 1.5, 0}, []core.Span{
			step(1, 0, llm, uses(100, 10), booked(1)), step(2, 1, core.KindRAGEmbedding, uses(20, 0), booked(0.5)),
		}},
		"a sum of calls": {totals{2, 200, 20, 2, 0}, []core.Span{
			step(1, 0, llm, uses(200, 20), booked(2), answers("b")),
			step(2, 1, llm, uses(100, 10), booked(1), answers("a")), step(3, 1, llm, uses(100, 10), booked(1), answers("b")),
		}},
		"a sum of calls without counts": {totals{2, 200, 20, 2, 0}, []core.Span{
			step(1, 0, wrapper, uses(200, 20), booked(2)), step(2, 1, llm), step(3, 1, llm),
		}},
		"a sum of calls of which one has counts": {totals{2, 200, 20, 2, 0}, []core.Span{
			step(1, 0, wrapper, uses(200, 20), booked(2)), step(2, 1, llm, uses(50, 5), booked(0.5)), step(3, 1, llm),
		}},
		"a stated sum of calls without a price": {totals{2, 200, 20, 3, 0}, []core.Span{
			step(1, 0, wrapper, states(3)), step(2, 1, llm, uses(100, 10)), step(3, 1, llm, uses(100, 10), booked(1)),
		}},
		"a stated sum of estimates": {totals{2, 200, 20, 3, 0}, []core.Span{
			step(1, 0, wrapper, states(3)), step(2, 1, llm, uses(100, 10), booked(1)), step(3, 1, llm, uses(100, 10), booked(1)),
		}},
		"a wrapper that repeats the last call": {totals{2, 200, 20, 2, 0}, []core.Span{
			step(1, 0, wrapper, uses(100, 10), states(1)),
			step(2, 1, llm, uses(100, 10), booked(1)), step(3, 1, llm, uses(100, 10), booked(1)),
		}},
		"a tool's fee": {totals{1, 100, 10, 1.25, 0}, []core.Span{
			step(1, 0, wrapper, uses(100, 10)), step(2, 1, llm, uses(100, 10), booked(1)), step(3, 1, tool, states(0.25)),
		}},
		"one response in two branches": {totals{1, 100, 10, 3, 0}, []core.Span{
			step(1, 0, plain), step(2, 1, wrapper, uses(100, 10)), step(3, 2, llm, uses(100, 10), booked(1), answers("a")),
			step(4, 1, llm, states(3), answers("a")), step(5, 4, llm),
		}},
		"an answer without counts": {totals{2, 100, 10, 1, 1}, []core.Span{
			step(1, 0, plain), step(2, 1, llm, uses(100, 10), booked(1)), step(3, 1, llm, model("m"), rated),
		}},
		"no counts, and nothing spent": {totals{4, 100, 10, 1, 0}, []core.Span{
			step(1, 0, plain), step(2, 1, llm, uses(100, 10), booked(1)), step(3, 1, llm, model("m"), failed),
			step(4, 1, llm, model("m"), free), step(5, 1, llm, model("m"), running),
		}},
		"counts that only the step above has": {totals{2, 200, 20, 2, 0}, []core.Span{
			step(1, 0, wrapper, uses(200, 20), booked(2)), step(2, 1, llm, model("m")), step(3, 1, llm, model("m")),
		}},
		"calls that look alike": {totals{2, 200, 20, 0, 2}, []core.Span{
			step(1, 0, plain), step(2, 1, llm, uses(100, 10)), step(3, 1, llm, uses(100, 10)),
		}},
		"an id that came twice by chance": {totals{2, 300, 15, 0, 2}, []core.Span{
			step(1, 0, plain), step(2, 1, llm, uses(100, 10), answers("a")), step(3, 1, llm, uses(200, 5), answers("a"), later),
		}},
	} {
		random := rand.New(rand.NewPCG(1, 0))
		for range 20 {
			run := rollup.New("", core.TraceID{})
			for _, i := range random.Perm(len(c.spans)) {
				run.Put(&c.spans[i])
				run.Row()
			}
			require.Equal(t, c.want, totalsOf(run), name)
		}
	}
}

func TestAShareNamesItsModelAndItsAgent(t *testing.T) {
	shares := rollup.Shares([]core.Span{
		step(1, 0, wrapper, agent("triage")), step(2, 1, wrapper, agent("refunds")),
		step(3, 2, llm, model("gpt-4o-2024-08-06"), answers("a")), step(4, 1, llm, model("gpt-4o")),
		step(5, 9, llm, uses(100, 10), answers("a")),
	})
	var calls []string
	for _, share := range shares {
		if share.IsCall {
			calls = append(calls, share.Agent+" "+share.Model)
		}
	}
	require.ElementsMatch(t, []string{"triage gpt-4o", "refunds gpt-4o"}, calls)

	for _, c := range [][3]string{
		{"openai/gpt-4o", "gpt-4o-2024-08-06", "openai/gpt-4o"},
		{"gpt-4", "gpt-4-0613", "gpt-4"},
		{"claude-3-5-haiku-latest", "claude-3-5-haiku-20241022", "claude-3-5-haiku-latest"},
		{"gpt-4o", "gpt-4o-mini-2024-07-18", "gpt-4o-mini"},
		{"team-default", "gpt-4o", "gpt-4o"},
	} {
		require.Equal(t, c[2], rollup.ModelName(&core.Span{RequestModel: c[0], Model: c[1]}))
	}
}

func randomReport(r *rand.Rand, known tree) core.Span {
	s := randomSpan(r, known)
	if r.IntN(30) == 0 {
		s.ParentSpanID[0] = byte(r.IntN(9)) // perhaps a ring
	}
	if r.IntN(2) == 0 {
		return s
	}
	nothing := func(*core.Span) {}
	s.Usage, s.Cost, s.Rates = nil, nil, nil
	pick(r, nothing, rated, uses(10, 1), uses(10, 1), uses(40, 4), uses(10, 0))(&s)
	pick(r, nothing, nothing, booked(1), booked(2), states(8))(&s)
	s.ResponseID = pick(r, "", "", "a", "b")
	if s.Model == "" {
		pick(r, nothing, model("m"), model("n"))(&s)
		pick(r, nothing, nothing, agent("x"), agent("y"))(&s)
	}
	return s
}

func TestSharesAddUpToTheRowWhateverCameBefore(t *testing.T) {
	for seed := range uint64(1500) {
		r, run, winners := rand.New(rand.NewPCG(seed, 0)), rollup.New("", core.TraceID{}), tree{}
		kept := map[core.SpanID]rollup.Share{}
		for range 16 {
			s := randomReport(r, winners)
			if run.Put(&s) {
				winners[s.SpanID] = s
			}
			if r.IntN(3) == 0 {
				continue
			}
			for _, id := range run.Reshared() {
				kept[id] = run.Share(id)
			}
			spans := slices.Collect(maps.Values(winners))
			afresh := rollup.Of("", core.TraceID{}, spans)
			want := totalsOf(afresh)
			require.Equal(t, want, totalsOf(run), "seed %d", seed)
			row, _ := run.Row()
			freshRow, _ := afresh.Row()
			for _, key := range []string{core.LabelAgent, core.LabelBilledModel} {
				require.Equal(t, core.LabelsOf(freshRow.Labels, key), core.LabelsOf(row.Labels, key), "seed %d", seed)
			}
			sum := totals{calls: want.calls}
			for _, s := range spans {
				share := afresh.Share(s.SpanID)
				require.Equal(t, share, kept[s.SpanID], "seed %d, span %d", seed, s.SpanID[0])
				input, output := share.Usage.Tokens()
				sum.input, sum.output = sum.input+input, sum.output+output
				sum.dollars += core.OrZero(share.Cost).TotalCost
				if share.Unpriced() {
					sum.unpriced++
				}
			}
			require.InDelta(t, want.dollars, sum.dollars, 1e-9, "seed %d", seed)
			sum.dollars = want.dollars
			require.Equal(t, want, sum, "seed %d", seed)
		}
	}
}

func TestNewCallsAddUpToAllOfThem(t *testing.T) {
	continued := 0
	for seed := range uint64(1500) {
		r, run, winners := rand.New(rand.NewPCG(seed, 1)), rollup.New("", core.TraceID{}), tree{}
		var kept []rollup.Call
		for range 16 {
			s := randomReport(r, winners)
			s.Status = pick(r, core.StatusOK, core.StatusOK, core.StatusError)
			if run.Put(&s) {
				winners[s.SpanID] = s
			}
			calls, areAll := run.TakeNewCalls(false)
			if areAll {
				kept = nil
			} else {
				continued++
			}
			kept = slices.AppendSeq(kept, calls)
			all, _ := rollup.Of("", core.TraceID{}, slices.Collect(maps.Values(winners))).TakeNewCalls(true)
			require.ElementsMatch(t, slices.Collect(all), kept, "seed %d", seed)
		}
	}
	require.Greater(t, continued, 1000)
}

func TestACallUnderAWideWrapperDoesNotGoOverTheWholeRun(t *testing.T) {
	run := rollup.New("", core.TraceID{})
	root := step(1, 0, wrapper, uses(1e6, 1e6), booked(1))
	run.Put(&root)
	call := step(2, 1, llm, uses(9, 1), booked(1), answers("constant"))
	for i := range 5000 {
		call.SpanID = core.SpanID{2, byte(i), byte(i >> 8)}
		run.Put(&call)
	}
	run.Reshared()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	call.SpanID[0] = 3
	run.Put(&call)
	require.Equal(t, []core.SpanID{call.SpanID}, run.Reshared())
	runtime.ReadMemStats(&after)
	require.Equal(t, totals{5001, 45_009, 5001, 5001, 0}, totalsOf(run))
	require.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(100_000))
}
