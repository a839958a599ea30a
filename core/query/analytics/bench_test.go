package analytics_test

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/mcpd/mcpd/core"
	"github.com/mcpd/mcpd/core/coretest"
	"github.com/mcpd/mcpd/core/query/analytics"
	"github.com/mcpd/mcpd/core/store/badgerstore"
	"github.com/mcpd/mcpd/core/words"
)

const project = "shop"

var (
	weekEnd = core.TimeOf(time.Date(2026, time.September, 10, 0, 0, 0, 0, time.UTC))
	week    = core.Window{From: weekEnd.Add(-7 * 24 * time.Hour), To: weekEnd}
	topics  = strings.Fields("order refund parcel depot delay invoice account shipping return label payment")
)

// addRun adds the nth of a week's runs: an agent's step, its call to a model, and a score.
func addRun(batch *core.Batch, n, runs int) {
	text := func(format string, args ...any) core.Payload {
		return core.PayloadOf(core.NewPart(fmt.Sprintf(format, args...)))
	}
	start := week.From + (week.To-week.From)/core.Time(runs)*core.Time(n)
	tokens := int64(100 + n*31%900)
	agent := core.Span{
		TraceID: coretest.TraceID(n + 1), SpanID: coretest.SpanID(1), Name: "support", Kind: core.KindAgentRun,
		Status: core.StatusOK, StartTime: start, EndTime: start.Add(time.Duration(n*7919%9000) * time.Millisecond),
		Input: text(`"asked %s"`, topics[n%11]), Metadata: text(`{"tenant":"t%d"}`, n),
		Correlation: core.Correlation{
			Project: project, UserID: fmt.Sprint("u", n*7919%50_000),
			SessionID: fmt.Sprint("s", n/4),
		},
	}
	call := core.Span{
		TraceID: agent.TraceID, SpanID: coretest.SpanID(2), ParentSpanID: agent.SpanID, Name: "chat",
		Kind: core.KindModelGeneration, Status: core.StatusOK, StartTime: start, EndTime: agent.EndTime,
		Output: text(`"answered %s %s %d"`, topics[n%5], topics[n%7], n), Model: []string{
			"large", "small",
			"tiny",
		}[n%3],
		Usage: &core.Usage{InputTokens: &tokens}, Cost: &core.Cost{
			Currency:  core.USD,
			TotalCost: float64(tokens) * 1e-6,
		},
		Correlation: core.Correlation{Project: project},
	}
	agent.Derive()
	call.Derive()
	batch.Spans = append(batch.Spans, agent, call)
	batch.Scores = append(batch.Scores, core.Score{
		ScoreID: "s", TraceID: agent.TraceID, ScorerID: "tone", Value: float64(n%100) / 100, Timestamp: start,
		Correlation: call.Correlation,
	})
}

// BenchmarkAWeek asks the slowest questions of 100,000 runs, or of as many as MCPD_BENCH_RUNS says.
// best-ms is the fastest answer, which other work on the machine disturbs the least.
func BenchmarkAWeek(b *testing.B) {
	runs, _ := strconv.Atoi(os.Getenv("MCPD_BENCH_RUNS"))
	runs = cmp.Or(runs, 100_000)
	ctx, options := b.Context(), badgerstore.Options{Dir: b.TempDir()}
	store, err := badgerstore.Open(options)
	require.NoError(b, err)
	defer func() { require.NoError(b, store.Close()) }()
	for n := 0; n < runs; {
		var batch core.Batch
		for end := min(n+1000, runs); n < end; n++ {
			addRun(&batch, n, runs)
		}
		require.NoError(b, store.Write(ctx, &batch))
	}

	all := core.RunFilter{Project: project, Window: week}
	saying := func(q string) core.RunFilter {
		filter := all
		filter.Query, err = words.Parse(q)
		require.NoError(b, err)
		return filter
	}
	lowScores := all
	lowScores.Scorer, lowScores.ScoreBelow = "tone", new(0.5)
	daily := analytics.Buckets{Width: 24 * time.Hour}
	page := func(sort core.Sort) core.Page { return core.Page{Sort: sort, Limit: 50} }
	costs := func(by string, buckets analytics.Buckets) (any, error) {
		return analytics.CostsOf(ctx, store, analytics.Question{Runs: all, GroupBy: by, Buckets: buckets})
	}
	for _, q := range []struct {
		name string
		ask  func() (any, error)
	}{
		{"restart", func() (any, error) {
			require.NoError(b, store.Close())
			store, err = badgerstore.Open(options)
			return nil, err
		}},
		{"words that never meet", func() (any, error) {
			return store.Runs(ctx, saying("asked answered"), page(core.SortTime))
		}},
		{"histogram of two words", func() (any, error) {
			return analytics.CountRuns(ctx, store, saying("answered refund")).Histogram(analytics.Buckets{}, weekEnd)
		}},
		{"cost by model and day", func() (any, error) { return costs(core.LabelModel, daily) }},
		{"cost by user", func() (any, error) { return costs("user_id", analytics.Buckets{}) }},
		{"cost by metadata", func() (any, error) { return costs("meta.tenant", analytics.Buckets{}) }},
		{"summary by day", func() (any, error) {
			return analytics.Summarize(ctx, store, analytics.Question{Runs: all, Buckets: daily})
		}},
		{"scores by day", func() (any, error) {
			q := analytics.Question{Runs: all, Buckets: daily, ByRun: true}
			return analytics.ScoresOf(ctx, store, q, core.ScoreFilter{Target: core.Target{Project: project}})
		}},
		{"sessions", func() (any, error) { return store.Sessions(ctx, all, page(core.SortLastTime)) }},
		{"values of metadata", func() (any, error) { return store.Discover(ctx, project, "meta.tenant", "", 100) }},
		{"low scores by cost", func() (any, error) { return store.Runs(ctx, lowScores, page(core.SortCost)) }},
		{"a word by duration", func() (any, error) {
			return store.Runs(ctx, saying("refund"), page(core.SortDuration))
		}},
		{"newest", func() (any, error) { return store.Runs(ctx, all, page(core.SortTime)) }},
	} {
		b.Run(q.name, func(b *testing.B) {
			best := time.Duration(math.MaxInt64)
			for b.Loop() {
				began := time.Now()
				_, err := q.ask()
				best = min(best, time.Since(began))
				require.NoError(b, err)
			}
			b.ReportMetric(best.Seconds()*1000, "best-ms")
		})
	}
}
